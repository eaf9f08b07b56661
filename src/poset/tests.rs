//! The engine against a plain recursion on sets, which knows nothing of chains.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use proptest::prelude::*;

use super::diagram::Diagram;
use super::order::Order;
use super::plan::Plan;
use super::search::{Limits, search};
use super::*;
use crate::engines::{Job, Settings};
use crate::game::Outcome;
use crate::testing::seeded;

/// Sets of elements are bits. The poison is in none of them.
struct Plain {
    /// For each element, all that is at or above it.
    taken: Vec<u32>,
    values: HashMap<u32, u16>,
}

impl Plain {
    /// The first of each pair has the lower number.
    fn new(elements: usize, pairs: &[(usize, usize)]) -> Self {
        let mut taken = (0..elements).map(|element| 1 << element).collect_vec();
        for &(lower, higher) in pairs.iter().sorted().rev() {
            taken[lower] |= taken[higher];
        }
        Self { taken, values: HashMap::new() }
    }

    fn value(&mut self, set: u32) -> u16 {
        if let Some(&value) = self.values.get(&set) {
            return value;
        }
        let moves = (0..self.taken.len()).filter(|element| set >> element & 1 == 1);
        let options: BTreeSet<_> = moves.map(|x| self.value(set & !self.taken[x])).collect();
        let value = (0..).find(|value| !options.contains(value)).unwrap();
        self.values.insert(set, value);
        value
    }

    fn maximal(&self, set: u32) -> BTreeSet<String> {
        let maximal = (0..self.taken.len()).filter(|&x| set & self.taken[x] == 1 << x);
        maximal.map(|x| x.to_string()).pad_using(1, |_| "poison".into()).collect()
    }
}

/// From antichains to near chains, with up to some ten thousand positions.
fn random_order(random: &mut fastrand::Rng) -> (usize, Vec<(usize, usize)>) {
    let (most, density) =
        [(12, 0.02), (17, 0.1), (24, 0.2), (31, 0.3), (31, 0.6)][random.usize(..5)];
    let elements = random.usize(..=most).max(random.usize(..=most));
    let pairs = (0..elements).flat_map(|higher| (0..higher).map(move |lower| (lower, higher)));
    (elements, pairs.filter(|_| random.f64() < density).collect())
}

fn shuffled(elements: usize, pairs: &[(usize, usize)], random: &mut fastrand::Rng) -> Poset {
    let mut lines = pairs.iter().map(|(a, b)| (a.to_string(), b.to_string())).collect_vec();
    lines.extend((0..elements).map(|element| ("poison".into(), element.to_string())));
    random.shuffle(&mut lines);
    let mut given = Pairs::new();
    given.add_name("poison").unwrap();
    lines.iter().for_each(|(lower, higher)| given.add_pair(lower, higher).unwrap());
    Poset::order("random", &given).unwrap()
}

/// Small orders would get no head at all.
fn with_random_head(poset: &Poset, goal: Goal, random: &mut fastrand::Rng) -> Game {
    let elements = poset.elements().unwrap();
    let mut game = Game::new(&Settings::new(), poset, &elements, goal).unwrap();
    let order = Order::new(&elements.above());
    let chains = random.usize(..=order.whole().len()).min(random.usize(..8));
    let diagram = Diagram::new(&order, u64::MAX).unwrap();
    game.plan = Plan::with_head_of(chains, order, diagram);
    game
}

fn facts(game: &Game) -> Vec<PosetFacts> {
    let settings = Settings::new();
    let job = Job::new(&settings);
    job.in_pool(|| game.facts(&job.progress)).unwrap()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn random_orders_agree_with_a_plain_recursion(seed: u64) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (count, pairs) = random_order(random);
        let mut plain = Plain::new(count, &pairs);
        let whole = ((1u64 << count) - 1) as u32;
        let value = plain.value(whole);
        let poset = shuffled(count, &pairs, random);
        let elements = poset.elements().unwrap();
        let names = |points: &[Point]| points.iter().map(|&x| elements.name(x)).collect::<BTreeSet<_>>();
        let wins = (0..count).filter(|&x| plain.values[&(whole & !plain.taken[x])] == 0);
        let p_positions = plain.values.iter().filter(|x| *x.1 == 0).map(|x| plain.maximal(*x.0));
        let p_positions = p_positions.sorted().collect_vec();

        let found = facts(&with_random_head(&poset, Goal { grundy: true, ..Goal::default() }, random));
        let [found] = &found[..] else { panic!() };
        prop_assert_eq!((found.grundy, found.outcome), (Some(value), Outcome::p_if(value == 0)));
        prop_assert_eq!(names(&found.moves), wins.map(|x| x.to_string()).collect());
        prop_assert_eq!(
            [Some(found.elements), found.positions, found.p_positions],
            [count + 1, plain.values.len() + 1, p_positions.len()].map(|x| Some(x as u64))
        );

        // Elements that come in pairs add nothing to a nim-sum, but make the sets longer.
        let mut covers = elements.above();
        covers.resize(covers.len() + random.choice([0, 0, 0, 60, 130, 300, 1100]).unwrap(), Vec::new());
        let limits = Limits { bytes: 1e9, deadline: None, report: &|_| Ok(()) };
        let Ok(mut answer) = search(&covers).answer(&limits) else { panic!() };
        answer.moves.retain(|&point| point <= count);
        prop_assert_eq!((answer.grundy, &answer.moves), (value, &found.moves));

        // No order is called hopeless that fits.
        let limits = Limits { bytes: 6e3 + random.f64().powi(3) * 1e5, ..limits };
        let mut own = search(&elements.above());
        prop_assert!(!own.is_hopeless(limits.bytes) || own.answer(&limits).is_err());

        let mut listed = Vec::new();
        let game = with_random_head(&poset, Goal { list: true, ..Goal::default() }, random);
        game.each_p_position(&crate::runtime::thread_pool(2)?, &<_>::default(), |points| {
            listed.push(names(points));
            Ok(())
        })?;
        listed.sort();
        prop_assert_eq!(listed, p_positions);
    }
}

#[test]
fn each_box_inside_is_as_it_is_alone() {
    let random = &mut fastrand::Rng::with_seed(1974);
    for sides in [&[3, 5, 2][..], &[2, 2, 3, 2], &[1, 7, 6], &[9], &[3, 4, 4], &[1]] {
        let poset = Poset::of_sides(sides).unwrap();
        let goal = Goal { grundy: true, ..Goal::default() };
        let whole = poset.elements().unwrap();
        let Elements::Grid(grid) = &whole else { panic!() };
        let inside = facts(&with_random_head(&poset, Goal { inside: true, ..goal }, random));
        assert_eq!(inside.len() as u32, sides.iter().product::<u32>());
        for (corner, within) in inside.into_iter().enumerate() {
            let part = grid.up_to(corner);
            let alone = facts(&with_random_head(&part, goal, random)).remove(0);
            let named = |facts: PosetFacts, elements: &Elements| {
                let moves: BTreeSet<_> = facts.moves.iter().map(|&x| elements.name(x)).collect();
                (moves, PosetFacts { moves: Vec::new(), ..facts })
            };
            assert_eq!(named(within, &whole), named(alone, &part.elements().unwrap()), "{part}");
        }
    }
}

#[test]
fn tables_that_are_forgotten_are_made_again() {
    let order = Order::new(&"3x3x4".parse::<Poset>().unwrap().elements().unwrap().above());
    let diagram = Diagram::new(&order, u64::MAX).unwrap();
    let root = diagram.root();
    let progress = <_>::default();
    let solve = |table_bytes| {
        let shadows = vec![diagram.node(root).words; order.whole().len()];
        let mut marks = vec![0; shadows[0]];
        let mut solver = block::BlockSolver::new(&diagram, &progress, &shadows, table_bytes);
        solver.solve(root, &mut marks).map(|()| marks).unwrap()
    };
    assert_eq!(solve(0), solve(usize::MAX));
}

#[test]
fn a_cycle_is_named_without_what_leads_to_it() {
    let mut pairs = Pairs::new();
    for (lower, higher) in [("z", "a"), ("a", "b"), ("b", "c"), ("c", "d"), ("c", "a"), ("d", "d")]
    {
        pairs.add_pair(lower, higher).unwrap();
    }
    let message = Poset::order("", &pairs).unwrap_err().to_string();
    assert!(message.ends_with("the cycle a < b < c < a"), "{message}");
}

#[test]
fn reads_orders_as_people_type_them() {
    for (typed, printed) in [
        ("3X3×5", "3x3x5"),
        (" 2 * 2 x 3.0 ", "2x2x3"),
        ("Divisors: 1e3", "divisors:1000"),
        ("divisors:18446744073709551616", "divisors:18446744073709551616"),
        ("SUBSETS:7; 3", "subsets:7,3"),
    ] {
        assert_eq!(typed.parse::<Poset>().unwrap().to_string(), printed);
    }
    for (typed, error) in [
        ("12", PosetError::Malformed),
        ("3x", PosetError::Malformed),
        ("3x-1x2", PosetError::Malformed),
        ("subsets:7,3,1", PosetError::Malformed),
        ("3x0x2", PosetError::Side),
        ("divisors:0", PosetError::Number),
        ("divisors:1,000", PosetError::Number),
        ("divisors:18446744073709551617", PosetError::Number),
    ] {
        assert_eq!(typed.parse::<Poset>().unwrap_err(), error, "{typed}");
    }
}

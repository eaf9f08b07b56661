use super::*;

const NAMES: [&str; 3] = ["a", "b", "c"];

impl Columns<usize> for [Vec<u32>; 3] {
    fn cases(&self) -> usize {
        self[0].len()
    }

    fn numbers(&self, variable: usize) -> &[u32] {
        &self[variable]
    }

    fn code(&self, _: &str) -> u32 {
        unreachable!("there is no text")
    }
}

fn term(random: &mut fastrand::Rng, depth: u32) -> String {
    if depth == 0 {
        let leaves = ["a", "b", "c", "a", "b", "c", "0", "3", "0.75", "67108864"];
        return random.choice(leaves).unwrap().into();
    }
    let a = term(random, depth - 1);
    let other_depth = random.u32(..depth);
    let b = term(random, other_depth);
    match random.u32(..10) {
        0..4 => format!("({a} {} {b})", random.choice(["+", "-", "*", "/", "mod"]).unwrap()),
        4 => format!("{}({a}, {b})", random.choice(["min", "max", "gcd", "xor"]).unwrap()),
        5 | 8 | 9 => format!(
            "{}({a})",
            random.choice(["-", "abs", "floor", "ceil", "sqrt", "sqrt", "log"]).unwrap()
        ),
        6 => format!("({a})^{}", random.u32(..4)),
        _ => format!("if(a < b, {a}, {b})"),
    }
}

#[test]
fn a_case_that_is_not_unsure_has_what_the_exact_evaluator_gives() {
    let random = &mut fastrand::Rng::with_seed(1974);
    let mut sure = 0;
    for _ in 0..20_000 {
        let most = random.choice([4, 50, 1 << 26, u32::MAX]).unwrap();
        let columns = [(); 3].map(|()| (0..20).map(|_| random.u32(..=most)).collect());
        let left = term(random, 3);
        let relation = random.choice(["=", "!=", "<", "<=", ">", ">="]).unwrap();
        let text = format!("a != 1 implies {left} {relation} {}", term(random, 1));
        let claim = Claim::parse(&text, &NAMES.to_vec()).unwrap().observing();
        let formula = Formula::parse(&left, &NAMES.to_vec()).unwrap();
        let mut evaluation = Evaluation::new(&columns);
        let truths = evaluation.test(&claim);
        let observed = evaluation.observe(&claim);
        let value_in = |case: usize| {
            let columns: &[Vec<u32>; 3] = &columns;
            move |variable: usize| Value::Whole(columns[variable][case].into())
        };
        for case in (0..20).filter(|&case| !evaluation.is_unsure[case]) {
            assert_eq!(claim.test(&value_in(case), String::new), Ok(truths[case].into()), "{text}");
            let observed = observed.as_ref().map(|(all, error)| (all[case], *error));
            match (claim.observe(&value_in(case)), observed.filter(|x| !x.0.is_nan())) {
                (Some(exact), Some((about, error))) => {
                    assert!((exact - about).abs() <= error, "{text}")
                }
                (exact, about) => assert!(exact.is_none() && about.is_none(), "{text}"),
            }
            sure += 1;
        }
        let mut evaluation = Evaluation::new(&columns);
        let values = evaluation.values(&formula);
        let is_unsure = evaluation.is_unsure.clone();
        let wholes = evaluation.wholes(&formula);
        for case in (0..20).filter(|&case| !is_unsure[case]) {
            let value = value_in(case);
            assert_eq!(formula.value(&value, String::new), Ok(values.value(case)), "{left}");
            let whole = (!evaluation.is_unsure[case]).then_some(wholes[case]);
            assert_eq!(formula.whole(&value, String::new).ok(), whole, "{left}");
        }
    }
    assert!(sure > 100_000, "{sure}");
}

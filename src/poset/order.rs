//! A finite order without its poison, cut into chains.

use std::ops::Range;

use itertools::Itertools;

/// The number of an element. The poison is 0, and every element has a higher number than those below it.
pub(crate) type Point = usize;
/// The engine has no use for the poison, and numbers the others from 0.
pub(super) type Element = u16;

pub(super) fn point_of(element: Element) -> Point {
    usize::from(element) + 1
}

/// Chains are runs of consecutive elements, so nothing in a chain lies above anything in a later one.
/// A position is then the number of elements that it has of each chain, its *heights*.
#[derive(Debug)]
pub(super) struct Order {
    chains: Vec<Range<Element>>,
    chain_of: Vec<u16>,
    /// For each element, the heights that taking it leaves of the whole order.
    left: Vec<Vec<u16>>,
}

impl Order {
    /// `above` lists some points above each point, and at least those directly above.
    pub fn new(above: &[Vec<Point>]) -> Self {
        let elements =
            |points: &Vec<Point>| points.iter().map(|&x| x as Element - 1).sorted().collect();
        let above: Vec<Vec<Element>> = above[1..].iter().map(elements).collect();
        let mut chains: Vec<Range<Element>> = Vec::new();
        let mut chain_of = Vec::new();
        for element in 0..above.len() as Element {
            match chains.last_mut() {
                Some(chain) if above[usize::from(element - 1)].first() == Some(&element) => {
                    chain.end += 1;
                }
                _ => chains.push(element..element + 1),
            }
            chain_of.push(chains.len() as u16 - 1);
        }
        let mut order = Self { chains, chain_of, left: vec![Vec::new(); above.len()] };
        for element in (0..above.len() as Element).rev() {
            let mut left = order.whole();
            for &higher in &above[usize::from(element)] {
                if order.has(&left, higher) {
                    order.take(&mut left, higher);
                }
            }
            left[order.chain_of(element)] = order.height_below(element);
            order.left[usize::from(element)] = left;
        }
        order
    }

    pub fn elements(&self) -> Range<Element> {
        0..self.chain_of.len() as Element
    }

    pub fn chain_of(&self, element: Element) -> usize {
        self.chain_of[usize::from(element)].into()
    }

    /// The number of elements below this one in its chain.
    pub fn height_below(&self, element: Element) -> u16 {
        element - self.chains[self.chain_of(element)].start
    }

    /// The highest element of a chain that has this height.
    pub fn top(&self, chain: usize, height: u16) -> Option<Element> {
        Some(self.chains[chain].start + height.checked_sub(1)?)
    }

    /// The heights of the whole order.
    pub fn whole(&self) -> Vec<u16> {
        self.chains.iter().map(|chain| chain.end - chain.start).collect()
    }

    /// The heights of all that is at or below `element`.
    pub fn up_to(&self, element: Element) -> Vec<u16> {
        let height = |chain: &Range<Element>| {
            chain.clone().take_while(|&lower| self.is_at_most(lower, element)).count() as u16
        };
        self.chains.iter().map(height).collect()
    }

    pub fn has(&self, heights: &[u16], element: Element) -> bool {
        self.height_below(element) < heights[self.chain_of(element)]
    }

    pub fn is_at_most(&self, lower: Element, higher: Element) -> bool {
        !self.has(&self.left[usize::from(lower)], higher)
    }

    /// The most that is left of each chain once `element` is taken.
    pub fn left_by(&self, element: Element) -> &[u16] {
        &self.left[usize::from(element)]
    }

    /// The number of elements at or above `point`, but for the poison.
    pub fn taken_by(&self, point: Point) -> usize {
        let left = point.checked_sub(1).map_or(0, |element| self.left[element].iter().sum());
        self.elements().len() - usize::from(left)
    }

    /// Takes `element` and all above it from a position, or from its first chains.
    pub fn take(&self, heights: &mut [u16], element: Element) {
        for (height, &left) in heights.iter_mut().zip(self.left_by(element)) {
            *height = left.min(*height);
        }
    }

    pub fn bytes(&self) -> f64 {
        (self.left.len() * (40 + 2 * self.chains.len())) as f64
    }
}

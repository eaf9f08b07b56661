//! What the P-positions of a grid say about each box inside it.
//!
//! A box is known by its *corner*, the point that is above all its others. A position counts for every
//! box around it. It also gives a winning move if it is what one bite leaves of a box.

use super::{Point, Poset};

/// No more axes are longer than 1, within the limit on elements.
const MOST_AXES: usize = Poset::MOST_ELEMENTS.ilog2() as usize;

/// They count from 0.
type Coordinates = [u16; MOST_AXES];

/// One that is longer than 1.
pub(super) struct Axis {
    pub side: usize,
    /// What a step along it adds to the number of a point.
    pub stride: usize,
}

pub(super) struct Boxes {
    axes: Vec<Axis>,
    /// Of each point.
    coordinates: Vec<Coordinates>,
}

/// For each corner.
pub(super) struct BoxFindings {
    pub p_positions: Vec<u64>,
    pub moves: Vec<Vec<Point>>,
}

impl Boxes {
    pub fn new(axes: Vec<Axis>) -> Self {
        let of_point = |point: Point| {
            let along = |axis: &Axis| (point / axis.stride % axis.side) as u16;
            std::array::from_fn(|at| axes.get(at).map_or(0, along))
        };
        let coordinates = (0..axes.iter().map(|axis| axis.side).product()).map(of_point).collect();
        Self { axes, coordinates }
    }

    fn point(&self, coordinates: Coordinates) -> Point {
        self.axes.iter().zip(coordinates).map(|(axis, x)| axis.stride * usize::from(x)).sum()
    }

    /// The number of points in the box with this corner.
    pub fn size(&self, corner: Point) -> usize {
        points_between(Coordinates::default(), self.coordinates[corner])
    }

    pub fn no_findings(&self) -> BoxFindings {
        let corners = self.coordinates.len();
        BoxFindings { p_positions: vec![0; corners], moves: vec![Vec::new(); corners] }
    }

    /// Adds a P-position of so many points, whose maximal ones are among `tops`. It counts only for
    /// the smallest box around it, until the [total](Self::total) is made.
    #[inline]
    pub fn add(
        &self,
        found: &mut BoxFindings,
        tops: impl Iterator<Item = Point> + Clone,
        size: usize,
    ) {
        let tops = tops.map(|top| &self.coordinates[top]);
        let around = |a: Coordinates, b: &Coordinates| std::array::from_fn(|at| a[at].max(b[at]));
        let far = tops.clone().fold(Coordinates::default(), around);
        let corner = self.point(far);
        found.p_positions[corner] += 1;
        let missing = points_between(Coordinates::default(), far) - size;
        if missing == 0 {
            return self.add_moves_to_box(found, corner);
        }
        // A bite leaves a maximal point just short of it on each edge that meets the corner.
        let mut bite = Coordinates::default();
        for top in tops {
            if (0..MOST_AXES).filter(|&at| top[at] != far[at]).count() == 1 {
                let on_edge =
                    std::array::from_fn(|at| if top[at] == far[at] { 0 } else { top[at] + 1 });
                bite = around(bite, &on_edge);
            }
        }
        if points_between(bite, far) == missing {
            found.moves[corner].push(self.point(bite));
        }
    }

    /// A box is what one bite leaves of any box that is longer along a single axis.
    fn add_moves_to_box(&self, found: &mut BoxFindings, corner: Point) {
        for (axis, own) in self.axes.iter().zip(self.coordinates[corner]) {
            let next = usize::from(own) + 1;
            for longer in 1..=axis.side - next {
                found.moves[corner + longer * axis.stride].push(next * axis.stride);
            }
        }
    }

    pub fn total(&self, parts: impl Iterator<Item = BoxFindings>) -> BoxFindings {
        let mut total = self.no_findings();
        for part in parts {
            for (corner, moves) in part.moves.into_iter().enumerate() {
                total.p_positions[corner] += part.p_positions[corner];
                total.moves[corner].extend(moves);
            }
        }
        for (at, axis) in self.axes.iter().enumerate() {
            for corner in (0..self.coordinates.len()).filter(|&x| self.coordinates[x][at] > 0) {
                total.p_positions[corner] += total.p_positions[corner - axis.stride];
            }
        }
        total.moves.iter_mut().for_each(|moves| moves.sort_unstable());
        total
    }
}

fn points_between(near: Coordinates, far: Coordinates) -> usize {
    near.iter().zip(far).map(|(&near, far)| usize::from(far - near) + 1).product()
}

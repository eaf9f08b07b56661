//! The statistics that a cluster divides among its processes. One that is not listed here gives the
//! same result, with every block sent to the leader.

use crate::check::evidence::Witness;
use crate::check::positions::Judge;
use crate::cluster::Divisible;
use crate::collect::digest::Digester;
use crate::collect::histogram::Histogram;
use crate::collect::openings::Openings;
use crate::collect::shapes::Shapes;

pub(crate) fn statistics() -> Vec<Divisible> {
    vec![
        Divisible::of::<Openings>(),
        Divisible::of::<Shapes>(),
        Divisible::of::<Histogram>(),
        Divisible::of::<Digester>(),
        Divisible::of::<Witness>(),
        Divisible::of::<Judge>(),
    ]
}

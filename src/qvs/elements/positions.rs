//! Finds the elements near a point without looking at the others.
//!
//! It notes every `x` that an element has had in this turn, and forgets none. So it needs no
//! rollback: it only gives candidates, and the caller looks where each of them is now.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Element;

/// The frameworks whose elements have a position, with the keys of each of their points.
pub const PLACED: [(&str, &[[&str; 2]]); 7] = [
    ("ship", &[["x", "y"]]),
    ("planet", &[["x", "y"]]),
    ("stored_ship", &[["x", "y"]]),
    ("minefield", &[["x", "y"]]),
    ("ion_storm", &[["x", "y"]]),
    ("ufo", &[["x", "y"]]),
    ("wormhole", &[["start_x", "start_y"], ["end_x", "end_y"]]),
];

/// By `x`: the elements of one framework.
type Columns = BTreeMap<i64, Vec<Element>>;

#[derive(Default)]
pub struct Positions(Mutex<[Columns; PLACED.len()]>);

fn index_of(framework: &str) -> Option<usize> {
    PLACED.iter().position(|(known, _)| *known == framework)
}

/// The keys of an element's points; none if it has no position.
pub fn points_of(framework: &str) -> &'static [[&'static str; 2]] {
    index_of(framework).map_or(&[], |index| PLACED[index].1)
}

impl Positions {
    fn columns(&self) -> MutexGuard<'_, [Columns; PLACED.len()]> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes that an element has this `x`, or is about to get it.
    pub fn note(&self, element: &Element, x: i64) {
        let Some(index) = index_of(element.framework()) else {
            return;
        };
        self.columns()[index]
            .entry(x)
            .or_default()
            .push(element.clone());
    }

    /// The elements that have ever been in this strip of the map. One may come up several times.
    pub fn candidates(&self, framework: &str, xs: RangeInclusive<i64>) -> Vec<Element> {
        let Some(index) = index_of(framework).filter(|_| !xs.is_empty()) else {
            return Vec::new();
        };
        let columns = self.columns();
        let strip = columns[index].range(xs);
        strip
            .flat_map(|(_, column)| column.iter().cloned())
            .collect()
    }
}

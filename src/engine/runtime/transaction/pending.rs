//! What must be judged before a transaction commits.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::engine::runtime::fingerprint::Fingerprint;
use crate::engine::runtime::read::DistinctValues;
use crate::engine::state::Build;
use crate::value::Element;

/// Until its end, a transaction may pass through states that break the rules.
#[derive(Default)]
pub struct Pending {
    /// By element: its build before the transaction.
    pub builds: BTreeMap<usize, Arc<Build>>,
    /// By element and pool: the points that remained before the transaction.
    pub pools: BTreeMap<(usize, usize), i64>,
    /// The rows that were changed, each with its column, or `None` if it is new.
    pub rows: Vec<(Element, Option<String>)>,
    /// Whether picks that no longer fit are given up rather than refused.
    pub drops_invalid_picks: bool,
    pub distinct: DistinctValues,
}

impl Pending {
    /// Adds all that decides how the end is judged.
    pub fn add_to(&self, print: &mut Fingerprint) {
        for length in [
            self.builds.len(),
            self.pools.len(),
            self.rows.len(),
            self.drops_invalid_picks.into(),
        ] {
            print.add_number(length);
        }
        let pools = self
            .pools
            .iter()
            .flat_map(|(&(element, pool), &remained)| [element, pool, remained as usize]);
        for number in self.builds.keys().copied().chain(pools) {
            print.add_number(number);
        }
        for (row, column) in &self.rows {
            print.add_number(row.index());
            print.add_text(column.as_deref().unwrap_or_default());
        }
    }

    /// Forgets the elements from an index on, whose creation has been taken back.
    pub fn forget_from(&mut self, index: usize) {
        self.builds.retain(|element, _| *element < index);
        self.pools.retain(|(element, _), _| *element < index);
    }
}

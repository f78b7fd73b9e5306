//! One die, with the rules by which it is rolled again, clamped, exploded and counted.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use super::comparison::Comparison;

/// A die explodes so often at most.
pub const MOST_EXPLOSIONS: i64 = 20;

/// The numbers on a die.
pub type Faces = RangeInclusive<i64>;

/// The first roll of a die and those of its explosions, each after rerolls and clamping.
pub type Rolls = SmallVec<[i64; 2]>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Die {
    pub faces: Faces,
    /// A face that meets any of these is rolled again.
    pub rerolls: Vec<Comparison>,
    pub rerolls_once: bool,
    pub min: Option<i64>,
    pub max: Option<i64>,
    pub explodes: Option<Comparison>,
    /// With this, a roll is worth a success or none, and not its number.
    pub succeeds: Option<Comparison>,
    pub fails: Option<Comparison>,
}

impl Die {
    pub fn plain(faces: Faces) -> Self {
        Self {
            faces,
            rerolls: Vec::new(),
            rerolls_once: false,
            min: None,
            max: None,
            explodes: None,
            succeeds: None,
            fails: None,
        }
    }

    pub fn sides(&self) -> i64 {
        self.faces.end() - self.faces.start() + 1
    }

    /// Whether what it counts as may be another number than its first face.
    pub fn changes_faces(&self) -> bool {
        !self.rerolls.is_empty() || self.min.or(self.max).is_some() || self.explodes.is_some()
    }

    pub fn is_plain(&self) -> bool {
        !self.changes_faces() && self.succeeds.is_none()
    }

    pub fn is_rerolled(&self, face: i64) -> bool {
        self.rerolls.iter().any(|test| test.holds(face))
    }

    pub fn clamped(&self, face: i64) -> i64 {
        face.max(self.min.unwrap_or(face))
            .min(self.max.unwrap_or(i64::MAX))
    }

    pub fn explodes_on(&self, value: i64) -> bool {
        self.explodes.is_some_and(|test| test.holds(value))
    }

    /// What one roll adds to the total.
    pub fn worth(&self, value: i64) -> i64 {
        let Some(succeeds) = self.succeeds else {
            return value;
        };
        let fails = self.fails.is_some_and(|test| test.holds(value));
        i64::from(succeeds.holds(value)) - i64::from(fails)
    }

    pub fn throw<E>(&self, face: &mut impl FnMut(&Faces) -> Result<i64, E>) -> Result<Rolls, E> {
        let mut rolls = Rolls::new();
        for _ in 0..=MOST_EXPLOSIONS {
            let mut shown = face(&self.faces)?;
            while self.is_rerolled(shown) {
                shown = face(&self.faces)?;
                if self.rerolls_once {
                    break;
                }
            }
            let value = self.clamped(shown);
            rolls.push(value);
            if !self.explodes_on(value) {
                break;
            }
        }
        Ok(rolls)
    }

    /// Its faces in runs that every one of its tests treats alike, so that a die with a million sides
    /// is judged as quickly as one with six.
    fn runs(&self) -> Vec<Faces> {
        let tests = self.rerolls.iter().chain(&self.explodes);
        let tests = tests.chain(&self.succeeds).chain(&self.fails);
        let edges = tests
            .map(|test| test.number)
            .chain(self.min)
            .chain(self.max);
        let mut starts: Vec<i64> = edges.flat_map(|edge| [edge, edge + 1]).collect();
        starts.retain(|start| self.faces.contains(start));
        starts.extend([*self.faces.start(), self.faces.end() + 1]);
        starts.sort_unstable();
        starts.dedup();
        let pairs = starts.windows(2);
        pairs.map(|pair| pair[0]..=pair[1] - 1).collect()
    }

    /// How many of its faces are not rolled again.
    pub fn staying_faces(&self) -> i64 {
        let runs = self.runs().into_iter();
        runs.filter(|run| !self.is_rerolled(*run.start()))
            .map(|run| run.end() - run.start() + 1)
            .sum()
    }

    /// Values that one roll can have, among them the lowest and the highest of each kind.
    fn telling_values(&self) -> Vec<i64> {
        let mut runs = self.runs();
        runs.retain(|run| self.rerolls_once || !self.is_rerolled(*run.start()));
        let ends = runs.iter().flat_map(|run| [*run.start(), *run.end()]);
        ends.map(|face| self.clamped(face)).collect()
    }

    pub fn always_explodes(&self) -> bool {
        self.explodes.is_some()
            && self
                .telling_values()
                .into_iter()
                .all(|value| self.explodes_on(value))
    }

    /// The least and the most that it adds to a total. Both lie either at a first roll that does not
    /// explode, or at the longest chain of explosions.
    pub fn range(&self) -> RangeInclusive<i64> {
        if self.is_plain() {
            return self.faces.clone();
        }
        let values = self.telling_values();
        let mut totals = Vec::new();
        for &first in &values {
            if self.explodes_on(first) {
                let chain = MOST_EXPLOSIONS * self.worth(first);
                totals.extend(values.iter().map(|&last| chain + self.worth(last)));
            } else {
                totals.push(self.worth(first));
            }
        }
        let (least, most) = (totals.iter().min(), totals.iter().max());
        *least.unwrap_or(&0)..=*most.unwrap_or(&0)
    }
}

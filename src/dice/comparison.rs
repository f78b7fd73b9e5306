//! A test of what a die shows, such as the `>=8` in `5d10>=8`.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comparison {
    pub relation: Relation,
    pub number: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    AtLeast,
    More,
}

impl Comparison {
    pub fn equal_to(number: i64) -> Self {
        let relation = Relation::Equal;
        Self { relation, number }
    }

    pub fn holds(self, value: i64) -> bool {
        match self.relation {
            Relation::Less => value < self.number,
            Relation::AtMost => value <= self.number,
            Relation::Equal => value == self.number,
            Relation::AtLeast => value >= self.number,
            Relation::More => value > self.number,
        }
    }
}

/// It displays as `8 or more`.
impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = self.number;
        match self.relation {
            Relation::Less => write!(f, "less than {number}"),
            Relation::AtMost => write!(f, "{number} or less"),
            Relation::Equal => write!(f, "{number}"),
            Relation::AtLeast => write!(f, "{number} or more"),
            Relation::More => write!(f, "more than {number}"),
        }
    }
}

//! A function as the engine refers to it, and the functions that others have overridden.

use std::collections::BTreeMap;

use crate::value::Value;

/// One function of one script.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rule {
    pub script: usize,
    /// Its position among the script's definitions.
    pub function: usize,
}

/// The functions of one framework that others have taken the place of.
#[derive(Default)]
pub struct Overridden {
    /// By the function above, and for a family by the key of the member.
    pub beneath: BTreeMap<(Rule, Option<String>), Beneath>,
}

/// A function that another has taken the place of.
#[derive(Clone)]
pub struct Beneath {
    pub rule: Rule,
    /// The field that it derives, if it is a ledger function.
    pub field: Option<String>,
    /// For a field of a family: the key that it gets.
    pub key: Option<Value>,
}

impl Beneath {
    pub fn plain(rule: Rule) -> Self {
        Self {
            rule,
            field: None,
            key: None,
        }
    }
}

impl Overridden {
    /// All that a function has taken the place of. A family's may have one for each member.
    pub fn all_beneath(&self, rule: Rule) -> impl Iterator<Item = &Beneath> {
        let from_rule = self.beneath.range((rule, None)..);
        from_rule
            .take_while(move |((above, _), _)| *above == rule)
            .map(|(_, beneath)| beneath)
    }

    /// The function that has taken this one's place, or the last to take that one's, or itself.
    pub fn topmost(&self, mut rule: Rule) -> Rule {
        while let Some(((above, _), _)) = self
            .beneath
            .iter()
            .find(|(_, beneath)| beneath.rule == rule)
        {
            rule = *above;
        }
        rule
    }
}

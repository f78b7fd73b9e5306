//! Where the rules' time has gone, and what the interpreter still has to do.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use super::loaded::Project;
use crate::diagnostic::Place;
use crate::engine::runtime::Rule;
use crate::engine::script::{Obstacle, Role};
use crate::engine::state::Store;

/// The calls of one rule so far.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RuleProfile {
    /// The function's name.
    pub name: String,
    /// `ledger`, `action`, `constructor` or `function`.
    pub kind: &'static str,
    /// Whether it has run in a transaction: as an action, a handler or a hook.
    pub may_write: bool,
    /// Where it is defined.
    pub place: Place,
    /// How often the engine has called it.
    pub calls: u64,
    /// How many of those calls ran as lowered code.
    pub lowered_calls: u64,
    /// Their time, without that of the rules that they started.
    pub time: Duration,
    /// Why it was interpreted, or would be, and where the cause is.
    pub obstacle: Option<(String, Place)>,
}

impl Project {
    /// The rules that have been called, the costliest first, and every ledger function. It is empty
    /// unless the project was loaded with [`Loader::count_calls`](crate::Loader::count_calls).
    pub fn profile(&self) -> Vec<RuleProfile> {
        let ledgers = self.ledger_obstacles();
        let rules = self.scripts().flat_map(|script| script.functions());
        let mut profiles: Vec<RuleProfile> = rules
            .filter_map(|function| self.profile_of(function.rule, &ledgers))
            .collect();
        profiles.sort_by_key(|profile| Reverse(profile.time));
        profiles
    }

    /// For each ledger function: what keeps it from being lowered for any of its fields.
    fn ledger_obstacles(&self) -> BTreeMap<Rule, Option<&Obstacle>> {
        let rules = self.rules();
        let store = Store::new(self.0.content.clone());
        let mut obstacles = BTreeMap::new();
        for (framework, blueprint) in rules.blueprints.iter().enumerate() {
            for ledger in &blueprint.ledgers {
                let first: &mut Option<&Obstacle> = obstacles.entry(ledger.rule).or_default();
                *first = first.or(ledger.lowered(rules, framework, &store).as_ref().err());
            }
        }
        obstacles
    }

    fn profile_of(
        &self,
        rule: Rule,
        ledgers: &BTreeMap<Rule, Option<&Obstacle>>,
    ) -> Option<RuleProfile> {
        let definition = self.rules().definition(rule);
        let tally = self.rules().scripts.tally(rule.script, rule.function)?;
        let (calls, lowered_calls) = (tally.calls(), tally.lowered());
        let ledger = ledgers.get(&rule);
        let kind = match definition.role {
            _ if ledger.is_some() => "ledger",
            _ if calls == 0 => return None,
            Role::Action => "action",
            Role::Constructor => "constructor",
            Role::Ledger | Role::Helper => "function",
        };
        let obstacle = match ledger {
            Some(Some(obstacle)) => Some((obstacle.reason.clone(), obstacle.place.clone())),
            None => tally
                .obstacle()
                .map(|obstacle| (obstacle.reason.clone(), obstacle.place.clone())),
            Some(None) if lowered_calls < calls => {
                let reason = format!(
                    "{} of {calls} calls met an error, or a value that only the interpreter handles",
                    calls - lowered_calls
                );
                Some((reason, definition.place.clone()))
            }
            _ => None,
        };
        Some(RuleProfile {
            name: definition.name.clone(),
            kind,
            may_write: tally.may_write(),
            place: definition.place.clone(),
            calls,
            lowered_calls,
            time: tally.time(),
            obstacle,
        })
    }
}

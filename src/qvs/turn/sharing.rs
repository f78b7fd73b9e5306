//! The Q values, and the sharing of slots.

use std::collections::BTreeSet;

use super::world::{Scope, Turn};
use crate::qvs::program::declared::{RETURN_SHIPS, SHARE_SLOTS};
use crate::qvs::report::PlayerQ;
use crate::{Diagnostic, Element, Result};

impl Turn<'_> {
    /// Notes the Q values in the report.
    pub fn measure(&mut self) -> Result<()> {
        let Some(game) = self.element("game", 1) else {
            return Ok(());
        };
        self.report.average_q = self.number(&game, "average_q")?;
        for contender in self.read(&game, "contenders")?.elements() {
            let player = self.elements()?.stored(contender)?.integer("id");
            let q = self.number(contender, "q")?;
            self.report.players.push(PlayerQ { player, q });
        }
        Ok(())
    }

    fn number(&mut self, element: &Element, key: &str) -> Result<f64> {
        let value = self.read(element, key)?;
        value.as_number().ok_or_else(|| {
            let message = format!("`{key}` must be a number, not {}", value.kind());
            Diagnostic::error("script.value", message).into()
        })
    }

    /// Calls the sharing, and notes which of the builds that were possible have to wait.
    pub(super) fn share_slots(&mut self) -> Result<()> {
        let elements = self.elements()?;
        let builds: Vec<(Element, i64, i64)> = elements
            .all_stored("build")
            .iter()
            .map(|build| {
                (
                    build.element().clone(),
                    build.integer("owner"),
                    build.integer("base_id"),
                )
            })
            .collect();
        let mut held = Vec::new();
        for (build, owner, base) in builds {
            if self.read(&build, "can_be_built")?.as_bool() == Some(true) {
                let contender = self
                    .report
                    .players
                    .iter()
                    .find(|other| other.player == owner);
                held.push((contender.map_or(0.0, |owner| owner.q), owner, base, build));
            }
        }
        self.call_for_slots(SHARE_SLOTS)?;
        let granted: BTreeSet<String> = self.granted.iter().map(usize::to_string).collect();
        held.retain(|(.., build)| !granted.contains(build.id()));
        held.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        self.report.held = held.into_iter().map(|(_, _, base, _)| base).collect();
        Ok(())
    }

    /// Without the sharing, the ships that are in store must still come back.
    pub(super) fn return_ships(&mut self) -> Result<()> {
        self.call_for_slots(RETURN_SHIPS)
    }

    fn call_for_slots(&mut self, (path, function): (&str, &str)) -> Result<()> {
        if let Some(game) = self.element("game", 1) {
            self.report.disassembled = self.call(path, function, &[game.into()], Scope::Game)?;
        }
        Ok(())
    }
}

//! Running a mission for the ships that have it.

use super::calls::Setback;
use super::world::{Acting, Scope, Turn};
use crate::plugin::UNEXPLAINED;
use crate::qvs::elements::to_world::values;
use crate::qvs::program::mission::Mission;
use crate::qvs::program::rule::{ARGUMENTS, Rule};
use crate::{Diagnostic, Element, Result, Value};

impl Turn<'_> {
    /// Runs a mission for each ship that has it, in the order of their ids.
    pub(super) fn mission(&mut self, rule: &Rule, mission: &Mission) -> Result<()> {
        let context = self.context.clone();
        let number = mission.number;
        if context.game.config.extended_missions().contains(&number) {
            let message =
                format!("mission {number} is not run, because PHost has one of that number");
            let script = self.program.project.script(&rule.path);
            let finding = Diagnostic::error("qvs.declaration", message)
                .at(script.map(|script| script.place(0..0)))
                .hint("PHost's own are `ExtMissionsStartAt` and the 20 after it");
            self.report.diagnostics.push(finding);
            return Ok(());
        }
        let elements = self.elements()?;
        let ships = elements.all_stored("ship").into_iter();
        let mut ships: Vec<_> = ships
            .map(|ship| (ship.integer("id"), ship.element().clone()))
            .collect();
        ships.sort_by_key(|(id, _)| *id);
        let code = mission.friendly_code(&context.settings);
        for (id, ship) in ships {
            let elements = self.elements()?;
            // An earlier ship's mission may have removed this one, or changed its orders.
            let Ok(fields) = elements.stored(&ship) else {
                continue;
            };
            let by_code = code.is_some() && fields.get("friendly_code").as_text() == code;
            if by_code || fields.integer("mission") == number {
                let owner = fields.integer("owner");
                self.acting = Some(Acting::Mission {
                    owner,
                    ship: id,
                    number,
                });
                self.carry_out(rule, mission, &ship, by_code)?;
                self.acting = None;
            }
        }
        Ok(())
    }

    fn carry_out(
        &mut self,
        rule: &Rule,
        mission: &Mission,
        ship: &Element,
        by_code: bool,
    ) -> Result<()> {
        let elements = self.elements()?;
        let fields = elements.stored(ship)?;
        let owner = fields.integer("owner");
        let details = values([
            ("ship", fields.name().into()),
            ("mission", mission.name.as_str().into()),
        ]);
        let parameter = |key| Value::from(if by_code { 0 } else { fields.integer(key) });
        let [intercept, tow, code] = ARGUMENTS;
        let arguments = values([
            (intercept, parameter(intercept)),
            (tow, parameter(tow)),
            (code, by_code.into()),
        ]);
        let result = if mission.allows(owner, &self.context.game, &self.context.settings) {
            self.call_rule(
                rule,
                "run",
                &[ship.clone().into(), arguments.into()],
                Scope::Ship,
            )
        } else {
            Err(Setback::Refused(Diagnostic::error(
                "NOT_ALLOWED",
                UNEXPLAINED,
            )))
        };
        if let Err(setback) = result {
            self.tell_of(setback, owner, ["refused", "failed"], details);
        }
        Ok(())
    }
}

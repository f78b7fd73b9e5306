//! Calling a script, and what follows from its success, its refusal or its failure.

use super::world::{Acting, Scope, Turn};
use crate::plugin::UNEXPLAINED;
use crate::qvs::elements::context::Outcome;
use crate::qvs::elements::to_world::values;
use crate::qvs::program::rule::Rule;
use crate::qvs::report::{Event, EventKind};
use crate::value::Values;
use crate::{Change, Diagnostic, ErrorKind, Result, Value};

/// Why a mission, a command or a hook has changed nothing.
pub(super) enum Setback {
    Refused(Diagnostic),
    /// Its errors are in the report.
    Failed,
}

impl Turn<'_> {
    /// Calls a rule, and its stand-in if it fails.
    pub(super) fn call_rule(
        &mut self,
        rule: &Rule,
        name: &str,
        arguments: &[Value],
        scope: Scope,
    ) -> Result<(), Setback> {
        for path in [&rule.path].into_iter().chain(&rule.stand_in) {
            if self.runaway.contains(path) {
                continue;
            }
            let Err(error) = self.call(path, name, arguments, scope) else {
                return Ok(());
            };
            let kind = error.kind();
            for mut finding in error.into_diagnostics() {
                if kind == ErrorKind::Refused {
                    return Err(Setback::Refused(finding));
                }
                finding = match &self.acting {
                    Some(Acting::Mission { ship, number, .. }) => {
                        finding.hint(format!("this was mission {number} of ship {ship}"))
                    }
                    Some(Acting::Command { line, .. }) => {
                        finding.hint(format!("this was the command `{line}`"))
                    }
                    None => finding,
                };
                if kind == ErrorKind::Limit {
                    finding = finding.hint("the script is not run again in this turn");
                    self.runaway.insert(path.clone());
                }
                self.report.diagnostics.push(finding);
            }
        }
        Err(Setback::Failed)
    }

    /// Calls a script's function, if it has one, as one transaction. Gives the ids of the ships that
    /// it removed.
    pub(super) fn call(
        &mut self,
        path: &str,
        name: &str,
        arguments: &[Value],
        scope: Scope,
    ) -> Result<Vec<i64>> {
        if !self.program.has_function(path, name) {
            return Ok(Vec::new());
        }
        self.calls += 1;
        let (seed, position) = (self.context.seed, self.calls);
        let entries = self.world.journal().len();
        let said = self.transact(name, scope, |transaction| {
            transaction.seed_dice(seed, position);
            transaction.run(path, name, arguments)?;
            Ok(transaction.said().to_vec())
        })?;
        self.remove_emptied_objects(entries)?;
        let mut removed = Vec::new();
        while let Ok(outcome) = self.outcomes.try_recv() {
            match outcome {
                Outcome::Told(event) => self.add_event(event),
                Outcome::Reported(record) => self.report.records.push(record),
                Outcome::Commanded(command) => self.report.host_commands.push(command),
                Outcome::SwappedOut(id) => self.report.swapped_out.push(id),
                Outcome::Removed(id) => removed.push(id),
                Outcome::SwappedIn(id) => self.report.swapped_in.push(id),
                Outcome::Granted(position, base) => {
                    self.granted.push(position);
                    self.report.granted.push(base);
                }
            }
        }
        // What a hook says goes to the host.
        let listener = match &self.acting {
            Some(Acting::Mission { owner: player, .. } | Acting::Command { player, .. }) => *player,
            None => 0,
        };
        for line in said {
            self.add_event(Event::told(listener, "said", line));
        }
        Ok(removed)
    }

    /// A minefield with 0 units is gone, and so are the other objects whose sign of life is 0. This
    /// looks at the journal's entries from an index on.
    fn remove_emptied_objects(&mut self, first_entry: usize) -> Result<()> {
        let mut emptied = Vec::new();
        for write in self.world.journal()[first_entry..]
            .iter()
            .flat_map(|entry| &entry.writes)
        {
            let mut tables = self.context.space.iter();
            if let Change::Set { key, value, .. } = &write.change
                && value.as_integer() == Some(0)
                && let Some(table) = tables.find(|it| it.name() == write.element.framework())
                && let Some(sign) = table.sign_of_life().filter(|sign| sign == key)
            {
                emptied.push((write.element.clone(), sign));
            }
        }
        if emptied.is_empty() {
            return Ok(());
        }
        self.transact("remove", Scope::Game, |transaction| {
            for (object, sign) in &emptied {
                if transaction
                    .stored(object)
                    .is_ok_and(|it| it.integer(sign) == 0)
                {
                    transaction.delete(object)?;
                }
            }
            Ok(())
        })
    }

    /// Tells a player of a setback, with the message of one of these two names.
    pub(super) fn tell_of(
        &mut self,
        setback: Setback,
        player: i64,
        [refused, failed]: [&str; 2],
        mut details: Values,
    ) {
        let event = match setback {
            Setback::Failed => Event {
                kind: EventKind::Failed,
                ..self.message(player, failed, &details)
            },
            Setback::Refused(Diagnostic { code, message, .. }) => {
                // The template has words for the codes that come without a message.
                let (reason, message) = match message.as_str() {
                    UNEXPLAINED => (code.as_str(), code.as_str()),
                    message => ("", message),
                };
                details.extend(values([
                    ("reason", reason.into()),
                    ("message", message.into()),
                ]));
                Event {
                    kind: EventKind::Refused,
                    code: code.clone(),
                    ..self.message(player, refused, &details)
                }
            }
        };
        self.add_event(event);
    }
}

//! Answering the commands that players have sent.

use std::collections::BTreeMap;

use super::calls::Setback;
use super::world::{Acting, Scope, Turn};
use crate::diagnostic::shortened;
use crate::plugin::UNEXPLAINED;
use crate::qvs::elements::to_world::values;
use crate::qvs::phost::CommandLine;
use crate::qvs::program::command::{Command, split_word};
use crate::qvs::program::rule::Rule;
use crate::value::Values;
use crate::{Diagnostic, Value};

const MESSAGES: [&str; 2] = ["command-refused", "command-failed"];
/// A player who sends more mistakes than this has sent something else than commands.
const MOST_MISTAKES: usize = 50;
/// So much of a player's own words is repeated in an answer.
const MOST_QUOTED: usize = 80;

type Commands<'a> = [(&'a Rule, &'a Command)];

/// A line that no script gets to see: its code, and what the answer may say of it.
type Mistake = (&'static str, Values);

impl Turn<'_> {
    /// Goes through the lines in the order of the file.
    pub(super) fn answer_commands(&mut self, rules: &[&Rule]) {
        let mut commands: Vec<(&Rule, &Command)> = Vec::new();
        for rule in rules {
            let rival = commands.iter().find(|(other, _)| rule.clashes_with(other));
            match (&rule.command, rival) {
                (Some(command), None) => commands.push((rule, command)),
                (_, Some((other, _))) => {
                    let finding = rule.clash(&self.program.project, other);
                    self.report
                        .diagnostics
                        .push(finding.hint("only that one runs"));
                }
                (None, None) => {}
            }
        }
        let mut mistakes = BTreeMap::<i64, usize>::new();
        for line in self.context.game.command_lines() {
            let player = line.player;
            self.acting = Some(Acting::Command {
                player,
                line: format!("{player}: {}", line.text),
            });
            if let Err((code, details)) = self.answer(&line, &commands) {
                let count = mistakes.entry(player).or_default();
                *count += 1;
                if *count <= MOST_MISTAKES {
                    let setback = Setback::Refused(Diagnostic::error(code, UNEXPLAINED));
                    self.answer_with(setback, &line, details);
                }
            }
            self.acting = None;
        }
        for (player, count) in mistakes
            .into_iter()
            .filter(|(_, count)| *count > MOST_MISTAKES)
        {
            let details = values([("count", ((count - MOST_MISTAKES) as i64).into())]);
            let event = self.message(player, "commands-skipped", &details);
            self.add_event(event);
        }
    }

    fn answer(&mut self, line: &CommandLine, commands: &Commands<'_>) -> Result<(), Mistake> {
        let addressed: Vec<_> = commands
            .iter()
            .filter_map(|(rule, command)| Some((*rule, *command, line.to_addon(&command.addon)?)))
            .collect();
        if addressed.is_empty() {
            // A bare verb goes to all add-ons. It may be meant for another, so none complains.
            let (verb, words) = split_word(&line.text);
            for (rule, command) in commands
                .iter()
                .filter(|(_, it)| it.verb.eq_ignore_ascii_case(verb))
            {
                _ = self.obey(line, rule, command, words);
            }
            return Ok(());
        }
        for (rule, command, text) in &addressed {
            let (verb, words) = split_word(text);
            if command.verb.eq_ignore_ascii_case(verb) {
                return self.obey(line, rule, command, words);
            }
        }
        let usages: Vec<String> = addressed
            .iter()
            .map(|(_, command, _)| command.usage())
            .collect();
        Err((
            "UNKNOWN_VERB",
            values([("usage", usages.join("; ").into())]),
        ))
    }

    fn obey(
        &mut self,
        line: &CommandLine,
        rule: &Rule,
        command: &Command,
        words: &str,
    ) -> Result<(), Mistake> {
        let find = |framework: &str, id| self.element(framework, id).map(Value::from);
        let player = find("player", line.player).unwrap_or_default();
        let arguments = command.read(words, find).map_err(|bad| {
            let details = values([
                ("usage", command.usage().into()),
                ("problem", bad.problem.into()),
                ("argument", bad.name.to_uppercase().into()),
                ("word", shortened(bad.word, MOST_QUOTED).into()),
            ]);
            ("BAD_ARGUMENT", details)
        })?;
        if let Err(setback) = self.call_rule(rule, "run", &[player, arguments.into()], Scope::Ship)
        {
            self.answer_with(setback, line, Values::new());
        }
        Ok(())
    }

    fn answer_with(&mut self, setback: Setback, line: &CommandLine, given: Values) {
        // A template needs a value for every name in it.
        let mut details =
            values(["usage", "problem", "argument", "word"].map(|key| (key, "".into())));
        details.insert(
            "command".to_owned(),
            shortened(&line.text, MOST_QUOTED).into(),
        );
        details.extend(given);
        self.tell_of(setback, line.player, MESSAGES, details);
    }
}

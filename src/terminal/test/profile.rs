//! `--profile`: where the rules' time goes, and what the interpreter still has to do.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::engine::project::Project;
use crate::engine::runtime::Rule;
use crate::engine::script::{Definition, Obstacle, Role};
use crate::engine::state::Store;
use crate::terminal::console::Console;
use crate::terminal::render::{HEADING, file_and_line, styled, table};

const MOST_SHOWN: usize = 15;

struct Line<'a> {
    definition: &'a Definition,
    calls: u64,
    interpreted: u64,
    time: Duration,
    /// `None` for what is no ledger function.
    lowering: Option<Result<(), &'a Obstacle>>,
}

impl Line<'_> {
    fn kind(&self) -> &'static str {
        match self.definition.role {
            _ if self.lowering.is_some() => "ledger",
            Role::Action => "action",
            Role::Constructor => "constructor",
            Role::Ledger | Role::Helper => "function",
        }
    }

    /// Why a ledger function was interpreted, if it was or would be.
    fn reason(&self) -> Option<String> {
        match self.lowering? {
            Err(obstacle) => Some(obstacle.reason.clone()),
            Ok(()) => (self.interpreted > 0).then(|| {
                format!(
                    "{} of {} calls met an error, or a value that only the interpreter handles",
                    self.interpreted, self.calls
                )
            }),
        }
    }
}

/// The costliest first. A ledger function has a line even if nothing called it.
fn lines(project: &Project) -> Vec<Line<'_>> {
    let (rules, store) = (project.rules(), Store::new(project.content().clone()));
    let mut lowerings = BTreeMap::<Rule, Result<(), &Obstacle>>::new();
    for (framework, blueprint) in rules.blueprints.iter().enumerate() {
        for ledger in &blueprint.ledgers {
            let so_far = lowerings.entry(ledger.rule).or_insert(Ok(()));
            *so_far = so_far.and(ledger.lowered(rules, framework, &store).as_ref().map(drop));
        }
    }
    let all = (0..rules.scripts.len()).flat_map(|script| {
        (0..rules.scripts.outline(script).definitions.len()).map(move |function| (script, function))
    });
    let line = |rule: Rule| {
        let (tally, lowering) = (
            rules.scripts.tally(rule.0, rule.1)?,
            lowerings.get(&rule).copied(),
        );
        let line = Line {
            definition: rules.definition(rule),
            calls: tally.calls(),
            interpreted: tally.calls() - tally.lowered(),
            time: tally.time(),
            lowering,
        };
        (line.calls > 0 || lowering.is_some()).then_some(line)
    };
    let mut lines: Vec<Line<'_>> = all.filter_map(line).collect();
    lines.sort_by_key(|line| std::cmp::Reverse(line.time));
    lines
}

pub fn print(project: &Project, console: &mut Console) {
    let (lines, prefix) = (lines(project), console.project_prefix.clone());
    let of_ledgers = |count: fn(&Line<'_>) -> u64| {
        lines
            .iter()
            .filter(|line| line.lowering.is_some())
            .map(count)
            .sum::<u64>()
    };
    let (calls, lowered) = (
        of_ledgers(|line| line.calls),
        of_ledgers(|line| line.calls - line.interpreted),
    );
    console.data(json!({ "profile": { "ledgerCalls": calls, "loweredCalls": lowered, "rules": lines.iter().map(describe).collect::<Json>() } }));
    let costliest = lines
        .iter()
        .filter(|line| line.calls > 0)
        .take(MOST_SHOWN)
        .map(|line| {
            let (time, place) = (
                format!("{:>8.2}", line.time.as_secs_f64() * 1e3),
                file_and_line(&line.definition.place, &prefix),
            );
            [
                time,
                format!("{:>8}", line.calls),
                line.definition.name.clone(),
                line.kind().to_owned(),
                place,
            ]
        });
    console.line(styled(
        HEADING,
        "Costliest rules, without the time of those that they start",
    ));
    console.line(table(
        [["      ms", "   calls", "rule", "", ""].map(str::to_owned)]
            .into_iter()
            .chain(costliest),
    ));
    let percent = (100 * lowered)
        .checked_div(calls)
        .map(|percent| format!(" ({percent}%)"))
        .unwrap_or_default();
    let left = lines.iter().filter_map(|line| {
        let place = line
            .lowering?
            .err()
            .map_or(&line.definition.place, |obstacle| &obstacle.place);
        Some([
            line.definition.name.clone(),
            file_and_line(place, &prefix),
            line.reason()?,
        ])
    });
    let left = table(left);
    let more = if left.is_empty() {
        String::new()
    } else {
        format!("; not lowered, and why:\n{left}")
    };
    console.line(format!(
        "{}: {lowered} of {calls} lowered{percent}{more}",
        styled(HEADING, "Ledger calls")
    ));
}

fn describe(line: &Line<'_>) -> Json {
    let Definition { name, place, .. } = line.definition;
    json!({
        "name": name,
        "kind": line.kind(),
        "file": place.file(),
        "line": place.line(),
        "calls": line.calls,
        "loweredCalls": line.calls - line.interpreted,
        "seconds": line.time.as_secs_f64(),
        "reason": line.reason(),
    })
}

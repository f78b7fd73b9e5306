//! `--profile`: where the rules' time goes, and what the interpreter still has to do.

use serde_json::{Value as Json, json};

use crate::RuleProfile;
use crate::terminal::console::Console;
use crate::terminal::render::{HEADING, file_and_line, percent, styled, table, with_layer};

const MOST_SHOWN: usize = 15;

pub fn print(rules: &[RuleProfile], console: &mut Console) {
    let (calls, lowered) = calls_of(rules, |rule| rule.kind == "ledger");
    let (action_calls, lowered_action_calls) = calls_of(rules, |rule| rule.may_write);
    let described: Json = rules.iter().map(describe).collect();
    console.data(json!({
        "profile": {
            "ledgerCalls": calls,
            "loweredCalls": lowered,
            "actionCalls": action_calls,
            "loweredActionCalls": lowered_action_calls,
            "rules": described,
        },
    }));

    let prefix = console.project_prefix.clone();
    console.line(styled(
        HEADING,
        "Costliest rules, without the time of those that they start",
    ));
    console.line(costliest(rules, &prefix));
    console.line(format!(
        "{}: {lowered_action_calls} of {action_calls} lowered{}",
        styled(HEADING, "Calls of actions, handlers and hooks"),
        percent(lowered_action_calls, action_calls)
    ));
    let summary = format!(
        "{}: {lowered} of {calls} lowered{}",
        styled(HEADING, "Ledger calls"),
        percent(lowered, calls)
    );
    let obstacles = table(rules.iter().filter_map(|rule| {
        let (reason, place) = rule.obstacle.as_ref()?;
        Some([
            rule.name.clone(),
            file_and_line(place, &prefix),
            reason.clone(),
        ])
    }));
    if obstacles.is_empty() {
        console.line(summary);
    } else {
        console.line(format!("{summary}; not lowered, and why:\n{obstacles}"));
    }
}

/// All calls of some rules, and the lowered ones.
fn calls_of(rules: &[RuleProfile], counts: fn(&RuleProfile) -> bool) -> (u64, u64) {
    rules
        .iter()
        .filter(|rule| counts(rule))
        .fold((0, 0), |(calls, lowered), rule| {
            (calls + rule.calls, lowered + rule.lowered_calls)
        })
}

fn costliest(rules: &[RuleProfile], prefix: &str) -> String {
    let mut lines = vec![["      ms", "   calls", "rule", "", ""].map(str::to_owned)];
    for rule in rules.iter().filter(|rule| rule.calls > 0).take(MOST_SHOWN) {
        lines.push([
            format!("{:>8.2}", rule.time.as_secs_f64() * 1e3),
            format!("{:>8}", rule.calls),
            rule.name.clone(),
            rule.kind.to_owned(),
            file_and_line(&rule.place, prefix),
        ]);
    }
    table(lines)
}

fn describe(rule: &RuleProfile) -> Json {
    let described = json!({
        "name": rule.name,
        "kind": rule.kind,
        "file": rule.place.file(),
        "line": rule.place.line(),
        "calls": rule.calls,
        "loweredCalls": rule.lowered_calls,
        "seconds": rule.time.as_secs_f64(),
        "reason": rule.obstacle.as_ref().map(|(reason, _)| reason),
    });
    with_layer(described, rule.place.layer())
}

//! The order in which missions and hooks run.

use super::rule::Rule;
use crate::diagnostic::Findings;
use crate::{Project, Value};

/// Puts the rules in the listed order, the others at the end, and those with `after` or `before`
/// right beside that mission.
pub fn arrange(
    project: &Project,
    mut rules: Vec<Rule>,
    order: &[Value],
    findings: &mut Findings,
) -> Vec<Rule> {
    rules.sort_by_key(|rule| {
        let listed = order.iter().position(|key| *key == rule.key());
        (listed.unwrap_or(usize::MAX), rule.key().as_integer())
    });
    let (mut waiting, mut placed): (Vec<_>, Vec<_>) = rules
        .into_iter()
        .partition(|rule| rule.anchors() != [None, None]);
    while let Some(next) = waiting
        .iter()
        .position(|rule| has_its_anchors(rule, &placed))
    {
        let rule = waiting.remove(next);
        let [after, before] = rule.anchors().map(|anchor| position(&placed, anchor?));
        if after
            .zip(before)
            .is_some_and(|(after, before)| after >= before)
        {
            let message = "the mission in `before` does not run later than the one in `after`";
            findings.push(rule.declaration_error(project, "before", message));
        }
        // Of several after the same mission, the lower number runs first.
        let behind_siblings = after.map(|after| {
            let later = placed[after + 1..].iter();
            let siblings = later.take_while(|other| other.anchors()[0] == rule.anchors()[0]);
            after + 1 + siblings.count()
        });
        let at = behind_siblings.into_iter().chain(before).min();
        placed.insert(at.unwrap_or(0), rule);
    }
    let all_loaded = findings.errors() == 0 && project.require_runnable().is_ok();
    for rule in waiting.iter().filter(|_| all_loaded) {
        let key = match rule.anchors() {
            [Some(after), _] if position(&placed, after).is_none() => "after",
            _ => "before",
        };
        let message = format!(
            "`{key}` names no mission that could be loaded, or one that in turn waits for this one"
        );
        findings.push(rule.declaration_error(project, key, &message));
    }
    placed
}

fn position(rules: &[Rule], mission: i64) -> Option<usize> {
    rules.iter().position(|rule| rule.key() == mission.into())
}

fn has_its_anchors(rule: &Rule, placed: &[Rule]) -> bool {
    let mut anchors = rule.anchors().into_iter().flatten();
    anchors.all(|mission| position(placed, mission).is_some())
}

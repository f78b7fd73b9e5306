//! Checks what frameworks say about each other. Names of fields need the scripts, and are checked
//! later.

use std::collections::{HashMap, HashSet};

use super::action::Action;
use super::bundle::{Bundle, ContentChoice};
use super::combat::Combat;
use super::creation::{PoolRolls, accept_inputs};
use super::declaration::{Framework, Frameworks};
use super::effect::Effect;
use super::holders::{knows_all_targets, reach};
use super::input::{InputType, problem_at};
use super::list::ListKind;
use super::pool::Pool;
use super::preset::{Preset, Tier};
use crate::diagnostic::{Diagnostic, Findings};
use crate::json::JsonLocation;

pub(super) struct References<'a> {
    pub frameworks: &'a Frameworks,
    /// Whether every framework file could be read, so that an unknown id is wrong.
    pub is_complete: bool,
}

impl<'a> References<'a> {
    pub fn check(&self, framework: &'a Framework, findings: &mut Findings) {
        self.check_lists(framework, findings);
        for action in framework.actions.values() {
            self.check_action(framework, action, findings);
        }
        if let Some(levels) = &framework.levels {
            self.check_action(framework, &levels.decisions, findings);
        }
        for pool in framework.pools.values() {
            if let Err(finding) = self.check_pool(framework, pool) {
                findings.push(finding);
            }
        }
        for role in Combat::ACTION_ROLES {
            if let Err(finding) = check_role(framework, role) {
                findings.push(finding);
            }
        }
        let holders: Vec<&Framework> = framework
            .holders
            .iter()
            .map(|&holder| &self.frameworks[holder])
            .collect();
        self.check_bundle(&framework.bundle, &[framework], findings);
        for preset in &framework.content {
            check_parameters(framework, preset, findings);
            check_tiers(framework, preset, &holders, findings);
            for bundle in preset.bundles() {
                self.check_bundle(bundle, &holders, findings);
            }
        }
        if self.is_complete && knows_all_targets(self.frameworks) {
            check_effects(framework, &holders, findings);
        }
        self.check_paths(framework, findings);
    }

    fn check_lists(&self, framework: &Framework, findings: &mut Findings) {
        for list in framework.lists.values() {
            if !list.is_rows() {
                self.framework(&list.of, &list.location.key("of"), findings);
            }
            for (index, cap) in list.caps.iter().enumerate() {
                cap.filter.check(
                    &list.location.key("caps").index(index).key("where"),
                    findings,
                );
            }
        }
    }

    /// Looks up a framework, and reports at `location` if there is none.
    fn framework(
        &self,
        id: &str,
        location: &JsonLocation,
        findings: &mut Findings,
    ) -> Option<&'a Framework> {
        let found = self
            .frameworks
            .get(id)
            .filter(|framework| framework.row_of.is_none());
        if found.is_none() && self.is_complete {
            findings.push(location.mark(unknown_framework(id, self.frameworks)));
        }
        found
    }

    fn check_action(&self, framework: &Framework, action: &Action, findings: &mut Findings) {
        for (key, choice) in &action.choose {
            let location = action.location.key("choose").key(key);
            if let Some(of) = &choice.of {
                self.framework(of, &location.key("of"), findings);
            }
            if let Some(from) = &choice.from
                && let Err(finding) = framework.list(from)
            {
                findings.push(location.key("from").mark(finding));
            }
        }
    }

    fn check_pool(&self, framework: &Framework, pool: &Pool) -> Result<(), Diagnostic> {
        let Some((key, column)) = pool.column() else {
            return Ok(());
        };
        let list = framework
            .row_list(key)
            .map_err(|finding| pool.location.key("rows").mark(finding))?;
        let Some(columns) = self.frameworks.get(&list.of).map(|rows| &rows.inputs) else {
            return Ok(());
        };
        let location = pool.location.key("column");
        match columns.get(column).map(|column| column.value_type) {
            Some(InputType::Integer) => Ok(()),
            Some(other) => Err(location.error(
                "pool.inputs",
                format!("`{column}` is {}, but a pool covers integers", other.noun()),
            )),
            None => Err(location
                .error(
                    "reference.input",
                    format!("`{key}` has no column `{column}`"),
                )
                .suggest(column, columns.keys())),
        }
    }

    fn check_bundle(&self, bundle: &Bundle, holders: &[&Framework], findings: &mut Findings) {
        for (id, presets) in &bundle.grants {
            let location = bundle.location.key("grants").key(id);
            if let Some(granted) = self.framework(id, &location, findings) {
                check_ids(granted, presets, &location, findings);
            }
        }
        for choice in bundle.choices.values() {
            let mut offered = None;
            if let Some(of) = &choice.of {
                offered = self.framework(of, &choice.location.key("of"), findings);
            }
            match offered_by_lists(choice, holders) {
                Ok(Some(listed)) => offered = self.frameworks.get(listed),
                Ok(None) => {}
                Err(finding) => findings.push(finding),
            }
            if let (Some(offered), Some(options)) = (offered, &choice.options) {
                check_ids(offered, options, &choice.location.key("options"), findings);
            }
        }
    }

    /// Reports slots of one holder that have the same path. A path starts with a preset's id but
    /// not its framework, so the presets of two frameworks can collide.
    fn check_paths(&self, holder: &'a Framework, findings: &mut Findings) {
        let reached = reach(holder, self.frameworks)
            .into_iter()
            .filter_map(|id| self.frameworks.get(id));
        let mut seen = HashMap::new();
        for framework in reached {
            for preset in &framework.content {
                for path in slot_paths(preset) {
                    if let Some((other_framework, other)) =
                        seen.insert(path.clone(), (&framework.id, preset))
                        && *other_framework != framework.id
                    {
                        let finding = preset.location.key("id").error(
                            "id.repeated",
                            format!("two presets open a slot with the path `{path}`"),
                        );
                        findings
                            .push(finding.see("the other one", other.location.key("id").place()));
                    }
                }
            }
        }
    }

    /// Reports presets that grant themselves, directly or through others.
    pub fn check_grant_circles(&self, findings: &mut Findings) {
        let mut visits = HashMap::new();
        for framework in self.frameworks.values() {
            for preset in &framework.content {
                self.search_grants(preset, &mut visits, findings);
            }
        }
    }

    /// Follows grants depth first, and finds a circle where it meets a preset that is still open.
    /// It keeps a stack of its own, because a chain of grants may be long.
    fn search_grants(
        &self,
        start: &'a Preset,
        visits: &mut HashMap<*const Preset, Visit>,
        findings: &mut Findings,
    ) {
        let granted = |preset: &'a Preset| {
            let ids = preset.bundles().flat_map(Bundle::granted);
            ids.filter_map(|(framework, id)| self.frameworks.get(framework)?.preset(id))
        };
        if visits.contains_key(&std::ptr::from_ref(start)) {
            return;
        }
        visits.insert(start, Visit::Open);
        let mut path = vec![(start, granted(start))];
        while let Some((current, grants)) = path.last_mut() {
            let Some(next) = grants.next() else {
                visits.insert(*current, Visit::Finished);
                path.pop();
                continue;
            };
            match visits.get(&std::ptr::from_ref(next)) {
                None => {
                    visits.insert(next, Visit::Open);
                    path.push((next, granted(next)));
                }
                Some(Visit::Open) if !findings.is_full() => {
                    let open = path.iter().map(|(preset, _)| *preset);
                    let circle = open.skip_while(|preset| !std::ptr::eq(*preset, next));
                    findings.push(grant_circle(circle, next));
                }
                Some(_) => {}
            }
        }
    }
}

/// How far the search for circles has got with a preset.
enum Visit {
    Open,
    Finished,
}

fn slot_paths(preset: &Preset) -> Vec<String> {
    let mut paths = Vec::new();
    for (tier, bundle) in &preset.bundles {
        for name in bundle.choices.keys() {
            paths.push(format!("{}/{name}", tier.path(&preset.id)));
        }
    }
    paths
}

fn grant_circle<'a>(circle: impl Iterator<Item = &'a Preset>, closing: &'a Preset) -> Diagnostic {
    let ids: Vec<&str> = circle
        .chain([closing])
        .map(|preset| preset.id.as_str())
        .collect();
    let grants_next = |bundle: &&Bundle| bundle.granted().any(|(_, id)| Some(&id) == ids.get(1));
    let location = closing
        .bundles()
        .find(grants_next)
        .map_or(&closing.location, |bundle| &bundle.location);
    location.key("grants").error(
        "grant.circle",
        format!("`{}` grants itself: {}", closing.id, ids.join(" -> ")),
    )
}

pub fn unknown_framework(id: &str, frameworks: &Frameworks) -> Diagnostic {
    let known = frameworks
        .values()
        .filter(|framework| framework.row_of.is_none())
        .map(|framework| &framework.id);
    Diagnostic::error(
        "reference.framework",
        format!("there is no framework `{id}`"),
    )
    .suggest(id, known)
}

fn check_ids(
    framework: &Framework,
    ids: &[String],
    location: &JsonLocation,
    findings: &mut Findings,
) {
    let mut seen = HashSet::new();
    for (index, id) in ids.iter().enumerate() {
        if findings.is_full() {
            return;
        }
        match framework.require_preset(id) {
            Err(finding) => findings.push(location.index(index).mark(finding)),
            Ok(preset) if !seen.insert(id) && !preset.repeatable => {
                findings.push(
                    location
                        .index(index)
                        .warning("id.repeated", format!("`{id}` is listed twice")),
                );
            }
            Ok(_) => {}
        }
    }
}

/// The framework of the lists that a choice names. It is enough if one holder has them.
fn offered_by_lists<'a>(
    choice: &'a ContentChoice,
    holders: &[&'a Framework],
) -> Result<Option<&'a String>, Diagnostic> {
    let Some(into) = &choice.into else {
        return Ok(None);
    };
    let mut problem = None;
    for holder in holders {
        match offered_by_lists_of(holder, choice, into) {
            Ok(offered) => return Ok(offered),
            Err(finding) => problem = Some(finding),
        }
    }
    match problem {
        Some(finding) => Err(finding),
        None => Ok(None),
    }
}

fn offered_by_lists_of<'a>(
    holder: &'a Framework,
    choice: &'a ContentChoice,
    into: &str,
) -> Result<Option<&'a String>, Diagnostic> {
    let list = |key: &str, name: &str| {
        holder
            .list(name)
            .map_err(|finding| choice.location.key(key).mark(finding))
    };
    let offered = match &choice.from {
        Some(from) => Some(&list("from", from)?.of),
        None => choice.of.as_ref(),
    };
    let into = list("into", into)?;
    if into.kind != ListKind::Picked || Some(&into.of) != offered {
        let message = "`into` names a list that has `\"picked\": true` \
                       and is `of` what the choice offers";
        return Err(choice
            .location
            .key("into")
            .error("choice.declaration", message));
    }
    Ok(offered)
}

fn check_effects(framework: &Framework, holders: &[&Framework], findings: &mut Findings) {
    for effect in framework.held_effects() {
        if let Err(finding) = check_effect(effect, framework, holders) {
            findings.push(finding);
        }
    }
    // The effects in its own bundle act on the element itself.
    for effect in &framework.bundle.effects {
        if let Err(finding) = check_effect(effect, framework, &[framework]) {
            findings.push(finding);
        }
    }
}

fn check_effect(
    effect: &Effect,
    framework: &Framework,
    holders: &[&Framework],
) -> Result<(), Diagnostic> {
    let Some(name) = &effect.modifier else {
        return Ok(());
    };
    let location = effect.location.key("modifier");
    if holders.is_empty() && !framework.modifiers.is_empty() {
        let message = format!("`{}` has no modifier `{name}`", framework.id);
        let finding = location.error("reference.modifier", message);
        return Err(finding.suggest(name, framework.modifiers.keys()));
    }
    if holders.is_empty() {
        let finding = location.warning(
            "effect.unheld",
            format!(
                "nothing can hold a `{}`, so this has no effect",
                framework.id
            ),
        );
        return Err(finding.hint(
            r#"grant it, offer it in a choice, or put it in a list that has `"effects": true`"#,
        ));
    }
    let modifiers = || holders.iter().flat_map(|holder| &holder.modifiers);
    let mut named = modifiers()
        .filter(|(id, modifier)| modifier.is_named(id, name))
        .peekable();
    if named.peek().is_none() {
        let finding = location.error(
            "reference.modifier",
            format!("no holder of a `{}` has a modifier `{name}`", framework.id),
        );
        return Err(finding.suggest(name, modifiers().map(|(id, _)| id)));
    }
    for (_, modifier) in named {
        if let Some(bonus_type) = &effect.bonus_type {
            modifier
                .check_type(bonus_type)
                .map_err(|finding| effect.location.key("type").mark(finding))?;
        }
        if let Some(amount) = effect.amount.fixed()
            && modifier.each.clamp(amount) != amount
        {
            let message = format!(
                "the amount is {amount}, but one effect on {} is {}",
                modifier.label, modifier.each
            );
            return Err(effect.location.key("amount").error("input.range", message));
        }
    }
    Ok(())
}

fn check_role(framework: &Framework, role: &str) -> Result<(), Diagnostic> {
    let Some(id) = framework
        .combat
        .as_ref()
        .and_then(|combat| combat.named(role))
    else {
        return Ok(());
    };
    let location = framework.location.key("combat").key(role);
    let action = framework
        .action(id)
        .map_err(|finding| location.mark(finding))?;
    let mut parameters = action.parameters.values();
    let takes_amount = role == "start"
        || parameters
            .next()
            .is_some_and(|first| first.value_type == InputType::Integer);
    if takes_amount
        && action.choose.values().all(|choice| choice.least() == 0)
        && parameters.all(|other| other.default_value.is_some())
    {
        return Ok(());
    }
    let given = if role == "start" {
        "no argument"
    } else {
        "only an integer, as its first parameter"
    };
    Err(location.error(
        "combat.action",
        format!("the action for `{role}` is given {given}, which does not suit `{id}`"),
    ))
}

fn check_tiers(
    framework: &Framework,
    preset: &Preset,
    holders: &[&Framework],
    findings: &mut Findings,
) {
    if holders.is_empty() {
        return;
    }
    let levels = || holders.iter().filter_map(|holder| holder.levels.as_ref());
    let mut classes = levels().filter_map(|levels| levels.class());
    let is_class = classes.any(|(_, of)| of == framework.id);
    let can_reach =
        |level: usize| levels().any(|levels| levels.max.is_none_or(|max| level as u64 <= max));
    for (tier, bundle) in &preset.bundles {
        let problem = match *tier {
            Tier::First | Tier::Later if !is_class => {
                "`first` and `later` are only for a class, so this never comes"
            }
            Tier::Level(level) if !can_reach(level) => "no holder can reach this level",
            _ => continue,
        };
        findings.push(bundle.location.warning("level.unreachable", problem));
    }
}

fn check_parameters(framework: &Framework, preset: &Preset, findings: &mut Findings) {
    let accepted = accept_inputs(framework, &preset.parameters, &PoolRolls::new());
    for (key, problem) in &accepted.problems {
        let mut finding = match preset.cell(key) {
            Some(cell) => problem
                .clone()
                .see("declared here", problem.place.clone())
                .at(cell),
            None => problem_at(key, problem, &preset.location.key("parameters")),
        };
        if finding.code == "roll.missing" {
            finding = finding.hint("a preset cannot use the method `roll`");
        }
        findings.push(finding);
    }
}

//! Checks what frameworks say about each other. Names of fields need the scripts, and are checked later.

use std::collections::{HashMap, HashSet};

use super::action::Action;
use super::bundle::{Bundle, ContentChoice};
use super::combat::Combat;
use super::creation::{PoolRolls, accept_inputs};
use super::declaration::{Framework, Frameworks};
use super::effect::Effect;
use super::holders::{knows_all_targets, reach};
use super::input::InputType;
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
        for action in framework
            .actions
            .values()
            .chain(framework.levels.iter().map(|levels| &levels.decisions))
        {
            self.check_action(framework, action, findings);
        }
        findings.extend(
            framework
                .pools
                .values()
                .filter_map(|pool| self.check_pool(framework, pool).err()),
        );
        findings.extend(
            Combat::ACTION_ROLES
                .into_iter()
                .filter_map(|role| check_role(framework, role).err()),
        );
        let holders: Vec<&Framework> = framework
            .holders
            .iter()
            .map(|&holder| &self.frameworks[holder])
            .collect();
        self.check_bundle(&framework.bundle, &[framework], findings);
        for preset in &framework.content {
            check_parameters(framework, preset, findings);
            check_tiers(framework, preset, &holders, findings);
            preset
                .bundles()
                .for_each(|bundle| self.check_bundle(bundle, &holders, findings));
        }
        if self.is_complete && knows_all_targets(self.frameworks) {
            findings.extend(
                framework
                    .held_effects()
                    .filter_map(|effect| check_effect(effect, framework, &holders).err()),
            );
            findings.extend(
                framework
                    .bundle
                    .effects
                    .iter()
                    .filter_map(|effect| check_effect(effect, framework, &[framework]).err()),
            );
        }
        self.check_paths(framework, findings);
    }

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
        findings.extend(
            (found.is_none() && self.is_complete)
                .then(|| location.mark(unknown_framework(id, self.frameworks))),
        );
        found
    }

    fn check_action(&self, framework: &Framework, action: &Action, findings: &mut Findings) {
        for (key, choice) in &action.choose {
            let location = action.location.key("choose").key(key);
            choice
                .of
                .iter()
                .for_each(|of| _ = self.framework(of, &location.key("of"), findings));
            let unknown = choice
                .from
                .as_ref()
                .and_then(|from| framework.list(from).err());
            findings.extend(unknown.map(|finding| location.key("from").mark(finding)));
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
            self.framework(id, &location, findings)
                .inspect(|granted| check_ids(granted, presets, &location, findings));
        }
        for choice in bundle.choices.values() {
            let of = choice
                .of
                .as_ref()
                .and_then(|of| self.framework(of, &choice.location.key("of"), findings));
            let offered = match findings.keep(offered_by_lists(choice, holders)) {
                Some(Some(listed)) => self.frameworks.get(listed),
                _ => of,
            };
            if let Some((offered, options)) = offered.zip(choice.options.as_ref()) {
                check_ids(offered, options, &choice.location.key("options"), findings);
            }
        }
    }

    /// A slot's path starts with a preset's id, without its framework.
    fn check_paths(&self, holder: &'a Framework, findings: &mut Findings) {
        let reached = reach(holder, self.frameworks)
            .into_iter()
            .filter_map(|id| self.frameworks.get(id));
        let mut seen = HashMap::new();
        for (framework, preset) in reached.flat_map(|framework| {
            framework
                .content
                .iter()
                .map(move |preset| (&framework.id, preset))
        }) {
            for (tier, name) in preset
                .bundles
                .iter()
                .flat_map(|(tier, bundle)| bundle.choices.keys().map(move |name| (tier, name)))
            {
                let path = format!("{}/{name}", tier.path(&preset.id));
                if let Some((_, other)) = seen
                    .insert(path.clone(), (framework, preset))
                    .filter(|(other, _)| *other != framework)
                {
                    let finding = preset.location.key("id").error(
                        "id.repeated",
                        format!("two presets open a slot with the path `{path}`"),
                    );
                    findings.push(finding.see("the other one", other.location.key("id").place()));
                }
            }
        }
    }

    /// A search in depth, with a stack of its own since a chain of grants may be long.
    pub fn check_grant_circles(&self, findings: &mut Findings) {
        let granted = |preset: &'a Preset| {
            let ids = preset.bundles().flat_map(Bundle::granted);
            ids.filter_map(|(framework, id)| self.frameworks.get(framework)?.preset(id))
        };
        // By address: whether the search has left the preset again.
        let mut finished = HashMap::<*const Preset, bool>::new();
        for start in self
            .frameworks
            .values()
            .flat_map(|framework| &framework.content)
        {
            let mut path: Vec<(&Preset, _)> = Vec::new();
            let mut next = Some(start);
            loop {
                match next.map(|preset| (preset, finished.get(&std::ptr::from_ref(preset)))) {
                    Some((_, Some(true))) => {}
                    Some((preset, Some(false))) => {
                        findings.extend((!findings.is_full()).then(|| {
                            grant_circle(
                                path.iter()
                                    .map(|(open, _)| *open)
                                    .skip_while(|open| !std::ptr::eq(*open, preset)),
                                preset,
                            )
                        }))
                    }
                    Some((preset, None)) => {
                        finished.insert(preset, false);
                        path.push((preset, granted(preset)));
                    }
                    None => finished.extend(
                        path.pop()
                            .map(|(preset, _)| (std::ptr::from_ref(preset), true)),
                    ),
                }
                let Some((_, grants)) = path.last_mut() else {
                    break;
                };
                next = grants.next();
            }
        }
    }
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
        match framework.require_preset(id) {
            _ if findings.is_full() => return,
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
    let check = |holder: &&'a Framework| {
        let list = |key: &str, name: &str| {
            holder
                .list(name)
                .map_err(|finding| choice.location.key(key).mark(finding))
        };
        let from = choice
            .from
            .as_ref()
            .map(|from| list("from", from))
            .transpose()?;
        let (into, offered) = (
            list("into", into)?,
            from.map(|list| &list.of).or(choice.of.as_ref()),
        );
        if into.kind != ListKind::Picked || Some(&into.of) != offered {
            let message = r#"`into` names a list that has `"picked": true` and is `of` what the choice offers"#;
            return Err(choice
                .location
                .key("into")
                .error("choice.declaration", message));
        }
        Ok(offered)
    };
    holders
        .iter()
        .map(check)
        .reduce(Result::or)
        .unwrap_or(Ok(None))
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
        return Err(location
            .mark(Diagnostic::error(
                "reference.modifier",
                format!("`{}` has no modifier `{name}`", framework.id),
            ))
            .suggest(name, framework.modifiers.keys()));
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
        if let Some(amount) = effect
            .amount
            .fixed()
            .filter(|amount| modifier.each.clamp(*amount) != *amount)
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
        && action.choose.is_empty()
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
    let levels = || holders.iter().filter_map(|holder| holder.levels.as_ref());
    for (tier, bundle) in preset.bundles.iter().filter(|_| !holders.is_empty()) {
        let problem = match *tier {
            Tier::First | Tier::Later
                if !levels()
                    .any(|levels| levels.class().is_some_and(|(_, of)| of == framework.id)) =>
            {
                "`first` and `later` are only for a class, so this never comes"
            }
            Tier::Level(level)
                if !levels().any(|levels| levels.max.is_none_or(|max| level as u64 <= max)) =>
            {
                "no holder can reach this level"
            }
            _ => continue,
        };
        findings.push(bundle.location.warning("level.unreachable", problem));
    }
}

fn check_parameters(framework: &Framework, preset: &Preset, findings: &mut Findings) {
    let accepted = accept_inputs(framework, &preset.parameters, &PoolRolls::new());
    for finding in accepted.problems_at(&preset.location.key("parameters")) {
        let is_rolled = finding.code == "roll.missing";
        findings.push(if is_rolled {
            finding.hint("a preset cannot use the method `roll`")
        } else {
            finding
        });
    }
}

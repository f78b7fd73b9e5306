//! Checks the field names in a framework's JSON, which needs the scripts.

use super::conditions::{Holds, check_operand};
use crate::diagnostic::{Diagnostic, Findings, Severity};
use crate::engine::framework::{
    Amount, Combat, Filter, InputType, Migration, Operator, accept_all, holder_field,
};
use crate::engine::runtime::{Rulebook, STEP_PARAMETERS};
use crate::engine::state::FieldKind;
use crate::json::JsonLocation;
use crate::value::Value;

pub fn check(rules: &Rulebook, index: usize, findings: &mut Findings) {
    let mut names = Names { rules, findings };
    names.declarations(index);
    names.content(index);
    names.actions(index);
    names.functions(index);
    for migration in rules.frameworks[index].latest_migrations() {
        names.latest_migration(index, migration);
    }
}

/// Frameworks are given by index. Where there are several, it is enough that one has a field.
struct Names<'a> {
    rules: &'a Rulebook,
    findings: &'a mut Findings,
}

impl Names<'_> {
    fn unknown(&self, frameworks: &[usize], key: &str) -> Option<Diagnostic> {
        let blueprints = &self.rules.blueprints;
        if self.findings.is_full()
            || frameworks
                .iter()
                .any(|&index| blueprints[index].may_have(key))
        {
            return None;
        }
        let &first = frameworks.first()?;
        blueprints[first].check_field(&self.rules.frameworks[first].id, key)
    }

    fn field(&mut self, frameworks: &[usize], key: &str, location: &JsonLocation) {
        self.findings.extend(
            self.unknown(frameworks, key)
                .map(|finding| location.mark(finding)),
        );
    }

    /// The type is only known of a plain input, and even that the constructor may replace.
    fn typed_field(
        &mut self,
        frameworks: &[usize],
        key: &str,
        wanted: InputType,
        location: &JsonLocation,
    ) {
        self.field(frameworks, key, location);
        let &[only] = frameworks else { return };
        let is_plain =
            self.rules.blueprints[only].shape.fields.get(key) == Some(&FieldKind::Stored);
        let found = self.rules.frameworks[only]
            .inputs
            .get(key)
            .filter(|_| is_plain)
            .map(|input| input.value_type);
        if let Some(found) = found.filter(|found| {
            *found != wanted && (*found, wanted) != (InputType::Integer, InputType::Number)
        }) {
            self.findings.push(location.warning(
                "input.type",
                format!(
                    "this needs {}, and `{key}` is {}",
                    wanted.noun(),
                    found.noun()
                ),
            ));
        }
    }

    /// A field of the element that has an effect, where its holder's may have been meant.
    fn own_field(
        &mut self,
        own: &[usize],
        holders: &[usize],
        key: &str,
        advice: &str,
        location: &JsonLocation,
    ) {
        let is_holders = holders
            .iter()
            .any(|&index| self.rules.blueprints[index].may_have(key));
        let advise = |finding: Diagnostic| {
            if is_holders {
                Diagnostic {
                    hints: vec![format!("for the holder's field, write {advice}")],
                    ..finding
                }
            } else {
                finding
            }
        };
        self.findings.extend(
            self.unknown(own, key)
                .map(|finding| location.mark(advise(finding))),
        );
    }

    fn amount(&mut self, amount: &Amount, holders: &[usize], location: &JsonLocation) {
        amount.holder_field().into_iter().for_each(|key| {
            self.typed_field(holders, key, InputType::Number, &location.key("field"))
        });
    }

    fn declarations(&mut self, index: usize) {
        let (framework, own) = (&self.rules.frameworks[index], &[index]);
        for modifier in framework.modifiers.values() {
            for (position, key) in modifier.applies_to.iter().enumerate() {
                let unknown = self.unknown(own, key).map(as_warning);
                self.findings.extend(unknown.map(|finding| {
                    modifier
                        .location
                        .key("appliesTo")
                        .index(position)
                        .mark(finding)
                }));
            }
        }
        for list in framework.lists.values() {
            let held = Vec::from_iter(self.rules.frameworks.get_index_of(&list.of));
            list.distinct_by
                .iter()
                .for_each(|key| self.field(&held, key, &list.location.key("distinctBy")));
            for (position, cap) in list.caps.iter().enumerate() {
                self.filter(
                    &cap.filter,
                    &held,
                    own,
                    &list.location.key("caps").index(position).key("where"),
                );
            }
        }
        for pool in framework.pools.values() {
            for (method, (key, budget)) in pool
                .methods
                .iter()
                .filter_map(|method| Some((method.name(), method.budget()?)))
            {
                self.amount(
                    budget,
                    own,
                    &pool.location.key("methods").key(method).key(key),
                );
            }
        }
        for (role, key) in Combat::FIELD_ROLES
            .into_iter()
            .filter_map(|role| Some((role, framework.combat.as_ref()?.named(role)?)))
        {
            self.typed_field(
                own,
                key,
                Combat::type_of(role),
                &framework.location.key("combat").key(role),
            );
        }
    }

    fn content(&mut self, index: usize) {
        let rules = self.rules;
        let (framework, own) = (&rules.frameworks[index], &[index][..]);
        let holders = &framework.holders[..];
        let on_itself = framework.bundle.effects.iter().map(|effect| (effect, own));
        for (effect, holders) in framework
            .held_effects()
            .map(|effect| (effect, holders))
            .chain(on_itself)
        {
            self.amount(&effect.amount, holders, &effect.location.key("amount"));
            let own_field = effect
                .amount
                .own_field()
                .filter(|_| effect.target.is_none());
            own_field.into_iter().for_each(|key| {
                self.own_field(
                    own,
                    holders,
                    key,
                    r#"`{ "field": "key" }`"#,
                    &effect.location.key("amount"),
                )
            });
            self.filter(&effect.when, holders, holders, &effect.location.key("when"));
            self.filter(&effect.filter, own, holders, &effect.location.key("where"));
            if let Some(only_for) = &effect.only_for {
                // Only the rule that asks knows the keys of its context.
                self.filter(only_for, &[], holders, &effect.location.key("for"));
            }
        }
        for preset in &framework.content {
            self.filter(
                &preset.requires,
                holders,
                holders,
                &preset.location.key("requires"),
            );
        }
        for (position, bundle) in framework.bundles().enumerate() {
            let holders = if position == 0 { own } else { holders };
            for choice in bundle.choices.values() {
                let offered = holders.iter().filter_map(|&holder| {
                    rules
                        .frameworks
                        .get_index_of(rules.frameworks[holder].offered_in(choice))
                });
                self.amount(&choice.count, holders, &choice.location.key("count"));
                self.filter(
                    &choice.filter,
                    &offered.collect::<Vec<_>>(),
                    holders,
                    &choice.location.key("where"),
                );
            }
        }
    }

    fn functions(&mut self, index: usize) {
        let rules = self.rules;
        let framework = &rules.frameworks[index];
        if !rules.blueprints[index].is_read {
            return;
        }
        if let Some(levels) = &framework.levels {
            for (key, name) in [("take", &levels.take), ("check", &levels.check)] {
                if let Some(name) = name
                    && let Err(finding) = rules.helper(index, name, &STEP_PARAMETERS)
                {
                    self.findings
                        .push(levels.decisions.location.key(key).mark(finding));
                }
            }
        }
        for part in framework.all_migrations().flat_map(Migration::parts) {
            if let Some(name) = &part.function
                && let Err(finding) = rules.migration_function(index, part, name)
            {
                self.findings
                    .push(part.location.key("function").mark(finding));
            }
        }
    }

    /// What earlier migrations name may have changed again since, so only the latest is checked.
    fn latest_migration(&mut self, index: usize, latest: &Migration) {
        let framework = &self.rules.frameworks[index];
        let is_slot = |name: &str| {
            name.contains('/')
                || framework.bundle.choices.contains_key(name)
                || self
                    .rules
                    .frameworks
                    .values()
                    .any(|other| other.preset(name).is_some())
        };
        let mut doubts = Vec::new();
        for (old, new) in latest.rename.iter().filter(|(_, new)| {
            !latest.remove.contains(new) && !framework.pools.contains_key(*new) && !is_slot(new)
        }) {
            let is_reversed = self.unknown(&[index], old).is_none();
            let advise = |finding: Diagnostic| {
                if is_reversed {
                    finding.hint("a rename is written from the old name to the new")
                } else {
                    finding
                }
            };
            doubts.extend(
                self.unknown(&[index], new)
                    .map(|finding| latest.location.key("rename").key(old).mark(advise(finding))),
            );
        }
        let mut defaults = accept_all(&framework.inputs, &latest.default, &[]);
        defaults
            .problems
            .retain(|(key, _)| latest.default.contains_key(key));
        doubts.extend(defaults.problems_at(&latest.location.key("default")));
        // A function may make anything of them.
        self.findings.extend(
            doubts
                .into_iter()
                .filter(|_| latest.function.is_none())
                .map(as_warning),
        );
        for (old, new) in &latest.content {
            let unknown = new
                .as_ref()
                .and_then(|new| framework.require_preset(new).err());
            self.findings.extend(
                unknown.map(|finding| latest.location.key("content").key(old).mark(finding)),
            );
        }
        for (key, part) in &latest.rows {
            self.findings.extend(
                framework
                    .row_list(key)
                    .err()
                    .map(|finding| part.location.mark(finding)),
            );
        }
    }

    fn filter(
        &mut self,
        filter: &Filter,
        subjects: &[usize],
        holders: &[usize],
        location: &JsonLocation,
    ) {
        for (key, condition, location) in filter.conditions(location) {
            let advice = "`when` in an effect, or `requires` in a preset or an action";
            self.own_field(subjects, holders, key, advice, &location);
            for (operator, operand) in condition.operands() {
                let location = location.key(operator.key());
                match holder_field(operand) {
                    Some(field) => {
                        self.comparison((subjects, key), operator, (holders, field), &location)
                    }
                    None => self.plain_operand((subjects, key), operator, operand, &location),
                }
            }
        }
    }

    /// A condition between a field of the subject and one of the holder.
    fn comparison(
        &mut self,
        own: FieldOf<'_>,
        operator: Operator,
        other: FieldOf<'_>,
        location: &JsonLocation,
    ) {
        self.field(other.0, other.1, &location.key("field"));
        let [own, other] =
            [own, other].map(|(frameworks, key)| (key, Holds::of(self.rules, frameworks, key)));
        if let Some(message) = Holds::misfit(own, operator, other) {
            self.findings
                .push(location.warning("list.condition", message));
        }
    }

    fn plain_operand(
        &mut self,
        field: FieldOf<'_>,
        operator: Operator,
        operand: &Value,
        location: &JsonLocation,
    ) {
        let (&[subject], key) = field else { return };
        let values = match operand {
            Value::Map(_) | Value::Null => &[],
            _ if operator == Operator::In => operand.items(),
            _ => std::slice::from_ref(operand),
        };
        for value in values {
            let problem = check_operand(self.rules, subject, key, operator, value);
            self.findings
                .extend(problem.map(|finding| location.mark(finding)));
        }
    }

    fn actions(&mut self, index: usize) {
        let frameworks = &self.rules.frameworks;
        let (framework, own) = (&frameworks[index], &[index]);
        let of_levels = framework.levels.iter().map(|levels| &levels.decisions);
        for action in framework.actions.values().chain(of_levels) {
            self.filter(&action.requires, own, own, &action.location.key("requires"));
            for parameter in action.parameters.values() {
                if let Some(key) = parameter.options_field() {
                    self.field(
                        own,
                        key,
                        &parameter.location.key("optionsFrom").key("field"),
                    );
                }
            }
            for choice in action.choose.values() {
                let offered: Vec<usize> = match framework.offered_by(choice) {
                    Some(id) => Vec::from_iter(frameworks.get_index_of(id)),
                    None => (0..frameworks.len())
                        .filter(|&other| frameworks[other].combat.is_some())
                        .collect(),
                };
                self.filter(&choice.filter, &offered, own, &choice.location.key("where"));
            }
        }
    }
}

/// A field of an element that is of one of some frameworks.
type FieldOf<'a> = (&'a [usize], &'a str);

fn as_warning(finding: Diagnostic) -> Diagnostic {
    Diagnostic {
        severity: Severity::Warning,
        ..finding
    }
}

//! One step of a character scenario: what it asks for, and what that must lead to.

use indexmap::IndexMap;
use serde::Deserialize;

use super::compare::{attempt, during, mismatch, unless_any};
use super::expect::{
    check_each, check_effects, check_open_choices, check_options, check_rows, check_said,
    check_values, differs,
};
use super::writes::{ExpectedWrite, check_writes};
use crate::diagnostic::{Diagnostic, Error, Findings, Result, quoted_list};
use crate::engine::framework::{Action, Combat, Framework, accept_all, problem_at};
use crate::engine::runtime::Rulebook;
use crate::engine::world::{Plan, World};
use crate::json::JsonLocation;
use crate::value::{Element, Value, Values, borrowed};

const MOST_TIMES: u64 = 1000;

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Step {
    #[serde(rename = "description")]
    _description: Option<String>,
    /// The id of the element, if it is not the scenario's own.
    pub element: Option<String>,
    action: Option<String>,
    /// Inputs to change.
    edit: Option<Values>,
    /// The new level's decisions.
    level_up: Option<Values>,
    rebuild: Option<Rebuild>,
    /// By slot, an id or a list of ids.
    picks: Option<IndexMap<String, Value>>,
    /// A row list's key.
    add_row: Option<String>,
    /// A row's id.
    set_row: Option<String>,
    remove_row: Option<String>,
    #[serde(default)]
    start_combat: bool,
    /// An action's parameters, or a row's columns.
    #[serde(default)]
    parameters: Values,
    /// An action's choices, as ids.
    #[serde(default)]
    choose: Values,
    /// The faces that its dice show, in order.
    rolls: Option<Vec<i64>>,
    /// Asks so often. Expectations are held against the last time.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = MOST_TIMES)))]
    times: Option<u64>,
    /// Its code. Any other refusal fails.
    expected_refusal: Option<String>,
    /// A part of that refusal's message.
    expected_message: Option<String>,
    /// All writes, in order.
    expected_writes: Option<Vec<ExpectedWrite>>,
    /// All lines, in order. In place of one, a list gives those that it may be.
    expected_said: Option<Vec<Value>>,
    /// Fields after the step.
    #[serde(default)]
    expected_values_after: Values,
    /// By row list, some columns of each row.
    #[serde(default)]
    expected_rows: IndexMap<String, Vec<Values>>,
    /// By modifier, each contribution.
    #[serde(default)]
    expected_effects: IndexMap<String, Vec<Values>>,
    /// Every open slot's path, with the number of picks that it lacks.
    expected_open_choices: Option<Values>,
    /// By slot, the ids that it can still take.
    #[serde(default)]
    expected_options: IndexMap<String, Vec<String>>,
    /// By combat role, the value of its field.
    #[serde(default)]
    expected_roles: IndexMap<String, Value>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct Rebuild {
    level: Option<u64>,
    #[serde(default)]
    with: Values,
    to: Option<u64>,
    #[serde(default)]
    drop_invalid: bool,
}

impl Step {
    /// The keys that ask for something.
    fn requests(&self) -> impl Iterator<Item = &'static str> {
        let given = [
            ("action", self.action.is_some()),
            ("edit", self.edit.is_some()),
            ("levelUp", self.level_up.is_some()),
            ("rebuild", self.rebuild.is_some()),
            (
                "picks",
                self.picks.is_some() && self.level_up.is_none() && self.rebuild.is_none(),
            ),
            ("addRow", self.add_row.is_some()),
            ("setRow", self.set_row.is_some()),
            ("removeRow", self.remove_row.is_some()),
            ("startCombat", self.start_combat),
        ];
        given
            .into_iter()
            .filter_map(|(key, is_given)| is_given.then_some(key))
    }

    pub fn name(&self) -> &str {
        self.action
            .as_deref()
            .or(self.requests().next())
            .unwrap_or("check")
    }

    /// Whether it is what a player can ask for, who neither expects nor chooses the dice.
    pub fn is_plain_request(&self) -> bool {
        !self.expects_something() && self.rolls.is_none() && self.times.is_none()
    }

    fn expects_of_request(&self) -> bool {
        self.expected_writes.is_some()
            || self.expected_said.is_some()
            || self.expected_refusal.is_some()
    }

    pub fn expects_something(&self) -> bool {
        let keys = self.expected_values_after.len()
            + self.expected_rows.len()
            + self.expected_effects.len();
        keys + self.expected_options.len() + self.expected_roles.len() > 0
            || self.expected_open_choices.is_some()
            || self.expects_of_request()
    }

    pub fn check_form(&self, location: &JsonLocation, findings: &mut Findings) {
        let request = self.requests().next().unwrap_or_default();
        let misplaced = [
            (
                "parameters",
                !self.parameters.is_empty(),
                &["action", "addRow", "setRow"][..],
            ),
            ("choose", !self.choose.is_empty(), &["action"]),
            (
                "rolls",
                self.rolls.is_some(),
                &["action", "levelUp", "rebuild", "startCombat"],
            ),
        ];
        let misplaced = misplaced
            .into_iter()
            .find(|(_, is_given, requests)| *is_given && !requests.contains(&request));
        let is_unclear = |rebuild: &Rebuild| {
            rebuild.level.is_some() == rebuild.to.is_some()
                || (rebuild.to.is_some() && !rebuild.with.is_empty())
        };
        let (key, message) = if let Some(second) = self.requests().nth(1) {
            (
                second,
                format!("a step asks for one thing, so it has either `{request}` or `{second}`"),
            )
        } else if request.is_empty()
            && (!self.expects_something() || self.expects_of_request() || self.times.is_some())
        {
            (
                "action",
                "a step has either a request, such as `action` or `edit`, or only expectations of the element"
                    .to_owned(),
            )
        } else if let Some((key, _, requests)) = misplaced {
            (key, format!("`{key}` goes with {}", quoted_list(requests)))
        } else if self.rebuild.as_ref().is_some_and(is_unclear) {
            (
                "rebuild",
                "a rebuild has either `level`, and maybe `with`, or `to`".to_owned(),
            )
        } else if self.expected_message.is_some() && self.expected_refusal.is_none() {
            (
                "expectedMessage",
                "`expectedMessage` goes with `expectedRefusal`".to_owned(),
            )
        } else if self
            .times
            .is_some_and(|times| !(1..=MOST_TIMES).contains(&times))
        {
            ("times", format!("`times` is from 1 to {MOST_TIMES}"))
        } else {
            return;
        };
        findings.push(location.key(key).error("scenario.form", message));
    }

    /// `index` is that of the framework of the step's element.
    pub fn check_references(
        &self,
        rules: &Rulebook,
        index: usize,
        others: &[&String],
        location: &JsonLocation,
        findings: &mut Findings,
    ) {
        let framework = &rules.frameworks[index];
        let mut report = |section: &str, key: &str, problem: Option<Diagnostic>| {
            findings
                .extend(problem.map(|finding| location.key(section).key(key).mark_key(finding)));
        };
        self.expected_values_after.keys().for_each(|key| {
            report(
                "expectedValuesAfter",
                key,
                rules.blueprints[index].check_field(&framework.id, key),
            )
        });
        self.expected_rows
            .keys()
            .for_each(|key| report("expectedRows", key, framework.row_list(key).err()));
        self.expected_effects
            .keys()
            .for_each(|key| report("expectedEffects", key, framework.modifier(key).err()));
        self.expected_roles.keys().for_each(|key| {
            report(
                "expectedRoles",
                key,
                Combat::check_role(key, &Combat::FIELD_ROLES).err(),
            )
        });

        let action = self.action.as_ref().map(|id| {
            framework
                .action(id)
                .map_err(|finding| location.key("action").mark(finding))
        });
        let action = findings.keep(action.transpose()).flatten();
        let list = self.add_row.as_ref().map(|key| {
            framework
                .row_list(key)
                .map_err(|finding| location.key("addRow").mark(finding))
        });
        let rows = findings
            .keep(list.transpose())
            .flatten()
            .and_then(|list| rules.frameworks.get(&list.of));
        let levels = self.level_up.as_ref().map(|_| {
            framework
                .levels()
                .map_err(|finding| location.key("levelUp").mark(finding))
        });
        let levels = findings.keep(levels.transpose()).flatten();
        if self.expected_refusal.is_some() || framework.broken.contains(self.name()) {
            return;
        }
        if let Some(edit) = &self.edit {
            let mut accepted = accept_all(&framework.inputs, edit, &[]);
            accepted
                .problems
                .retain(|(key, _)| edit.contains_key(key) && !framework.broken.contains(key));
            findings.extend(accepted.problems_at(&location.key("edit")));
        }
        if let Some(rows) = rows.filter(|rows| !rows.lacks_names) {
            findings.extend(
                accept_all(&rows.inputs, &self.parameters, &[])
                    .problems_at(&location.key("parameters")),
            );
        }
        if let Some((levels, decisions)) = levels.zip(self.level_up.as_ref()) {
            findings.extend(check_arguments(
                rules,
                framework,
                &levels.decisions,
                decisions,
                &[],
                |_| location.key("levelUp"),
            ));
        }
        if let Some(action) = action {
            let is_choice =
                |key: &str| self.choose.contains_key(key) || action.choose.contains_key(key);
            let section = |key: &str| {
                location.key(if is_choice(key) {
                    "choose"
                } else {
                    "parameters"
                })
            };
            findings.extend(check_arguments(
                rules,
                framework,
                action,
                &self.arguments(),
                others,
                section,
            ));
        }
    }

    /// An action gets its parameters and its choices as one map.
    fn arguments(&self) -> Values {
        self.parameters
            .clone()
            .into_iter()
            .chain(self.choose.clone())
            .collect()
    }

    fn plan(&self) -> Plan {
        let plan = match (&self.level_up, &self.rebuild) {
            (Some(decisions), _) => Plan::level_up(borrowed(decisions)),
            (
                _,
                Some(Rebuild {
                    to: Some(level), ..
                }),
            ) => Plan::cut_to(*level as usize),
            (
                _,
                Some(Rebuild {
                    level: Some(level),
                    with,
                    ..
                }),
            ) => Plan::change_level(*level as usize, borrowed(with)),
            _ => Plan::new(),
        };
        let plan = if self
            .rebuild
            .as_ref()
            .is_some_and(|rebuild| rebuild.drop_invalid)
        {
            plan.drop_invalid()
        } else {
            plan
        };
        self.picks
            .iter()
            .flatten()
            .fold(plan, |plan, (slot, picks)| {
                plan.pick(slot, picks.one_or_many().iter().cloned())
            })
    }

    pub fn ask(&self, world: &mut World, element: &Element) -> Result<()> {
        let row = |world: &mut World, id: &str| world.machine().row_named(element, id);
        if let Some(action) = &self.action {
            world
                .act_with_faces(element, action, &self.arguments(), self.rolls.clone())
                .map(drop)
        } else if let Some(inputs) = &self.edit {
            world.edit(element, borrowed(inputs)).map(drop)
        } else if let Some(list) = &self.add_row {
            world
                .add_row(element, list, borrowed(&self.parameters))
                .map(drop)
        } else if let Some(id) = &self.set_row {
            row(world, id)
                .and_then(|row| world.edit(&row, borrowed(&self.parameters)))
                .map(drop)
        } else if let Some(id) = &self.remove_row {
            row(world, id).and_then(|row| world.remove_row(&row).map(drop))
        } else if self.start_combat {
            let nobody = || {
                Error::refused(vec![Diagnostic::error(
                    "NO_SUCH_ROLE",
                    "no element has an action for the combat role `start`",
                )])
            };
            world
                .start_combat_with_faces(self.rolls.clone())?
                .map(drop)
                .ok_or_else(nobody)
        } else {
            world
                .build_with_faces(element, &self.plan(), self.rolls.clone())
                .map(drop)
        }
    }

    pub fn run(
        &self,
        world: &mut World,
        own: &Element,
        location: &JsonLocation,
    ) -> Result<(), Vec<Diagnostic>> {
        let named = self.element.as_ref().map(|id| {
            world
                .element_named(id)
                .map_err(|finding| vec![location.key("element").mark(finding)])
        });
        let element = &named.transpose()?.unwrap_or_else(|| own.clone());
        let mut failures = Vec::new();
        if let Some(request) = self.requests().next() {
            let times = self.times.unwrap_or(1);
            for time in 1..times {
                // No expectation is about this time, so none can be corrected.
                let earlier = attempt(self.ask(world, element), None, location, request);
                let earlier = earlier.map_err(|failures| {
                    failures
                        .into_iter()
                        .map(|failure| Diagnostic {
                            correction: None,
                            ..failure
                        })
                        .collect()
                });
                during(&format!("time {time} of {times}"), earlier)?;
            }
            let result = self.ask(world, element);
            failures.extend(
                result
                    .as_ref()
                    .err()
                    .and_then(|refusal| self.check_message(refusal, location)),
            );
            let entry = attempt(result, self.expected_refusal.as_deref(), location, request)?
                .and(world.journal().last());
            failures.extend(
                self.expected_writes
                    .as_ref()
                    .and_then(|expected| check_writes(expected, entry, element, location)),
            );
            failures.extend(
                self.expected_said
                    .as_ref()
                    .and_then(|expected| check_said(expected, entry, location)),
            );
        }
        failures.extend(self.check_element(world, element, location));
        unless_any(failures)
    }

    fn check_message(&self, refusal: &Error, location: &JsonLocation) -> Option<Diagnostic> {
        let part = self.expected_message.as_ref()?;
        let messages: Vec<&str> = refusal
            .diagnostics()
            .iter()
            .map(|reason| reason.message.as_str())
            .collect();
        let is_missing = !messages.iter().any(|message| message.contains(part));
        let location = location.key("expectedMessage");
        is_missing.then(|| {
            location.correct(
                mismatch(
                    &location,
                    "message",
                    &format!("one with {part:?}"),
                    &format!("{messages:?}"),
                ),
                messages.first(),
            )
        })
    }

    fn check_element(
        &self,
        world: &mut World,
        element: &Element,
        location: &JsonLocation,
    ) -> Vec<Diagnostic> {
        let open = |expected| {
            check_open_choices(
                world,
                element,
                expected,
                &location.key("expectedOpenChoices"),
            )
        };
        [
            self.expected_open_choices
                .as_ref()
                .map(open)
                .unwrap_or_default(),
            check_values(
                world,
                element,
                &self.expected_values_after,
                &location.key("expectedValuesAfter"),
            ),
            check_each(
                &self.expected_rows,
                &location.key("expectedRows"),
                |key, rows, location| check_rows(world, element, key, rows, location),
            ),
            check_each(
                &self.expected_effects,
                &location.key("expectedEffects"),
                |key, effects, location| check_effects(world, element, key, effects, location),
            ),
            check_each(
                &self.expected_options,
                &location.key("expectedOptions"),
                |slot, ids, location| check_options(world, element, slot, ids, location),
            ),
            check_each(
                &self.expected_roles,
                &location.key("expectedRoles"),
                |role, expected, location| {
                    Ok(differs(
                        &format!("the role `{role}`"),
                        expected,
                        &world.machine().role_value(element, role)?,
                        location,
                    ))
                },
            ),
        ]
        .concat()
    }
}

/// `section` gives the object that has, or should have, an argument.
fn check_arguments(
    rules: &Rulebook,
    framework: &Framework,
    action: &Action,
    given: &Values,
    others: &[&String],
    section: impl Fn(&str) -> JsonLocation,
) -> Vec<Diagnostic> {
    let accepted = accept_all(
        &action.parameters,
        given,
        &action.choose.keys().collect::<Vec<_>>(),
    );
    let mut problems: Vec<_> = accepted
        .problems
        .iter()
        .map(|(key, finding)| problem_at(key, finding, &section(key)))
        .collect();
    for (key, choice) in &action.choose {
        let offered = framework
            .offered_by(choice)
            .and_then(|id| rules.frameworks.get(id));
        let problem = match given.get(key) {
            Some(id) if others.contains(&&id.to_string()) => None,
            Some(id) => offered.and_then(|offered| offered.check_preset(&id.to_string())),
            None => Some(Diagnostic::error(
                "input.missing",
                format!("`{key}` needs a choice"),
            )),
        };
        problems.extend(problem.map(|finding| section(key).key(key).mark(finding)));
    }
    problems
}

//! The missions, hooks and settings that a project's scripts declare, and the order they run in.

use super::mission::{Constant, Hook, Mission, is_on};
use super::session::message_path;
use super::settings::{Declarations, Settings, named_setting, unknown_setting};
use super::to_world::check_frameworks;
use crate::diagnostic::{Diagnostic, Error, Findings, Result, nearest};
use crate::engine::project::Project;
use crate::engine::script::{Argument, Definition, Usage};
use crate::json::JsonLocation;
use crate::value::{Value, Values};

const SETTINGS: &str = "rules/qvs/settings.rhai";
const ORDER: &str = "rules/qvs/order.rhai";
pub const SHARING: &str = "rules/qvs/sharing.rhai";
const STAND_INS: &str = "rules/qvs/built-in/";
const HOOKS: [&str; 4] = [
    "before_missions",
    "during_missions",
    "after_missions",
    "after_sharing",
];

/// Whether the file is a mission or a hook.
pub fn is_rule(path: &str) -> bool {
    (path.starts_with("rules/qvs/missions/") || path.starts_with("rules/qvs/hooks/"))
        && path.to_lowercase().ends_with(".rhai")
}

/// Whether the program itself calls into the file.
pub fn is_entry_point(path: &str) -> bool {
    is_rule(path) || [SETTINGS, ORDER, SHARING].contains(&path)
}

pub fn is_stand_in(path: &str) -> bool {
    path.starts_with(STAND_INS)
}

/// Where the built-in rule is kept when a host replaces it.
pub fn stand_in_path(path: &str) -> String {
    path.replacen("rules/qvs/", STAND_INS, 1)
}

pub struct Rule {
    pub script: usize,
    pub path: String,
    pub mission: Option<Mission>,
    hook: Hook,
    /// The built-in script that this one replaces.
    pub stand_in: Option<usize>,
}

impl Rule {
    pub fn is_on(&self, settings: &Settings) -> bool {
        is_on(self.hook.enabled.as_ref(), settings)
            && self
                .mission
                .as_ref()
                .is_none_or(|mission| mission.is_on(settings))
    }

    /// The names of the settings that it declares.
    pub fn own_settings(&self) -> impl Iterator<Item = &String> {
        self.hook.settings.keys().chain(
            self.mission
                .iter()
                .flat_map(|mission| mission.settings.keys()),
        )
    }

    /// The settings that turn it on.
    pub fn switches(&self) -> impl Iterator<Item = &str> {
        self.hook
            .enabled
            .as_ref()
            .and_then(named_setting)
            .into_iter()
            .chain(self.mission.as_ref().and_then(Mission::switch))
    }

    /// What the order calls it: a mission's number, or a hook's file name.
    fn key(&self) -> Value {
        let stem = || {
            self.path
                .rsplit('/')
                .next()
                .and_then(|name| name.split('.').next())
                .unwrap_or_default()
                .into()
        };
        self.mission
            .as_ref()
            .map_or_else(stem, |mission| mission.number.into())
    }

    fn anchors(&self) -> [Option<i64>; 2] {
        self.mission
            .as_ref()
            .map_or([self.hook.after, self.hook.before], |mission| {
                [mission.after, mission.before]
            })
    }
}

pub struct Program {
    pub project: Project,
    /// In the order they run.
    pub rules: Vec<Rule>,
    pub settings: Declarations,
}

impl Program {
    /// Whether the project has the QVS rules in it.
    pub fn is_in(project: &Project) -> bool {
        project.rules().scripts.index_of(SETTINGS).is_some()
    }

    /// Fails with every mistake in the declarations. Scripts that did not load are left out.
    pub fn of(project: &Project) -> Result<Self> {
        let findings = &mut Findings::default();
        let mut program = Self {
            project: project.clone(),
            rules: Vec::new(),
            settings: Declarations::new(),
        };
        let scripts = &project.rules().scripts;
        check_frameworks(project.rules(), findings);
        if let Some((constant, value)) = Self::required(project, SETTINGS, "SETTINGS", findings) {
            let settings = constant
                .decode::<Values>(&value, findings)
                .unwrap_or_default();
            constant.declare(&settings, &mut program.settings, findings);
        }
        for (script, path) in scripts
            .paths()
            .enumerate()
            .filter(|(script, path)| is_rule(path) && scripts.can_run(*script))
        {
            let rule = program.read_rule(script, path, findings);
            program.rules.extend(rule);
        }
        program
            .rules
            .iter()
            .for_each(|rule| program.check_rule(rule, findings));
        program.check_literal_names(findings);
        if let Some(sharing) = scripts
            .index_of(SHARING)
            .filter(|&script| program.function(script, "share_slots").is_none())
        {
            findings.push(
                Diagnostic::error("qvs.declaration", "this file needs `fn share_slots(game)`")
                    .at(scripts.file(sharing).place(0..0)),
            );
        }
        let order = Self::required(project, ORDER, "ORDER", findings)
            .and_then(|(constant, value)| constant.decode::<Vec<Value>>(&value, findings));
        program.arrange(&order.unwrap_or_default(), findings);
        if findings.errors() > 0 {
            Err(Error::invalid(std::mem::take(findings).sorted()))
        } else {
            Ok(program)
        }
    }

    fn required<'a>(
        project: &'a Project,
        path: &str,
        name: &'a str,
        findings: &mut Findings,
    ) -> Option<(Constant<'a>, Value)> {
        let scripts = &project.rules().scripts;
        let script = scripts
            .index_of(path)
            .filter(|&script| scripts.can_run(script))?;
        let constant = Constant {
            file: scripts.file(script),
            name,
        };
        let value = scripts
            .constant(script, name)
            .unwrap_or_else(|| Err(constant.error("", format!("this file needs `const {name}`"))));
        findings
            .keep(value.map_err(|finding| finding.at(constant.place(""))))
            .map(|value| (constant, value))
    }

    fn read_rule(&mut self, script: usize, path: &str, findings: &mut Findings) -> Option<Rule> {
        let project = self.project.clone();
        let scripts = &project.rules().scripts;
        let mut rule = Rule {
            script,
            path: path.to_owned(),
            mission: None,
            hook: Hook::default(),
            stand_in: None,
        };
        if scripts.constant(script, "HOOK").is_some() {
            let (constant, value) = Self::required(&project, path, "HOOK", findings)?;
            rule.hook = constant.decode(&value, findings)?;
            constant.declare(&rule.hook.settings, &mut self.settings, findings);
        }
        // A file without `run` may be a helper that missions import.
        if scripts.constant(script, "MISSION").is_some() || self.function(script, "run").is_some() {
            let (constant, value) = Self::required(&project, path, "MISSION", findings)?;
            let mission = rule.mission.insert(constant.decode(&value, findings)?);
            constant.declare(&mission.settings, &mut self.settings, findings);
        }
        let number = |script| {
            if let Value::Map(mission) = scripts.constant(script, "MISSION")?.ok()? {
                mission.get("number").cloned()
            } else {
                None
            }
        };
        rule.stand_in = scripts
            .index_of(&stand_in_path(path))
            .filter(|&built_in| scripts.can_run(built_in) && number(built_in) == number(script));
        Some(rule)
    }

    /// The mistakes in a `qvs.json`.
    pub fn check_settings_file(&self, bytes: &[u8]) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        Settings::read(&self.settings, Some(bytes), false, &mut warnings)
            .map_or_else(Error::into_diagnostics, |_| warnings)
    }

    /// Fails with every mistake in a scenario's settings.
    pub fn check_settings(&self, given: &Values, location: &JsonLocation) -> Result<()> {
        let mut findings = Findings::default();
        Settings::of(&self.settings, given, location, false, &mut findings);
        if findings.errors() > 0 {
            Err(Error::invalid(findings.sorted()))
        } else {
            Ok(())
        }
    }

    /// The index of a function in a script.
    pub fn function(&self, script: usize, name: &str) -> Option<usize> {
        self.project
            .rules()
            .scripts
            .outline(script)
            .definitions
            .iter()
            .position(|function| function.name == name)
    }

    fn constant_of(&self, rule: &Rule) -> Constant<'_> {
        Constant {
            file: self.project.rules().scripts.file(rule.script),
            name: if rule.mission.is_some() {
                "MISSION"
            } else {
                "HOOK"
            },
        }
    }

    fn check_rule(&self, rule: &Rule, findings: &mut Findings) {
        let constant = self.constant_of(rule);
        findings.extend(constant.check_switch(rule.hook.enabled.as_ref(), &self.settings));
        if let Some(mission) = &rule.mission {
            mission.check(&constant, &self.settings, findings);
            if let Some(other) = self
                .rules
                .iter()
                .find(|other| other.script != rule.script && other.key() == rule.key())
            {
                let finding = constant.error(
                    "number",
                    format!(
                        "`{}` has the mission number {} too",
                        other.path, mission.number
                    ),
                );
                findings.push(
                    finding.hint("to replace a built-in mission, give your file the same path"),
                );
            }
            if self.function(rule.script, "run").is_none() {
                findings.push(constant.error("", "a mission needs `fn run(ship, args)`"));
            }
        }
        for function in &self
            .project
            .rules()
            .scripts
            .outline(rule.script)
            .definitions
        {
            let wrong = |message: String| {
                Diagnostic::error("script.signature", message).at(function.place.clone())
            };
            findings.extend(match (function.name.as_str(), function.parameters.len()) {
                ("run", 1 | 2) => self.check_ship_fields(rule.script, function),
                ("run", _) => vec![wrong(
                    "a mission is written `fn run(ship, args)`".to_owned(),
                )],
                (name, 2..) if HOOKS.contains(&name) => {
                    vec![wrong(format!("a hook is written `fn {name}(game)`"))]
                }
                (name, _) if HOOKS.contains(&name) => vec![],
                (name, _) => Vec::from_iter(nearest(name, HOOKS).map(|hook| {
                    wrong(format!("`{name}` is no hook")).hint(format!("did you mean `{hook}`?"))
                })),
            });
        }
    }

    /// Unknown fields of a mission's ship, and unknown keys of its arguments.
    fn check_ship_fields(&self, script: usize, run: &Definition) -> Vec<Diagnostic> {
        let rules = self.project.rules();
        let (outline, ship) = (
            rules.scripts.outline(script),
            rules.frameworks.get_index_of("ship"),
        );
        let check = |(function, usage): &(Option<usize>, Usage)| {
            let Usage::Path(path, _) = usage else {
                return None;
            };
            let is_in_run = outline.definitions[(*function)?].name == run.name
                && !run.rebound.contains(&path.root);
            let (key, place) = path.keys.first().filter(|_| is_in_run)?;
            let finding = match run.parameters.iter().position(|name| *name == path.root)? {
                0 => rules.blueprints[ship?].check_field("ship", key)?,
                _ if ARGUMENTS.contains(&key.as_str()) => return None,
                _ => Diagnostic::error(
                    "reference.input",
                    format!("a mission's arguments have no `{key}`"),
                )
                .suggest(key, ARGUMENTS),
            };
            Some(finding.at(place.clone()))
        };
        outline.usages.iter().filter_map(check).collect()
    }

    /// The names of settings and messages that scripts write out.
    fn check_literal_names(&self, findings: &mut Findings) {
        let scripts = &self.project.rules().scripts;
        let all_loaded = (0..scripts.len()).all(|script| scripts.can_run(script))
            && scripts.index_of(SETTINGS).is_some()
            && findings.errors() == 0;
        for (_, usage) in (0..scripts.len())
            .filter(|_| all_loaded)
            .flat_map(|script| &scripts.outline(script).usages)
        {
            let Usage::Call {
                name, arguments, ..
            } = usage
            else {
                continue;
            };
            match (name.as_str(), &arguments[..]) {
                ("qvs.setting", [Argument::Text(setting, place)])
                    if !self.settings.contains_key(setting) =>
                {
                    findings.push(unknown_setting(setting, self.settings.keys()).at(place.clone()));
                }
                ("qvs.tell", [_, Argument::Text(message, place), _]) => {
                    let missing = self
                        .project
                        .rules()
                        .template(&message_path("en", message))
                        .err();
                    findings.extend(
                        missing
                            .filter(|finding| finding.place.is_none())
                            .map(|finding| finding.at(place.clone())),
                    );
                }
                _ => {}
            }
        }
    }

    /// Puts the rules in the listed order, the others at the end, and those with `after` or `before`
    /// right beside that mission.
    fn arrange(&mut self, order: &[Value], findings: &mut Findings) {
        let mut rules = std::mem::take(&mut self.rules);
        rules.sort_by_key(|rule| {
            (
                order
                    .iter()
                    .position(|key| *key == rule.key())
                    .unwrap_or(usize::MAX),
                rule.key().as_integer(),
            )
        });
        let (mut waiting, placed): (Vec<_>, Vec<_>) = rules
            .into_iter()
            .partition(|rule| rule.anchors() != [None, None]);
        self.rules = placed;
        let position =
            |rules: &[Rule], number: i64| rules.iter().position(|rule| rule.key() == number.into());
        while let Some(next) = waiting.iter().position(|rule| {
            rule.anchors()
                .iter()
                .flatten()
                .all(|&number| position(&self.rules, number).is_some())
        }) {
            let rule = waiting.remove(next);
            let [after, before] = rule.anchors().map(|anchor| position(&self.rules, anchor?));
            if after
                .zip(before)
                .is_some_and(|(after, before)| after >= before)
            {
                findings.push(self.constant_of(&rule).error(
                    "before",
                    "the mission in `before` does not run later than the one in `after`",
                ));
            }
            // Of several after the same mission, the lower number runs first.
            let siblings = |after: usize| {
                self.rules[after + 1..]
                    .iter()
                    .take_while(|other| other.anchors()[0] == rule.anchors()[0])
                    .count()
            };
            let at = after
                .map(|after| after + 1 + siblings(after))
                .into_iter()
                .chain(before)
                .min()
                .unwrap_or(0);
            self.rules.insert(at, rule);
        }
        let all_loaded =
            findings.errors() == 0 && !self.project.warnings().iter().any(Diagnostic::is_error);
        for rule in waiting.iter().filter(|_| all_loaded) {
            let key = if rule.anchors()[0]
                .is_some_and(|number| position(&self.rules, number).is_none())
            {
                "after"
            } else {
                "before"
            };
            findings.push(self.constant_of(rule).error(
                key,
                format!("`{key}` names no mission that could be loaded, or one that in turn waits for this one"),
            ));
        }
    }
}

/// The keys of a mission's `args`.
pub const ARGUMENTS: [&str; 3] = ["intercept", "tow", "by_code"];

//! The missions, hooks and settings that a project's scripts declare, and the order they run in.

use super::context::message_path;
use super::mission::{Constant, Hook, Mission, is_on};
#[cfg(feature = "cli")]
use super::settings::named_setting;
use super::settings::{Declarations, Settings, unknown_setting};
use super::to_world::check_frameworks;
use crate::Project;
use crate::diagnostic::{Diagnostic, Error, Findings, Result, nearest};
use crate::json::JsonLocation;
use crate::plugin::{Script, ScriptFunction};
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
    pub path: String,
    pub mission: Option<Mission>,
    hook: Hook,
    /// The path of the built-in script that this one replaces.
    pub stand_in: Option<String>,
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
    #[cfg(feature = "cli")]
    pub fn own_settings(&self) -> impl Iterator<Item = &String> {
        self.hook.settings.keys().chain(
            self.mission
                .iter()
                .flat_map(|mission| mission.settings.keys()),
        )
    }

    /// The settings that turn it on.
    #[cfg(feature = "cli")]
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
        project.script(SETTINGS).is_some()
    }

    /// Fails with every mistake in the declarations. Scripts that did not load are left out.
    pub fn of(project: &Project) -> Result<Self> {
        let mut findings = Findings::default();
        let mut program = Self {
            project: project.clone(),
            rules: Vec::new(),
            settings: Declarations::new(),
        };
        check_frameworks(project, &mut findings);
        let runnable = |path| project.script(path).filter(|script| script.can_run());
        if let Some(script) = runnable(SETTINGS) {
            let constant = Constant {
                script,
                name: "SETTINGS",
            };
            let settings = constant.read::<Values>(&mut findings).unwrap_or_default();
            constant.declare(&settings, &mut program.settings, &mut findings);
        }
        for script in project
            .scripts()
            .filter(|script| is_rule(script.path()) && script.can_run())
        {
            if let Some(rule) = read_rule(project, script, &mut program.settings, &mut findings) {
                program.rules.push(rule);
            }
        }
        for rule in &program.rules {
            program.check_rule(rule, &mut findings);
        }
        program.check_literal_names(&mut findings);
        if let Some(sharing) = project.script(SHARING)
            && sharing.function("share_slots").is_none()
        {
            let finding =
                Diagnostic::error("qvs.declaration", "this file needs `fn share_slots(game)`");
            findings.push(finding.at(sharing.place(0..0)));
        }
        let order = runnable(ORDER).and_then(|script| {
            Constant {
                script,
                name: "ORDER",
            }
            .read::<Vec<Value>>(&mut findings)
        });
        program.arrange(&order.unwrap_or_default(), &mut findings);
        if findings.errors() > 0 {
            return Err(Error::invalid(findings.sorted()));
        }
        Ok(program)
    }

    /// The mistakes in a `qvs.json`.
    #[cfg(feature = "cli")]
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

    pub fn has_function(&self, path: &str, name: &str) -> bool {
        self.project
            .script(path)
            .is_some_and(|script| script.function(name).is_some())
    }

    /// An error at a key of the constant in which a rule declares itself.
    fn declaration_error(&self, rule: &Rule, key: &str, message: &str) -> Diagnostic {
        match self.constant_of(rule) {
            Some(constant) => constant.error(key, message),
            None => Diagnostic::error("qvs.declaration", message),
        }
    }

    fn constant_of(&self, rule: &Rule) -> Option<Constant<'_>> {
        Some(Constant {
            script: self.project.script(&rule.path)?,
            name: if rule.mission.is_some() {
                "MISSION"
            } else {
                "HOOK"
            },
        })
    }

    fn check_rule(&self, rule: &Rule, findings: &mut Findings) {
        let Some(constant) = self.constant_of(rule) else {
            return;
        };
        findings.extend(constant.check_switch(rule.hook.enabled.as_ref(), &self.settings));
        if let Some(mission) = &rule.mission {
            mission.check(&constant, &self.settings, findings);
            let mut others = self.rules.iter().filter(|other| other.path != rule.path);
            if let Some(other) = others.find(|other| other.key() == rule.key()) {
                let message = format!(
                    "`{}` has the mission number {} too",
                    other.path, mission.number
                );
                let hint = "to replace a built-in mission, give your file the same path";
                findings.push(constant.error("number", message).hint(hint));
            }
            if constant.script.function("run").is_none() {
                findings.push(constant.error("", "a mission needs `fn run(ship, args)`"));
            }
        }
        for function in constant.script.functions() {
            self.check_function(function, findings);
        }
    }

    fn check_function(&self, function: ScriptFunction<'_>, findings: &mut Findings) {
        let wrong =
            |message: &str| Diagnostic::error("script.signature", message).at(function.place());
        let (name, arity) = (function.name(), function.parameters().len());
        if name == "run" && (1..=2).contains(&arity) {
            self.check_mission_keys(function, findings);
        } else if name == "run" {
            findings.push(wrong("a mission is written `fn run(ship, args)`"));
        } else if HOOKS.contains(&name) {
            if arity > 1 {
                findings.push(wrong(&format!("a hook is written `fn {name}(game)`")));
            }
        } else if let Some(hook) = nearest(name, HOOKS) {
            findings.push(
                wrong(&format!("`{name}` is no hook")).hint(format!("did you mean `{hook}`?")),
            );
        }
    }

    /// Finds unknown fields of a mission's ship, and unknown keys of its arguments.
    fn check_mission_keys(&self, run: ScriptFunction<'_>, findings: &mut Findings) {
        for (key, place) in run.keys_of_parameter(0) {
            if let Some(unknown) = self.project.check_field("ship", key) {
                findings.push(unknown.at(place.clone()));
            }
        }
        for (key, place) in run.keys_of_parameter(1) {
            if !ARGUMENTS.contains(&key) {
                let message = format!("a mission's arguments have no `{key}`");
                let unknown = Diagnostic::error("reference.input", message);
                findings.push(unknown.suggest(key, ARGUMENTS).at(place.clone()));
            }
        }
    }

    /// Checks the names of settings and messages that scripts write out. A script that did not load
    /// may declare any setting, so this waits until all do.
    fn check_literal_names(&self, findings: &mut Findings) {
        let project = &self.project;
        if !project.scripts().all(Script::can_run) || !Self::is_in(project) || findings.errors() > 0
        {
            return;
        }
        for script in project.scripts() {
            for call in script.calls("qvs.setting").filter(|call| call.arity() == 1) {
                if let Some((setting, place)) = call.literal_text(0)
                    && !self.settings.contains_key(setting)
                {
                    findings.push(unknown_setting(setting, self.settings.keys()).at(place.clone()));
                }
            }
            for call in script.calls("qvs.tell").filter(|call| call.arity() == 3) {
                if let Some((message, place)) = call.literal_text(1)
                    && let Err(error) = project.template(&message_path("en", message))
                {
                    // A finding with a place is a syntax error, which the project has reported.
                    let missing = error
                        .into_diagnostics()
                        .into_iter()
                        .filter(|finding| finding.place.is_none());
                    findings.extend(missing.map(|finding| finding.at(place.clone())));
                }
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
                findings.push(self.declaration_error(
                    &rule,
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
        let all_loaded = findings.errors() == 0 && self.project.require_runnable().is_ok();
        for rule in waiting.iter().filter(|_| all_loaded) {
            let key = if rule.anchors()[0]
                .is_some_and(|number| position(&self.rules, number).is_none())
            {
                "after"
            } else {
                "before"
            };
            let message = format!(
                "`{key}` names no mission that could be loaded, or one that in turn waits for \
                 this one"
            );
            findings.push(self.declaration_error(rule, key, &message));
        }
    }
}

/// Reads what a script declares, and adds its settings to those `declared`.
fn read_rule(
    project: &Project,
    script: Script<'_>,
    declared: &mut Declarations,
    findings: &mut Findings,
) -> Option<Rule> {
    let has = |name| !matches!(script.constant(name), Ok(None));
    let mut rule = Rule {
        path: script.path().to_owned(),
        mission: None,
        hook: Hook::default(),
        stand_in: None,
    };
    if has("HOOK") {
        let constant = Constant {
            script,
            name: "HOOK",
        };
        rule.hook = constant.read(findings)?;
        constant.declare(&rule.hook.settings, declared, findings);
    }
    // A file without `run` may be a helper that missions import.
    if has("MISSION") || script.function("run").is_some() {
        let constant = Constant {
            script,
            name: "MISSION",
        };
        let mission: Mission = constant.read(findings)?;
        constant.declare(&mission.settings, declared, findings);
        rule.mission = Some(mission);
    }
    if let Some(built_in) = project.script(&stand_in_path(&rule.path))
        && built_in.can_run()
        && mission_number(built_in) == mission_number(script)
    {
        rule.stand_in = Some(built_in.path().to_owned());
    }
    Some(rule)
}

fn mission_number(script: Script<'_>) -> Option<Value> {
    script
        .constant("MISSION")
        .ok()??
        .as_map()?
        .get("number")
        .cloned()
}

/// The keys of a mission's `args`.
pub const ARGUMENTS: [&str; 3] = ["intercept", "tow", "by_code"];

//! One script that QVS calls: a mission, a command, or a file of hooks.

use serde::Deserialize;

use super::command::Command;
use super::declaration::{Constant, is_on};
use super::mission::Mission;
use crate::Project;
use crate::diagnostic::{Diagnostic, Findings, nearest};
use crate::plugin::{Script, ScriptFunction};
use crate::qvs::phost::Stage;
use crate::qvs::settings::{Declarations, Settings};
use crate::value::{Value, Values};

const COMMANDS: &str = "rules/qvs/commands/";
pub const MISSIONS: &str = "rules/qvs/missions/";
const FOLDERS: [&str; 3] = [MISSIONS, "rules/qvs/hooks/", COMMANDS];
const STAND_INS: &str = "rules/qvs/built-in/";
pub const AT_STAGE: &str = "at_stage";
const HOOKS: [&str; 4] = [
    "before_missions",
    "during_missions",
    "after_missions",
    "after_sharing",
];
/// The keys of a mission's `args`.
pub const ARGUMENTS: [&str; 3] = ["intercept", "tow", "by_code"];

/// Whether the file is a mission, a hook or a command.
pub fn is_rule(path: &str) -> bool {
    FOLDERS.iter().any(|folder| path.starts_with(folder)) && path.to_lowercase().ends_with(".rhai")
}

pub fn is_stand_in(path: &str) -> bool {
    path.starts_with(STAND_INS)
}

/// Where the built-in rule is kept when a host replaces it.
pub fn stand_in_path(path: &str) -> String {
    path.replacen("rules/qvs/", STAND_INS, 1)
}

/// What a script declares in its constant `HOOK`.
#[derive(Clone, Default, Deserialize)]
struct Hook {
    enabled: Option<Value>,
    after: Option<i64>,
    before: Option<i64>,
    stages: Option<Vec<String>>,
    #[serde(default)]
    settings: Values,
}

pub struct Rule {
    pub path: String,
    pub mission: Option<Mission>,
    pub command: Option<Command>,
    hook: Hook,
    /// The path of the built-in script that this one replaces.
    pub stand_in: Option<String>,
}

impl Rule {
    /// Reads what a script declares, and adds its settings to those `declared`.
    pub fn read(
        project: &Project,
        script: Script<'_>,
        declared: &mut Declarations,
        findings: &mut Findings,
    ) -> Option<Self> {
        let has = |name| !matches!(script.constant(name), Ok(None));
        let constant = |name| Constant { script, name };
        let mut rule = Self {
            path: script.path().to_owned(),
            mission: None,
            command: None,
            hook: Hook::default(),
            stand_in: None,
        };
        if has("HOOK") {
            rule.hook = constant("HOOK").read(findings)?;
            constant("HOOK").declare(&rule.hook.settings, declared, findings);
        }
        // A file without `run` may be a helper that others import.
        let runs = script.function("run").is_some();
        let is_among_commands = script.path().starts_with(COMMANDS);
        if has("MISSION") || (runs && !is_among_commands && !has("COMMAND")) {
            let mission: Mission = constant("MISSION").read(findings)?;
            constant("MISSION").declare(&mission.settings, declared, findings);
            rule.mission = Some(mission);
        } else if runs || (is_among_commands && has("COMMAND")) {
            let mut command: Command = constant("COMMAND").read(findings)?;
            constant("COMMAND").declare(&command.settings, declared, findings);
            command.settle_order(&constant("COMMAND"));
            rule.command = Some(command);
        }
        if let Some(built_in) = project.script(&stand_in_path(&rule.path))
            && built_in.can_run()
            && identity(built_in) == identity(script)
        {
            rule.stand_in = Some(built_in.path().to_owned());
        }
        Some(rule)
    }

    /// Each `enabled` that it declares, with the name of its constant.
    fn conditions(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        let conditions = [
            ("HOOK", self.hook.enabled.as_ref()),
            (
                "MISSION",
                self.mission.as_ref().and_then(|it| it.enabled.as_ref()),
            ),
            (
                "COMMAND",
                self.command.as_ref().and_then(|it| it.enabled.as_ref()),
            ),
        ];
        conditions
            .into_iter()
            .filter_map(|(name, enabled)| Some((name, enabled?)))
    }

    pub fn is_on(&self, settings: &Settings) -> bool {
        self.conditions()
            .all(|(_, enabled)| is_on(enabled, settings))
    }

    /// The stages that `HOOK` names. Without that key, `at_stage` is called at any.
    pub fn stages(&self) -> Option<Vec<Stage>> {
        let names = self.hook.stages.as_ref()?.iter();
        Some(names.filter_map(|name| Stage::named(name).ok()).collect())
    }

    /// The names of the settings that it declares.
    #[cfg(feature = "cli")]
    pub fn own_settings(&self) -> impl Iterator<Item = &String> {
        let of_mission = self.mission.iter().flat_map(|it| it.settings.keys());
        let of_command = self.command.iter().flat_map(|it| it.settings.keys());
        self.hook
            .settings
            .keys()
            .chain(of_mission)
            .chain(of_command)
    }

    /// The settings that turn it on.
    #[cfg(feature = "cli")]
    pub fn switches(&self) -> impl Iterator<Item = &str> {
        self.conditions()
            .filter_map(|(_, enabled)| crate::qvs::settings::named_setting(enabled))
    }

    /// What the order calls it: a mission's number, or a hook's file name.
    pub fn key(&self) -> Value {
        if let Some(mission) = &self.mission {
            return mission.number.into();
        }
        let name = self.path.rsplit('/').next().unwrap_or_default();
        name.split('.').next().unwrap_or_default().into()
    }

    /// The missions that it runs after and before.
    pub fn anchors(&self) -> [Option<i64>; 2] {
        match &self.mission {
            Some(mission) => [mission.after, mission.before],
            None => [self.hook.after, self.hook.before],
        }
    }

    /// An error at a key of the constant in which it declares itself.
    pub fn declaration_error(&self, project: &Project, key: &str, message: &str) -> Diagnostic {
        let name = match (&self.mission, &self.command) {
            (Some(_), _) => "MISSION",
            (_, Some(_)) => "COMMAND",
            _ => "HOOK",
        };
        match project.script(&self.path) {
            Some(script) => Constant { script, name }.error(key, message),
            None => Diagnostic::error("qvs.declaration", message),
        }
    }

    pub fn check(
        &self,
        project: &Project,
        all: &[Self],
        declared: &Declarations,
        findings: &mut Findings,
    ) {
        let Some(script) = project.script(&self.path) else {
            return;
        };
        let constant = |name| Constant { script, name };
        for (name, enabled) in self.conditions() {
            findings.extend(constant(name).check_switch(enabled, declared));
        }
        let mut others = all.iter().filter(|other| other.path != self.path);
        if let Some(mission) = &self.mission {
            mission.check(&constant("MISSION"), declared, findings);
            if let Some(other) = others.find(|other| other.key() == self.key()) {
                let message = format!(
                    "`{}` has the mission number {} too",
                    other.path, mission.number
                );
                let hint = "to replace a built-in mission, give your file the same path";
                findings.push(constant("MISSION").error("number", message).hint(hint));
            }
        }
        if let Some(command) = &self.command {
            command.check(&constant("COMMAND"), findings);
            // Two that have switches of their own only clash in a game that turns both on.
            let is_rival = |other: &&Self| {
                self.conditions().eq(other.conditions()) && self.clashes_with(other)
            };
            if let Some(other) = others.find(is_rival) {
                findings.push(self.clash(project, other));
            }
        }
        self.check_stages(&constant("HOOK"), findings);
        self.check_run(project, script, findings);
        for function in script.functions() {
            findings.extend(check_hook(function));
        }
    }

    pub fn clashes_with(&self, other: &Self) -> bool {
        let commands = self.command.as_ref().zip(other.command.as_ref());
        commands.is_some_and(|(own, other)| own.answers_same_lines(other))
    }

    pub fn clash(&self, project: &Project, other: &Self) -> Diagnostic {
        let message = format!("`{}` answers this add-on's verb too", other.path);
        self.declaration_error(project, "verb", &message)
    }

    fn check_stages(&self, hook: &Constant<'_>, findings: &mut Findings) {
        let Some(names) = &self.hook.stages else {
            return;
        };
        for unknown in names.iter().filter_map(|name| Stage::named(name).err()) {
            findings.push(unknown.at(hook.place("stages")));
        }
        if hook.script.function(AT_STAGE).is_none() {
            findings.push(hook.error("stages", "`stages` needs `fn at_stage(game, stage)`"));
        }
    }

    /// Finds a wrong `run`, unknown fields of its ship or player, and unknown keys of its arguments.
    fn check_run(&self, project: &Project, script: Script<'_>, findings: &mut Findings) {
        let (noun, subject, keys) = match (&self.mission, &self.command) {
            (Some(_), _) => ("mission", "ship", ARGUMENTS.to_vec()),
            (_, Some(command)) => (
                "command",
                "player",
                command.arguments().map(|(name, _)| name).collect(),
            ),
            _ => return,
        };
        let signature = format!("`fn run({subject}, args)`");
        let Some(run) = script.function("run") else {
            findings.push(self.declaration_error(
                project,
                "",
                &format!("a {noun} needs {signature}"),
            ));
            return;
        };
        if !(1..=2).contains(&run.parameters().len()) {
            findings.push(wrong_signature(
                run,
                &format!("a {noun} is written {signature}"),
            ));
            return;
        }
        for (key, place) in run.keys_of_parameter(0) {
            if let Some(unknown) = project.check_field(subject, key) {
                findings.push(unknown.at(place.clone()));
            }
        }
        for (key, place) in run.keys_of_parameter(1) {
            if !keys.contains(&key) {
                let message = format!("a {noun}'s arguments have no `{key}`");
                let unknown = Diagnostic::error("reference.input", message);
                findings.push(unknown.suggest(key, &keys).at(place.clone()));
            }
        }
    }
}

fn wrong_signature(function: ScriptFunction<'_>, message: &str) -> Diagnostic {
    Diagnostic::error("script.signature", message).at(function.place())
}

fn check_hook(function: ScriptFunction<'_>) -> Option<Diagnostic> {
    let (name, arity) = (function.name(), function.parameters().len());
    if name == AT_STAGE {
        let message = "this hook is written `fn at_stage(game, stage)`";
        return (arity > 2).then(|| wrong_signature(function, message));
    }
    if HOOKS.contains(&name) {
        let message = format!("a hook is written `fn {name}(game)`");
        return (arity > 1).then(|| wrong_signature(function, &message));
    }
    let hook = nearest(name, HOOKS)?;
    Some(
        wrong_signature(function, &format!("`{name}` is no hook"))
            .hint(format!("did you mean `{hook}`?")),
    )
}

/// What a built-in script must share with its replacement to stand in for it.
fn identity(script: Script<'_>) -> [Option<Value>; 5] {
    let keys = [
        ("MISSION", "number"),
        ("COMMAND", "addon"),
        ("COMMAND", "verb"),
        ("COMMAND", "arguments"),
        ("HOOK", "stages"),
    ];
    keys.map(|(name, key)| script.constant(name).ok()??.as_map()?.get(key).cloned())
}

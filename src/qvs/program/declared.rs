//! The missions, hooks, commands and settings that a project's scripts declare.

use super::declaration::Constant;
use super::ordering::arrange;
use super::rule::{Rule, is_rule};
use crate::Project;
use crate::diagnostic::{Diagnostic, Error, Findings, Result};
use crate::json::JsonLocation;
use crate::plugin::Script;
use crate::qvs::elements::context::{message_path, space_tables};
use crate::qvs::elements::to_world::check_frameworks;
use crate::qvs::phost::Table;
use crate::qvs::settings::{Declarations, Settings, declare_switches, unknown_setting};
use crate::value::{Value, Values};

const SETTINGS: &str = "rules/qvs/settings.rhai";
const ORDER: &str = "rules/qvs/order.rhai";
/// The script and the function that share out the slots, and those that stand in when that is off.
pub const SHARE_SLOTS: (&str, &str) = ("rules/qvs/sharing.rhai", "share_slots");
pub const RETURN_SHIPS: (&str, &str) = ("rules/qvs/returns.rhai", "return_ships");

/// Whether the program itself calls into the file.
pub fn is_entry_point(path: &str) -> bool {
    is_rule(path) || [SETTINGS, ORDER, SHARE_SLOTS.0, RETURN_SHIPS.0].contains(&path)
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
            if let Some(rule) = Rule::read(project, script, &mut program.settings, &mut findings) {
                program.rules.push(rule);
            }
        }
        declare_switches(&mut program.settings);
        for rule in &program.rules {
            rule.check(project, &program.rules, &program.settings, &mut findings);
        }
        program.check_literal_names(&mut findings);
        for (path, function) in [SHARE_SLOTS, RETURN_SHIPS] {
            if let Some(script) = project.script(path)
                && script.function(function).is_none()
            {
                let message = format!("this file needs `fn {function}(game)`");
                findings.push(Diagnostic::error("qvs.declaration", message).at(script.place(0..0)));
            }
        }
        let order = runnable(ORDER).and_then(|script| {
            Constant {
                script,
                name: "ORDER",
            }
            .read::<Vec<Value>>(&mut findings)
        });
        program.rules = arrange(
            project,
            program.rules,
            &order.unwrap_or_default(),
            &mut findings,
        );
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
    pub fn settings_of(&self, given: &Values, location: &JsonLocation) -> Result<Settings> {
        let mut findings = Findings::default();
        let settings = Settings::of(&self.settings, given, location, false, &mut findings);
        if findings.errors() > 0 {
            Err(Error::invalid(findings.sorted()))
        } else {
            Ok(settings)
        }
    }

    /// The tables in space that a script which runs could reach. A game may have 10,000 minefields,
    /// and a turn that looks at none should not pay for their elements.
    pub fn space_in_use(&self, settings: &Settings) -> Vec<Table> {
        let is_off = |path: &str| {
            self.rules
                .iter()
                .any(|rule| rule.path == path && !rule.is_on(settings))
        };
        let scripts = self.project.scripts();
        let scripts: Vec<_> = scripts
            .filter(|it| it.is_referred_to() || !is_off(it.path()))
            .collect();
        let mut tables = space_tables(&self.project);
        if !scripts.iter().any(|script| works_out_a_kind(*script)) {
            // The primitives that make such an object have its name in theirs.
            tables.retain(|table| {
                scripts
                    .iter()
                    .any(|script| script.text().contains(table.name()))
            });
        }
        tables
    }

    pub fn has_function(&self, path: &str, name: &str) -> bool {
        self.project
            .script(path)
            .is_some_and(|script| script.function(name).is_some())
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
}

/// Whether a script asks for a kind of element that it does not write out.
fn works_out_a_kind(script: Script<'_>) -> bool {
    let primitives = [
        ("element.all", 0),
        ("element.find", 0),
        ("element.create", 0),
        ("qvs.within", 0),
        ("qvs.report", 1),
    ];
    primitives.into_iter().any(|(name, position)| {
        script
            .calls(name)
            .any(|call| call.literal_text(position).is_none())
    })
}

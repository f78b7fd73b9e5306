//! QVS as the engine sees it.

use std::collections::BTreeMap;

use super::elements::context::{Data, Qvs};
use super::elements::guard;
use super::elements::positions::points_of;
use super::elements::to_world;
use super::primitives;
use super::program::declared::Program;
use super::program::rule::{ARGUMENTS, MISSIONS};
use super::scenario::kind::GameScenario;
use crate::plugin::{Changed, Plugin, Primitive, Reader, ScenarioKind};
use crate::{Change, Diagnostic, Error, Project, Result, Value, Write};

impl Plugin for Qvs {
    type Data = Data;

    fn name(&self) -> &str {
        "qvs"
    }

    fn primitives(&self) -> Vec<Primitive<Data>> {
        primitives::all()
    }

    fn permit(&self, data: &Data, write: &Write) -> Result<()> {
        let Some(context) = &data.0 else {
            return Ok(());
        };
        let framework = write.element.framework();
        if !to_world::is_filled(context, framework) {
            return Ok(());
        }
        guard::permit(write)?;
        // This is the one place that sees a script move an element.
        if let Change::Set { key, value, .. } = &write.change
            && points_of(framework).iter().any(|[x, _]| x == key)
            && let Some(x) = value.as_integer()
        {
            context.positions.note(&write.element, x);
        }
        Ok(())
    }

    fn verify(&self, reader: &mut Reader<'_, '_, Data>, changed: &Changed<'_>) -> Result<()> {
        let framework = changed.now().element().framework();
        match &reader.data().0 {
            Some(context) if to_world::is_filled(context, framework) => {
                guard::verify(&context.game, changed)
            }
            _ => Ok(()),
        }
    }

    fn element_name(
        &self,
        data: &Data,
        framework: &str,
        inputs: &BTreeMap<String, Value>,
    ) -> Option<String> {
        data.0.as_ref()?;
        to_world::name_with_id(framework, inputs)
    }

    fn fills(&self, _: &str, file: &str) -> bool {
        file.starts_with("frameworks/qvs/")
    }

    fn calls(&self, script: &str) -> bool {
        script.starts_with("rules/qvs/")
    }

    fn keys_passed(&self, script: &str, function: &str, position: usize) -> Vec<String> {
        let is_mission = script.starts_with(MISSIONS) && function == "run";
        if is_mission && position == 1 {
            ARGUMENTS.map(str::to_owned).into()
        } else {
            Vec::new()
        }
    }

    fn lends_data_to_constructors(&self) -> bool {
        true
    }

    fn check(&self, project: &Project) -> Vec<Diagnostic> {
        if !Program::is_in(project) {
            return Vec::new();
        }
        Program::of(project).map_or_else(Error::into_diagnostics, |_| Vec::new())
    }

    fn scenario_kinds(&self) -> Vec<ScenarioKind> {
        vec![ScenarioKind::new::<GameScenario>("turns")]
    }
}

//! Making a project's presets, which all its worlds share.

use std::sync::Arc;

use crate::diagnostic::{Error, Findings};
use crate::engine::framework::{PoolRolls, Preset};
use crate::engine::runtime::{Author, Birth, PluginData, Runtime, WorldState};
use crate::engine::state::{Origin, Table};

pub fn build(
    runtime: &Runtime,
    plugin_data: Vec<PluginData>,
    findings: &mut Findings,
) -> Arc<Table> {
    let rules = &runtime.rules;
    let mut state = WorldState::new(Arc::default(), 0, plugin_data, &rules.limits);
    let mut made = Vec::new();
    for framework in rules.frameworks.values() {
        for preset in &framework.content {
            let birth = Birth {
                framework: framework.id.clone(),
                id: preset.id.clone(),
                inputs: preset.parameters.clone(),
                rolls: PoolRolls::new(),
            };
            let mut writer = runtime.writer(&mut state);
            match writer.create(birth, Origin::Content, Author::Rules) {
                Ok(element) => {
                    if let Some(name) = &preset.name {
                        writer.rename(element.index(), name.as_str().into());
                    }
                    made.push((element, preset));
                }
                Err(error) => {
                    report(error, preset, findings);
                    // The same constructor would fail, or run away, for each of the others.
                    break;
                }
            }
        }
    }
    for (element, preset) in made {
        if let Err(error) = runtime.reader(&mut state).check_new_pools(&element) {
            report(error, preset, findings);
            break;
        }
    }
    state.into_content()
}

fn report(error: Error, preset: &Preset, findings: &mut Findings) {
    for finding in error.into_diagnostics() {
        findings.push(finding.see("making this preset", preset.place()));
    }
}

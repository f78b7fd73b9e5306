//! From a typed plugin to what a project holds.

use std::any::TypeId;
use std::sync::Arc;

use super::definition::Plugin;
use super::reader::Reader;
use super::stored::{Changed, typed};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::project::{Extension, Loader, Project, ProjectHooks};
use crate::engine::runtime::{self, Guard, PluginData, PluginInfo};
use crate::engine::state::Write;
use crate::json::pretty;

struct Erased<P> {
    plugin: P,
    /// Its position among the project's plugins.
    index: usize,
}

impl Loader {
    /// Adds a plugin to the projects that it loads.
    pub fn plugin(mut self, plugin: impl Plugin) -> Self {
        self.extensions
            .push(extension(plugin, self.extensions.len()));
        self
    }
}

/// The path and the text of a file that tells a project what a plugin offers. With it in the
/// project, `rulekeeper check` and `api` know the plugin's primitives without its program.
pub fn signature_file(plugin: impl Plugin) -> (String, String) {
    let signatures = extension(plugin, 0).signatures();
    let path = format!("plugins/{}.plugin.json", signatures.plugin);
    (path, pretty(&serde_json::json!(signatures)))
}

fn extension<P: Plugin>(plugin: P, index: usize) -> Extension {
    let name = plugin.name().to_owned();
    let primitives = plugin.primitives().into_iter();
    let primitives = primitives
        .map(|primitive| primitive.erase(&name, index))
        .collect();
    let scenario_kinds = plugin.scenario_kinds();
    let erased = Arc::new(Erased { plugin, index });
    let namer = erased.clone();
    Extension {
        info: PluginInfo {
            name,
            lends_data_to_constructors: erased.plugin.lends_data_to_constructors(),
            element_name: Arc::new(move |data, framework, inputs| {
                namer.plugin.element_name(typed(data), framework, inputs)
            }),
        },
        type_id: TypeId::of::<P>(),
        primitives,
        guard: erased.clone(),
        hooks: erased,
        scenario_kinds,
    }
}

impl<P: Plugin> Guard for Erased<P> {
    fn permit(&self, data: &PluginData, write: &Write) -> Result<()> {
        self.plugin.permit(typed(data), write)
    }

    fn verify(
        &self,
        reader: &mut runtime::Reader<'_>,
        changed: runtime::Changed<'_>,
    ) -> Result<()> {
        let mut reader = Reader::new(reader, self.index);
        self.plugin.verify(&mut reader, &Changed(changed))
    }
}

impl<P: Plugin> ProjectHooks for Erased<P> {
    fn new_data(&self) -> PluginData {
        Arc::new(P::Data::default())
    }

    fn check(&self, project: &Project) -> Vec<Diagnostic> {
        self.plugin.check(project)
    }

    fn calls(&self, script: &str) -> bool {
        self.plugin.calls(script)
    }

    #[cfg(feature = "editor")]
    fn keys_passed(&self, script: &str, function: &str, position: usize) -> Vec<String> {
        self.plugin.keys_passed(script, function, position)
    }

    fn fills(&self, framework: &str, file: &str) -> bool {
        self.plugin.fills(framework, file)
    }
}

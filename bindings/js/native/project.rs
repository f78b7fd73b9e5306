//! Loading a project, and the questions that need no world.

use std::collections::BTreeMap;

use rulekeeper::view::{DiagnosticView, TextView};
use rulekeeper::{Loader, Project, Result, RunOptions, Suite, Value};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::host::Host;
use crate::json::{decode, failure, reply};
use crate::limits::GivenLimits;

#[wasm_bindgen]
pub struct NativeProject(pub(crate) Project);

#[derive(Deserialize)]
struct LoadOptions {
    limits: GivenLimits,
    /// The number of parameters of each function that the host has.
    functions: BTreeMap<String, usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    Summary {},
    View {},
    Framework {
        id: String,
    },
    Catalogue {
        id: String,
        key: Option<Value>,
    },
    Sources {},
    Phrases {},
    Translate {
        text: String,
    },
    Test {
        filter: String,
        seed: u64,
        with_used: bool,
    },
    Preview {
        text: String,
        values: BTreeMap<String, Value>,
        seed: u64,
    },
}

#[wasm_bindgen]
impl NativeProject {
    /// Throws a reply if the project does not load.
    pub fn load(host: &Host, options: &str) -> Result<NativeProject, String> {
        load(host, options)
            .map(Self)
            .map_err(|error| failure(&error))
    }

    #[wasm_bindgen(js_name = inLanguage)]
    pub fn in_language(&self, language: &str) -> Result<NativeProject, String> {
        let translated = self.0.in_language(language);
        translated.map(Self).map_err(|error| failure(&error))
    }

    pub fn respond(&self, request: &str) -> String {
        reply(decode(request).and_then(|request| answer(&self.0, request)))
    }
}

fn load(host: &Host, options: &str) -> Result<Project> {
    let LoadOptions { limits, functions } = decode(options)?;
    let printer = host.clone();
    let mut loader = Loader::new()
        .limits(limits.into())
        .on_print(move |text| printer.print(text));
    for (name, arity) in functions {
        let (host, function) = (host.clone(), name.clone());
        loader = loader.function(&name, arity, move |arguments| {
            host.call_function(&function, arguments)
        });
    }
    loader.load(&host.sources()?)
}

fn answer(project: &Project, request: Request) -> Result<Json> {
    Ok(match request {
        Request::Summary {} => summary(project),
        Request::View {} => json!(Suite::load(project).project_view()),
        Request::Framework { id } => json!(project.framework(&id)?),
        Request::Catalogue { id, key } => json!(project.catalogue(&id, key.as_ref())?),
        Request::Sources {} => json!(project.source_views()),
        Request::Phrases {} => json!(project.phrases()),
        Request::Translate { text } => json!(project.translate(&text)),
        Request::Test {
            filter,
            seed,
            with_used,
        } => {
            let suite = if with_used {
                Suite::load_with_used(project, None)
            } else {
                Suite::load(project)
            };
            let mut options = RunOptions::default();
            (options.filter, options.seed) = (filter, seed);
            json!(suite.run(&options).view())
        }
        Request::Preview { text, values, seed } => {
            json!(TextView::of(&text, &values, None, seed, project.limits()))
        }
    })
}

fn summary(project: &Project) -> Json {
    json!({
        "frameworks": Vec::from_iter(project.frameworks()),
        "catalogues": Vec::from_iter(project.catalogues()),
        "templates": Vec::from_iter(project.templates()),
        "layers": Vec::from_iter(project.sources().layers().map(|layer| layer.name())),
        "language": project.language(),
        "languages": project.languages(),
        "warnings": DiagnosticView::of_all(project.warnings()),
    })
}

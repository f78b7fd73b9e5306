//! The first files of an add-on, for `rulekeeper init --uses`.

use std::path::Path;

use serde_json::{Value as Json, json};

use crate::json::pretty;
use crate::layers::{true_address, with_layers_from};
use crate::source::{FileKind, MANIFEST};
use crate::view::FrameworkView;
use crate::workspace::{Failure, Workspace, limits};
use crate::{Diagnostic, JsonLocation, Project, Sources, Suite, Value, World};

/// What the example's scenario gives its new input.
const BONUS: i64 = 2;

/// An element of the game beneath, on which the example is shown.
struct Sample {
    framework: FrameworkView,
    parameters: Json,
    /// A derived integer, and its value.
    field: Option<(String, i64)>,
}

/// The files for the folder `dir`, which must exist.
pub fn files(dir: &Path, uses: &[String], workspace: &Workspace) -> Result<Sources, Failure> {
    let uses = uses
        .iter()
        .map(|typed| entry(dir, typed))
        .collect::<Result<Vec<_>, _>>()?;
    let manifest = |name: &str| {
        Sources::from_iter([(MANIFEST, pretty(&json!({ "name": name, "uses": uses })))])
    };
    // No layer can have this name, since it is no folder's.
    let beneath = with_layers_from(dir, &manifest("./"), &limits()).map_err(without_place)?;
    let project = workspace.loader().analyse(&beneath);
    project.require_runnable()?;

    let name = free_name(dir, &beneath);
    let mut files = manifest(&name);
    if let Some(sample) = sample(&project) {
        files.extend(example(&name, &sample));
    }
    Ok(files)
}

/// A folder is typed from the working directory, or else from `dir`, and is listed from `dir`.
fn entry(dir: &Path, typed: &str) -> Result<String, Failure> {
    if typed == "qvs" {
        let finding = Diagnostic::error("project.template", "an add-on to QVS belongs to a game");
        return Err(Failure::could_not_run(
            finding.hint("`rulekeeper qvs init GAME` starts one"),
        ));
    }
    if Sources::shipped_sets().any(|set| set == typed) || !Path::new(typed).is_dir() {
        return Ok(typed.to_owned());
    }
    let folder =
        std::path::absolute(typed).map_err(|error| Failure::io("open", Path::new(typed), error))?;
    Ok(true_address(dir, &folder.to_string_lossy())?)
}

/// The mistake is in what was typed, and the file that it would point at is never written.
fn without_place(error: crate::Error) -> Failure {
    match error.diagnostics() {
        [only]
            if only
                .place
                .as_ref()
                .is_some_and(|place| place.file() == MANIFEST) =>
        {
            let mut finding = Diagnostic::error(&only.code, &only.message);
            finding.hints = only.hints.clone();
            Failure::could_not_run(finding)
        }
        _ => error.into(),
    }
}

/// The folder's name in plain letters, unless a layer has that.
fn free_name(dir: &Path, beneath: &Sources) -> String {
    let real = dir.canonicalize().unwrap_or_default();
    let folder = real
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let words: Vec<&str> = folder
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(4)
        .collect();
    let mut name: String = words.join("-").chars().take(40).collect();
    if !name.starts_with(char::is_alphabetic) {
        name.insert_str(0, "house");
    }
    let is_taken = |name: &str| {
        let has_folder = |(path, _): (&str, _)| path.split('/').nth(1) == Some(name);
        name == "qvs"
            || beneath.layers().any(|layer| layer.name() == name)
            || beneath.iter().any(has_folder)
    };
    while is_taken(&name) {
        name.push_str("-addon");
    }
    name
}

/// The element of a scenario beneath, and one with a derived integer if there is any.
fn sample(project: &Project) -> Option<Sample> {
    let files = project
        .sources()
        .iter()
        .filter(|(path, _)| FileKind::of(path) == Some(FileKind::Scenario));
    let files = files
        .filter_map(|(path, bytes)| JsonLocation::parse(path, bytes).ok()?.decode::<Json>().ok());
    let scenarios = files.flat_map(|file| match file {
        Json::Array(scenarios) => scenarios,
        one => vec![one],
    });
    // A framework may also do without any input.
    let offered = Suite::from_sources(project, &Sources::new())
        .project_view()
        .frameworks;
    let bare = offered
        .iter()
        .filter(|it| !it.scripts.is_empty())
        .map(|framework| json!({ "framework": framework.id }));
    let mut first = None;
    for sample in scenarios
        .chain(bare)
        .filter_map(|scenario| sample_of(project, &scenario))
    {
        if sample.field.is_some() && sample.framework.element_type == "character" {
            return Some(sample);
        }
        first.get_or_insert(sample);
    }
    first
}

fn sample_of(project: &Project, scenario: &Json) -> Option<Sample> {
    let framework = project.framework(scenario["framework"].as_str()?).ok()?;
    let parameters = scenario["parameters"]
        .as_object()
        .cloned()
        .unwrap_or_default();
    let mut world = World::new(project, 0);
    let inputs = parameters
        .iter()
        .map(|(key, value)| (key.as_str(), Value::from(value.clone())));
    let mut form = world.form(&framework.id).ok()?;
    for (key, value) in inputs {
        form.set(key, value);
    }
    // What is rolled would differ in the new scenario.
    let element = world
        .execute(&form.command())
        .ok()?
        .created
        .filter(|_| form.rolled_pools().is_empty())?;

    let defence = framework
        .combat
        .as_ref()
        .and_then(|roles| roles.get("defence")?.clone());
    let fields = world
        .sheet(&element)
        .ok()?
        .values
        .into_iter()
        .map(|(key, _)| key);
    let field = defence
        .into_iter()
        .chain(fields.filter(|key| framework.input(key).is_none()))
        .find_map(|key| {
            let explanation = world.explain(&element, &key).ok()?;
            let reads_stored = explanation
                .parts
                .iter()
                .any(|part| part.name.starts_with("stored "));
            let Value::Integer(value) = explanation.value else {
                return None;
            };
            (explanation.kind == "rule" && !reads_stored).then_some((key, value))
        });
    Some(Sample {
        framework,
        parameters: parameters.into(),
        field,
    })
}

/// A new input, a rule that adds it to a field, and a scenario for both.
fn example(name: &str, sample: &Sample) -> Vec<(String, String)> {
    let id = &sample.framework.id;
    let input = format!("{}_bonus", name.replace('-', "_"));
    let mut extension = json!({
        "extends": id,
        "inputs": { &input: { "label": "House bonus", "min": 0, "max": 3, "defaultValue": 0 } },
    });
    let mut parameters = sample.parameters.clone();
    parameters[&input] = BONUS.into();
    let mut expected = json!({ &input: BONUS });
    let mut files = Vec::new();
    if let Some((field, value)) = &sample.field {
        let path = format!("rules/{name}/{id}.rhai");
        extension["scripts"] = json!([path]);
        extension["overrides"] = json!([field]);
        expected = json!({ field: value.saturating_add(BONUS) });
        let comment = format!("// `inherited` calls the `{field}` of the game beneath.");
        files.push((
            path,
            format!("{comment}\nfn {field}(self) {{\n    inherited(self) + self.{input}\n}}\n"),
        ));
    }
    let scenario = json!({
        "id": format!("{name}-bonus"),
        "framework": id,
        "parameters": parameters,
        "expectedValues": expected,
    });
    files.push((format!("frameworks/{name}/{id}.json"), pretty(&extension)));
    files.push((format!("scenarios/{name}/bonus.json"), pretty(&scenario)));
    files
}

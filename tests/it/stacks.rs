//! Projects that lie over others, for the tests of add-ons.

use rulekeeper::{Diagnostic, Element, Loader, Project, Sources, World};
use serde_json::{Value as Json, json};

use crate::support::*;

/// A project with a name, which uses some others.
pub fn layer(name: &str, uses: &[&str], files: Files) -> Files {
    with(
        files,
        "rulekeeper.json",
        pretty(json!({ "name": name, "uses": uses })),
    )
}

/// An add-on with one extension, of `keeper` unless it says otherwise, and one script unless that is empty.
pub fn addon(name: &str, uses: &[&str], keys: Json, script: &str) -> Files {
    let mut extension = json!({ "extends": "keeper" });
    let mut files = Files::new();
    if !script.is_empty() {
        extension["scripts"] = json!([format!("rules/{name}.rhai")]);
        files.push((format!("rules/{name}.rhai"), script.to_owned()));
    }
    extension
        .as_object_mut()
        .unwrap()
        .extend(keys.as_object().unwrap().clone());
    layer(
        name,
        uses,
        with(files, &format!("frameworks/{name}.json"), pretty(extension)),
    )
}

/// A project over the shipped sets and over these folders, each of which is at `../NAME`.
pub fn stacked(top: Files, folders: &[(&str, Files)]) -> rulekeeper::Result<Sources> {
    Sources::from_iter(top).with_layers(|address| {
        match folders
            .iter()
            .find(|(name, _)| address == format!("../{name}"))
        {
            Some((_, files)) => Ok(Sources::from_iter(files.clone())),
            None => Sources::shipped(address),
        }
    })
}

pub fn over_keeper(keys: Json, script: &str) -> Sources {
    stacked(addon("luck", &["keeper"], keys, script), &[]).unwrap()
}

/// It has no finding at all.
#[track_caller]
pub fn sound(sources: &Sources) -> Project {
    let project = Loader::new().analyse(sources);
    assert!(project.warnings().is_empty(), "{:#?}", project.warnings());
    project
}

pub fn found_in(sources: &Sources) -> Vec<Diagnostic> {
    Loader::new().analyse(sources).warnings().to_vec()
}

/// There is a finding, and each has this code and lies in the project's own file on a line with this text.
#[track_caller]
pub fn assert_own_mistake(sources: &Sources, code: &str, on_line: &str) -> Diagnostic {
    let found = found_in(sources);
    for finding in &found {
        let place = finding.place.as_ref().unwrap();
        let is_right =
            finding.code == code && place.layer().is_none() && place.excerpt().0.contains(on_line);
        assert!(is_right, "{found:#?}");
    }
    found.into_iter().next().expect("nothing was found")
}

pub fn ansa_inputs() -> Json {
    json!({ "name": "Ansa", "might": 3, "wit": 4, "grace": 3 })
}

/// A keeper whose guard is 10, and whose might is 3.
pub fn ansa(project: &Project, more: Json) -> (World, Element) {
    let mut inputs = ansa_inputs();
    merge(&mut inputs, more);
    let mut world = World::new(project, 1);
    let keeper = world.create("keeper", values(&inputs)).unwrap();
    (world, keeper)
}

/// Those of an `srd5` character.
pub fn ilse_inputs() -> Json {
    json!({ "name": "Ilse", "str": 15, "dex": 13, "con": 14, "int": 8, "wis": 12, "cha": 10 })
}

pub fn luck_input() -> Json {
    json!({ "luck": { "label": "Luck", "min": 0, "max": 3, "defaultValue": 2 } })
}

/// The files of a project in a subfolder.
pub fn inside(folder: &str, files: Files) -> Files {
    let moved = |(path, text)| (format!("{folder}/{path}"), text);
    files.into_iter().map(moved).collect()
}

pub const NEW_ANSA: &str =
    "new keeper --set name=Ansa --set might=3 --set wit=4 --set grace=3 --seed 1";

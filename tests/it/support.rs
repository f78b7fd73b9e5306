//! Small projects, and ways to run them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use rulekeeper::{Diagnostic, Element, Project, Sources, Value, World};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

pub type Files = Vec<(String, String)>;

/// A `hero` who can hold `gem`s. `changes` are merged into the hero's framework; null removes a key.
pub fn hero_files(changes: Json, script: &str) -> Files {
    let mut hero = json!({
        "id": "hero", "name": "Hero", "elementType": "character", "constructor": "rules/hero.rhai",
        "inputs": { "level": { "label": "Level", "min": 1, "max": 20, "defaultValue": 3 } },
        "modifiers": { "mod_luck": { "label": "Luck", "each": { "min": -3, "max": 3 }, "total": { "min": -5, "max": 5 } } },
        "lists": { "bag": { "of": "gem", "effects": true } },
    });
    if script.contains("fn go(") {
        hero["actions"] = json!({ "go": {} });
    }
    merge(&mut hero, changes);
    let gem = |id: &str, amount: i64| json!({ "id": id, "parameters": { "target": "Luck", "amount": amount } });
    let gems = json!({
        "id": "gem", "name": "Gem", "elementType": "item",
        "inputs": { "target": { "label": "Target" }, "amount": { "label": "Amount" } },
        "effects": [{ "target": "target", "amount": "amount" }],
        "content": [gem("ruby", 3), gem("jade", 1), gem("onyx", -3), gem("flint", -1), { "id": "glass" }],
    });
    let files = [
        ("frameworks/hero.json", pretty(hero)),
        ("frameworks/gem.json", pretty(gems)),
        ("rules/hero.rhai", script.into()),
    ];
    files.map(|(path, text)| (path.to_owned(), text)).into()
}

pub fn merge(target: &mut Json, changes: Json) {
    let (Some(target), Json::Object(changes)) = (target.as_object_mut(), changes.clone()) else {
        return *target = changes;
    };
    for (key, change) in changes {
        match change {
            Json::Null => drop(target.shift_remove(&key)),
            change => merge(target.entry(key).or_insert(json!({})), change),
        }
    }
}

pub fn with(mut files: Files, path: &str, text: impl ToString) -> Files {
    files.retain(|(other, _)| other != path);
    files.push((path.to_owned(), text.to_string()));
    files
}

pub fn load(files: Files) -> Project {
    Project::load(&Sources::from_iter(files)).unwrap_or_else(|error| panic!("{error}"))
}

pub fn findings(files: Files) -> Vec<Diagnostic> {
    Project::load(&Sources::from_iter(files)).map_or_else(
        |error| error.diagnostics().to_vec(),
        |project| project.warnings().to_vec(),
    )
}

pub fn codes(findings: &[Diagnostic]) -> Vec<&str> {
    findings
        .iter()
        .map(|finding| finding.code.as_str())
        .collect()
}

pub fn start(project: &Project) -> (World, Element) {
    let mut world = World::new(project, 1);
    let hero = world.create("hero", []).unwrap();
    (world, hero)
}

pub fn hero(script: &str) -> (World, Element) {
    start(&load(hero_files(json!({}), script)))
}

pub fn get(world: &mut World, element: &Element, key: &str) -> Json {
    json!(
        world
            .get(element, key)
            .unwrap_or_else(|error| panic!("{error}"))
    )
}

pub fn values(object: &Json) -> Vec<(&str, Value)> {
    object
        .as_object()
        .unwrap()
        .iter()
        .map(|(key, value)| (key.as_str(), value.clone().into()))
        .collect()
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The files of a shipped set.
pub fn shipped(set: &str) -> Files {
    let folders = ["frameworks", "rules", "catalogues", "layouts", "scenarios"]
        .map(|folder| repository().join(folder).join(set));
    let read = |path: PathBuf| {
        let name = path
            .strip_prefix(repository())
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/");
        (name, fs::read_to_string(&path).unwrap())
    };
    folders
        .iter()
        .flat_map(|folder| files_under(folder))
        .map(read)
        .collect()
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
        .collect()
}

/// Every field of every element.
pub fn snapshot(world: &mut World) -> Json {
    let elements: Vec<_> = world.elements().cloned().collect();
    elements
        .iter()
        .map(|element| json!([element.id(), world.sheet(element).unwrap()]))
        .collect()
}

/// A folder to run the command in.
pub struct Folder(TempDir);

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new(files: Files) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files
            .iter()
            .for_each(|(path, text)| folder.write(path, text));
        folder
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rulekeeper"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env_remove("CLICOLOR_FORCE")
            .stdin(Stdio::null());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    pub fn ok(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!(run.status, 0, "{arguments}: {}{}", run.out, run.err);
        run.out
    }

    pub fn json(&self, arguments: &str) -> (i32, Json) {
        let run = self.run(&format!("{arguments} --format json"));
        (
            run.status,
            serde_json::from_str(&run.out)
                .unwrap_or_else(|_| panic!("no JSON: {}{}", run.out, run.err)),
        )
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let (out, err) = (
            String::from_utf8(output.stdout).unwrap(),
            String::from_utf8(output.stderr).unwrap(),
        );
        assert!(!err.contains("panicked"), "{err}");
        Self {
            status: output
                .status
                .code()
                .unwrap_or_else(|| panic!("killed: {err}")),
            out,
            err,
        }
    }
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

/// The same cases in every run, and few enough to be quick.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

/// The code and the line of each finding.
pub fn placed(files: Files) -> Vec<(String, String)> {
    let line = |finding: &Diagnostic| {
        finding
            .place
            .as_ref()
            .map_or("", |place| place.excerpt().0)
            .trim()
            .to_owned()
    };
    findings(files)
        .iter()
        .map(|finding| (finding.code.clone(), line(finding)))
        .collect()
}

/// There is one finding, with this code, on a line that has this text.
#[track_caller]
pub fn assert_finds(files: Files, code: &str, on_line: &str) {
    let found = placed(files);
    assert!(
        matches!(&found[..], [(only, line)] if only == code && line.contains(on_line)),
        "{found:?}"
    );
}

pub fn pretty(json: Json) -> String {
    serde_json::to_string_pretty(&json).unwrap()
}

/// A scenario about the hero. `more` is merged into it.
pub fn hero_scenario(id: &str, more: Json) -> Json {
    let mut scenario = json!({ "id": id, "framework": "hero" });
    merge(&mut scenario, more);
    scenario
}

/// A command that keeps running, and ends with the test.
pub struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    pub fn start(mut command: Command) -> Self {
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (out, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            out.lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    /// What it prints, up to and with the next line that has this text. The deadline only keeps a fault from hanging the tests.
    pub fn until(&self, text: &str) -> String {
        let mut printed = String::new();
        while !printed.contains(text) {
            printed += self
                .lines
                .recv_timeout(Duration::from_secs(120))
                .unwrap_or_else(|_| panic!("no `{text}` in:\n{printed}"))
                .as_str();
            printed.push('\n');
        }
        printed
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

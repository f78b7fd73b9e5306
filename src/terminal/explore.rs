//! `rulekeeper explore`

use std::path::Path;

use serde_json::{Value as Json, json};

use super::arguments::Explore;
use super::console::{Console, Ending, Failure, Status};
use super::disk::{find_root, is_in_a_game, load_project};
use super::game_directory::GameDirectory;
use super::progress::Progress;
use super::render::{BAD, GOOD, plain, styled};
use super::{init, settings};
use crate::diagnostic::{Diagnostic, Error, Findings, counted, quoted_list, shortened};
use crate::engine::explore::{Find, Options, explore};
use crate::engine::project::Project;
use crate::engine::scenario::Suite;
use crate::json::{self, pretty};
use crate::qvs::{Disk, Program, SETTINGS_FILE};
use crate::source::{Sources, decode};
use crate::value::Values;

pub fn run(command: &Explore, project: Option<&Path>, console: &mut Console) -> Ending {
    let root = find_root(command.dir.as_deref().or(project), None)?;
    let project = load_project(command.dir.as_deref().or(project), Path::new(""), console)?;
    let (seed, filter, progress) = (
        settings::seed(command.seed),
        command.filter.as_deref().unwrap_or(""),
        Progress::new("runs"),
    );
    // A host's project lies over the built-in rules. Those only run on other ships, beside its own.
    let has_own_rules = ["missions", "hooks"]
        .iter()
        .any(|folder| root.join("rules/qvs").join(folder).is_dir());
    let is_wanted = |name: &str, file: &str| {
        (name.contains(filter) || file.contains(filter))
            && (root.join(file).exists() || !has_own_rules)
    };
    let options = Options {
        seed,
        runs: command.runs,
        steps: command.steps,
        jobs: command.jobs,
        settings: game_settings(&root, &project)?,
        is_wanted: &is_wanted,
        progress: &|done, all| progress.show(done, all),
    };
    let found = explore(&project, &options)?;
    drop(progress);
    console.report(&found.warnings);
    let finds = found
        .finds
        .iter()
        .map(|find| keep(find, &project, &root, console))
        .collect::<Result<Vec<_>, _>>()?;
    console.data(
        json!({ "seed": seed, "runs": found.runs, "steps": found.steps, "unreached": found.unreached, "found": finds }),
    );
    if found.runs == 0 {
        let finding = Diagnostic::error("explore.nothing", "no framework or mission was played");
        return Err(command
            .filter
            .iter()
            .fold(finding, |finding, filter| {
                finding.suggest(filter, project.frameworks())
            })
            .into());
    }
    if !found.unreached.is_empty() {
        console.line(plain(format!(
            "Never carried out: {}",
            quoted_list(&found.unreached)
        )));
    }
    let subjects = [
        (found.frameworks, "framework"),
        (found.missions, "QVS script"),
    ]
    .map(|(count, noun)| (count > 0).then(|| counted(count, noun)));
    let subjects = subjects
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" and ");
    let verdict = if finds.is_empty() {
        styled(GOOD, "no fault")
    } else {
        styled(BAD, counted(finds.len(), "fault"))
    };
    console.line(format!(
        "{verdict} in {} and {} of {subjects} (--seed {seed})",
        counted(found.runs, "run"),
        counted(found.steps, "step")
    ));
    Ok(Status::fine_if(finds.is_empty()))
}

/// What the game's `qvs.json` has, if the project is in a game.
fn game_settings(root: &Path, project: &Project) -> Result<Values, Failure> {
    if !is_in_a_game(root) {
        return Ok(Values::new());
    }
    let bytes = (&GameDirectory::open(&root.join(".."))? as &dyn Disk)
        .find(SETTINGS_FILE)?
        .unwrap_or_else(|| b"{}".to_vec());
    let (limits, mut findings) = (&project.rules().limits, Findings::default());
    findings.extend(Program::of(project)?.check_settings_file(&bytes));
    let file = decode(SETTINGS_FILE, &bytes, limits.json_bytes, &mut findings);
    let given = file.and_then(|file| {
        json::decode::<Values>(
            &json::parse(&file, limits.nesting, &mut findings)?,
            &mut findings,
        )
    });
    let mut given = given
        .filter(|_| findings.errors() == 0)
        .ok_or_else(|| Error::invalid(findings.sorted()))?
        .value;
    given.remove("$schema");
    Ok(given)
}

/// Writes a find's scenario, unless an earlier search has, and reports its failure.
fn keep(
    find: &Find,
    project: &Project,
    root: &Path,
    console: &mut Console,
) -> Result<Json, Failure> {
    let failure_in = |path: &str, contents: &[u8]| {
        let suite = Suite::of(project, &Sources::from_iter([(path, contents)]));
        suite
            .failures(0, |_| true)
            .flat_map(|outcome| outcome.failures)
            .find(|failure| find.is(failure))
    };
    let (suite, folder) = (
        Suite::load(project),
        if find.is_game {
            "scenarios/qvs/found"
        } else {
            "scenarios/found"
        },
    );
    let (mut id, mut number) = (find.name.clone(), 1);
    let (path, failure) = loop {
        let path = format!("{folder}/{id}.json");
        if let Some(failure) = project
            .rules()
            .sources
            .bytes(&path)
            .and_then(|contents| failure_in(&path, contents))
        {
            break (path, Some(failure));
        }
        if !suite.has(&id) && root.join(&path).symlink_metadata().is_err() {
            let mut scenario = find.scenario.clone();
            scenario["id"] = id.as_str().into();
            let cause = failure_in(&path, scenario.to_string().as_bytes())
                .map(|failure| shortened(&failure.message, 200));
            let description = format!("Found by exploring: {}", cause.unwrap_or_default());
            scenario
                .as_object_mut()
                .map(|keys| keys.shift_insert(1, "description".to_owned(), description.into()));
            let text = pretty(&scenario);
            init::create(&root.join(&path), text.as_bytes())?;
            break (path.clone(), failure_in(&path, text.as_bytes()));
        }
        number += 1;
        id = format!("{}-{number}", find.name);
    };
    console.report(failure.as_slice());
    console.line(format!(
        "{} {}\n",
        styled(BAD, "FOUND"),
        plain(format!("{}{path}", console.project_prefix))
    ));
    Ok(json!({ "id": id, "file": path, "code": failure.map(|failure| failure.code) }))
}

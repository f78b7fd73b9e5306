//! `rulekeeper explore`

use serde_json::{Value as Json, json};

use crate::diagnostic::{counted, quoted_list, shortened};
use crate::explore::{Exploration, Explorer, Find};
use crate::json::pretty;
use crate::terminal::arguments::Explore;
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::progress::Progress;
use crate::terminal::project;
use crate::terminal::render::{BAD, GOOD, styled};
use crate::workspace::{Failure, ProjectFolder, Workspace, files, plain, random_seed};
use crate::{Diagnostic, Project, Suite};

pub fn run(command: &Explore, workspace: &Workspace, console: &mut Console) -> Ending {
    let folder = workspace.in_folder(command.dir.as_deref()).folder()?;
    let project = project::load(&folder, workspace, console)?;
    let seed = command.seed.unwrap_or_else(random_seed);
    let found = explore(command, seed, &project, &folder)?;
    console.report(&found.warnings);
    let mut finds = Vec::new();
    for find in &found.finds {
        finds.push(keep(find, &project, &folder, console)?);
    }
    console.data(json!({
        "seed": seed,
        "runs": found.runs,
        "steps": found.steps,
        "unreached": found.unreached,
        "found": finds,
    }));
    if found.runs == 0 {
        let finding = Diagnostic::error("explore.nothing", "no framework or mission was played");
        return Err(Failure::from(match &command.filter {
            Some(filter) => finding.suggest(filter, project.frameworks()),
            None => finding,
        }));
    }
    print_summary(&found, seed, console);
    Ok(Status::fine_if(finds.is_empty()))
}

fn explore(
    command: &Explore,
    seed: u64,
    project: &Project,
    folder: &ProjectFolder,
) -> Result<Exploration, Failure> {
    let host = folder.as_host();
    let generators = host.generators(project)?;
    let mut explorer = Explorer::new(project);
    for generator in &generators {
        explorer = explorer.generator(generator);
    }
    let filter = command.filter.as_deref().unwrap_or("");
    let skips_built_in = host.has_own_rules();
    let explorer = explorer
        .only(|name, file| name.contains(filter) || file.contains(filter))
        .only(|_, file| folder.has_file(file) || !skips_built_in)
        .seed(seed)
        .runs(command.runs)
        .steps(command.steps)
        .jobs(command.jobs);
    let progress = Progress::new("runs");
    Ok(explorer.run(|done, all| progress.show(done, all))?)
}

fn print_summary(found: &Exploration, seed: u64, console: &mut Console) {
    if !found.unreached.is_empty() {
        console.line(plain(format!(
            "Never carried out: {}",
            quoted_list(&found.unreached)
        )));
    }
    let subjects: Vec<String> = [
        (found.frameworks, "framework"),
        (found.generators, "QVS script"),
    ]
    .into_iter()
    .filter(|(count, _)| *count > 0)
    .map(|(count, noun)| counted(count, noun))
    .collect();
    let verdict = match found.finds.len() {
        0 => styled(GOOD, "no fault"),
        faults => styled(BAD, counted(faults, "fault")),
    };
    console.line(format!(
        "{verdict} in {} and {} of {} (--seed {seed})",
        counted(found.runs, "run"),
        counted(found.steps, "step"),
        subjects.join(" and ")
    ));
}

/// Writes a find's scenario, unless an earlier search has, and reports its failure.
fn keep(
    find: &Find,
    project: &Project,
    folder: &ProjectFolder,
    console: &mut Console,
) -> Result<Json, Failure> {
    let suite = Suite::load(project);
    let set = if find.is_generated {
        "scenarios/qvs/found"
    } else {
        "scenarios/found"
    };
    let mut id = find.name.clone();
    let mut number = 1;
    let (path, failure) = loop {
        let path = format!("{set}/{id}.json");
        if let Some(earlier) = project.sources().get(&path)
            && let Some(failure) = find.failure_in(project, &path, earlier)
        {
            break (path, Some(failure));
        }
        let file = folder.root.join(&path);
        let is_free = project.sources().get(&path).is_none() && file.symlink_metadata().is_err();
        if is_free && suite.ids().all(|taken| taken != id) {
            let text = scenario_text(find, project, &id, &path);
            files::create(&file, text.as_bytes())?;
            let failure = find.failure_in(project, &path, text.as_bytes());
            break (path, failure);
        }
        number += 1;
        id = format!("{}-{number}", find.name);
    };
    console.report(failure.as_slice());
    let shown = plain(format!("{}{path}", console.project_prefix));
    console.line(format!("{} {shown}\n", styled(BAD, "FOUND")));
    Ok(json!({ "id": id, "file": path, "code": failure.map(|failure| failure.code) }))
}

/// The scenario with its id, and with its failure as the description.
fn scenario_text(find: &Find, project: &Project, id: &str, path: &str) -> String {
    let mut scenario = find.scenario.clone();
    scenario["id"] = id.into();
    let failure = find.failure_in(project, path, scenario.to_string().as_bytes());
    let cause = failure.map(|failure| shortened(&failure.message, 200));
    let description = format!("Found by exploring: {}", cause.unwrap_or_default());
    if let Some(keys) = scenario.as_object_mut() {
        keys.shift_insert(1, "description".to_owned(), description.into());
    }
    pretty(&scenario)
}

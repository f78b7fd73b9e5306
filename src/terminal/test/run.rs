//! Running the scenarios, and printing how they went.

use std::path::Path;

use super::{coverage, junit, profile, update};
use crate::diagnostic::{Diagnostic, counted};
use crate::engine::project::Project;
use crate::engine::scenario::{Coverage, Report, RunOptions, Suite};
use crate::engine::script::Observation;
use crate::terminal::arguments::Test;
use crate::terminal::console::{Console, Ending, Failure, Status};
use crate::terminal::disk::{loader, read_project};
use crate::terminal::progress::Progress;
use crate::terminal::render::{self, BAD, GOOD, plain, shell_word, styled};

pub fn run(test: &Test, root: &Path, console: &mut Console) -> Ending {
    let options = RunOptions {
        filter: test.filter.clone().unwrap_or_default(),
        seed: test.seed.unwrap_or(0),
        jobs: test.jobs,
        shard: test.shard,
    };
    if test.update {
        let (project, report) = load_and_run(root, &options, Observation::default(), console)?;
        update::write(&project, root, options.seed, &report, console)?;
    }
    let covers = test.coverage || test.lcov.is_some();
    let (project, report) = load_and_run(
        root,
        &options,
        Observation {
            calls: covers || test.profile,
            lines: covers,
        },
        console,
    )?;
    console.data(&report);
    console.report(&report.diagnostics);
    print_failures(&report, test, console);
    // A host's project lies over the built-in rules, which are not its own to cover.
    let coverage = (covers && can_run(&project))
        .then(|| Coverage::of(project.rules(), |path| root.join(path).exists()));
    coverage
        .iter()
        .filter(|_| test.coverage)
        .for_each(|coverage| coverage::print(coverage, console));
    if test.profile && can_run(&project) {
        profile::print(&project, console);
    }
    let style = if report.is_success() { GOOD } else { BAD };
    let errors = report
        .diagnostics
        .iter()
        .filter(|finding| finding.is_error())
        .count();
    let more = match (errors, report.failed()) {
        (1.., _) => format!(", {}", counted(errors, "error")),
        (_, 1..) if test.update => ", which `--update` cannot mend".to_owned(),
        _ => String::new(),
    };
    console.line(styled(
        style,
        format!(
            "{} passed, {} failed{more}",
            report.passed(),
            report.failed()
        ),
    ));
    if let Some(path) = &test.junit {
        write(
            path,
            &junit::xml(&report).map_err(|error| Failure::io("write", path, error))?,
        )?;
    }
    if let Some(path) = &test.lcov {
        write(
            path,
            &coverage::lcov(&coverage.unwrap_or_default(), &console.project_prefix),
        )?;
    }
    Ok(Status::fine_if(report.is_success()))
}

fn can_run(project: &Project) -> bool {
    !project.warnings().iter().any(Diagnostic::is_error)
}

fn load_and_run(
    root: &Path,
    options: &RunOptions,
    observation: Observation,
    console: &mut Console,
) -> Result<(Project, Report), Failure> {
    let project = loader()
        .observing(observation)
        .analyse(&read_project(root, console)?);
    let suite = Suite::parsed_by(options.jobs, &project, &project.rules().sources);
    let progress = Progress::new("scenarios");
    let report = match can_run(&project) {
        true => suite.run_with_progress(options, &|done, all| progress.show(done, all)),
        false => Report {
            diagnostics: suite.check(),
            ..Report::default()
        },
    };
    Ok((project, report))
}

fn write(path: &Path, text: &str) -> Result<(), Failure> {
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    folder
        .and_then(|()| std::fs::write(path, text))
        .map_err(|error| Failure::io("write", path, error))
}

fn print_failures(report: &Report, test: &Test, console: &mut Console) {
    let prefix = console.project_prefix.clone();
    let folder = Some(prefix.trim_end_matches(['/', '\\'])).filter(|folder| !folder.is_empty());
    let folder = folder
        .map(|folder| format!(" {}", shell_word(folder)))
        .unwrap_or_default();
    let seed = test
        .seed
        .map(|seed| format!(" --seed {seed}"))
        .unwrap_or_default();
    for outcome in report
        .outcomes
        .iter()
        .filter(|outcome| !outcome.failures.is_empty())
    {
        if console.is_text() {
            console.line(format!(
                "{} {} ({})",
                styled(BAD, "FAILED"),
                plain(&outcome.id),
                render::file_and_line(&outcome.place, &prefix)
            ));
            outcome
                .failures
                .iter()
                .for_each(|failure| console.line(render::diagnostic(failure, &prefix)));
            console.line(plain(format!(
                "rerun: rulekeeper test{folder}{seed} --filter {}\n",
                shell_word(&outcome.id)
            )));
        }
    }
}

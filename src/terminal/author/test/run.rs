//! Running the scenarios, and printing how they went.

use super::{coverage, junit, profile, update};
use crate::diagnostic::counted;
use crate::terminal::arguments::Test;
use crate::terminal::author::watch;
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::progress::Progress;
use crate::terminal::project;
use crate::terminal::render::{self, BAD, GOOD, shell_word, styled};
use crate::workspace::{Failure, ProjectFolder, Workspace, files, plain};
use crate::{Coverage, Loader, Report, RunOptions, Suite};

pub fn run(test: &Test, workspace: &Workspace, console: &mut Console) -> Ending {
    let folder = workspace.in_folder(test.dir.as_deref()).folder()?;
    watch::run(test.watch, &folder, console, |console| {
        run_once(test, &folder, workspace, console)
    })
}

fn run_once(
    test: &Test,
    folder: &ProjectFolder,
    workspace: &Workspace,
    console: &mut Console,
) -> Ending {
    let options = RunOptions {
        filter: test.filter.clone().unwrap_or_default(),
        seed: test.seed.unwrap_or(0),
        jobs: test.jobs,
        shard: test.shard,
    };
    if test.update {
        let (suite, report) = load_and_run(test, folder, &workspace.loader(), &options, console)?;
        update::write(&suite, &folder.root, options.seed, &report, console)?;
    }
    let covers = test.coverage || test.lcov.is_some();
    let loader = workspace
        .loader()
        .count_calls(covers || test.profile)
        .count_lines(covers);
    let (suite, report) = load_and_run(test, folder, &loader, &options, console)?;
    console.data(&report);
    console.report(&report.diagnostics);
    print_failures(&report, test, console);

    let project = suite.project();
    let has_run = project.require_runnable().is_ok();
    let mut reached = Coverage::default();
    if covers && has_run {
        // The layers beneath are not the project's to cover, unless their scenarios run too.
        reached =
            project.coverage(|path| test.with_used || project.sources().layer_of(path).is_none());
    }
    if test.coverage && has_run {
        coverage::print(&reached, project.sources(), console);
    }
    if test.profile && has_run {
        profile::print(&project.profile(), console);
    }
    print_summary(&report, test, console);

    if let Some(path) = &test.junit {
        let xml = junit::xml(&report).map_err(|error| Failure::io("write", path, error))?;
        files::overwrite(path, xml.as_bytes())?;
    }
    if let Some(path) = &test.lcov {
        files::overwrite(
            path,
            coverage::lcov(&reached, project.sources(), &console.project_prefix).as_bytes(),
        )?;
    }
    Ok(Status::fine_if(report.is_success()))
}

fn load_and_run(
    test: &Test,
    folder: &ProjectFolder,
    loader: &Loader,
    options: &RunOptions,
    console: &mut Console,
) -> Result<(Suite, Report), Failure> {
    let project = loader.analyse(&project::read(folder, console)?);
    let suite = if test.with_used {
        Suite::load_with_used(&project, options.jobs)
    } else {
        Suite::load_in_parallel(&project, options.jobs)
    };
    let progress = Progress::new("scenarios");
    let report = suite.run_with_progress(options, |done, all| progress.show(done, all));
    Ok((suite, report))
}

fn print_failures(report: &Report, test: &Test, console: &mut Console) {
    if !console.is_text() {
        return;
    }
    let prefix = console.project_prefix.clone();
    let mut rerun = "rulekeeper test".to_owned();
    let folder = prefix.trim_end_matches(['/', '\\']);
    if !folder.is_empty() {
        rerun = format!("{rerun} {}", shell_word(folder));
    }
    if test.with_used {
        rerun.push_str(" --with-used");
    }
    if let Some(seed) = test.seed {
        rerun = format!("{rerun} --seed {seed}");
    }
    for outcome in report
        .outcomes
        .iter()
        .filter(|outcome| !outcome.failures.is_empty())
    {
        let place = render::file_and_line(&outcome.place, &prefix);
        console.line(format!(
            "{} {} ({place})",
            styled(BAD, "FAILED"),
            plain(&outcome.id)
        ));
        for failure in &outcome.failures {
            console.line(render::diagnostic(failure, &prefix));
        }
        console.line(plain(format!(
            "rerun: {rerun} --filter {}\n",
            shell_word(&outcome.id)
        )));
    }
}

fn print_summary(report: &Report, test: &Test, console: &mut Console) {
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
    let summary = format!(
        "{} passed, {} failed{more}",
        report.passed(),
        report.failed()
    );
    console.line(styled(
        if report.is_success() { GOOD } else { BAD },
        summary,
    ));
}

//! A host's project over the built-in rules. A broken file is left out, and the game goes on.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::declared::Program;
use super::rule::{is_rule, stand_in_path};
use crate::diagnostic::{Diagnostic, Error, Findings, Layer, Result, quoted_list};
use crate::qvs::elements::context::framework_path;
use crate::qvs::phost::Table;
use crate::source::{FileKind, Sources, decode};
use crate::{Limits, Loader, json};

/// The name of the shipped set, and of its layer.
pub const SET: &str = "qvs";

/// The built-in rules.
pub fn built_in() -> &'static Sources {
    static BUILT_IN: LazyLock<Sources> =
        LazyLock::new(|| Sources::shipped(SET).unwrap_or_default());
    &BUILT_IN
}

/// A host's project, with the built-in rules as the layer beneath all others.
pub fn over_built_in(overlay: &Sources) -> Sources {
    let mut rules = built_in().clone();
    // A host's own framework may have the id that a later release gave to an object in space.
    for (_, id) in values_of("id", overlay) {
        if let Some(table) = Table::IN_SPACE.into_iter().find(|table| table.name() == id) {
            rules.remove(&framework_path(table));
        }
    }
    let layer = Layer {
        name: SET.to_owned(),
        folder: None,
        height: Layer::GROUND,
        uses: BTreeSet::new(),
    };
    let mut sources = overlay.clone();
    sources.add_layer(layer, &rules);
    sources
}

/// The path of each framework file, and its text under a key. Mistakes are left for the loader to report.
fn values_of<'a>(key: &str, sources: &'a Sources) -> impl Iterator<Item = (&'a str, String)> {
    let frameworks = sources
        .iter()
        .filter(|(path, _)| FileKind::of(path) == Some(FileKind::Framework));
    frameworks.filter_map(move |(path, bytes)| {
        let (limits, mut findings) = (Limits::default(), Findings::default());
        let file = decode(path, bytes, limits.json_bytes, &mut findings)?;
        let root = json::parse(&file, limits.nesting, &mut findings)?;
        Some((path, root.key(key).text()?.to_owned()))
    })
}

/// The rules of one game.
pub struct Rules {
    pub program: Program,
    /// Why files were left out.
    pub findings: Vec<Diagnostic>,
    overlay: Sources,
    loader: Loader,
}

impl Rules {
    /// For a scenario, in which nothing stands in for a mistake.
    pub fn exactly(program: Program) -> Self {
        Self {
            program,
            findings: Vec::new(),
            overlay: Sources::new(),
            loader: Loader::new(),
        }
    }

    /// `loader` must have the plugin.
    pub fn load(loader: Loader, mut overlay: Sources) -> Result<Self> {
        let mut findings = Vec::new();
        let program = load_what_works(&loader, &mut overlay, BTreeSet::new(), &mut findings)?;
        Ok(Self {
            program,
            findings,
            overlay,
            loader,
        })
    }

    /// The host's files that the built-in rules depend on: those that replace a helper, a framework or a
    /// template, and the extensions of frameworks with their scripts.
    fn shared_files(&self) -> BTreeSet<String> {
        let project = &self.program.project;
        let built_in_ids: Vec<String> = values_of("id", built_in()).map(|(_, id)| id).collect();
        let frameworks = built_in_ids
            .iter()
            .filter_map(|id| project.framework(id).ok());
        let scripts = frameworks.flat_map(|framework| framework.scripts);
        let extensions =
            values_of("extends", &self.overlay).filter(|(_, id)| built_in_ids.contains(id));
        let replaced = built_in()
            .iter()
            .map(|(path, _)| path)
            .filter(|path| !is_rule(path));
        let paths = replaced
            .chain(extensions.map(|(path, _)| path))
            .map(str::to_owned);
        paths
            .chain(scripts)
            .filter(|path| self.overlay.get(path).is_some())
            .collect()
    }

    /// Leaves out the shared files that had a part in these errors, and says whether there were any.
    /// If the turn cannot do without what failed, all of them go.
    pub fn fall_back(&mut self, errors: &[Diagnostic], is_vital: bool) -> Result<bool> {
        if errors.is_empty() {
            return Ok(false);
        }
        let shared = self.shared_files();
        let is_common = |path: &str| built_in().get(path).is_some() || shared.contains(path);
        let in_built_in_rule = |error: &&Diagnostic| is_vital || files_of(error).all(is_common);
        let blamed = |error| {
            files_of(error)
                .filter(|path| shared.contains(*path))
                .map(str::to_owned)
        };
        let mut broken: BTreeSet<String> = errors
            .iter()
            .filter(in_built_in_rule)
            .flat_map(blamed)
            .collect();
        if broken.is_empty() && is_vital {
            // A template that fails is always named, so it is the last suspect.
            broken = shared
                .iter()
                .filter(|path| FileKind::of(path) != Some(FileKind::Template))
                .cloned()
                .collect();
            if broken.is_empty() {
                broken = shared.clone();
            }
        }
        if broken.is_empty() {
            return Ok(false);
        }
        let causes = errors
            .iter()
            .filter(|error| is_vital || blamed(error).next().is_some());
        self.findings.extend(
            causes
                .take(MOST_CAUSES)
                .map(|error| left_out(error.clone(), &broken)),
        );
        self.program =
            load_what_works(&self.loader, &mut self.overlay, broken, &mut self.findings)?;
        Ok(true)
    }
}

const MOST_CAUSES: usize = 3;

fn files_of(finding: &Diagnostic) -> impl Iterator<Item = &str> {
    finding
        .place
        .iter()
        .chain(finding.related.iter().map(|(_, place)| place))
        .map(|place| place.file())
}

fn left_out(error: Diagnostic, paths: &BTreeSet<String>) -> Diagnostic {
    let replaces_one = built_in().iter().any(|(known, _)| paths.contains(known));
    let instead = if replaces_one {
        "; a built-in file of that path stands in"
    } else {
        ""
    };
    error.hint(format!(
        "the turn runs without {}{instead}",
        quoted_list(paths)
    ))
}

/// A file that has been left out is not missing, although the loader cannot know that.
fn naming_left_out(mut error: Diagnostic, dropped: &BTreeSet<String>) -> Diagnostic {
    let is_meant = |path: &&String| error.message.contains(&format!("`{path}`"));
    if error.code == "file.missing"
        && let Some(path) = dropped.iter().find(is_meant)
    {
        error.message = format!("this needs `{path}`, which has been left out");
        error.hints.clear();
    }
    error
}

/// `dropped` are the files to leave out from the start.
fn load_what_works(
    loader: &Loader,
    overlay: &mut Sources,
    mut dropped: BTreeSet<String>,
    findings: &mut Vec<Diagnostic>,
) -> Result<Program> {
    loop {
        for path in &dropped {
            overlay.remove(path);
        }
        let errors: Vec<Diagnostic> = match try_load(loader, overlay) {
            Ok(program) => return Ok(program),
            Err(errors) => errors
                .into_iter()
                .map(|error| naming_left_out(error, &dropped))
                .collect(),
        };
        let own: BTreeSet<String> = overlay.iter().map(|(path, _)| path.to_owned()).collect();
        let blamed = |error: &Diagnostic| {
            files_of(error)
                .find(|path| own.contains(*path))
                .map(str::to_owned)
        };
        let mut broken: BTreeSet<String> = errors.iter().filter_map(blamed).collect();
        if broken.is_empty() {
            // A built-in file fails for what a replacement lacks. Without the right one, fewer things fail.
            let errors_without = |path: &&String| {
                let mut fewer = overlay.clone();
                fewer.remove(path);
                try_load(loader, &fewer)
                    .err()
                    .map_or(0, |errors| errors.len())
            };
            let culprit = own
                .iter()
                .filter(|path| !is_rule(path))
                .min_by_key(errors_without)
                .or(own.first());
            broken.insert(
                culprit
                    .ok_or_else(|| Error::invalid(errors.clone()))?
                    .clone(),
            );
            findings.extend(
                errors
                    .into_iter()
                    .take(MOST_CAUSES)
                    .map(|error| left_out(error, &broken)),
            );
        } else {
            findings.extend(
                errors
                    .into_iter()
                    .filter_map(|error| blamed(&error).map(|path| left_out(error, &[path].into()))),
            );
        }
        dropped.extend(broken);
    }
}

fn try_load(loader: &Loader, overlay: &Sources) -> Result<Program, Vec<Diagnostic>> {
    let mut sources = over_built_in(overlay);
    for (path, bytes) in built_in()
        .iter()
        .filter(|(path, _)| is_rule(path) && overlay.get(path).is_some())
    {
        sources.insert(stand_in_path(path), bytes);
    }
    let project = loader.analyse(&sources);
    let mut errors = project
        .require_runnable()
        .map_or_else(Error::into_diagnostics, |()| Vec::new());
    for path in project.templates() {
        if let Err(broken) = project.template(path) {
            errors.extend(broken.into_diagnostics());
        }
    }
    if errors.is_empty() {
        Program::of(&project).map_err(Error::into_diagnostics)
    } else {
        Err(errors)
    }
}

//! A project's files, kept also in a form that can be sent to another machine.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use rulekeeper::Diagnostic;

use crate::call::patiently;
use crate::failure::Outcome;
use crate::limits::read_limits;

type Files = BTreeMap<String, PyBackedBytes>;
type Layers = BTreeMap<String, rulekeeper::Sources>;
type BorrowedFiles<'a> = BTreeMap<&'a str, &'a [u8]>;

#[pyclass(frozen, module = "rulekeeper._native")]
pub struct Sources {
    pub all: rulekeeper::Sources,
    /// The layers' own files by address, without those of shipped sets.
    /// There are none if they would not give `all` again, as where two paths lead to one folder.
    layers: Option<Layers>,
}

#[pymethods]
impl Sources {
    #[new]
    fn new(py: Python<'_>, files: Files, layers: BTreeMap<String, Files>) -> PyResult<Self> {
        let layers = layers.into_iter();
        let layers: Layers = layers
            .map(|(address, files)| (address, rulekeeper::Sources::from_iter(files)))
            .collect();
        let own = rulekeeper::Sources::from_iter(files);
        let all = patiently(py, |_| {
            Ok(own.with_layers(|address| match layers.get(address) {
                Some(files) => Ok(files.clone()),
                None if is_folder(address) => Err(missing(address, &layers)),
                None => rulekeeper::Sources::shipped(address),
            })?)
        })?;
        let layers = Some(layers);
        Ok(Self { all, layers })
    }

    #[staticmethod]
    fn shipped(py: Python<'_>, name: &str) -> PyResult<Self> {
        Ok(Self {
            all: patiently(py, |_| Ok(rulekeeper::Sources::shipped(name)?))?,
            layers: Some(Layers::new()),
        })
    }

    #[staticmethod]
    fn from_folder(root: PathBuf, limits: &Bound<'_, PyDict>) -> PyResult<Self> {
        let py = limits.py();
        let limits = read_limits(limits)?;
        patiently(py, |_| Self::read(&root, &limits))
    }

    /// The arguments that make the same sources again.
    fn parts(&self) -> Option<(BorrowedFiles<'_>, BTreeMap<&str, BorrowedFiles<'_>>)> {
        let layers = self.layers.as_ref()?.iter();
        let layers = layers.map(|(address, files)| (address.as_str(), own_files(files)));
        Some((own_files(&self.all), layers.collect()))
    }
}

impl Sources {
    fn read(root: &std::path::Path, limits: &rulekeeper::Limits) -> Outcome<Self> {
        let all = rulekeeper::Sources::from_folder(root, limits)?;
        if all.is_empty() {
            let message = format!("there is no project in `{}`", root.display());
            let finding = Diagnostic::error("project.missing", message);
            let hint = "a project has `frameworks/`, `rules/` and `scenarios/`";
            return Err(rulekeeper::Error::from(finding.hint(hint)).into());
        }
        // `all` has lost the layers' manifests and the files that others cover, so each is read by itself.
        let mut layers = BTreeMap::new();
        let again = all.with_layers(|address| {
            if !is_folder(address) {
                return rulekeeper::Sources::shipped(address);
            }
            let layer = rulekeeper::Sources::from_folder(root.join(address), limits)?;
            let own = rulekeeper::Sources::from_iter(own_files(&layer));
            layers.insert(address.to_owned(), own.clone());
            Ok(own)
        });
        let layers = again.is_ok().then_some(layers);
        Ok(Self { all, layers })
    }
}

#[pyfunction]
pub fn shipped_sets() -> Vec<&'static str> {
    rulekeeper::Sources::shipped_sets().collect()
}

fn is_folder(address: &str) -> bool {
    address.starts_with('.')
}

fn own_files(sources: &rulekeeper::Sources) -> BorrowedFiles<'_> {
    let files = sources.iter();
    files
        .filter(|(path, _)| sources.layer_of(path).is_none())
        .collect()
}

fn missing(address: &str, layers: &Layers) -> rulekeeper::Error {
    let finding = Diagnostic::error("layer.missing", format!("`layers` has no `{address}`"));
    finding.suggest(address, layers.keys()).into()
}

//! Reading all tables of a project: its catalogues, and the presets that come from spreadsheets.

use super::catalogue::{Catalogue, CatalogueDeclaration};
use super::catalogue_changes::RowChange;
use super::declaration::Framework;
use crate::diagnostic::Findings;
use crate::json::{Damage, JsonLocation};
use crate::limits::Limits;
use crate::platform::threads::{Job, do_all};
use crate::source::{FileKind, Sources};

/// Less is read before threads would have started.
const LEAST_BYTES_FOR_THREADS: usize = 20_000;

pub struct DeclaredCatalogue<'a> {
    pub id: String,
    pub declaration: CatalogueDeclaration,
    pub location: JsonLocation,
    pub damage: &'a Damage,
    pub changes: Vec<RowChange>,
}

/// Adds to the presets of the frameworks, and gives each catalogue with its id and whether it has no
/// error. No table needs another, so large ones are read at once.
pub fn read_tables(
    frameworks: Vec<(Vec<RowChange>, &mut Framework)>,
    declared: Vec<DeclaredCatalogue<'_>>,
    sources: &Sources,
    limits: &Limits,
    findings: &mut Findings,
) -> Vec<(String, Catalogue, bool)> {
    let mut found = vec![Findings::default(); frameworks.len() + declared.len()];
    let (of_frameworks, of_catalogues) = found.split_at_mut(frameworks.len());
    let mut catalogues = Vec::from_iter(declared.iter().map(|_| None));
    let mut jobs: Vec<Job<'_>> = Vec::new();
    for ((changes, framework), found) in frameworks.into_iter().zip(of_frameworks) {
        jobs.push(Box::new(move || {
            if !framework.lacks_names {
                framework.read_content_tables(&changes, sources, limits, found);
            }
            framework.lacks_names |= found.errors() > 0;
        }));
    }
    for ((it, found), read) in declared.into_iter().zip(of_catalogues).zip(&mut catalogues) {
        jobs.push(Box::new(move || {
            let catalogue =
                it.declaration
                    .load(it.location, it.damage, &it.changes, sources, limits, found);
            *read = Some((it.id, catalogue, found.errors() == 0));
        }));
    }
    if sources.bytes_of(FileKind::Catalogue) < LEAST_BYTES_FOR_THREADS {
        jobs.into_iter().for_each(|job| job());
    } else {
        do_all(jobs);
    }
    findings.extend(found.into_iter().flat_map(Findings::sorted));
    catalogues.into_iter().flatten().collect()
}

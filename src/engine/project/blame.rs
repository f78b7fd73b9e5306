//! Moving each finding that an add-on causes in the game beneath to the add-on's own line.
//!
//! Removing an input breaks the scripts that read it, and those are where the checks notice. To
//! find the cause, the project is loaded again with only its first increments, halving the range
//! in which the error comes in. Only a project with such an error pays for that.

use std::collections::{BTreeMap, HashSet};

use crate::diagnostic::{Diagnostic, Findings, Layer, Place};
use crate::engine::framework::Increment;

/// After so many loads, an error is put down to the last increment that may have caused it.
const MOST_LOADS: usize = 48;

/// The code and the place of an error. Its message may list names, and so differ between loads.
type Identity = (String, String);

pub struct Blame<'a> {
    increments: &'a [Increment],
    /// The height of each increment.
    heights: Vec<usize>,
    /// Gives the findings with so many increments, and only the layers up to a height.
    load: &'a dyn Fn(usize, usize) -> Vec<Diagnostic>,
    /// By what was given to `load`.
    errors: BTreeMap<(usize, usize), HashSet<Identity>>,
}

impl<'a> Blame<'a> {
    /// `height_of` gives the height at which a path first appears.
    pub fn new(
        increments: &'a [Increment],
        height_of: impl Fn(&str) -> usize,
        load: &'a dyn Fn(usize, usize) -> Vec<Diagnostic>,
    ) -> Self {
        let places = increments.iter().map(|increment| increment.file.place());
        Self {
            heights: places
                .map(|place| place.map_or(Layer::TOP, |place| height_of(place.file())))
                .collect(),
            increments,
            load,
            errors: BTreeMap::new(),
        }
    }

    pub fn place_all(mut self, findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
        if findings.is_empty()
            || self.increments.iter().all(|it| !it.is_extension) && self.has_one_layer()
        {
            return findings;
        }
        let mut placed = Findings::default();
        for finding in findings {
            let mut finding = self.place(finding);
            self.correct_path(&mut finding);
            placed.push(finding);
        }
        placed.sorted()
    }

    fn has_one_layer(&self) -> bool {
        self.heights.first() == self.heights.last()
    }

    fn place(&mut self, mut finding: Diagnostic) -> Diagnostic {
        let Some(noticed) = finding.place.clone() else {
            return finding;
        };
        let is_higher = |(_, place): &(String, Place)| place.height() > noticed.height();
        let cause = match finding.related.iter().position(is_higher) {
            Some(position) => Some(finding.related.remove(position).1),
            None if finding.is_error() => self.cause_of(&finding, &noticed),
            None => None,
        };
        if cause.is_none() {
            return finding;
        }
        finding
            .related
            .insert(0, ("this shows in the layer beneath".to_owned(), noticed));
        finding.at(cause)
    }

    /// The first increment of a higher layer with which an error is there.
    fn cause_of(&mut self, error: &Diagnostic, noticed: &Place) -> Option<Place> {
        let mut without = self
            .heights
            .partition_point(|height| *height <= noticed.height());
        let mut with = self.increments.len();
        if without == with || self.has(error, without, noticed.height()) != Some(false) {
            return None;
        }
        while with - without > 1 {
            let middle = without.midpoint(with);
            match self.has(error, middle, self.heights[middle - 1]) {
                Some(true) => with = middle,
                Some(false) => without = middle,
                None => break,
            }
        }
        let cause = &self.increments[with - 1];
        // An extension of a higher layer's framework only takes effect with that framework.
        let is_own_mistake =
            !cause.is_extension && self.file_of(noticed).is_some_and(|it| it.is_extension);
        cause.location.place().filter(|_| !is_own_mistake)
    }

    /// Whether the error is there with so many increments; `None` if that is not worth a load.
    fn has(&mut self, error: &Diagnostic, count: usize, height: usize) -> Option<bool> {
        let key = (count, height);
        if !self.errors.contains_key(&key) && self.errors.len() < MOST_LOADS {
            let errors = (self.load)(count, height)
                .into_iter()
                .filter(Diagnostic::is_error);
            self.errors
                .insert(key, errors.map(|error| identity(&error)).collect());
        }
        Some(self.errors.get(&key)?.contains(&identity(error)))
    }

    fn file_of(&self, place: &Place) -> Option<&'a Increment> {
        let mut increments = self.increments.iter();
        increments.find(|it| {
            it.file
                .place()
                .is_some_and(|root| root.file() == place.file())
        })
    }

    /// A finding's path leads through the extended framework, and must lead through its own file.
    fn correct_path(&self, finding: &mut Diagnostic) {
        if let Some(place) = &finding.place
            && let Some(increment) = self.file_of(place)
        {
            let path = increment.file.path_to(place);
            // The path of a missing key goes one step further than the file does.
            if !finding.path.starts_with(&path) {
                finding.path = path;
            }
        }
    }
}

fn identity(error: &Diagnostic) -> Identity {
    let place = error.place.as_ref().map(Place::to_string);
    (error.code.clone(), place.unwrap_or_default())
}

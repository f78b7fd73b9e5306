//! Why a command or a request stopped early.

use std::fmt::Display;
use std::path::Path;

use crate::source::cannot;
use crate::{Diagnostic, Error};

pub enum Failure {
    /// A refusal, or a mistake in the rules or in a file.
    Rules(Error),
    /// The work could not begin, or its result could not be stored.
    CouldNotRun(Box<Diagnostic>),
}

impl Failure {
    pub fn could_not_run(finding: Diagnostic) -> Self {
        Self::CouldNotRun(Box::new(finding))
    }

    pub fn io(verb: &str, path: &Path, cause: impl Display) -> Self {
        Self::could_not_run(cannot(verb, path, cause))
    }

    /// For an error from reading a folder, which may be the disk's or the contents'.
    pub fn of_reading(error: Error) -> Self {
        match error.diagnostics() {
            [only] if only.code == "file.io" => Self::could_not_run(only.clone()),
            _ => Self::Rules(error),
        }
    }

    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        match self {
            Self::Rules(error) => error.into_diagnostics(),
            Self::CouldNotRun(finding) => vec![*finding],
        }
    }
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Rules(error.into())
    }
}

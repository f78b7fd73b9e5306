//! What a local variable holds, where its script shows that.

use super::lint::Lint;
use super::subject::Subject;
use crate::diagnostic::Place;

/// Variables that are made from each other are followed so far.
const MOST_STEPS: usize = 8;

impl<'a> Lint<'a> {
    pub(super) fn variable(&self, name: &str) -> Subject<'a> {
        self.variable_within(name, MOST_STEPS)
    }

    fn variable_within(&self, name: &str, steps: usize) -> Subject<'a> {
        let Some(function) = self.known_function().filter(|_| steps > 0) else {
            return Subject::Unknown;
        };
        let is_parameter = function
            .parameters
            .iter()
            .any(|parameter| parameter == name);
        let (false, Some(Some(source))) = (is_parameter, function.variables.get(name)) else {
            return Subject::of_variable(name, function, self.owners, self.rules);
        };
        let start = self.variable_within(&source.path.root, steps - 1);
        match (source.is_entry, source.path.keys.split_last()) {
            (false, _) => self.at_end_of(start, &source.path.keys).likely(),
            (true, Some(((list, _), keys))) => {
                self.at_end_of(start, keys).entry_of(list, self.rules)
            }
            (true, None) => Subject::Unknown,
        }
    }

    /// A wrong key on the way is reported where it is written.
    fn at_end_of(&self, mut subject: Subject<'a>, keys: &[(String, Place)]) -> Subject<'a> {
        for (key, _) in keys {
            subject = subject.step(key, self.rules).unwrap_or(Subject::Unknown);
        }
        subject
    }
}

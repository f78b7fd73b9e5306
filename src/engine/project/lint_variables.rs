//! What a local variable holds, where its script shows that.

use super::lint::Lint;
use super::subject::Subject;
use crate::diagnostic::Place;
use crate::engine::script::Path;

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
        if source.is_entry {
            return self.entry_within(&source.path, steps - 1);
        }
        let start = self.variable_within(&source.path.root, steps - 1);
        self.at_end_of(start, &source.path.keys).likely()
    }

    /// An entry of the list that a path leads to.
    pub(super) fn entry_of(&self, list: &Path) -> Subject<'a> {
        self.entry_within(list, MOST_STEPS)
    }

    fn entry_within(&self, list: &Path, steps: usize) -> Subject<'a> {
        let Some(((key, _), keys)) = list.keys.split_last() else {
            return Subject::Unknown;
        };
        let holder = self.at_end_of(self.variable_within(&list.root, steps), keys);
        holder.entry_of(key, self.rules)
    }

    /// A wrong key on the way is reported where it is written.
    fn at_end_of(&self, mut subject: Subject<'a>, keys: &[(String, Place)]) -> Subject<'a> {
        for (key, _) in keys {
            subject = subject.step(key, self.rules).unwrap_or(Subject::Unknown);
        }
        subject
    }
}

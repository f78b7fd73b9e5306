//! What a timer is about and what is left of it, in the project's language.

use super::elements::World;
use crate::engine::language::Purpose;
use crate::engine::state::Timer;

impl World {
    pub(in crate::engine) fn time_left(&mut self, timer: &Timer) -> String {
        let endings = self.reader().endings_in_words(timer);
        let translated = |english: String| {
            let locale = self.project.locale();
            locale
                .and_then(|locale| locale.sentence(&Purpose::Explanation, &english))
                .unwrap_or(english)
        };
        let separator = format!(", {} ", translated("or".to_owned()));
        endings
            .into_iter()
            .map(translated)
            .collect::<Vec<_>>()
            .join(&separator)
    }

    /// What to call the effect, the entry or the row.
    pub(in crate::engine) fn subject_name(&mut self, timer: &Timer) -> String {
        match timer.subject.as_element() {
            Some(entry) => self.name(entry),
            None => self.project.word(&timer.subject.to_string()),
        }
    }
}

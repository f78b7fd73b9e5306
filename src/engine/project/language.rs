//! What a project that has been put in a language makes of a text.

use std::collections::BTreeMap;

use super::loaded::Project;
use crate::diagnostic::{Diagnostic, Error, ErrorKind};
use crate::engine::language::Locale;
use crate::engine::state::Question;
use crate::source::FileKind;

impl Project {
    /// The language that [`in_language`](Self::in_language) has put it in.
    pub fn language(&self) -> Option<&str> {
        Some(&self.locale()?.language)
    }

    /// The same project with its original texts.
    pub(in crate::engine) fn untranslated(&self) -> Self {
        Self(self.0.clone(), None)
    }

    /// A text that the rules have worked out, in the project's language: a line that they have said, or
    /// a name or label. What is not translated stays as it is.
    pub fn translate(&self, text: &str) -> String {
        let Some(locale) = self.locale() else {
            return text.to_owned();
        };
        let line = locale.line(text, |path| self.rules().template(path).ok());
        line.unwrap_or_else(|| locale.word(text).unwrap_or(text).to_owned())
    }

    /// A reason for a refusal in the project's language. Those of a world's commands and forms are
    /// already; this is for one from [`InputView::accept`](crate::view::InputView::accept).
    pub fn translate_refusal(&self, mut reason: Diagnostic) -> Diagnostic {
        if let Some(text) = self
            .locale()
            .and_then(|locale| locale.reason(&reason.code, &reason.message))
        {
            reason.message = text;
        }
        if let Some(question) = reason.attachment::<Question>() {
            let mut question = question.clone();
            reason.message = reason
                .message
                .replace(&question.label, &self.translate(&question.label));
            for text in question.said.iter_mut().chain([&mut question.label]) {
                *text = self.translate(text);
            }
            return reason.with_attachment(question);
        }
        reason
    }

    /// The words that front ends add, by their English, as far as they are translated. A part such as
    /// `{count}` is a gap for the front end to fill.
    pub fn phrases(&self) -> BTreeMap<String, String> {
        self.locale()
            .map(|locale| locale.interface.clone())
            .unwrap_or_default()
    }

    pub(in crate::engine) fn locale(&self) -> Option<&Locale> {
        self.1.as_deref()
    }

    /// A name or a label, which is looked up by its original.
    pub(in crate::engine) fn word(&self, original: &str) -> String {
        let word = self.locale().and_then(|locale| locale.word(original));
        word.unwrap_or(original).to_owned()
    }

    pub(in crate::engine) fn translate_error(&self, error: Error) -> Error {
        // Any other error is for the rules' author.
        if self.locale().is_none() || error.kind() != ErrorKind::Refused {
            return error;
        }
        let reasons = error.into_diagnostics().into_iter();
        Error::refused(
            reasons
                .map(|reason| self.translate_refusal(reason))
                .collect(),
        )
    }

    /// The path of the template that people get in place of this one.
    pub(in crate::engine) fn translated_template(&self, path: &str) -> Option<&str> {
        let templates = &self.locale()?.templates;
        let path = self.sources().resolve(path, FileKind::Template).ok()?;
        templates.get(&path).map(String::as_str)
    }
}

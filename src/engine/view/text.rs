//! All that a template can say.

use std::collections::BTreeMap;

use serde::Serialize;

use super::diagnostic::DiagnosticView;
use crate::diagnostic::{Error, Findings, Result, SourceFile};
use crate::dice::share;
use crate::limits::Limits;
use crate::random::{Purpose, Random};
use crate::source::check_size;
use crate::text::{self, Context, Resolved, Supply, Template};
use crate::value::{Value, Values};

const MOST_OUTPUTS: usize = 200;
const SAMPLES: usize = 20;

/// A preview of a template, also of one with mistakes.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TextView {
    /// The number of different outputs, as a decimal text; `None` after an error.
    pub count: Option<String>,
    /// Whether that is exact. Otherwise there are at most so many.
    pub exact: bool,
    /// 200 of them, the likeliest first; none where there are too many to list.
    pub outputs: Vec<OutputView>,
    /// 20 random ones where there are too many to list.
    pub samples: Vec<String>,
    /// The names that the template asks for; none after a syntax error.
    pub placeholders: Vec<String>,
    /// The values that were used: the context's samples, and the given ones over them.
    pub values: BTreeMap<String, Value>,
    /// What is wrong with the template or the values.
    pub diagnostics: Vec<DiagnosticView>,
}

/// One text that a template can give.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OutputView {
    /// The text.
    pub text: String,
    /// Its probability as a fraction, such as `1/3`.
    pub odds: String,
    /// The same from 0 to 1.
    pub share: f64,
}

impl TextView {
    /// Previews a template's text. A context allows only its own placeholders and the given ones,
    /// and fills them with samples. `seed` draws the samples of texts.
    pub fn of(
        text: &str,
        given: &BTreeMap<String, Value>,
        context: Option<Context>,
        seed: u64,
        limits: &Limits,
    ) -> Self {
        Self::skipping(0, text, given, context, seed, limits)
    }

    /// The same with the outputs that come after so many likelier ones.
    pub fn skipping(
        skipped: usize,
        text: &str,
        given: &BTreeMap<String, Value>,
        context: Option<Context>,
        seed: u64,
        limits: &Limits,
    ) -> Self {
        let file = SourceFile::new("template", text);
        let template = check_size(&file.path, text.len(), limits.script_bytes)
            .and_then(|()| Template::of(&file, limits));
        let mut findings = Findings::default();
        text::check(&file, template.as_ref().ok(), &mut findings);
        let mut view = Self {
            count: None,
            exact: false,
            outputs: Vec::new(),
            samples: Vec::new(),
            placeholders: template.as_ref().map(placeholders).unwrap_or_default(),
            values: context.map_or_else(|| given.clone(), |context| context.sample(given)),
            diagnostics: Vec::new(),
        };
        let template = template.map_err(Error::from);
        let resolved = match &template {
            Ok(template) => resolve(template, given, &view.values, context),
            Err(error) => Err(error.clone()),
        };
        match resolved {
            Ok(resolved) => view.list(&resolved, skipped, seed, limits),
            Err(error) => findings.extend(error.into_diagnostics()),
        }
        view.diagnostics = DiagnosticView::of_all(&findings.sorted());
        view
    }

    fn list(&mut self, resolved: &Resolved<'_>, skipped: usize, seed: u64, limits: &Limits) {
        let Ok(outputs) = resolved.outputs(limits.listed_outputs) else {
            let count = resolved.count();
            self.count = Some(count.outputs.to_string());
            self.exact = count.is_exact;
            let mut random = Random::new(seed, Purpose::Text, 0);
            self.samples = (0..SAMPLES).map(|_| resolved.draw(&mut random)).collect();
            return;
        };
        self.count = Some(outputs.len().to_string());
        self.exact = true;
        let mut ranked: Vec<_> = outputs
            .into_iter()
            .map(|(text, odds)| (share(&odds.numerator, &odds.denominator), text, odds))
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (share, text, odds) in ranked.into_iter().skip(skipped).take(MOST_OUTPUTS) {
            let odds = odds.to_string();
            self.outputs.push(OutputView { text, odds, share });
        }
    }
}

fn placeholders(template: &Template) -> Vec<String> {
    let nothing = Supply::new(String::new(), []);
    nothing.names_missing_in(template)
}

fn resolve<'a>(
    template: &'a Template,
    given: &Values,
    values: &Values,
    context: Option<Context>,
) -> Result<Resolved<'a>> {
    if let Some(context) = context {
        let missing = context.supply(given).missing_in(template);
        if !missing.is_empty() {
            return Err(Error::invalid(missing));
        }
    }
    template.with_values(values)
}

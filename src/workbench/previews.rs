//! Scenario results, dice odds and texts. None of them changes anything.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::reply::{Reply, with_excerpts};
use super::request::Request;
use super::workbench::Workbench;
use crate::diagnostic::{Error, Findings, Result, SourceFile};
use crate::dice::Dice;
use crate::engine::scenario::{Report, RunOptions};
use crate::random::{Purpose, Random};
use crate::source::check_size;
use crate::terminal::disk::limits;
use crate::terminal::render::{mean, share};
use crate::terminal::settings;
use crate::text::{self, Context, Resolved, Template};
use crate::value::Values;

const MOST_OUTPUTS: usize = 200;
const SAMPLES: usize = 20;

pub fn test(workbench: &Workbench, request: &Request) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        filter: Option<String>,
    }
    let (Body { filter }, loaded) = (request.body()?, workbench.loaded());
    let report = match loaded.errors.is_empty() {
        true => loaded.suite.run(&RunOptions {
            filter: filter.unwrap_or_default(),
            ..RunOptions::default()
        }),
        false => Report {
            diagnostics: loaded.findings.clone(),
            ..Report::default()
        },
    };
    let mut answer = json!(report);
    for (index, outcome) in report.outcomes.iter().enumerate() {
        answer["scenarios"][index]["failures"] = with_excerpts(&outcome.failures);
    }
    let failures = report.outcomes.iter().flat_map(|outcome| &outcome.failures);
    answer["diagnostics"] = with_excerpts(report.diagnostics.iter().chain(failures));
    Ok(answer)
}

pub fn odds(_: &Workbench, request: &Request) -> Reply {
    #[derive(Deserialize)]
    struct Query {
        dice: String,
    }
    let odds = Dice::parse(&request.query::<Query>()?.dice)?.odds()?;
    let totals = odds.counts.iter().map(
        |(total, count)| json!({ "total": total, "count": count.to_string(), "share": share(count, &odds.outcomes) }),
    );
    Ok(
        json!({ "denominator": odds.outcomes.to_string(), "mean": mean(&odds), "totals": totals.collect::<Json>() }),
    )
}

pub fn text(_: &Workbench, request: &Request) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        text: String,
        #[serde(default)]
        values: Values,
        context: Option<Context>,
    }
    let Body {
        text,
        values: given,
        context,
    } = request.body()?;
    let (limits, file) = (limits(), SourceFile::new("template", &text));
    let values = context.map_or_else(|| given.clone(), |context| context.sample(&given));
    let template = check_size(&file.path, text.len(), limits.script_bytes)
        .and_then(|()| Template::of(&file, &limits));
    let mut findings = Findings::default();
    text::check(&file, template.as_ref().ok(), &mut findings);
    let preview = || -> Result<Json> {
        let template = template?;
        let missing = context
            .map(|context| context.supply(&given).missing_in(&template))
            .unwrap_or_default();
        if !missing.is_empty() {
            return Err(Error::invalid(missing));
        }
        Ok(outputs(
            &template.with_values(&values)?,
            limits.listed_outputs,
        ))
    };
    let mut answer = preview().unwrap_or_else(|error| {
        findings.extend(error.into_diagnostics());
        json!({ "count": null, "exact": false, "outputs": [], "samples": [] })
    });
    answer["values"] = json!(values);
    answer["diagnostics"] = with_excerpts(&findings.sorted());
    Ok(answer)
}

fn outputs(resolved: &Resolved<'_>, most: usize) -> Json {
    let Ok(outputs) = resolved.outputs(most) else {
        let (count, mut random) = (
            resolved.count(),
            Random::new(settings::seed(None), Purpose::Text, 0),
        );
        let samples: Vec<String> = (0..SAMPLES).map(|_| resolved.draw(&mut random)).collect();
        return json!({ "count": count.outputs.to_string(), "exact": count.is_exact, "outputs": [], "samples": samples });
    };
    let mut ranked: Vec<_> = outputs
        .iter()
        .map(|(text, odds)| (text, odds, share(&odds.numerator, &odds.denominator)))
        .collect();
    ranked.sort_by(|a, b| b.2.total_cmp(&a.2));
    let listed = ranked.iter().take(MOST_OUTPUTS).map(
        |(text, odds, share)| json!({ "text": text, "odds": odds.to_string(), "share": share }),
    );
    json!({ "count": outputs.len().to_string(), "exact": true, "outputs": listed.collect::<Json>(), "samples": [] })
}

//! `rulekeeper text`

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::diagnostic::{Findings, SourceFile, nearest};
use crate::dice::share;
use crate::random::{Purpose, Random};
use crate::source::{decode, read_past};
use crate::terminal::arguments::Text;
use crate::terminal::assignments::typed;
use crate::terminal::console::{Console, Ending, Status};
use crate::text::{self, Context, Resolved, Template, check_values};
use crate::value::Values;
use crate::workspace::{Failure, limits, plain, random_seed};
use crate::{Diagnostic, Error, json};

pub fn run(command: &Text, console: &mut Console) -> Ending {
    let limits = limits();
    let mut warnings = Findings::default();
    let file = read(&command.file, limits.script_bytes, &mut warnings)?;
    let mut values = match &command.values {
        Some(path) => read_values(path, &mut warnings)?,
        None => Values::new(),
    };
    for (name, value) in typed(&command.set, &[])? {
        values.insert(name.to_owned(), value);
    }
    let template = Template::of(&file, &limits)?;
    if let Some(context) = command.context.or_else(|| Context::of_path(&file.path)) {
        let missing = context.supply(&values).missing_in(&template);
        if !missing.is_empty() {
            return Err(Error::invalid(missing).into());
        }
        warnings.extend(misspelt(
            &values,
            &context.sample(&Values::new()),
            &file.text,
        ));
        values = context.sample(&values);
    }
    let resolved = template
        .with_values(&values)
        .map_err(|error| with_advice(error, values.is_empty()))?;

    if command.all {
        list(&resolved, limits.listed_outputs, console)?;
    } else if command.count {
        let count = resolved.count();
        console.data(
            serde_json::json!({ "count": count.outputs.to_string(), "exact": count.is_exact }),
        );
        console.line(format!(
            "{}{}",
            if count.is_exact { "" } else { "at most " },
            count.outputs
        ));
    } else {
        sample(&resolved, command, console)?;
    }
    text::check(&file, Some(&template), &mut warnings);
    console.report(&warnings.sorted());
    Ok(Status::Fine)
}

/// A slip in a standard placeholder's name would leave its sample value in place.
fn misspelt(given: &Values, standard: &Values, template: &str) -> Vec<Diagnostic> {
    let unused = given
        .keys()
        .filter(|name| !standard.contains_key(*name) && !template.contains(*name));
    let warn = |name: &String| {
        let meant = nearest(name, standard.keys().map(String::as_str))?;
        Some(
            Diagnostic::warning("input.unknown", format!("nothing uses the value `{name}`"))
                .hint(format!("did you mean `{meant}`?")),
        )
    };
    unused.filter_map(warn).collect()
}

fn with_advice(error: Error, has_no_values: bool) -> Error {
    let advice = "give values with `--set NAME=VALUE`, or take samples with `--context alarm`";
    let mut findings = error.into_diagnostics();
    if has_no_values {
        for finding in &mut findings {
            finding.hints.push(advice.to_owned());
        }
    }
    Error::invalid(findings)
}

/// A file, or standard input for `-`.
fn read(path: &Path, limit: usize, warnings: &mut Findings) -> Result<Arc<SourceFile>, Failure> {
    let (name, bytes) = match path.to_str() {
        Some("-") => ("<stdin>".to_owned(), read_past(io::stdin(), limit)),
        _ => (
            path.display().to_string(),
            File::open(path).and_then(|file| read_past(file, limit)),
        ),
    };
    let bytes = bytes.map_err(|error| Failure::io("read", path, error))?;
    decode(&name, &bytes, limit, warnings)
        .ok_or_else(|| Error::invalid(std::mem::take(warnings).sorted()).into())
}

fn read_values(path: &Path, findings: &mut Findings) -> Result<Values, Failure> {
    let limits = limits();
    let location = json::parse(
        &read(path, limits.json_bytes, findings)?,
        limits.nesting,
        findings,
    );
    let values = location.and_then(|location| {
        let values = json::decode::<Values>(&location, findings)?.value;
        findings.extend(check_values(&values, &location));
        Some(values)
    });
    values
        .filter(|_| findings.errors() == 0)
        .ok_or_else(|| Error::invalid(std::mem::take(findings).sorted()).into())
}

fn list(resolved: &Resolved<'_>, most: usize, console: &mut Console) -> Result<(), Diagnostic> {
    let outputs = resolved.outputs(most)?;
    let fractions: IndexMap<&String, String> = outputs
        .iter()
        .map(|(text, odds)| (text, odds.to_string()))
        .collect();
    console.data(serde_json::json!({ "outputs": fractions }));
    let width = fractions
        .values()
        .map(String::len)
        .max()
        .unwrap_or(0)
        .min(24);
    for ((text, fraction), odds) in fractions.iter().zip(outputs.values()) {
        console.line(format!(
            "{fraction:>width$}  {:>6.2}%  {}",
            100.0 * share(&odds.numerator, &odds.denominator),
            plain(text)
        ));
    }
    Ok(())
}

fn sample(
    resolved: &Resolved<'_>,
    command: &Text,
    console: &mut Console,
) -> Result<(), Diagnostic> {
    let seed = command.seed.unwrap_or_else(random_seed);
    let limits = limits();
    if command.samples > limits.listed_outputs
        || command.samples.saturating_mul(resolved.size) > limits.memory_bytes
    {
        let message = format!(
            "that many samples are past the limit for a list: more than {}, or too long",
            limits.listed_outputs
        );
        return Err(Diagnostic::error("limit.outputs", message));
    }
    let mut random = Random::new(seed, Purpose::Text, 0);
    let samples: Vec<String> = (0..command.samples)
        .map(|_| resolved.draw(&mut random))
        .collect();
    for sample in &samples {
        console.line(plain(sample));
    }
    console.data(serde_json::json!({ "samples": samples, "seed": seed }));
    Ok(())
}

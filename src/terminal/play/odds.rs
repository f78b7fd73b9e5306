//! `rulekeeper odds`

use indexmap::{IndexMap, IndexSet};

use super::save_file::SaveFile;
use crate::terminal::arguments::{Odds, Varied};
use crate::terminal::assignments::typed;
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::progress::Progress;
use crate::terminal::render::{HEADING, bar, styled, table};
use crate::workspace::{Workspace, plain};
use crate::{ActionOdds, Chance, Command, FieldOdds, OddsQuery, VariedOdds};

/// A longer fraction tells a reader nothing. The JSON has them all.
const LONGEST_FRACTION: usize = 25;

pub fn run(odds: &Odds, workspace: &Workspace, console: &mut Console) -> Ending {
    let (mut file, element) = SaveFile::open_element(&odds.saved, workspace, console)?;
    file.let_go();
    let framework = file.framework_of(&element)?;
    let parameters = framework
        .action(&odds.action)
        .map_or(&[][..], |it| &it.parameters);
    let arguments = typed(odds.set.iter().chain(&odds.choose), parameters)?;
    let mut command = Command::act(&odds.action, arguments).on(&element);
    for (id, answer) in &odds.answer {
        command = command.with_answer(id, answer.as_str());
    }
    let progress = Progress::new(if odds.samples.is_some() {
        "samples"
    } else {
        "million operations that it may take"
    });
    let show_progress = |done, all| progress.show(done as usize, all as usize);
    let result = file
        .world
        .odds_with_progress(&query(odds, command), show_progress);
    drop(progress);
    let result = result?;

    console.report(&result.warnings);
    console.data(&result);
    match &odds.vary {
        Some((key, _)) => print_varied(key, &result.varied, odds.until.as_deref(), console),
        None => print_odds(&result, odds.until.as_deref(), console),
    }
    match result.samples {
        Some(samples) => console.say(
            "Estimated from {samples} samples, with 95% intervals.",
            &[("samples", &samples)],
        ),
        None => console.say("These odds are exact.", &[]),
    }
    Ok(Status::Fine)
}

fn query(odds: &Odds, command: Command) -> OddsQuery {
    let mut query = odds
        .of
        .iter()
        .fold(OddsQuery::new(command), |query, field| query.of(field));
    if let Some(times) = odds.times {
        query = query.times(times);
    }
    if let Some(field) = &odds.until {
        query = query.until(field);
    }
    query = match &odds.vary {
        Some((key, Varied::Range(range))) => query.vary(key, range.clone()),
        Some((key, Varied::List(texts))) => query.vary(key, texts.iter().map(String::as_str)),
        None => query,
    };
    if let Some(samples) = odds.samples {
        query = query.samples(samples).seed(odds.seed);
    }
    match odds.jobs {
        Some(jobs) => query.jobs(jobs),
        None => query,
    }
}

fn print_odds(odds: &ActionOdds, until: Option<&str>, console: &mut Console) {
    for (name, field) in &odds.of {
        let mean = field.mean.map(|mean| {
            console
                .phrases
                .fill(", mean {mean}", &[("mean", &mean_text(mean, field))])
        });
        console.line(format!(
            "{}{}",
            styled(HEADING, plain(name)),
            mean.unwrap_or_default()
        ));
        console.line(chart(&field.odds, &field.intervals));
    }
    if let (Some(field), Some(times)) = (until, &odds.until) {
        console.line(styled(
            HEADING,
            plain(
                console
                    .phrases
                    .fill("Times until {field}", &[("field", &field)]),
            ),
        ));
        console.line(chart(times, &odds.until_intervals));
    }
    if !odds.refusals.is_empty() {
        console.line(styled(HEADING, console.phrases.get("Refusals")));
        console.line(table(odds.refusals.iter().map(|(code, chance)| {
            let reason = odds.reasons.get(code).cloned().unwrap_or_default();
            [
                code.clone(),
                percent(chance.share),
                detail(chance, odds.refusal_intervals.get(code)),
                reason,
            ]
        })));
    }
    if odds.of.is_empty() && odds.until.is_none() && odds.refusals.is_empty() {
        console.say(
            "The action writes no field. Name one to read with `--of`.",
            &[],
        );
    }
}

fn chart(chances: &IndexMap<String, Chance>, intervals: &IndexMap<String, [f64; 2]>) -> String {
    let likeliest = chances
        .values()
        .map(|chance| chance.share)
        .fold(0.0, f64::max);
    let is_short = |chance: &Chance| {
        chance
            .fraction
            .as_ref()
            .is_none_or(|it| it.len() <= LONGEST_FRACTION)
    };
    let has_details = chances.values().all(is_short);
    table(chances.iter().map(|(outcome, chance)| {
        let detail = has_details.then(|| detail(chance, intervals.get(outcome)));
        [outcome.clone(), percent(chance.share)]
            .into_iter()
            .chain(detail)
            .chain([bar(chance.share / likeliest)])
    }))
}

/// One chart for each figure, with a line for each value.
fn print_varied(key: &str, varied: &[VariedOdds], until: Option<&str>, console: &mut Console) {
    let figures: Vec<_> = varied
        .iter()
        .map(|tried| figures(&tried.odds, until, console))
        .collect();
    for title in figures
        .iter()
        .flat_map(IndexMap::keys)
        .collect::<IndexSet<_>>()
    {
        let sizes = figures
            .iter()
            .filter_map(|figures| Some(figures.get(title)?.0.abs()));
        let largest = sizes.fold(f64::MIN_POSITIVE, f64::max);
        let heading = console
            .phrases
            .fill("{figure}, by {key}", &[("figure", title), ("key", &key)]);
        console.line(styled(HEADING, plain(heading)));
        console.line(table(varied.iter().zip(&figures).map(
            |(tried, figures)| {
                let (size, text) = figures
                    .get(title)
                    .cloned()
                    .unwrap_or((0.0, "      -".to_owned()));
                [tried.value.to_string(), text, bar(size.abs() / largest)]
            },
        )));
    }
}

/// By title: the numbers that sum some odds up, each with its text.
fn figures(
    odds: &ActionOdds,
    until: Option<&str>,
    console: &Console,
) -> IndexMap<String, (f64, String)> {
    let figure = |chance: &Chance, interval: Option<&[f64; 2]>| {
        let interval = interval.map(|interval| format!("  {}", detail(chance, Some(interval))));
        (
            chance.share,
            percent(chance.share) + interval.as_deref().unwrap_or_default(),
        )
    };
    let mut figures = IndexMap::new();
    for (name, field) in &odds.of {
        if let Some(mean) = field.mean {
            let title = console.phrases.fill("Mean of {field}", &[("field", name)]);
            figures.insert(title, (mean, format!("{:>7}", mean_text(mean, field))));
            continue;
        }
        for (outcome, chance) in field.odds.iter().filter(|(outcome, _)| *outcome != "false") {
            figures.insert(
                format!("{name} = {outcome}"),
                figure(chance, field.intervals.get(outcome)),
            );
        }
    }
    if let (Some(field), Some(times)) = (until, &odds.until) {
        let reached = times
            .iter()
            .filter_map(|(times, chance)| Some((times.parse::<f64>().ok()?, chance.share)));
        let share: f64 = reached.clone().map(|(_, share)| share).sum();
        if share > 0.0 {
            let mean = reached.map(|(times, share)| times * share).sum::<f64>() / share;
            let title = console.phrases.fill(
                "Mean times until {field}, where it comes",
                &[("field", &field)],
            );
            figures.insert(title, (mean, format!("{mean:>7.2}")));
        }
        if let Some(never) = times.get("never") {
            let title = console.phrases.fill("Never {field}", &[("field", &field)]);
            figures.insert(title, figure(never, odds.until_intervals.get("never")));
        }
    }
    for (code, chance) in &odds.refusals {
        figures.insert(
            format!("{} {code}", console.phrases.get("refused")),
            figure(chance, odds.refusal_intervals.get(code)),
        );
    }
    figures
}

/// What can happen is never shown as 0%, nor what can fail as 100%.
fn percent(share: f64) -> String {
    match 100.0 * share {
        ..0.005 => " <0.01%".to_owned(),
        99.995..100.0 => ">99.99%".to_owned(),
        percent => format!("{percent:>6.2}%"),
    }
}

fn detail(chance: &Chance, interval: Option<&[f64; 2]>) -> String {
    match interval {
        Some([low, high]) => format!("{:.2}–{:.2}%", 100.0 * low, 100.0 * high),
        None => chance
            .fraction
            .clone()
            .filter(|it| it.len() <= LONGEST_FRACTION)
            .unwrap_or_default(),
    }
}

fn mean_text(mean: f64, field: &FieldOdds) -> String {
    match field.mean_interval {
        Some([low, high]) => format!("{mean:.2} ({low:.2}–{high:.2})"),
        None => format!("{mean:.2}"),
    }
}

//! `rulekeeper roll`

use indexmap::IndexMap;
use serde_json::json;

use crate::terminal::arguments::Roll;
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::render::bar;
use crate::workspace::{plain, random_seed};
use crate::{Dice, Odds};

pub fn run(roll: &Roll, console: &mut Console) -> Ending {
    let dice = Dice::parse(&roll.dice.join(" "))?.adjusted(roll.bonus, roll.multiplier)?;
    let reading = dice.in_words();
    if let Some(reading) = &reading {
        console.data(json!({ "reading": reading }));
    }
    if roll.odds {
        print_odds(&dice.odds()?, console);
    } else {
        let seed = roll.seed.unwrap_or_else(random_seed);
        let rolled = dice.roll(seed);
        console.data(&rolled);
        console.data(json!({ "seed": seed }));
        console.line(plain(rolled));
    }
    if let Some(reading) = reading {
        console.line(format!("read as: {reading}"));
    }
    Ok(Status::Fine)
}

fn print_odds(odds: &Odds, console: &mut Console) {
    let counts: IndexMap<String, &String> = odds
        .totals
        .iter()
        .map(|it| (it.total.to_string(), &it.count))
        .collect();
    console.data(json!({ "denominator": odds.denominator, "counts": counts, "mean": odds.mean }));

    let likeliest = odds.totals.iter().map(|it| it.share).fold(0.0, f64::max);
    let total_width = counts.keys().map(String::len).max().unwrap_or(0);
    let count_width = counts.values().map(|count| count.len()).max().unwrap_or(0);
    for it in &odds.totals {
        let line = format!(
            "{:>total_width$}  {:>6.2}%  {:>count_width$}  {}",
            it.total,
            100.0 * it.share,
            it.count,
            bar(it.share / likeliest)
        );
        console.line(line.trim_end());
    }
    console.line(format!(
        "{} outcomes, mean {:.2}",
        odds.denominator, odds.mean
    ));
}

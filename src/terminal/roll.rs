//! `rulekeeper roll`

use indexmap::IndexMap;

use super::arguments::Roll;
use super::console::{Console, Ending, Status};
use super::render::{self, mean, share};
use super::settings;
use crate::dice::{Dice, Odds};
use crate::random::{Purpose, Random};

const LONGEST_BAR: f64 = 40.0;

pub fn run(roll: &Roll, console: &mut Console) -> Ending {
    let dice = Dice::parse(&roll.dice.join(" "))?.adjusted(roll.bonus, roll.multiplier)?;
    if roll.odds {
        print_odds(&dice.odds()?, console);
    } else {
        let seed = settings::seed(roll.seed);
        let rolled = dice.roll(&mut Random::new(seed, Purpose::Dice, 0));
        console.data(&rolled);
        console.data(serde_json::json!({ "seed": seed }));
        console.line(render::roll(&rolled));
    }
    Ok(Status::Fine)
}

fn print_odds(odds @ Odds { outcomes, counts }: &Odds, console: &mut Console) {
    let mean = mean(odds);
    let exact: IndexMap<String, String> = counts
        .iter()
        .map(|(total, count)| (total.to_string(), count.to_string()))
        .collect();
    console.data(
        serde_json::json!({ "denominator": outcomes.to_string(), "counts": exact, "mean": mean }),
    );

    let likeliest = counts.values().max().unwrap_or(outcomes);
    let total_width = exact.keys().map(String::len).max().unwrap_or(0);
    let count_width = likeliest.to_string().len();
    for ((total, written), count) in exact.iter().zip(counts.values()) {
        let bar = "█".repeat((share(count, likeliest) * LONGEST_BAR).round() as usize);
        let line = format!(
            "{total:>total_width$}  {:>6.2}%  {written:>count_width$}  {bar}",
            100.0 * share(count, outcomes)
        );
        console.line(line.trim_end());
    }
    console.line(format!("{outcomes} outcomes, mean {mean:.2}"));
}

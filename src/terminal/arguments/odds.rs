//! The arguments of `rulekeeper odds`.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use clap::Args;

use super::assignment::{Assignment, assignment};
use super::play::Saved;
use crate::value::comma_separated;

#[derive(Args)]
pub struct Odds {
    #[command(flatten)]
    pub saved: Saved,
    /// The action's id
    pub action: String,
    /// A parameter; give as many as needed
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    pub set: Vec<Assignment>,
    /// A choice, with commas between several ids; give as many as needed
    #[arg(long, value_name = "SLOT=ID", value_parser = assignment)]
    pub choose: Vec<Assignment>,
    /// The answer to a question [default: the question's own default]
    #[arg(long, value_name = "ID=VALUE", value_parser = assignment)]
    pub answer: Vec<Assignment>,
    /// A field to read afterwards, of `self`, a choice or an element [default: those that change]
    #[arg(long, value_name = "WHO.FIELD", value_delimiter = ',')]
    pub of: Vec<String>,
    /// Take the action so often in a row [default: 1, or 20 with --until]
    #[arg(long, value_name = "N")]
    pub times: Option<u64>,
    /// Stop once this field is true, and report after how many times
    #[arg(long, value_name = "WHO.FIELD")]
    pub until: Option<String>,
    /// Ask once for each value of a parameter, a choice or WHO.FIELD, given as 1..20 or as a,b
    #[arg(long, value_name = "KEY=VALUES", value_parser = varied)]
    pub vary: Option<(String, Varied)>,
    /// Estimate from so many plays, in place of exact odds
    #[arg(long, value_name = "N")]
    pub samples: Option<u64>,
    /// The seed of the samples
    #[arg(long, value_name = "N", default_value_t = 1, requires = "samples")]
    pub seed: u64,
    /// The number of threads for samples [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

#[derive(Clone)]
pub enum Varied {
    Range(RangeInclusive<i64>),
    List(Vec<String>),
}

fn varied(typed: &str) -> Result<(String, Varied), &'static str> {
    let (key, values) = assignment(typed)?;
    let Some((first, last)) = values.split_once("..") else {
        return Ok((
            key,
            Varied::List(comma_separated(&values).map(str::to_owned).collect()),
        ));
    };
    match (
        first.trim().parse(),
        last.trim_start_matches('=').trim().parse(),
    ) {
        (Ok(first), Ok(last)) if first <= last => Ok((key, Varied::Range(first..=last))),
        _ => Err("a range has two whole numbers, the lower first, as in 1..20"),
    }
}

//! The arguments of the commands for a rule's author.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::assignment::{Assignment, assignment};
use crate::text::Context;

#[derive(Args)]
pub struct Init {
    /// The folder; it is made if need be, and no file in it is replaced
    pub dir: PathBuf,
    /// The shipped set to start from
    #[arg(long, value_name = "SET", default_value = "keeper")]
    pub template: String,
    /// Start an add-on to this shipped set or folder, and copy nothing; give as many as needed
    #[arg(long, value_name = "SET|DIR", conflicts_with = "template")]
    pub uses: Vec<String>,
}

#[derive(Args)]
pub struct Check {
    /// The project's folder
    pub dir: Option<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    pub deny_warnings: bool,
    /// Check again whenever a file changes
    #[arg(long)]
    pub watch: bool,
}

#[derive(Args)]
pub struct Test {
    /// The project's folder
    pub dir: Option<PathBuf>,
    /// Run only scenarios whose id or file has this text in it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub filter: Option<String>,
    /// Also run the scenarios of the layers beneath, against this project's rules
    #[arg(long)]
    pub with_used: bool,
    /// The seed of scenarios that have none [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The number of threads [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Run only the Ith of N parts of the scenarios
    #[arg(long, value_name = "I/N", value_parser = shard)]
    pub shard: Option<(usize, usize)>,
    /// Run again whenever a file changes
    #[arg(long)]
    pub watch: bool,
    /// Rewrite the expectations that differ, and show the changes
    #[arg(long, conflicts_with = "watch")]
    pub update: bool,
    /// List the lines, actions and refusal codes that no scenario reaches
    #[arg(long)]
    pub coverage: bool,
    /// Write the coverage in LCOV format
    #[arg(long, value_name = "FILE")]
    pub lcov: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// List the costliest rules, and those that are not lowered
    #[arg(long, conflicts_with_all = ["coverage", "lcov"])]
    pub profile: bool,
}

#[derive(Args)]
pub struct Explore {
    /// The project's folder
    pub dir: Option<PathBuf>,
    /// The seed [default: a random one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Explore only frameworks and missions whose id or file has this text in it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub filter: Option<String>,
    /// The number of worlds for each framework, and of games for each mission
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    pub runs: u64,
    /// The number of steps in each world, after any first levels
    #[arg(long, value_name = "N", default_value_t = 80, value_parser = clap::value_parser!(u64).range(..=10_000))]
    pub steps: u64,
    /// The number of threads [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum SchemaKind {
    Framework,
    Scenario,
    Layout,
    Project,
    Locale,
    Command,
    Qvs,
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Roll {
    /// Such as 3d6, 1d20+5, 4d6dl1, 1d6! or 5d10>=8
    #[arg(required = true)]
    pub dice: Vec<String>,
    /// Add this to the total, as a pool's `bonus` does
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub bonus: i64,
    /// Then multiply by this, as a pool's `multiplier` does
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(i64).range(1..))]
    pub multiplier: i64,
    /// The seed [default: a random one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Show the exact distribution and do not roll
    #[arg(long)]
    pub odds: bool,
}

#[derive(Args)]
pub struct Text {
    /// The template, which needs no project; `-` is standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// Allow only this dialogue's placeholders, and fill them with samples [default: as in NAME.alarm.text]
    #[arg(long, value_enum)]
    pub context: Option<Context>,
    /// A JSON object of values
    #[arg(long, value_name = "JSONFILE")]
    pub values: Option<PathBuf>,
    /// A value, over the others; give as many as needed
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<Assignment>,
    /// The number of samples
    #[arg(
        short = 'n',
        long,
        value_name = "N",
        default_value_t = 1,
        group = "result"
    )]
    pub samples: usize,
    /// List every output with its exact probability
    #[arg(long, group = "result")]
    pub all: bool,
    /// Count the different outputs without listing them
    #[arg(long, group = "result")]
    pub count: bool,
    /// The seed [default: a random one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Args)]
pub struct Serve {
    /// The project's folder
    pub dir: Option<PathBuf>,
    /// The port on 127.0.0.1; 0 takes a free one
    #[arg(long, value_name = "N", default_value_t = 7420)]
    pub port: u16,
    /// The folder for saved worlds [default: `saves` in the project]
    #[arg(long, value_name = "DIR")]
    pub saves: Option<PathBuf>,
    /// A PHost game to chart; nothing in it is written
    #[arg(long, value_name = "DIR")]
    pub game: Option<PathBuf>,
    /// PHost's root directory, for the game's ship list and map
    #[arg(long, value_name = "DIR", default_value = ".", requires = "game")]
    pub rootdir: PathBuf,
}

fn shard(typed: &str) -> Result<(usize, usize), &'static str> {
    let numbers = typed
        .split_once('/')
        .and_then(|(part, parts)| part.trim().parse().ok().zip(parts.trim().parse().ok()));
    numbers
        .filter(|(part, parts)| (1..=*parts).contains(part))
        .ok_or("write it as I/N, with I from 1 to N")
}

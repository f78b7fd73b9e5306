//! The arguments of `rulekeeper qvs`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

#[derive(Subcommand)]
pub enum Qvs {
    /// Run one turn: missions, then the sharing of ship slots
    Run {
        #[command(flatten)]
        directories: GameDirectories,
        /// Call only the hooks `at_stage`, for this stage of PHost, such as Movement
        #[arg(long, value_name = "NAME")]
        stage: Option<String>,
        /// Report what would happen, and write nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Write qvs.json, the mission.ini lines, the friendly codes and an example mission
    Init(GameDirectories),
    /// Show the Q values, the stored ships and the build queue
    Status {
        #[command(flatten)]
        directories: GameDirectories,
        /// Show how this player's Q value comes about
        #[arg(long, value_name = "PLAYER", value_parser = clap::value_parser!(i64).range(1..=11))]
        explain: Option<i64>,
    },
    /// Make an invented game at the ship limit, to try all this on
    Demo(Demo),
}

#[derive(Args)]
pub struct Demo {
    /// An empty or new folder
    pub dir: PathBuf,
    /// The ship limit
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(i64).range(100..=999))]
    pub ships: i64,
    /// The share of ships that have a mission set
    #[arg(long, value_name = "PERCENT", default_value_t = 10, value_parser = clap::value_parser!(i64).range(0..=100))]
    pub missions: i64,
    /// The seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

#[derive(Args)]
pub struct GameDirectories {
    /// The game's directory
    pub gamedir: PathBuf,
    /// PHost's root directory, for the ship list and the map
    #[arg(default_value = ".")]
    pub rootdir: PathBuf,
}

//! The command line. Doc comments here are the help texts.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};

use crate::text::Context;

/// Runs game rules written in Rhai.
#[derive(Parser)]
#[command(name = "rulekeeper", version, max_term_width = 100)]
#[command(
    after_help = "Exit status: 0 fine; 1 findings, failed scenarios or a refusal; 2 could not run."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// The project's folder [default: the nearest from the working directory upward]
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    pub project: Option<PathBuf>,
    /// How to print the result
    #[arg(long, global = true, value_enum, default_value_t, display_order = 101)]
    pub format: Format,
    /// The language for names, labels and refusals, such as de [default: the rules' own]
    #[arg(long, global = true, value_name = "LANGUAGE", display_order = 102)]
    pub locale: Option<String>,
    /// Leave every rule to Rhai's interpreter, and lower none
    #[arg(long, global = true, display_order = 103)]
    pub interpret: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Subcommand)]
pub enum Command {
    /// Start a project whose scenarios pass
    Init(Init),
    /// Report every mistake that can be found without running the scenarios
    Check(Check),
    /// Run the scenarios
    Test(Test),
    /// Play at random to find script errors and broken invariants
    Explore(Explore),
    /// Create an element and save it
    New(New),
    /// Print a saved element's values, modifiers and lists
    Show(Saved),
    /// Run one of a saved element's actions
    Act(Act),
    /// Change a saved element's inputs
    Edit(Edit),
    /// Add, change or remove a row of a row list
    #[command(subcommand)]
    Row(Row),
    /// List the open choices and their legal options
    Choices(Choices),
    /// Give slots their picks; in a terminal, be asked for each open one
    Pick(Pick),
    /// Take a level
    LevelUp(LevelUp),
    /// Change one level, or cut the levels back
    Rebuild(Rebuild),
    /// List the combatants in order of initiative, or act through their roles
    Combat(Combat),
    /// List the catalogues, or print one as it was read
    Catalogue {
        /// The catalogue's id
        id: Option<String>,
        /// Print only the row for this key
        #[arg(allow_negative_numbers = true)]
        key: Option<String>,
    },
    /// Show what today's rules change in saved worlds
    Migrate(Migrate),
    /// Take back the last action or edit
    Undo {
        /// The saved world
        file: PathBuf,
    },
    /// List all actions and edits, with their writes and dice
    History(Saved),
    /// Show why a field has its value
    Explain(Explain),
    /// Roll dice, or show their exact odds
    Roll(Roll),
    /// Preview a Spezialtext template
    Text(Text),
    /// Open the workbench: forms, sheets and previews in the browser
    Serve(Serve),
    /// Run the QVS add-on on a PHost game
    #[command(subcommand)]
    Qvs(Qvs),
    /// Write or update a translation's file, and list what it lacks
    Locale {
        /// The language, such as de or pt-BR
        language: String,
    },
    /// List the functions that scripts can call
    Api {
        /// List only those whose name has this text in it
        filter: Option<String>,
    },
    /// Print a JSON Schema, or write all of them into the project for editors
    Schema {
        /// The kind of file [default: write them all]
        kind: Option<SchemaKind>,
    },
    /// Print the completions for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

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
pub struct New {
    /// The framework's id
    pub framework: String,
    /// An input; give as many as needed
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    pub set: Vec<Assignment>,
    /// The picks of a slot; give as many slots as needed
    #[arg(long, value_name = "SLOT=ID,ID", value_parser = assignment)]
    pub pick: Vec<Assignment>,
    /// The file for a new world; it must not exist yet
    #[arg(long, value_name = "FILE", required_unless_present = "into")]
    pub out: Option<PathBuf>,
    /// A saved world to add the element to
    #[arg(long, value_name = "FILE", conflicts_with_all = ["out", "seed"])]
    pub into: Option<PathBuf>,
    /// The new world's seed [default: a random one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Args)]
pub struct Saved {
    /// The saved world
    pub file: PathBuf,
    /// The element's id [default: the first]
    #[arg(long, value_name = "ID")]
    pub element: Option<String>,
}

#[derive(Args)]
pub struct Act {
    #[command(flatten)]
    pub saved: Saved,
    /// The action's id
    pub action: String,
    /// A parameter; give as many as needed
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    pub set: Vec<Assignment>,
    /// A choice; give as many as needed
    #[arg(long, value_name = "SLOT=ID", value_parser = assignment)]
    pub choose: Vec<Assignment>,
}

#[derive(Args)]
pub struct Edit {
    #[command(flatten)]
    pub saved: Saved,
    /// An input; give as many as needed
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment, required = true)]
    pub set: Vec<Assignment>,
}

#[derive(Subcommand)]
pub enum Row {
    /// Add a row to the row list NAME
    Add(Columns),
    /// Change columns of the row with the id NAME
    Set(Columns),
    /// Remove a row
    Remove {
        #[command(flatten)]
        saved: Saved,
        /// The row's id
        row: String,
    },
}

#[derive(Args)]
pub struct Columns {
    #[command(flatten)]
    pub saved: Saved,
    /// The row list, or the row
    pub name: String,
    /// A column; give as many as needed
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    pub set: Vec<Assignment>,
}

#[derive(Args)]
pub struct Choices {
    #[command(flatten)]
    pub saved: Saved,
    /// List the filled slots too
    #[arg(long)]
    pub all: bool,
}

#[derive(Args)]
pub struct Pick {
    #[command(flatten)]
    pub saved: Saved,
    /// A slot, by its path or the end of it, and all its picks; none to empty it
    #[arg(value_name = "SLOT=ID,ID", value_parser = assignment)]
    pub picks: Vec<Assignment>,
    /// Give up the other picks that no longer fit
    #[arg(long)]
    pub drop_invalid: bool,
}

#[derive(Args)]
pub struct LevelUp {
    #[command(flatten)]
    pub saved: Saved,
    /// A decision, such as the class; give as many as needed
    #[arg(long, alias = "choose", value_name = "KEY=VALUE", value_parser = assignment)]
    pub set: Vec<Assignment>,
    /// The picks of a slot; give as many slots as needed
    #[arg(long, value_name = "SLOT=ID,ID", value_parser = assignment)]
    pub pick: Vec<Assignment>,
}

#[derive(Args)]
#[command(group(ArgGroup::new("extent").required(true)))]
pub struct Rebuild {
    #[command(flatten)]
    pub step: LevelUp,
    /// The level to change
    #[arg(long, value_name = "N", group = "extent")]
    pub level: Option<usize>,
    /// Keep only so many levels
    #[arg(long, value_name = "N", group = "extent", conflicts_with = "set")]
    pub to: Option<usize>,
    /// Give up the later picks that no longer fit
    #[arg(long)]
    pub drop_invalid: bool,
}

#[derive(Args)]
pub struct Combat {
    /// The saved world
    pub file: PathBuf,
    #[command(subcommand)]
    pub deed: Option<Deed>,
}

#[derive(Subcommand)]
pub enum Deed {
    /// Begin a fight, as by rolling initiative
    Start,
    /// Damage a combatant
    Damage(Blow),
    /// Heal a combatant
    Heal(Blow),
}

#[derive(Args)]
pub struct Blow {
    /// The combatant's id
    pub element: String,
    /// How much
    pub amount: i64,
}

#[derive(Args)]
pub struct Migrate {
    /// The saved worlds
    #[arg(required = true)]
    pub files: Vec<PathBuf>,
    /// Save them under today's rules, if all of them open
    #[arg(long)]
    pub write: bool,
}

#[derive(Args)]
pub struct Explain {
    #[command(flatten)]
    pub saved: Saved,
    /// A value, modifier or list, or ROW.COLUMN
    pub field: String,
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

/// A key, and its value as typed.
pub type Assignment = (String, String);

fn assignment(typed: &str) -> Result<Assignment, &'static str> {
    let (key, value) = typed.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}

fn shard(typed: &str) -> Result<(usize, usize), &'static str> {
    let numbers = typed
        .split_once('/')
        .and_then(|(part, parts)| part.trim().parse().ok().zip(parts.trim().parse().ok()));
    numbers
        .filter(|(part, parts)| (1..=*parts).contains(part))
        .ok_or("write it as I/N, with I from 1 to N")
}

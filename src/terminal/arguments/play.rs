//! The arguments of the commands that work on saved worlds.

use std::num::ParseIntError;
use std::path::PathBuf;

use clap::{ArgGroup, Args, Subcommand};

use super::assignment::{Assignment, assignment};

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
    /// The element's id [default: the framework's, with a number]
    #[arg(long, value_name = "ID")]
    pub id: Option<String>,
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
pub struct Show {
    #[command(flatten)]
    pub saved: Saved,
    /// List every field by its key, also where the game has a sheet for the terminal
    #[arg(long)]
    pub all: bool,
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
    /// A choice, with commas between several ids; give as many as needed
    #[arg(long, value_name = "SLOT=ID", value_parser = assignment)]
    pub choose: Vec<Assignment>,
    #[command(flatten)]
    pub table: FromTable,
}

/// What the players have to say while rules run.
#[derive(Args, Default)]
pub struct FromTable {
    /// The answer to a question; give it again for each time that it is asked
    #[arg(long, global = true, value_name = "ID=VALUE", value_parser = assignment)]
    pub answer: Vec<Assignment>,
    /// The faces of real dice, in the order in which the rules roll them
    #[arg(long, global = true, value_name = "FACE,FACE", value_delimiter = ',', value_parser = face, allow_hyphen_values = true)]
    pub rolls: Option<Vec<i64>>,
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Time {
    /// The saved world
    pub file: PathBuf,
    /// How much time passes, in the game's own unit
    pub amount: Option<i64>,
    #[command(flatten)]
    pub table: FromTable,
}

#[derive(Args)]
pub struct Pin {
    #[command(flatten)]
    pub saved: Saved,
    /// A field or ROW.COLUMN, and its value
    #[arg(value_name = "FIELD=VALUE", value_parser = assignment, required = true)]
    pub values: Vec<Assignment>,
}

#[derive(Args)]
pub struct Unpin {
    #[command(flatten)]
    pub saved: Saved,
    /// A field or ROW.COLUMN
    #[arg(value_name = "FIELD", required = true)]
    pub fields: Vec<String>,
}

#[derive(Args)]
pub struct Remove {
    /// The saved world
    pub file: PathBuf,
    /// The element's id
    pub element: String,
    #[command(flatten)]
    pub table: FromTable,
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
        #[command(flatten)]
        table: FromTable,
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
    #[command(flatten)]
    pub table: FromTable,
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
    pub request: Option<CombatRequest>,
    #[command(flatten)]
    pub table: FromTable,
}

#[derive(Subcommand)]
pub enum CombatRequest {
    /// Begin a fight, as by rolling initiative
    Start,
    /// End this turn, and start the next
    Next,
    /// End the fight
    End,
    /// Give an element a place in the fight
    Join {
        /// The element's id
        element: String,
    },
    /// Take a combatant out of the fight
    Leave {
        /// The combatant's id
        element: String,
    },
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
pub struct Eval {
    #[command(flatten)]
    pub saved: Saved,
    /// Such as 'self.guard + 1' [default: a prompt]
    #[arg(allow_hyphen_values = true)]
    pub expression: Option<String>,
}

fn face(typed: &str) -> Result<i64, ParseIntError> {
    typed.trim().parse()
}

//! The commands, and the flags that all of them take.

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueEnum};

use super::author::{Check, Explore, Init, Roll, SchemaKind, Serve, Test, Text};
use super::odds::Odds;
use super::play::{
    Act, Choices, Combat, Edit, Eval, Explain, LevelUp, Migrate, New, Pick, Pin, Rebuild, Remove,
    Row, Saved, Show, Time, Unpin,
};
use super::qvs::Qvs;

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
    Show(Show),
    /// Run one of a saved element's actions
    Act(Act),
    /// Work out how likely each result of an action is, and change nothing
    Odds(Odds),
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
    /// Show the fight, or start it, pass the turn, damage and heal
    Combat(Combat),
    /// Show the world's clock, or move it on
    Time(Time),
    /// Put a value in place of a derived field or a modifier
    Pin(Pin),
    /// Leave pinned fields to their rules again
    Unpin(Unpin),
    /// Take an element out of a saved world
    Remove(Remove),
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
    /// Bring back what `undo` took
    Redo {
        /// The saved world
        file: PathBuf,
    },
    /// Fold the journal into a starting point, which cannot be undone
    Compact {
        /// The saved world
        file: PathBuf,
    },
    /// List all actions and edits, with their writes and dice
    History(Saved),
    /// Show why a field has its value
    Explain(Explain),
    /// Evaluate an expression against a saved world, or open a prompt for that
    Eval(Eval),
    /// Roll dice, or show their exact odds
    Roll(Roll),
    /// Preview a Spezialtext template
    Text(Text),
    /// Open the workbench: forms, sheets and previews in the browser
    Serve(Serve),
    /// Be an editor's language server, on standard input and output
    Lsp {
        /// Changes nothing; some editors pass it
        #[arg(long)]
        stdio: bool,
    },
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

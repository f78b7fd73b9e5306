//! What a running action has done so far, and how to take it back.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, LazyLock};

use super::cache::Field;
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::dice::{Dice, Roll};
use crate::engine::state::{Build, DirectEffect, Write};
use crate::random::{Purpose, Random};
use crate::value::{Element, Value};

/// The opposite of a write.
pub enum Undo {
    Set {
        field: Field,
        old: Value,
        was_first_write: bool,
    },
    ListAdd(Field),
    ListRemove {
        field: Field,
        position: usize,
        entry: Value,
    },
    EffectAdd(Field),
    EffectRemove {
        element: usize,
        old: Vec<DirectEffect>,
    },
    Create(usize),
    Delete(usize),
    Build {
        element: usize,
        old: Arc<Build>,
    },
    /// Two things were done, and are taken back in this order.
    Both(Box<[Undo; 2]>),
}

/// What must be judged before a transaction commits. Until then it may pass through states that break the rules.
#[derive(Default)]
pub struct Unsettled {
    /// By element: its build before the transaction.
    pub builds: BTreeMap<usize, Arc<Build>>,
    /// By element and pool: the points that remained before the transaction.
    pub pools: BTreeMap<(usize, usize), i64>,
    /// The rows that were changed, each with its column, or `None` if it is new.
    pub rows: Vec<(Element, Option<String>)>,
    /// Whether picks that no longer fit are given up rather than refused.
    pub drops_invalid_picks: bool,
}

#[derive(Default)]
pub struct Transaction {
    pub writes: Vec<Write>,
    pub rolls: Vec<Roll>,
    pub said: Vec<String>,
    pub undo: Vec<Undo>,
    pub(super) unsettled: Unsettled,
    seed: u64,
    /// Its place in the journal.
    position: u64,
    dice: Option<Box<Random>>,
    text: Option<Box<Random>>,
    /// The faces that a scenario gives the dice.
    faces: Option<std::vec::IntoIter<i64>>,
}

impl Transaction {
    pub fn new(seed: u64, position: usize, faces: Option<Vec<i64>>) -> Self {
        Self {
            seed,
            position: position as u64,
            faces: faces.map(Vec::into_iter),
            ..Self::default()
        }
    }

    pub fn roll(&mut self, dice: &Dice) -> Result<Roll> {
        let roll = match &mut self.faces {
            None => dice.roll(self.dice.get_or_insert_with(|| {
                Box::new(Random::new(self.seed, Purpose::Dice, self.position))
            })),
            Some(faces) => dice.roll_with(|sides| match faces.next() {
                Some(face) if (1..=sides).contains(&face) => Ok(face),
                Some(face) => Err(wrong_faces(format!(
                    "`rolls` gives a {face} for a die with {sides} sides"
                ))),
                None => Err(wrong_faces(
                    "the action rolls more dice than `rolls` gives faces for".to_owned(),
                )),
            })?,
        };
        self.rolls.push(roll.clone());
        Ok(roll)
    }

    pub fn text_random(&mut self) -> &mut Random {
        self.text
            .get_or_insert_with(|| Box::new(Random::new(self.seed, Purpose::Text, self.position)))
    }

    pub fn check_all_faces_used(&self) -> Result<(), Diagnostic> {
        match self.faces.as_ref().map_or(0, ExactSizeIterator::len) {
            0 => Ok(()),
            left => Err(wrong_faces(format!(
                "`rolls` gives {} more than the action rolls",
                counted(left, "face")
            ))),
        }
    }
}

/// The transaction of a machine. Most machines only read, and building and dropping one took a seventh of their time.
#[derive(Default)]
pub struct Ongoing(Option<Box<Transaction>>);

impl Ongoing {
    pub fn take(&mut self) -> Transaction {
        self.0
            .take()
            .map(|transaction| *transaction)
            .unwrap_or_default()
    }
}

impl Deref for Ongoing {
    type Target = Transaction;

    fn deref(&self) -> &Transaction {
        static NONE: LazyLock<Transaction> = LazyLock::new(Transaction::default);
        self.0.as_deref().unwrap_or(&NONE)
    }
}

impl DerefMut for Ongoing {
    fn deref_mut(&mut self) -> &mut Transaction {
        self.0.get_or_insert_default()
    }
}

fn wrong_faces(message: String) -> Diagnostic {
    Diagnostic::error("scenario.rolls", message)
}

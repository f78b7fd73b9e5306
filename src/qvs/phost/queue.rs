//! The build queue.

use super::bytes::{long, put, put_word, word};
use super::game::{AUXDATA, Game, damaged};
use super::layout::Table;
use crate::diagnostic::Diagnostic;

const BLOCK: usize = 4;
const ENTRY_SIZE: usize = 26;
const HIGHEST_PRIORITY: u32 = i32::MAX as u32;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct QueueEntry(pub [u8; ENTRY_SIZE]);

impl QueueEntry {
    /// The words of an entry. `hull` is a slot of the owner's, but a hull's number for a clone.
    pub const WORDS: [&str; 9] = [
        "base",
        "hull",
        "engine_type",
        "beam_type",
        "beams",
        "torpedo_type",
        "launchers",
        "clone",
        "owner",
    ];

    /// The words that the built ship gets as they are, under the names of its own fields.
    pub fn ship_fields(&self) -> [(&'static str, i64); 6] {
        let names = [
            "owner",
            "engine_type",
            "beam_type",
            "beams",
            "torpedo_type",
            "launchers",
        ];
        names.map(|name| (name, self.get(name)))
    }

    pub fn get(&self, name: &str) -> i64 {
        Self::WORDS
            .iter()
            .position(|known| *known == name)
            .map_or(0, |index| word(&self.0, 2 * index))
    }

    pub fn set(&mut self, name: &str, value: i64) -> Option<()> {
        let index = Self::WORDS.iter().position(|known| *known == name)?;
        put_word(&mut self.0, 2 * index, value);
        Some(())
    }

    pub fn priority(&self) -> u32 {
        long(&self.0, 18)
    }

    pub fn set_priority(&mut self, priority: u32) {
        put(&mut self.0, 18, &priority.to_le_bytes());
    }
}

impl Game {
    /// The entries, starting with the one that is built next.
    pub fn queue(&self) -> Vec<QueueEntry> {
        let entries = self
            .block(BLOCK)
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(QueueEntry);
        entries.take_while(|entry| entry.get("base") != 0).collect()
    }

    pub(super) fn check_queue(&self) -> Result<(), Diagnostic> {
        for entry in self.queue() {
            let base = entry.get("base");
            if !(1..=500).contains(&base) {
                return Err(damaged(
                    AUXDATA,
                    format!("its build queue names a base {base}"),
                ));
            }
        }
        Ok(())
    }

    /// The hull that an entry builds, or 0.
    pub fn hull_of(&self, entry: &QueueEntry) -> i64 {
        let hull = if entry.get("clone") == 0 {
            self.hull_in_slot(entry.get("owner"), entry.get("hull"))
        } else {
            entry.get("hull")
        };
        if self.exists(Table::Hull, hull) {
            hull
        } else {
            0
        }
    }

    /// The id that a clone order names, even if that ship is gone. PHost 3 and early versions of
    /// PHost 4 note none.
    pub fn noted_source(&self, entry: &QueueEntry) -> Option<i64> {
        let id = entry.get("clone");
        (id > 0 && self.is_version_4()).then_some(id)
    }

    /// The id of the ship that an entry clones. If none is noted, it is looked for at the base.
    pub fn source_of(&self, entry: &QueueEntry) -> Option<i64> {
        let is_source = |&id: &i64| {
            let number = |name| self.number(Table::Ship, id, name);
            self.record(Table::Ship, id)[4..7].eq_ignore_ascii_case(b"cln")
                && [number("x"), number("y")] == self.position(entry.get("base"))
                && [number("owner"), number("hull_type")] == [entry.get("owner"), entry.get("hull")]
        };
        if entry.get("clone") == 0 {
            return None;
        }
        self.noted_source(entry)
            .or_else(|| self.ids(Table::Ship).find(is_source))
    }

    /// Puts `first` at the front, with priorities that fall and lie above all of `rest`, so that
    /// the order holds whether or not PHost sorts the queue again.
    pub fn set_queue(&mut self, mut first: Vec<QueueEntry>, mut rest: Vec<QueueEntry>) {
        if !first.is_empty() {
            let ceiling = HIGHEST_PRIORITY - first.len() as u32;
            for entry in &mut rest {
                entry.set_priority(entry.priority().min(ceiling));
            }
        }
        let mut floor = rest.iter().map(QueueEntry::priority).max().unwrap_or(0);
        for (ahead, entry) in first.iter_mut().enumerate().rev() {
            floor = entry
                .priority()
                .min(HIGHEST_PRIORITY - ahead as u32)
                .max(floor + 1);
            entry.set_priority(floor);
        }
        let old_length = self.queue().len();
        let mut entries = first.into_iter().chain(rest);
        let (slots, _) = self.block_mut(BLOCK).as_chunks_mut();
        // A base of 0 ends the queue. Every slot that the old queue used gets one too.
        for (index, slot) in slots.iter_mut().enumerate() {
            match entries.next() {
                Some(entry) => *slot = entry.0,
                None => put_word(slot, 0, 0),
            }
            if word(slot, 0) == 0 && index + 1 >= old_length {
                break;
            }
        }
    }
}

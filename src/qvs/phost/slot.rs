//! Taking a ship out of the game and putting it back, with all that other files know of it.

use std::ops::Range;

use super::bytes::{long, put, put_word, unsigned_word, word};
use super::game::Game;
use super::layout::Table;

const SCANS: usize = 3;
const CLOAKED: usize = 0x8000;
const FUNCTIONS: usize = 7;
const EXPERIENCE: usize = 9;
const NEW_EXPERIENCE: usize = 103;
const REMOTE_CONTROL: usize = 6;
const FUNCTION_DEFINITIONS: usize = 13;
/// The bits in these two blocks stand for entries of the definitions.
const NARROW_LEVEL_FUNCTIONS: usize = 12;
const WIDE_LEVEL_FUNCTIONS: usize = 14;
const LEVEL_FUNCTIONS: [usize; 2] = [NARROW_LEVEL_FUNCTIONS, WIDE_LEVEL_FUNCTIONS];
const CONTROL_FORBIDDEN: usize = 0x8000;
pub const MOST_EXPERIENCE: u32 = 1_000_000_000;

/// A ship apart from any slot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShipImage {
    pub record: Vec<u8>,
    pub experience: u32,
    pub functions: u64,
    pub level_functions: Vec<LevelFunction>,
    pub forbids_remote_control: bool,
}

impl ShipImage {
    /// A ship without experience or functions of its own.
    pub fn new(record: Vec<u8>) -> Self {
        Self {
            record,
            experience: 0,
            functions: 0,
            level_functions: Vec::new(),
            forbids_remote_control: false,
        }
    }
}

/// A ship function that needs experience: its block, its bit, and what that bit meant.
pub type LevelFunction = [u32; 3];

impl Game {
    /// A ship's bytes in a block.
    fn entry(&self, block: usize, id: i64) -> Range<usize> {
        let bytes = self.block(block);
        let (start, width) = match block {
            SCANS | REMOTE_CONTROL => (2, 2),
            EXPERIENCE | NEW_EXPERIENCE => (0, 4),
            WIDE_LEVEL_FUNCTIONS => (2, unsigned_word(bytes, 0)),
            // Its layout is not known, so its size has to tell.
            101 if bytes.len().is_multiple_of(999) => (0, bytes.len() / 999),
            101 if bytes.len().is_multiple_of(1000) => (bytes.len() / 1000, bytes.len() / 1000),
            101 => (0, 0),
            _ => (0, 8),
        };
        let end = start + width * id as usize;
        let room = if block == REMOTE_CONTROL {
            bytes.len() / 2
        } else {
            bytes.len()
        };
        if end <= room { end - width..end } else { 0..0 }
    }

    fn entry_bytes(&self, block: usize, id: i64) -> &[u8] {
        &self.block(block)[self.entry(block, id)]
    }

    fn entry_mut(&mut self, block: usize, id: i64) -> &mut [u8] {
        let span = self.entry(block, id);
        &mut self.block_mut(block)[span]
    }

    /// A ship's experience, with what it has gained in this run.
    pub fn experience(&self, id: i64) -> u32 {
        long(self.entry_bytes(EXPERIENCE, id), 0)
            .saturating_add(long(self.entry_bytes(NEW_EXPERIENCE, id), 0))
            .min(MOST_EXPERIENCE)
    }

    /// Changes the sum. What the ship has gained in this run stays apart as far as it can, since
    /// PHost reports on that later.
    pub fn set_experience(&mut self, id: i64, experience: u32) {
        if self.experience(id) == experience {
            return;
        }
        let gained = long(self.entry_bytes(NEW_EXPERIENCE, id), 0).min(experience);
        put(self.entry_mut(NEW_EXPERIENCE, id), 0, &gained.to_le_bytes());
        self.put_entry(EXPERIENCE, id, &(experience - gained).to_le_bytes());
    }

    /// Writes a ship's bytes in a block, which grows if that is needed to hold them.
    fn put_entry(&mut self, block: usize, id: i64, bytes: &[u8]) {
        if bytes.iter().any(|&byte| byte != 0) && self.entry(block, id).is_empty() {
            self.grow_block(block, 999 * bytes.len());
        }
        put(self.entry_mut(block, id), 0, bytes);
    }

    /// Two files note it. If they disagree, the ship is better not given away.
    pub fn is_cloaked(&self, id: i64) -> bool {
        let cloaks = self.file("cloakc.hst");
        let flags = &cloaks[..cloaks.len() / 2];
        word(flags, 2 * (id as usize - 1)) != 0
            || unsigned_word(self.entry_bytes(SCANS, id), 0) & CLOAKED != 0
    }

    pub fn set_cloaked(&mut self, id: i64, is_cloaked: bool) {
        put_word(
            self.file_mut("cloakc.hst"),
            2 * (id as usize - 1),
            is_cloaked.into(),
        );
        let scan = if is_cloaked { CLOAKED } else { 0 };
        put_word(self.entry_mut(SCANS, id), 0, scan as i64);
    }

    /// Whether the player wants new ships to start with remote control forbidden.
    pub fn forbids_remote_control(&self, player: i64) -> bool {
        let block = self.block(REMOTE_CONTROL);
        unsigned_word(block, block.len() / 2) & (1 << player) != 0
    }

    /// Ends any remote control of a ship.
    pub fn reset_remote_control(&mut self, id: i64, is_forbidden: bool) {
        let controller = self.entry(REMOTE_CONTROL, id);
        if controller.is_empty() {
            return;
        }
        let block = self.block_mut(REMOTE_CONTROL);
        let flags = if is_forbidden { CONTROL_FORBIDDEN } else { 0 };
        put_word(block, controller.start, flags as i64);
        put_word(block, block.len() / 2 + controller.start, 0);
    }

    pub fn image(&self, id: i64) -> ShipImage {
        let mut level_functions = Vec::new();
        for block in LEVEL_FUNCTIONS {
            let bytes = self.entry_bytes(block, id);
            for bit in 0..8 * bytes.len() {
                if bytes[bit / 8] & (1 << (bit % 8)) != 0 {
                    level_functions.push([block as u32, bit as u32, self.definition(bit)]);
                }
            }
        }
        let control = unsigned_word(self.entry_bytes(REMOTE_CONTROL, id), 0);
        ShipImage {
            record: self.record(Table::Ship, id).to_vec(),
            experience: self.experience(id),
            functions: self
                .entry_bytes(FUNCTIONS, id)
                .first_chunk()
                .map_or(0, |bytes| u64::from_le_bytes(*bytes)),
            level_functions,
            forbids_remote_control: control & CONTROL_FORBIDDEN != 0,
        }
    }

    fn definition(&self, bit: usize) -> u32 {
        long(self.block(FUNCTION_DEFINITIONS), 4 * bit)
    }

    /// Frees a slot in every file. References to it are the caller's to clear.
    pub fn clear_slot(&mut self, id: i64) {
        let record = self.record_mut(Table::Ship, id);
        record.fill(0);
        put_word(record, 0, id);
        for block in [
            SCANS,
            FUNCTIONS,
            EXPERIENCE,
            NARROW_LEVEL_FUNCTIONS,
            WIDE_LEVEL_FUNCTIONS,
            101,
            NEW_EXPERIENCE,
            106,
        ] {
            self.entry_mut(block, id).fill(0);
        }
        self.reset_remote_control(id, false);
        let index = id as usize - 1;
        let cloaks = self.file_mut("cloakc.hst");
        let ships = cloaks.len() / 4;
        if index < ships {
            put_word(cloaks, 2 * index, 0);
            put_word(cloaks, 2 * (ships + index), 0);
        }
        put(self.file_mut("shipxy.hst"), 8 * index, &[0; 8]);
    }

    /// Puts a ship into a slot, over any leftovers. Gives the number of its functions that this
    /// game no longer defines.
    pub fn fill_slot(&mut self, id: i64, image: &ShipImage) -> usize {
        self.extend_to(id);
        self.clear_slot(id);
        put(self.record_mut(Table::Ship, id), 2, &image.record[2..]);
        self.update_position(id);
        self.put_entry(EXPERIENCE, id, &image.experience.to_le_bytes());
        self.put_entry(FUNCTIONS, id, &image.functions.to_le_bytes());
        self.reset_remote_control(id, image.forbids_remote_control);
        let mut lost = 0;
        for &function in &image.level_functions {
            if !self.restore_function(id, function) {
                lost += 1;
            }
        }
        lost
    }

    /// Sets the bit that now has a function's meaning, and says whether there is one. PHost may
    /// have renumbered the definitions since the ship left, so the old bit is only tried first.
    fn restore_function(&mut self, id: i64, function: LevelFunction) -> bool {
        let [block, old_bit, meaning] = function;
        let mut block = block as usize;
        if !LEVEL_FUNCTIONS.contains(&block) {
            return false;
        }
        if block == NARROW_LEVEL_FUNCTIONS && self.entry(block, id).is_empty() {
            self.grow_block(block, 999 * 8);
        }
        if self.entry(block, id).is_empty() {
            block = NARROW_LEVEL_FUNCTIONS;
        }
        let bits = 8 * self.entry(block, id).len();
        let mut candidates = std::iter::once(old_bit as usize).chain(0..bits);
        let Some(bit) = candidates.find(|&bit| bit < bits && self.definition(bit) == meaning)
        else {
            return false;
        };
        self.entry_mut(block, id)[bit / 8] |= 1 << (bit % 8);
        true
    }

    /// Adds free slots up to an id that the limit allows but the file has no room for.
    pub fn extend_to(&mut self, id: i64) {
        for new in self.count(Table::Ship) + 1..=id {
            let mut record = vec![0; Table::Ship.record_size()];
            put_word(&mut record, 0, new);
            let end = Table::Ship.header() + record.len() * (new as usize - 1);
            self.file_mut(Table::Ship.file()).splice(end..end, record);
        }
    }

    /// Brings `shipxy.hst`, which other add-ons read, in line with a ship's record.
    pub fn update_position(&mut self, id: i64) {
        let record = self.record(Table::Ship, id);
        let [x, y, owner] = ["x", "y", "owner"].map(|name| Table::Ship.number(record, name));
        let words = [x, y, owner, self.total_mass(record).min(i16::MAX.into())];
        let start = 8 * (id as usize - 1);
        for (index, value) in words.into_iter().enumerate() {
            put_word(self.file_mut("shipxy.hst"), start + 2 * index, value);
        }
    }
}

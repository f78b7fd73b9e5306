//! What the players offer each other.

use super::bytes::{put_word, unsigned_word};
use super::game::Game;

const BLOCK: usize = 2;
/// Each has the bit of its position.
pub const ALLIANCE_LEVELS: [&str; 5] = ["ships", "planets", "mines", "combat", "vision"];
const OFFERED: usize = 1 << 5;
/// So far above a level's bit lies the one that makes it conditional.
const CONDITIONAL: usize = 8;

fn offset(from: i64, to: i64) -> usize {
    2 * (13 * from + to) as usize
}

impl Game {
    fn offer(&self, from: i64, to: i64) -> usize {
        unsigned_word(self.block(BLOCK), offset(from, to))
    }

    /// Whether both take part, and each offers the other an alliance.
    pub fn are_allied(&self, a: i64, b: i64) -> bool {
        self.takes_part(a)
            && self.takes_part(b)
            && self.offer(a, b) & self.offer(b, a) & OFFERED != 0
    }

    /// Whether a level of `from` is in force for `to`. A conditional one needs the same in return.
    pub fn grants(&self, from: i64, to: i64, level: usize) -> bool {
        let has = |offer: usize, bit: usize| offer & (1 << bit) != 0;
        let (given, returned) = (self.offer(from, to), self.offer(to, from));
        self.are_allied(from, to)
            && has(given, level)
            && (!has(given, level + CONDITIONAL) || has(returned, level))
    }

    /// Offers an alliance with these levels, in place of any earlier offer.
    pub fn offer_alliance(&mut self, from: i64, to: i64, levels: &[usize], conditional: &[usize]) {
        let mut offer = OFFERED;
        for level in levels {
            offer |= 1 << level;
        }
        for level in conditional {
            offer |= 1 << level | 1 << (level + CONDITIONAL);
        }
        put_word(self.block_mut(BLOCK), offset(from, to), offer as i64);
    }

    pub fn withdraw_alliance(&mut self, from: i64, to: i64) {
        put_word(self.block_mut(BLOCK), offset(from, to), 0);
    }
}

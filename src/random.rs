//! Seeded random numbers that are the same on every machine and in every release.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

/// What numbers are drawn for. Each purpose has its own sequence, so that drawing for one never
/// shifts another. The numbers are part of what a seed means.
#[derive(Clone, Copy)]
pub enum Purpose {
    Dice = 0,
    Pool = 1,
    Text = 2,
    Exploring = 3,
}

pub struct Random {
    words: ChaCha8Rng,
    choices: u64,
}

/// A copy goes on with the same numbers.
impl Clone for Random {
    fn clone(&self) -> Self {
        let mut words = ChaCha8Rng::from_seed(self.words.get_seed());
        words.set_word_pos(self.words.get_word_pos());
        Self { words, ..*self }
    }
}

impl Random {
    /// The sequence of a seed for a purpose at a position, such as a place in the journal.
    pub fn new(seed: u64, purpose: Purpose, position: u64) -> Self {
        let mut key = [0; 32];
        for (bytes, word) in key
            .chunks_exact_mut(8)
            .zip([seed, purpose as u64, position])
        {
            bytes.copy_from_slice(&word.to_le_bytes());
        }
        Self {
            words: ChaCha8Rng::from_seed(key),
            choices: 0,
        }
    }

    /// How many of its draws could have gone another way.
    pub fn choices(&self) -> u64 {
        self.choices
    }

    /// A number from 0 up to but not including `bound`, each equally likely.
    ///
    /// `rand` has changed its range sampling between releases, so only its raw words are used.
    pub fn below(&mut self, bound: u64) -> u64 {
        let bound = bound.max(1);
        self.choices += u64::from(bound > 1);
        let unbiased = u64::MAX - u64::MAX % bound;
        loop {
            let word = self.words.next_u64();
            if word < unbiased {
                return word % bound;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generator_gives_the_published_chacha8_words_for_the_zero_key() {
        let first = Random::new(0, Purpose::Dice, 0).words.next_u64();
        assert_eq!(
            first.to_le_bytes(),
            [0x3e, 0x00, 0xef, 0x2f, 0x89, 0x5f, 0x40, 0xd6]
        );
    }
}

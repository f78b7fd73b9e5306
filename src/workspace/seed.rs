//! The only chance that does not come from a seed.

use std::hash::{BuildHasher, RandomState};

/// It has 53 bits, so that any JSON reader keeps it exact.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one(()) >> 11
}

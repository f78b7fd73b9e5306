//! The work: derived fields in six layers over 20 inputs. Every contestant evaluates a field when it is first asked for,
//! remembers its value, and notes who read what.

use std::time::{Duration, Instant};

pub const INPUTS: usize = 20;
pub const FIELDS: usize = 200;
const LAYERS: usize = 6;
/// How often a turn changes the inputs and reads all fields.
pub const REPEATS: usize = 50;

/// `x` is the offset and the weighted reads. The field is `x` divided by 7 and rounded down if that is above the threshold, else `x + 3`.
#[derive(Clone)]
pub struct Field {
    /// Slots and their weights. The inputs have the first slots.
    pub reads: Vec<(usize, i64)>,
    pub offset: i64,
    pub threshold: i64,
}

pub fn fields(count: usize) -> Vec<Field> {
    let mut state = 1u64;
    let mut below = |bound: usize| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    let start = |layer: usize| INPUTS + (layer * count).div_ceil(LAYERS);
    let field = |number: usize| {
        let layer = number * LAYERS / count;
        let beneath = if layer == 0 {
            0..INPUTS
        } else {
            start(layer - 1)..start(layer)
        };
        let reads = (0..=below(4))
            .map(|_| (beneath.start + below(beneath.len()), 1 + below(3) as i64))
            .collect();
        Field {
            reads,
            offset: below(9) as i64,
            threshold: 20 + below(40) as i64,
        }
    };
    (0..count).map(field).collect()
}

/// The slots that no field reads. Asking for these evaluates all.
pub fn tops(fields: &[Field]) -> Vec<usize> {
    let is_read = |slot: &usize| {
        fields
            .iter()
            .flat_map(|field| &field.reads)
            .any(|(read, _)| read == slot)
    };
    (INPUTS..INPUTS + fields.len())
        .filter(|slot| !is_read(slot))
        .collect()
}

pub fn input(slot: usize, repeat: usize) -> i64 {
    ((slot * 7 + repeat * 3) % 20) as i64
}

/// Only the reads are timed.
pub fn turn<T>(
    state: &mut T,
    reset: impl Fn(&mut T, usize),
    read_all: impl Fn(&mut T) -> i64,
) -> (Duration, i64) {
    let (mut time, mut checksum) = (Duration::ZERO, 0);
    for repeat in 0..REPEATS {
        reset(state, repeat);
        let start = Instant::now();
        checksum += read_all(state);
        time += start.elapsed();
    }
    (time, checksum)
}

impl Field {
    /// The sum as Rhai and Lua both write it.
    pub fn sum(&self, read: impl Fn(usize) -> String) -> String {
        let term = |&(slot, weight): &(usize, i64)| {
            if weight == 1 {
                read(slot)
            } else {
                format!("{weight} * {}", read(slot))
            }
        };
        format!(
            "{} + {}",
            self.reads.iter().map(term).collect::<Vec<_>>().join(" + "),
            self.offset
        )
    }

    pub fn in_rhai(&self, read: impl Fn(usize) -> String) -> String {
        format!(
            "let x = {}; if x > {} {{ div_floor(x, 7) }} else {{ x + 3 }}",
            self.sum(read),
            self.threshold
        )
    }
}

/// The bookkeeping of the contestants whose engine is in Rust.
pub struct Memo {
    values: Vec<Option<i64>>,
    readers: Vec<Vec<usize>>,
    evaluating: Vec<usize>,
}

impl Memo {
    pub fn new() -> Self {
        Self {
            values: vec![None; INPUTS + FIELDS],
            readers: vec![Vec::new(); INPUTS + FIELDS],
            evaluating: Vec::new(),
        }
    }

    pub fn reset(&mut self, repeat: usize) {
        self.values
            .iter_mut()
            .enumerate()
            .for_each(|(slot, value)| *value = (slot < INPUTS).then(|| input(slot, repeat)));
        self.readers.iter_mut().for_each(Vec::clear);
    }

    /// Without a value, the caller must evaluate the field and `finish`.
    pub fn read(&mut self, slot: usize) -> Option<i64> {
        self.readers[slot].extend(self.evaluating.last());
        self.values[slot].or_else(|| {
            self.evaluating.push(slot);
            None
        })
    }

    pub fn finish(&mut self, value: i64) -> i64 {
        self.values[self.evaluating.pop().unwrap()] = Some(value);
        value
    }
}

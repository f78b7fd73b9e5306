//! Random choices that favour the edges, where rules tend to break.

use indexmap::IndexMap;

use crate::engine::framework::{Input, InputType};
use crate::random::{Purpose, Random};
use crate::value::{Value, Values};

/// The plainest comes first.
pub const TEXTS: [&str; 5] = ["Ada", "", "Zoë van der Ærø", "7", "<b>\"{x}\"</b>"];
/// How far an input without a bound is followed. Overflows from absurd numbers would only be noise.
const REACH: i64 = 100;

/// The random choices of one run.
pub struct Chance {
    pub(super) random: Random,
    run: u64,
    /// What it has taken in turn from each long list.
    favourites: Vec<Value>,
}

/// By chance alone, many items of a longer list would never come up.
const LONGEST_SHORT_LIST: usize = 64;
/// How many of such a list one run tries.
const SHARE: usize = 8;

impl std::fmt::Debug for Chance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Chance").finish_non_exhaustive()
    }
}

impl Chance {
    /// Each subject and run has a sequence of its own, so that no other changes it.
    pub(super) fn new(seed: u64, subject: &str, run: u64) -> Self {
        let name = subject.bytes().fold(0u32, |sum, byte| {
            sum.wrapping_mul(31).wrapping_add(byte.into())
        });
        Self {
            random: Random::new(seed, Purpose::Exploring, u64::from(name) << 32 | run),
            run,
            favourites: Vec::new(),
        }
    }

    /// A number from 0 up to but not including `bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        self.random.below(bound as u64) as usize
    }

    /// True once in so many times.
    pub fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    /// One of some items, if there are any.
    pub fn one_of<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    /// The run's own item among these. Runs take the items of a long list in turn, and each comes back
    /// to its own wherever that is offered again, since what is gained is then also used.
    pub(super) fn favourite_among(&mut self, items: &[Value]) -> Option<Value> {
        if let Some(known) = self
            .favourites
            .iter()
            .find(|known| items.contains(known))
            .cloned()
        {
            return (!self.one_in(4)).then_some(known);
        }
        let in_turn = items
            .get(self.run as usize % items.len().max(1))
            .filter(|_| items.len() > LONGEST_SHORT_LIST)?;
        self.favourites.push(in_turn.clone());
        Some(in_turn.clone())
    }

    /// The few items of a long list that are this run's to try. Runs take them in turn.
    pub(super) fn share_of<'a, T>(&self, items: &'a [T]) -> Vec<&'a T> {
        if items.len() <= LONGEST_SHORT_LIST {
            return Vec::new();
        }
        // Neighbours tend to be alike, and would compete for the same resource.
        let position = |turn| (self.run as usize + turn * items.len() / SHARE) % items.len();
        (0..SHARE).map(|turn| &items[position(turn)]).collect()
    }

    /// The items in a random order.
    pub fn shuffled<T>(&mut self, mut items: Vec<T>) -> Vec<T> {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
        items
    }

    /// A number from `least` to `most`, which is often one of these two, or near 0.
    pub fn between(&mut self, least: i64, most: i64) -> i64 {
        let most = most.max(least);
        let span = match self.below(8) {
            0 => return least,
            1 => return most,
            2 => return (self.below(3) as i64 - 1).clamp(least, most),
            3 | 4 => most.abs_diff(least).min(10),
            _ => most.abs_diff(least),
        };
        least.saturating_add_unsigned(self.random.below(span.saturating_add(1)))
    }

    pub(super) fn value(&mut self, input: &Input) -> Value {
        if input.value_type == InputType::Tags {
            let known = input
                .options
                .clone()
                .unwrap_or_else(|| vec![TEXTS[0].into(), TEXTS[2].into()]);
            return known.into_iter().filter(|_| self.one_in(3)).collect();
        }
        if let Some(option) = self.favourite_among(input.options.as_deref().unwrap_or_default()) {
            return option;
        }
        if let Some(option) = input
            .options
            .as_ref()
            .and_then(|options| self.one_of(options))
        {
            return option.clone();
        }
        let [min, max] =
            [&input.min, &input.max].map(|bound| bound.as_ref().and_then(Value::as_number));
        let least = min.unwrap_or_else(|| max.unwrap_or(0.0).min(0.0) - (REACH / 10) as f64);
        let most = max.unwrap_or_else(|| least.max(0.0) + REACH as f64);
        match input.value_type {
            InputType::Boolean => self.one_in(2).into(),
            InputType::Text | InputType::Tags => TEXTS[self.below(TEXTS.len())].into(),
            InputType::Integer => self.between(least as i64, most as i64).into(),
            InputType::Number => {
                (self.between((least * 4.0).floor() as i64, (most * 4.0).ceil() as i64) as f64
                    / 4.0)
                    .clamp(least, most)
                    .into()
            }
        }
    }

    /// What rules are likeliest to allow: numbers at their default or their least.
    pub(super) fn modest_values(&mut self, inputs: &IndexMap<String, Input>) -> Values {
        let mut values = self.values(inputs);
        let modest = inputs.iter().filter(|(_, input)| input.options.is_none());
        values.extend(modest.filter_map(|(key, input)| {
            Some((
                key.clone(),
                input.default_value.clone().or(input.min.clone())?,
            ))
        }));
        values
    }

    /// Some of those with a default are left to it.
    pub(super) fn values(&mut self, inputs: &IndexMap<String, Input>) -> Values {
        let draw = |(key, input): (&String, &Input)| {
            (input.default_value.is_none() || !self.one_in(3))
                .then(|| (key.clone(), self.value(input)))
        };
        inputs.iter().filter_map(draw).collect()
    }
}

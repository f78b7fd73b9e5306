//! Counting how ways end, and making odds of the counts.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use indexmap::IndexMap;
use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::attempt::Asked;
use super::report::{ActionOdds, Chance, FieldOdds};
use super::watched::Watched;
use crate::diagnostic::{Diagnostic, Result};
use crate::dice::share;
use crate::engine::runtime::Reader;
use crate::value::Value;

/// So many standard deviations to either side hold 95% of a normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// By their texts.
type CountedValues = BTreeMap<String, (Value, BigUint)>;

/// How many of some equally likely outcomes, or of some samples, have ended in each way.
#[derive(Default)]
pub struct Tally {
    pub all: BigUint,
    fields: Vec<(Watched, CountedValues)>,
    /// By code, with the first such refusal.
    refusals: BTreeMap<String, (Diagnostic, BigUint)>,
    /// By the number of times after which the field of `until` was true.
    reached: BTreeMap<u64, BigUint>,
    pub asked: Asked,
}

impl Tally {
    pub fn watch(&mut self, fields: &[Watched]) {
        self.fields = fields
            .iter()
            .map(|field| (field.clone(), BTreeMap::new()))
            .collect();
    }

    /// Counts ways that have ended in the reader's world.
    pub fn add_world(&mut self, reader: &mut Reader<'_>, count: &BigUint) -> Result<()> {
        for (field, values) in &mut self.fields {
            let value = field.read(reader)?.unwrap_or_else(|| "deleted".into());
            values
                .entry(value.to_string())
                .or_insert((value, BigUint::ZERO))
                .1 += count;
        }
        Ok(())
    }

    pub fn add_refusal(&mut self, reason: &Diagnostic, count: &BigUint) {
        let counted = self.refusals.entry(reason.code.clone());
        counted.or_insert_with(|| (reason.clone(), BigUint::ZERO)).1 += count;
    }

    pub fn add_reached(&mut self, times: u64, count: &BigUint) {
        *self.reached.entry(times).or_default() += count;
    }

    /// Splits each outcome so far into so many.
    pub fn split(&mut self, factor: &BigUint) {
        let refused = self.refusals.values_mut().map(|(_, count)| count);
        for count in refused
            .chain(self.reached.values_mut())
            .chain([&mut self.all])
        {
            *count *= factor;
        }
    }

    /// Adds later samples of the same fields.
    pub fn join(&mut self, later: Self) {
        self.all += later.all;
        for ((_, values), (_, more)) in self.fields.iter_mut().zip(later.fields) {
            for (text, (value, count)) in more {
                values.entry(text).or_insert((value, BigUint::ZERO)).1 += count;
            }
        }
        for (reason, count) in later.refusals.values() {
            self.add_refusal(reason, count);
        }
        for (times, count) in &later.reached {
            self.add_reached(*times, count);
        }
        self.asked.extend(later.asked);
    }

    /// `word` gives a refusal's message.
    pub fn into_odds(
        self,
        is_exact: bool,
        has_until: bool,
        word: impl Fn(Diagnostic) -> String,
    ) -> ActionOdds {
        let whole = Whole {
            all: self.all,
            is_exact,
        };
        let mut odds = ActionOdds {
            exact: is_exact,
            samples: whole.all.to_u64().filter(|_| !is_exact),
            ..ActionOdds::default()
        };
        for (field, values) in self.fields {
            if values
                .values()
                .all(|(value, _)| Some(value) == field.unremarkable.as_ref())
            {
                continue;
            }
            odds.of.insert(field.name, whole.of_field(values));
        }
        for (code, (reason, count)) in self.refusals {
            odds.reasons.insert(code.clone(), word(reason));
            odds.refusals.insert(code, whole.chance(&count));
        }
        odds.refusal_intervals = whole.intervals(&odds.refusals);
        if has_until {
            let never = &whole.all - self.reached.values().sum::<BigUint>();
            let reached = self
                .reached
                .iter()
                .map(|(times, count)| (times.to_string(), count));
            let counts =
                reached.chain((never != BigUint::ZERO).then(|| ("never".to_owned(), &never)));
            let until = counts
                .map(|(times, count)| (times, whole.chance(count)))
                .collect();
            odds.until_intervals = whole.intervals(&until);
            odds.until = Some(until);
        }
        odds
    }
}

/// What the counts are parts of.
struct Whole {
    all: BigUint,
    is_exact: bool,
}

impl Whole {
    fn chance(&self, count: &BigUint) -> Chance {
        let fraction = || {
            let common = count.gcd(&self.all);
            format!("{}/{}", count / &common, &self.all / &common)
        };
        Chance {
            share: share(count, &self.all),
            fraction: self.is_exact.then(fraction),
        }
    }

    /// The number of samples, if it has any.
    fn samples(&self) -> Option<f64> {
        self.all.to_f64().filter(|_| !self.is_exact)
    }

    /// Wilson's intervals, which stay sound for rare results.
    fn intervals(&self, chances: &IndexMap<String, Chance>) -> IndexMap<String, [f64; 2]> {
        let interval = |(key, chance): (&String, &Chance)| {
            let (n, p) = (self.samples()?, chance.share);
            let middle = p + Z * Z / (2.0 * n);
            let margin = Z * (p * (1.0 - p) / n + Z * Z / (4.0 * n * n)).sqrt();
            let [low, high] = [middle - margin, middle + margin].map(|end| end / (1.0 + Z * Z / n));
            Some((key.clone(), [low.clamp(0.0, p), high.clamp(p, 1.0)]))
        };
        chances.iter().filter_map(interval).collect()
    }

    fn of_field(&self, values: CountedValues) -> FieldOdds {
        let mut values: Vec<(Value, BigUint)> = values.into_values().collect();
        values.sort_by(|(one, _), (other, _)| numbers_first(one, other));
        let odds = values
            .iter()
            .map(|(value, count)| (value.to_string(), self.chance(count)))
            .collect();
        let mean = self.mean(&values);
        FieldOdds {
            intervals: self.intervals(&odds),
            odds,
            mean,
            mean_interval: mean.and_then(|mean| self.interval_of_mean(mean, &values)),
        }
    }

    /// Whole numbers are summed exactly, so that the mean is rounded only once.
    fn mean(&self, values: &[(Value, BigUint)]) -> Option<f64> {
        let (mut of_whole, mut of_others) = (BigInt::ZERO, 0.0);
        for (value, count) in values {
            match value.as_integer() {
                Some(integer) => of_whole += BigInt::from(count.clone()) * integer,
                None => of_others += value.as_number()? * share(count, &self.all),
            }
        }
        let size = share(of_whole.magnitude(), &self.all);
        Some(
            of_others
                + if of_whole.sign() == Sign::Minus {
                    -size
                } else {
                    size
                },
        )
    }

    fn interval_of_mean(&self, mean: f64, values: &[(Value, BigUint)]) -> Option<[f64; 2]> {
        let samples = self.samples().filter(|samples| *samples > 1.0)?;
        let square = |(value, count): &(Value, BigUint)| {
            Some((value.as_number()? - mean).powi(2) * count.to_f64()?)
        };
        let variance = values.iter().map(square).sum::<Option<f64>>()? / (samples - 1.0);
        let margin = Z * (variance / samples).sqrt();
        Some([mean - margin, mean + margin])
    }
}

/// Numbers rising, then `true`, then all others as they were.
fn numbers_first(one: &Value, other: &Value) -> Ordering {
    let rank = |value: &Value| (value.as_number().is_none(), value.as_bool() != Some(true));
    let as_number = |value: &Value| value.as_number().unwrap_or(0.0);
    let by_number = as_number(one).total_cmp(&as_number(other));
    rank(one)
        .cmp(&rank(other))
        .then(by_number)
        .then(one.as_integer().cmp(&other.as_integer()))
}

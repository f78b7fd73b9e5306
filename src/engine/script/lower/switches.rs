//! `switch`.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::HashMap;
use rhai::{Expr, RangeCase, SwitchCasesCollection};
use smallvec::SmallVec;

use super::code::Code;
use super::lowerer::{CHEAP_BRANCH, Lowerer, Lowering};
use crate::engine::script::convert::to_dynamic;
use crate::value::Value;

impl<'a> Lowerer<'a> {
    pub fn switch(&mut self, subject: &'a Expr, arms: &'a SwitchCasesCollection) -> Lowering {
        let subject = self.operand(subject)?;
        let cases = Cases::new(arms);
        // For a constant, the first arm that fits is the result, unless it has a guard.
        if let Some(value) = subject.constant()
            && let Some(candidates) = cases.candidates(value)
            && let Some(&arm) = candidates.first()
            && matches!(arms.expressions[arm].lhs, Expr::BoolConstant(true, _))
        {
            return self.expression(&arms.expressions[arm].rhs);
        }
        let mut lowered = Vec::new();
        for arm in &arms.expressions {
            let guard = self.operand(&arm.lhs)?;
            let result = self.metered(CHEAP_BRANCH, |lowerer| lowerer.expression(&arm.rhs))?;
            lowered.push((guard, result));
        }
        Ok(Code::new(move |frame| {
            let value = subject.run(frame)?;
            for arm in cases.candidates(&value)? {
                let (guard, result) = &lowered[arm];
                if guard.test(frame)? {
                    return result.run(frame);
                }
            }
            Some(Value::Null)
        }))
    }
}

/// Which arms of a `switch` a value leads to. An arm is given by its position.
struct Cases {
    by_hash: HashMap<u64, Vec<usize>>,
    ranges: Vec<RangeCase>,
    default: Option<usize>,
}

impl Cases {
    fn new(arms: &SwitchCasesCollection) -> Self {
        let by_hash = arms
            .cases
            .iter()
            .map(|(hash, case)| (*hash, case.blocks.to_vec()));
        Self {
            by_hash: by_hash.collect(),
            ranges: arms.ranges.to_vec(),
            default: arms.def_case,
        }
    }

    /// The arms that fit a value, in the order in which Rhai tries their guards. Lists, maps and
    /// elements are left to the interpreter.
    fn candidates(&self, value: &Value) -> Option<SmallVec<[usize; 4]>> {
        if matches!(value, Value::List(_) | Value::Map(_) | Value::Element(_)) {
            return None;
        }
        let value = to_dynamic(value);
        let mut arms = SmallVec::new();
        if let Some(equal) = self.by_hash.get(&case_hash(&value)) {
            arms.extend_from_slice(equal);
        }
        for range in &self.ranges {
            if range.contains(&value) {
                arms.push(range.index());
            }
        }
        if let Some(default) = self.default {
            arms.push(default);
        }
        Some(arms)
    }
}

/// The tree keeps only the hashes of a switch's cases, and Rhai does not export the function that
/// makes them.
fn case_hash(value: &rhai::Dynamic) -> u64 {
    let mut hasher = match *rhai::config::hashing::get_hashing_seed() {
        Some([a, b, c, d]) if a | b | c | d != 0 => {
            ahash::RandomState::with_seeds(a, b, c, d).build_hasher()
        }
        _ => ahash::AHasher::default(),
    };
    value.hash(&mut hasher);
    hasher.finish()
}

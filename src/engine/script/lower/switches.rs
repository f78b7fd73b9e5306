//! `switch`.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::HashMap;
use rhai::{Expr, SwitchCasesCollection};
use smallvec::SmallVec;

use super::code::Code;
use super::lowerer::{CHEAP_BRANCH, Lowerer, Lowering};
use super::operators::size_of_item;
use crate::engine::script::convert::to_dynamic;
use crate::value::Value;

impl<'a> Lowerer<'a> {
    pub fn switch(&mut self, subject: &'a Expr, arms: &'a SwitchCasesCollection) -> Lowering {
        let subject = self.operand(subject)?;

        let cases: HashMap<u64, Vec<usize>> = arms
            .cases
            .iter()
            .map(|(hash, case)| (*hash, case.blocks.to_vec()))
            .collect();
        let (ranges, default) = (arms.ranges.to_vec(), arms.def_case);
        let candidates = move |value: &Value| {
            let dynamic = size_of_item(value)
                .filter(|_| value.as_element().is_none())
                .map(|_| to_dynamic(value))?;
            let by_range = ranges
                .iter()
                .filter(|range| range.contains(&dynamic))
                .map(|range| range.index());
            Some(
                cases
                    .get(&case_hash(&dynamic))
                    .into_iter()
                    .flatten()
                    .copied()
                    .chain(by_range)
                    .chain(default)
                    .collect::<SmallVec<[usize; 4]>>(),
            )
        };
        let known = subject.constant().and_then(&candidates);
        let has_no_guard =
            |arm: &usize| matches!(arms.expressions[*arm].lhs, Expr::BoolConstant(true, _));
        if let Some(&arm) = known
            .as_ref()
            .and_then(|arms| arms.first())
            .filter(|arm| has_no_guard(arm))
        {
            return self.expression(&arms.expressions[arm].rhs);
        }
        let lowered = arms.expressions.iter().map(|arm| {
            Ok((
                self.operand(&arm.lhs)?,
                self.metered(CHEAP_BRANCH, |lowerer| lowerer.expression(&arm.rhs))?,
            ))
        });
        let arms = lowered.collect::<Lowering<Vec<_>>>()?;
        Ok(Code::new(move |frame| {
            for (guard, result) in candidates(&subject.run(frame)?)?
                .into_iter()
                .map(|arm| &arms[arm])
            {
                if guard.test(frame)? {
                    return result.run(frame);
                }
            }
            Some(Value::Null)
        }))
    }
}

/// The tree keeps only the hashes of a switch's cases, and Rhai does not export the function that makes them.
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

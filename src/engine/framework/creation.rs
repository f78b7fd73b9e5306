//! The checks that every creation and every edit passes: method, inputs, pools.

use std::collections::BTreeMap;

use super::declaration::Framework;
use super::input::{Accepted, accept_all};
use crate::dice::Roll;
use crate::value::Values;

/// The record of an element's rolls, by pool.
pub type PoolRolls = BTreeMap<String, Vec<Roll>>;

/// The inputs with their defaults, and every problem. A pool's problems have its id as their key.
pub fn accept_inputs(framework: &Framework, given: &Values, rolls: &PoolRolls) -> Accepted {
    let Accepted {
        mut values,
        problems: mut input_problems,
    } = accept_all(&framework.inputs, given, &[]);
    let mut problems = Vec::new();
    let mut pool_problems = Vec::new();
    for (id, pool) in &framework.pools {
        match pool.method(&framework.inputs, given) {
            // A pool over rows has no inputs to check here.
            Ok(_) if pool.rows.is_some() => {}
            Ok(method) => {
                let violations = method.violations(
                    &pool.inputs,
                    pool.values(&values).as_deref(),
                    rolls.get(id).map(Vec::as_slice),
                );
                for violation in violations {
                    pool_problems.push((id.clone(), pool.unsatisfied(id, method, violation)));
                }
            }
            Err(mut finding) => {
                let key = pool.method_input.clone().unwrap_or_default();
                input_problems.retain(|(about, _)| *about != key);
                finding.message = format!(
                    "pool `{id}` is not satisfied: {} ({})",
                    finding.code, finding.message
                );
                problems.push((key, finding));
            }
        }
    }
    for effect in &framework.effect_inputs {
        effect.normalize(&mut values);
        for (key, problem) in &mut input_problems {
            effect.advise(key, problem);
        }
    }
    problems.extend(input_problems);
    for effect in &framework.effect_inputs {
        if let Some(problem) = effect.check_amount(&framework.inputs, &values) {
            problems.push(problem);
        }
    }
    problems.extend(pool_problems);
    // A problem with a value whose declaration is broken would only repeat that mistake.
    problems.retain(|(key, _)| !framework.lacks_names && !framework.broken.contains(key));
    Accepted { values, problems }
}

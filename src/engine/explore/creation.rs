//! Random inputs that satisfy a framework's pools.

use super::chance::Chance;
use crate::engine::framework::{Framework, Method, Pool, PoolRolls};
use crate::value::{Value, Values};

/// A constructor or a budget from a field may still refuse them. `thrift` rises with each attempt.
pub fn inputs(chance: &mut Chance, framework: &Framework, thrift: usize) -> (Values, PoolRolls) {
    let mut inputs = chance.values(&framework.inputs);
    let mut rolls = PoolRolls::new();
    for effect in &framework.effect_inputs {
        let each = effect.bounds(&inputs);
        if let Some(key) = &effect.amount {
            inputs.insert(key.clone(), each.clamp(chance.between(-10, 10)).into());
        }
    }
    for (id, pool) in framework
        .pools
        .iter()
        .filter(|(_, pool)| pool.rows.is_none())
    {
        let Ok(method) = pool.method(&framework.inputs, &inputs) else {
            continue;
        };
        let values = match (method, pool.dice()) {
            (Method::Roll(_), Some(dice)) => {
                let rolled = rolls.entry(id.clone()).or_insert(
                    pool.inputs
                        .iter()
                        .map(|_| dice.roll_from(&mut chance.random))
                        .collect(),
                );
                rolled.iter().map(|roll| roll.total).collect()
            }
            (Method::StandardArray(_), _) => chance.shuffled(method.listed_values().to_vec()),
            _ => within_budget(chance, framework, pool, method, thrift),
        };
        inputs.extend(
            pool.inputs
                .iter()
                .cloned()
                .zip(values.into_iter().map(Value::from)),
        );
    }
    (inputs, rolls)
}

fn within_budget(
    chance: &mut Chance,
    framework: &Framework,
    pool: &Pool,
    method: Method<'_>,
    thrift: usize,
) -> Vec<i64> {
    let (least, most) = method.range().map_or((0, 0), |range| range.into_inner());
    let bounds = |key: &String| {
        let input = &framework.inputs[key];
        let [min, max] =
            [&input.min, &input.max].map(|bound| bound.as_ref().and_then(Value::as_integer));
        (
            least.max(min.unwrap_or(least)),
            most.min(max.unwrap_or(most)),
        )
    };
    let bounds: Vec<(i64, i64)> = pool.inputs.iter().map(bounds).collect();
    let mut values: Vec<i64> = bounds.iter().map(|(least, _)| *least).collect();
    let has_points = method.budget().is_some();
    let budget = method.budget().and_then(|(_, budget)| budget.fixed());
    for position in chance.shuffled((0..values.len()).collect()) {
        let (least, most) = bounds[position];
        let halvings = if has_points && budget.is_none() {
            thrift.min(62)
        } else {
            0
        };
        values[position] = least + (chance.between(least, most).saturating_sub(least) >> halvings);
        while values[position] > least
            && budget.is_some_and(|budget| method.spent(&values) > budget)
        {
            values[position] -= 1 + (values[position] - least) / 16;
        }
    }
    values
}

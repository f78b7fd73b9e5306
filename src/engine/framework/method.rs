//! The five ways to fill a pool.

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use serde::Deserialize;

use super::amount::Amount;
use crate::diagnostic::{Diagnostic, Findings, counted};
use crate::dice::{Dice, Roll};
use crate::json::JsonLocation;

const MOST_POINT_BUY_VALUES: i64 = 64;
const BUDGETS: RangeInclusive<i64> = 0..=1000;
const BONUSES: RangeInclusive<i64> = -20..=100;
const MULTIPLIERS: RangeInclusive<i64> = 1..=10;

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Methods {
    /// These values, in any order.
    standard_array: Option<StandardArray>,
    /// Each value has a cost, and together they stay within the budget.
    point_buy: Option<PointBuy>,
    /// Any values in a range.
    manual: Option<Manual>,
    /// The engine rolls, and the player assigns the totals.
    roll: Option<Rolled>,
    /// The values add up to at most the total.
    budget: Option<Budget>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct StandardArray {
    values: Vec<i64>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PointBuy {
    budget: Amount,
    min: i64,
    max: i64,
    costs: IndexMap<String, i64>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Manual {
    min: i64,
    max: i64,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Rolled {
    /// One group, such as `3d6` or `4d6dl1`.
    dice: String,
    /// The number of the pool's inputs.
    count: i64,
    bonus: Option<i64>,
    /// Applied after the bonus.
    multiplier: Option<i64>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Budget {
    total: Amount,
    min: i64,
    max: i64,
}

#[derive(Clone, Copy)]
pub enum Method<'a> {
    StandardArray(&'a StandardArray),
    PointBuy(&'a PointBuy),
    Manual(&'a Manual),
    Roll(&'a Rolled),
    Budget(&'a Budget),
}

/// A refusal's code, and the particulars.
pub type Violation = (&'static str, String);

impl Methods {
    pub fn iter(&self) -> impl Iterator<Item = Method<'_>> {
        [
            self.standard_array.as_ref().map(Method::StandardArray),
            self.point_buy.as_ref().map(Method::PointBuy),
            self.manual.as_ref().map(Method::Manual),
            self.roll.as_ref().map(Method::Roll),
            self.budget.as_ref().map(Method::Budget),
        ]
        .into_iter()
        .flatten()
    }

    /// The dice of the `roll` method, bonus and multiplier included.
    pub fn dice(&self) -> Option<Dice> {
        self.roll.as_ref()?.dice()
    }
}

impl<'a> Method<'a> {
    pub fn name(self) -> &'static str {
        match self {
            Self::StandardArray(_) => "standardArray",
            Self::PointBuy(_) => "pointBuy",
            Self::Manual(_) => "manual",
            Self::Roll(_) => "roll",
            Self::Budget(_) => "budget",
        }
    }

    pub(super) fn check_declaration(
        self,
        inputs: usize,
        location: &JsonLocation,
        findings: &mut Findings,
    ) {
        let mut check = MethodChecker { location, findings };
        match self {
            Self::StandardArray(array) if array.values.len() != inputs => {
                let values = counted(array.values.len(), "value");
                let inputs = counted(inputs, "input");
                check.fail(
                    "values",
                    format!(
                        "the array has {values} for {inputs}: give exactly one value per input."
                    ),
                );
            }
            Self::StandardArray(_) => {}
            Self::PointBuy(point_buy) => point_buy.check_declaration(&mut check),
            Self::Manual(manual) => check.ordered(manual.min, manual.max),
            Self::Roll(rolled) => rolled.check_declaration(inputs, &mut check),
            Self::Budget(budget) => {
                check.ordered(budget.min, budget.max);
                check.budget("total", &budget.total);
            }
        }
    }

    /// Values that a player must take, and that every input therefore has to allow.
    pub(super) fn forced_values(self) -> Option<RangeInclusive<i64>> {
        match self {
            Self::Roll(rolled) => rolled.dice().map(|dice| dice.range()),
            _ => None,
        }
    }

    /// Values that a player must give to some input.
    pub fn listed_values(self) -> &'a [i64] {
        if let Self::StandardArray(array) = self {
            &array.values
        } else {
            &[]
        }
    }

    /// What each value costs, for `pointBuy`.
    pub fn costs(self) -> Option<&'a IndexMap<String, i64>> {
        if let Self::PointBuy(point_buy) = self {
            Some(&point_buy.costs)
        } else {
            None
        }
    }

    /// The key that declares the points, and their amount, for the two methods that have points.
    pub fn budget(self) -> Option<(&'static str, &'a Amount)> {
        match self {
            Self::PointBuy(point_buy) => Some(("budget", &point_buy.budget)),
            Self::Budget(budget) => Some(("total", &budget.total)),
            _ => None,
        }
    }

    /// The points that these values cost; 0 for a method without any.
    pub fn spent(self, values: &[i64]) -> i64 {
        let cost = |value: &i64| match self {
            Self::PointBuy(point_buy) => point_buy
                .costs
                .get(&value.to_string())
                .copied()
                .unwrap_or(0),
            Self::Budget(_) => *value,
            _ => 0,
        };
        values.iter().map(cost).fold(0, i64::saturating_add)
    }

    pub fn overspent(self, spent: i64, points: i64) -> Option<Violation> {
        let code = if matches!(self, Self::PointBuy(_)) {
            "pointBuy.budget"
        } else {
            "budget.total"
        };
        (spent > points).then(|| (code, format!("{spent} points are spent, of {points}")))
    }

    /// The values that a player may type.
    pub fn range(self) -> Option<RangeInclusive<i64>> {
        match self {
            Self::PointBuy(PointBuy { min, max, .. })
            | Self::Manual(Manual { min, max })
            | Self::Budget(Budget { min, max, .. }) => Some(*min..=*max),
            Self::StandardArray(_) | Self::Roll(_) => None,
        }
    }

    pub fn outside(self, key: &str, value: i64) -> Option<Violation> {
        let (min, max) = self
            .range()
            .filter(|range| !range.contains(&value))?
            .into_inner();
        let code = match self {
            Self::PointBuy(_) => "pointBuy.range",
            Self::Manual(_) => "manual.range",
            _ => "budget.range",
        };
        Some((code, format!("`{key}` is {value}, outside {min} to {max}")))
    }

    /// What is wrong with a pool's values. `values` is `None` if some are missing.
    pub(super) fn violations(
        self,
        keys: &[String],
        values: Option<&[i64]>,
        rolls: Option<&[Roll]>,
    ) -> Vec<Violation> {
        match self {
            Self::StandardArray(array) => {
                Vec::from_iter(mismatch("standardArray.values", values, &array.values))
            }
            Self::Roll(rolled) => rolled.violations(keys.len(), values, rolls),
            _ => {
                let mut violations = Vec::new();
                let Some(values) = values else {
                    return violations;
                };
                for (key, value) in keys.iter().zip(values) {
                    if let Some(violation) = self.outside(key, *value) {
                        violations.push(violation);
                    }
                }
                // A budget that comes from a field is only known once the element exists.
                if let Some((_, &Amount::Fixed(points))) = self.budget()
                    && let Some(violation) = self.overspent(self.spent(values), points)
                {
                    violations.push(violation);
                }
                violations
            }
        }
    }
}

fn mismatch(code: &'static str, values: Option<&[i64]>, wanted: &[i64]) -> Option<Violation> {
    let sorted = |values: &[i64]| {
        let mut values = values.to_vec();
        values.sort_unstable();
        values
    };
    let values = values?;
    if sorted(values) == sorted(wanted) {
        return None;
    }
    Some((
        code,
        format!("the values {values:?} must be {wanted:?}, in any order"),
    ))
}

impl PointBuy {
    fn check_declaration(&self, check: &mut MethodChecker<'_>) {
        check.ordered(self.min, self.max);
        check.budget("budget", &self.budget);
        if self.max.saturating_sub(self.min) >= MOST_POINT_BUY_VALUES {
            let message =
                format!("pointBuy spans at most {MOST_POINT_BUY_VALUES} values from min to max");
            check.fail("max", message);
            return;
        }
        let allowed = self.min..=self.max;
        for value in allowed.clone() {
            if !self.costs.contains_key(&value.to_string()) {
                check.fail("costs", format!("pointBuy costs has no entry for {value}"));
            }
        }
        for key in self.costs.keys() {
            if !key
                .parse::<i64>()
                .is_ok_and(|value| allowed.contains(&value))
            {
                let message = format!(
                    "`{key}` is no value from {} to {}, so this cost is never used",
                    self.min, self.max
                );
                let finding = Diagnostic::warning("pool.unused-cost", message);
                let location = check.location.key("costs").key(key);
                check.findings.push(location.mark_key(finding));
            }
        }
    }
}

impl Rolled {
    fn group(&self) -> Option<Dice> {
        let dice = Dice::parse(&self.dice).ok()?;
        let is_bare = !dice.notation().contains(['+', '-', '*', '(']);
        let group = dice.as_group().filter(|_| is_bare)?;
        let names_every_die = group.keep.count == group.count && self.dice.contains(['k', 'K']);
        let is_small = (1..=10).contains(&group.count) && group.die.sides() <= 100;
        (is_small && !names_every_die).then_some(dice)
    }

    fn dice(&self) -> Option<Dice> {
        let bonus = self.bonus.unwrap_or(0);
        let multiplier = self.multiplier.unwrap_or(1);
        if !BONUSES.contains(&bonus) || !MULTIPLIERS.contains(&multiplier) {
            return None;
        }
        self.group()?.adjusted(bonus, multiplier).ok()
    }

    fn check_declaration(&self, inputs: usize, check: &mut MethodChecker<'_>) {
        if self.group().is_none() {
            let message = format!(
                "The roll dice must be one group such as `3d6` or `4d6dl1`, not `{}`",
                self.dice
            );
            let finding = check.location.key("dice").error("pool.method", message);
            let finding = finding.hint(
                "a group has up to 10 dice of up to 100 sides, and drops or keeps some but not all",
            );
            check.findings.push(
                finding
                    .hint("write a bonus or a multiplier with the keys `bonus` and `multiplier`"),
            );
        }
        if usize::try_from(self.count) != Ok(inputs) {
            let inputs = counted(inputs, "input");
            check.fail(
                "count",
                format!(
                    "count is {} for {inputs}: give exactly one roll per input.",
                    self.count
                ),
            );
        }
        check.within("bonus", self.bonus.unwrap_or(0), BONUSES);
        check.within("multiplier", self.multiplier.unwrap_or(1), MULTIPLIERS);
    }

    fn violations(
        &self,
        inputs: usize,
        values: Option<&[i64]>,
        rolls: Option<&[Roll]>,
    ) -> Vec<Violation> {
        let Some(rolls) = rolls else {
            return vec![(
                "roll.missing",
                "these values are rolled at creation, and there is no record of a roll".to_owned(),
            )];
        };
        let totals: Vec<i64> = rolls.iter().map(|roll| roll.total).collect();
        let range = self.dice().map(|dice| dice.range());
        let is_possible = |total: &i64| {
            range.as_ref().is_some_and(|range| range.contains(total))
                && total % self.multiplier.unwrap_or(1) == 0
        };
        let mut violations = Vec::new();
        if totals.len() != inputs {
            let rolls = counted(totals.len(), "roll");
            let inputs = counted(inputs, "input");
            let message = format!("{rolls} for {inputs}: give exactly one roll per input.");
            violations.push(("roll.count", message));
        }
        for total in &totals {
            if !is_possible(total) {
                violations.push(("roll.total", format!("the dice cannot give {total}")));
            }
        }
        if totals.len() == inputs
            && let Some(violation) = mismatch("roll.assignment", values, &totals)
        {
            violations.push(violation);
        }
        violations
    }
}

/// Reports the mistakes in one method's declaration.
struct MethodChecker<'a> {
    location: &'a JsonLocation,
    findings: &'a mut Findings,
}

impl MethodChecker<'_> {
    fn fail(&mut self, key: &str, message: String) {
        self.findings
            .push(self.location.key(key).error("pool.method", message));
    }

    fn ordered(&mut self, min: i64, max: i64) {
        if min > max {
            self.fail(
                "min",
                format!("`min` is {min}, which is more than the `max` of {max}"),
            );
        }
    }

    fn budget(&mut self, key: &str, budget: &Amount) {
        budget.check(false, &self.location.key(key), self.findings);
        self.within(key, budget.fixed().unwrap_or(0), BUDGETS);
    }

    fn within(&mut self, key: &str, value: i64, allowed: RangeInclusive<i64>) {
        if !allowed.contains(&value) {
            self.fail(
                key,
                format!(
                    "`{key}` must be from {} to {}, not {value}",
                    allowed.start(),
                    allowed.end()
                ),
            );
        }
    }
}

//! From `--set key=value` and `--pick slot=id,id` to values and plans.

use indexmap::IndexMap;

use super::arguments::Assignment;
use crate::value::comma_separated;
use crate::view::InputView;
use crate::{Diagnostic, Plan, Value};

/// Reads each value as its input's type. What does not fit stays text, for the engine to refuse.
pub fn typed<'a>(
    assignments: impl IntoIterator<Item = &'a Assignment>,
    inputs: &[InputView],
) -> Result<IndexMap<&'a str, Value>, Diagnostic> {
    let mut values = IndexMap::new();
    for (key, text) in assignments {
        let value = match inputs.iter().find(|input| input.key == *key) {
            Some(input) => input.parse(text),
            None => text.as_str().into(),
        };
        if values.insert(key.as_str(), value).is_some() {
            return Err(Diagnostic::error(
                "input.repeated",
                format!("`{key}` is given twice"),
            ));
        }
    }
    Ok(values)
}

/// The same slot may be given several times.
pub fn with_picks(plan: Plan, assignments: &[Assignment]) -> Plan {
    let mut picks = IndexMap::<&str, Vec<&str>>::new();
    for (slot, ids) in assignments {
        picks.entry(slot).or_default().extend(comma_separated(ids));
    }
    picks
        .into_iter()
        .fold(plan, |plan, (slot, ids)| plan.pick(slot, ids))
}

//! An input that names a modifier reads as the modifier's label. A saved world has its key, so that
//! the label can be reworded or translated.

use super::history::History;
use crate::engine::framework::{EffectInputs, Framework, Frameworks};
use crate::value::Value;

/// Changes a field's value for saving, if it is such a label.
pub fn label_to_key(frameworks: &Frameworks, framework: &str, input: &str, value: &mut Value) {
    if let Some((_, effect)) = effect_of(frameworks, framework, input)
        && let Some(key) = value.as_text().and_then(|label| effect.key_of(label))
    {
        *value = key.into();
    }
}

/// Gives each such key today's label, also where a migration has renamed the modifier.
pub fn keys_to_labels(history: &mut History, frameworks: &Frameworks) {
    let versions = history.versions.clone();
    history.for_each_value(|framework, input, value| {
        let (Some((framework, effect)), Some(mut key)) =
            (effect_of(frameworks, framework, input), value.as_text())
        else {
            return;
        };
        for &holder in &framework.holders {
            for pending in frameworks[holder].migrations_since(&versions) {
                key = pending.migration.key(key).unwrap_or(key);
            }
        }
        if let Some(label) = effect.label_of(key) {
            *value = label.into();
        }
    });
}

fn effect_of<'a>(
    frameworks: &'a Frameworks,
    framework: &str,
    input: &str,
) -> Option<(&'a Framework, &'a EffectInputs)> {
    let framework = frameworks.get(framework)?;
    let mut effects = framework.effect_inputs.iter();
    Some((framework, effects.find(|effect| effect.target == input)?))
}

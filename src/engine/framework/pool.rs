//! Pools: groups of integer inputs that a player fills together.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;
use serde::Deserialize;

use super::input::{Input, InputType};
use super::method::{Method, Methods, Violation};
use crate::diagnostic::{Diagnostic, Findings, quoted_list};
use crate::dice::Dice;
use crate::json::JsonLocation;
use crate::value::{Value, Values};

const MOST_POOLS: usize = 4;
const MOST_INPUTS: usize = 64;

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Pool {
    pub label: Option<String>,
    #[serde(default)]
    pub inputs: Vec<String>,
    /// In place of `inputs`: a row list, and the column of it that the pool covers.
    pub rows: Option<String>,
    pub column: Option<String>,
    /// The input that chooses among several methods. Its options are their names.
    pub method_input: Option<String>,
    pub methods: Methods,
    #[serde(skip)]
    pub location: JsonLocation,
}

impl Pool {
    /// The method that these values choose, or else the method input's default.
    pub fn method(
        &self,
        inputs: &IndexMap<String, Input>,
        values: &Values,
    ) -> Result<Method<'_>, Diagnostic> {
        let Some(key) = &self.method_input else {
            return self.methods.iter().next().ok_or_else(|| {
                self.location
                    .error("method.missing", "the pool has no method")
            });
        };
        let names = || self.methods.iter().map(Method::name);
        let default = || inputs.get(key)?.default_value.as_ref();
        let location = || self.location.key("methodInput");
        let Some(chosen) = values
            .get(key)
            .filter(|value| **value != Value::Null)
            .or_else(default)
        else {
            return Err(location().error(
                "method.missing",
                format!("`{key}` must name a method: {}", quoted_list(names())),
            ));
        };
        if let Some(name) = chosen.as_text()
            && let Some(method) = self.methods.iter().find(|method| method.name() == name)
        {
            return Ok(method);
        }
        let message = format!(
            "`{key}` is {}, which is not a method of this pool",
            chosen.quoted()
        );
        let finding = location().error("method.unknown", message);
        Err(finding.suggest(&chosen.to_string(), names()))
    }

    /// The dice of its `roll` method, if it has one.
    pub fn dice(&self) -> Option<Dice> {
        self.methods.dice()
    }

    /// The dice to roll, if these values choose the `roll` method.
    pub fn chosen_dice(&self, inputs: &IndexMap<String, Input>, values: &Values) -> Option<Dice> {
        match self.method(inputs, values) {
            Ok(Method::Roll(_)) => self.dice(),
            _ => None,
        }
    }

    /// Its inputs' values in order, if all are there.
    pub fn values(&self, values: &Values) -> Option<Vec<i64>> {
        self.inputs
            .iter()
            .map(|key| values.get(key)?.as_integer())
            .collect()
    }

    /// The refusal for what is wrong with its values.
    pub fn unsatisfied(&self, id: &str, method: Method<'_>, violation: Violation) -> Diagnostic {
        let (code, particulars) = violation;
        self.location_of(method).error(
            code,
            format!("pool `{id}` is not satisfied: {code} ({particulars})"),
        )
    }

    fn location_of(&self, method: Method<'_>) -> JsonLocation {
        self.location.key("methods").key(method.name())
    }

    /// The row list and its column, if it covers one.
    pub fn column(&self) -> Option<(&str, &str)> {
        self.rows.as_deref().zip(self.column.as_deref())
    }

    fn check_column(&self, findings: &mut Findings) {
        let problem = if self.column().is_none() || !self.inputs.is_empty() {
            "a pool has either `inputs`, or `rows` and `column`"
        } else if self
            .methods
            .iter()
            .any(|method| matches!(method, Method::StandardArray(_) | Method::Roll(_)))
        {
            "the number of rows is not fixed, \
             so their pool has only the methods `budget`, `pointBuy` and `manual`"
        } else {
            return;
        };
        findings.push(self.location.error("pool.inputs", problem));
    }

    fn check_inputs(&self, inputs: &IndexMap<String, Input>, findings: &mut Findings) {
        if self.rows.is_some() || self.column.is_some() {
            self.check_column(findings);
            return;
        }
        let location = self.location.key("inputs");
        if !(1..=MOST_INPUTS).contains(&self.inputs.len()) {
            findings.push(location.error(
                "pool.inputs",
                format!(
                    "a pool has from 1 to {MOST_INPUTS} inputs, not {}",
                    self.inputs.len()
                ),
            ));
        }
        for (index, key) in self.inputs.iter().enumerate().take(MOST_INPUTS) {
            match inputs.get(key) {
                None => {
                    let finding = location
                        .index(index)
                        .error("reference.input", format!("there is no input `{key}`"));
                    findings.push(finding.suggest(key, inputs.keys()));
                }
                Some(input) if input.value_type != InputType::Integer => {
                    let message = format!(
                        "`{key}` is {}, but a pool's inputs are integers",
                        input.value_type.noun()
                    );
                    findings.push(location.index(index).error("pool.inputs", message));
                }
                Some(input) => self.check_forced_values(key, input, findings),
            }
        }
    }

    fn check_forced_values(&self, key: &str, input: &Input, findings: &mut Findings) {
        for method in self.methods.iter() {
            let Some((least, most)) = method.forced_values().map(|range| range.into_inner()) else {
                continue;
            };
            if [least, most]
                .into_iter()
                .any(|total| input.check_range(key, &total.into()).is_err())
            {
                let message = format!(
                    "the roll gives {least} to {most}, \
                     which reaches outside the min/max of input `{key}`"
                );
                let finding = self.location_of(method).error("pool.method", message);
                findings.push(finding.see("the input", input.location.place()));
            }
        }
    }

    fn check_methods(&self, inputs: &IndexMap<String, Input>, findings: &mut Findings) {
        for method in self.methods.iter() {
            method.check_declaration(self.inputs.len(), &self.location_of(method), findings);
        }
        for method in self.methods.iter() {
            self.check_listed_values(method, inputs, findings);
        }
        if let Err(finding) = self.check_method_input(inputs) {
            findings.push(finding);
        }
    }

    fn check_listed_values(
        &self,
        method: Method<'_>,
        inputs: &IndexMap<String, Input>,
        findings: &mut Findings,
    ) {
        let fits = |value: i64| {
            self.inputs.iter().take(MOST_INPUTS).any(|key| {
                inputs
                    .get(key)
                    .is_none_or(|input| input.check_range(key, &value.into()).is_ok())
            })
        };
        if let Some(value) = method.listed_values().iter().find(|value| !fits(**value)) {
            let message = format!(
                "{value} is outside the min/max of every input, so nobody could use the array"
            );
            let location = self.location_of(method).key("values");
            findings.push(location.error("pool.method", message));
        }
    }

    /// Checks that there is one method, or an input whose options are exactly the methods.
    fn check_method_input(&self, inputs: &IndexMap<String, Input>) -> Result<(), Diagnostic> {
        let names: BTreeSet<&str> = self.methods.iter().map(Method::name).collect();
        if names.is_empty() {
            let location = self.location.key("methods");
            return Err(location.error("pool.method", "A pool declares at least one method."));
        }
        let location = self.location.key("methodInput");
        let Some(key) = &self.method_input else {
            if names.len() == 1 {
                return Ok(());
            }
            return Err(location.error(
                "pool.method-input",
                "a pool with several methods needs a `methodInput`: the input that chooses one",
            ));
        };
        let Some(input) = inputs.get(key) else {
            let finding = location.error("reference.input", format!("there is no input `{key}`"));
            return Err(finding.suggest(key, inputs.keys()));
        };
        let options = input.options.iter().flatten();
        let options: Option<BTreeSet<&str>> = options.map(Value::as_text).collect();
        if options.as_ref() == Some(&names) {
            return Ok(());
        }
        let message = format!(
            "the options of `{key}` must be exactly the pool's methods: {}",
            quoted_list(names)
        );
        let finding = input
            .location
            .key("options")
            .error("pool.method-input", message);
        Err(finding.see("the pool", location.place()))
    }
}

pub(super) fn check_pools(
    pools: &IndexMap<String, Pool>,
    inputs: &IndexMap<String, Input>,
    findings: &mut Findings,
) {
    if let Some((_, first_too_many)) = pools.get_index(MOST_POOLS) {
        let message = format!(
            "a framework has at most {MOST_POOLS} pools, not {}",
            pools.len()
        );
        findings.push(first_too_many.location.error("pool.count", message));
    }
    let mut owners = HashMap::new();
    for (id, pool) in pools {
        pool.check_inputs(inputs, findings);
        pool.check_methods(inputs, findings);
        for (index, key) in pool.inputs.iter().enumerate() {
            if let Some(owner) = owners.insert(key, id) {
                let location = pool.location.key("inputs").index(index);
                findings.push(location.error(
                    "pool.inputs",
                    format!("`{key}` is already in the pool `{owner}`"),
                ));
            }
        }
    }
}

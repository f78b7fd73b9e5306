//! What a plugin can do in a transaction.

use std::collections::BTreeMap;
use std::fmt;

use super::stored::{Changed, Stored, typed};
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::dice::{Dice, Roll};
use crate::engine::framework::PoolRolls;
use crate::engine::project::Script;
use crate::engine::runtime::{self, Author, DiceSource, Rule};
use crate::engine::script::Host;
use crate::engine::state::Change;
use crate::limits::Limits;
use crate::value::{Element, Value, Values, require_valid_id};

/// A running transaction, for a plugin whose data is `D`. All that it does is committed whole or
/// not at all, and a method that fails has done nothing.
///
/// The plugin's own writes are facts: only their names and types are checked, and no guard is asked
/// to permit them. What it has scripts do is checked like any action.
pub struct Transaction<'t, 'w, D> {
    inner: &'t mut runtime::Transaction<'w>,
    plugin: usize,
    data: &'t D,
}

impl<'t, 'w, D: 'static> Transaction<'t, 'w, D> {
    pub(super) fn lend<T>(
        inner: &mut runtime::Transaction<'w>,
        plugin: usize,
        work: impl FnOnce(&mut Transaction<'_, 'w, D>) -> T,
    ) -> T {
        let data = inner.state().plugin_data()[plugin].clone();
        work(&mut Transaction {
            inner,
            plugin,
            data: typed(&data),
        })
    }

    /// The plugin's data for this world.
    pub fn data(&self) -> &'t D {
        self.data
    }

    /// What the plugin's state has under a key.
    pub fn state(&mut self, key: &str) -> Result<Value> {
        self.inner.reader().plugin_state(self.plugin, key)
    }

    /// Stores a value in the plugin's state; nothing removes the key. Like any write it is rolled
    /// back, saved and undone.
    pub fn set_state(&mut self, key: &str, value: impl Into<Value>) -> Result<()> {
        let value = value.into();
        value.require_storable(self.inner.rules().limits.nesting / 2)?;
        let plugin = Element::outside(&self.inner.rules().plugins[self.plugin].name);
        let key = key.to_owned();
        self.write(&plugin, Change::PluginSet { key, value })
    }

    /// Reads an input, a stored value, a ledger field, a modifier or a list.
    pub fn get(&mut self, element: &Element, key: &str) -> Result<Value> {
        self.inner.reader().read(element, key)
    }

    /// The living element or the preset with this id.
    pub fn find(&self, framework: &str, id: &str) -> Option<Element> {
        let record = self.inner.store().find(framework, id)?;
        (!record.deleted).then(|| record.element.clone())
    }

    /// A living element's stored values.
    pub fn stored(&self, element: &Element) -> Result<Stored<'_>> {
        Ok(Stored(self.inner.store().living(element)?))
    }

    /// The same for a framework's presets, and then for its living elements.
    pub fn all_stored(&self, framework: &str) -> Vec<Stored<'_>> {
        Stored::all(self.inner.store(), framework)
    }

    /// What the transaction has made of a living element so far.
    pub fn changed(&self, element: &Element) -> Result<Changed<'_>> {
        self.inner.changed(element).map(Changed)
    }

    /// Stores a value in a field.
    pub fn set(&mut self, element: &Element, key: &str, value: impl Into<Value>) -> Result<()> {
        let value = value.into();
        value.require_storable(self.inner.rules().limits.nesting / 2)?;
        self.inner
            .all_or_nothing(|inner| inner.set_field(element, key, value, Author::Host))
    }

    /// Appends an entry to a list.
    pub fn add_entry(&mut self, holder: &Element, key: &str, entry: &Element) -> Result<()> {
        let change = Change::ListAdd {
            key: key.to_owned(),
            entry: entry.clone(),
        };
        self.write(holder, change)
    }

    /// Takes the first such entry out of a list.
    pub fn remove_entry(&mut self, holder: &Element, key: &str, entry: &Element) -> Result<()> {
        let change = Change::ListRemove {
            key: key.to_owned(),
            entry: entry.clone(),
        };
        self.write(holder, change)
    }

    /// Makes an element from the program's own data. Its id may be that of a deleted one. Without
    /// an id it gets the next that is unused, such as `ship-3`.
    pub fn create<K: Into<String>>(
        &mut self,
        framework: &str,
        id: Option<&str>,
        inputs: impl IntoIterator<Item = (K, Value)>,
    ) -> Result<Element> {
        let store = self.inner.store();
        let id = id.map_or_else(|| store.unused_id(framework, framework), str::to_owned);
        require_valid_id(&id)?;
        let element = Element::new(framework, &id, store.next_index());
        let inputs: Values = inputs
            .into_iter()
            .map(|(key, value)| (key.into(), value))
            .collect();
        let change = Change::Create {
            inputs,
            rolls: PoolRolls::new(),
        };
        self.write(&element, change)?;
        Ok(element)
    }

    /// Takes an element out of every list, and out of the world.
    pub fn delete(&mut self, element: &Element) -> Result<()> {
        self.inner
            .all_or_nothing(|inner| inner.delete(element, Author::Host))
    }

    fn write(&mut self, element: &Element, change: Change) -> Result<()> {
        self.inner
            .all_or_nothing(|inner| inner.write_as(Author::Host, element, change))
    }

    /// Rolls dice such as `2d6+1`, and notes the roll in the journal.
    pub fn roll(&mut self, notation: &str) -> Result<Roll> {
        let dice = Dice::parse(notation)?;
        self.charge(10 + dice.count() as usize)?;
        self.inner.roll(&dice)
    }

    /// Adds a line to the journal's entry.
    pub fn say(&mut self, line: impl Into<String>) {
        self.inner.say(line.into());
    }

    /// The lines that have been said so far.
    pub fn said(&self) -> &[String] {
        self.inner.said()
    }

    /// One text of one of the project's templates.
    pub fn render(&mut self, path: &str, values: &BTreeMap<String, Value>) -> Result<String> {
        self.inner.render(path, None, values)
    }

    /// Calls a script's function with as many of the arguments as it takes, and gives its result.
    pub fn call(&mut self, script: &str, function: &str, arguments: &[Value]) -> Result<Value> {
        let rule = self.rule(script, function, arguments.len())?;
        self.inner
            .all_or_nothing(|inner| inner.evaluate(rule, arguments))
    }

    /// The same for a hook whose result does not count, so that it may end in any expression.
    pub fn run(&mut self, script: &str, function: &str, arguments: &[Value]) -> Result<()> {
        let rule = self.rule(script, function, arguments.len())?;
        self.inner
            .all_or_nothing(|inner| inner.execute(rule, arguments))
    }

    fn rule(&self, path: &str, name: &str, given: usize) -> Result<Rule, Diagnostic> {
        let rules = self.inner.rules();
        let Some(script) = Script::find(rules, path) else {
            let message = format!("the project has no script `{path}`");
            return Err(
                Diagnostic::error("file.missing", message).suggest(path, rules.scripts.paths())
            );
        };
        let Some(function) = script.function(name) else {
            let finding =
                Diagnostic::error("reference.function", format!("`{path}` has no `fn {name}`"));
            let known = script.functions().map(|function| function.name());
            return Err(finding.at(script.place(0..0)).suggest(name, known));
        };
        let wanted = function.parameters().len();
        if wanted > given {
            let message = format!(
                "`{name}` takes {}, and the program gives {given}",
                counted(wanted, "argument")
            );
            return Err(Diagnostic::error("script.arguments", message).at(function.place()));
        }
        Ok(function.rule)
    }

    /// Calls a primitive such as `element.act` or `effect.add`, as a script would.
    pub fn primitive(&mut self, name: &str, arguments: &[Value]) -> Result<Value> {
        let known = &self.inner.rules().primitives;
        let arity = arguments.len();
        let found = known
            .iter()
            .position(|other| other.name == name && other.parameters.len() == arity);
        let Some(index) = found else {
            let message = format!("there is no primitive `{name}` that takes {arity} arguments");
            let finding = Diagnostic::error("script.unknown-function", message);
            return Err(finding
                .suggest(name, known.iter().map(|other| &other.name))
                .into());
        };
        self.inner
            .all_or_nothing(|inner| inner.primitive(index, arguments))
    }

    /// Does something outside the world once the transaction is committed. That never happens after
    /// a refusal, in a [draft](crate::World::draft), or when a saved world is opened.
    pub fn after_commit(&mut self, effect: impl FnOnce() + 'static) {
        self.inner.after_commit(Box::new(effect));
    }

    /// Spends operations of the budget, so that a loop around slow work still ends.
    pub fn charge(&mut self, operations: usize) -> Result<()> {
        self.inner.charge(operations)
    }

    /// Starts the budget anew with the operations, time and memory of these limits, as for a hook
    /// that sees a whole game.
    pub fn set_budget(&mut self, limits: &Limits) {
        self.inner.set_limits(limits);
    }

    /// Takes further dice and texts from this seed and this position in its sequence. They otherwise
    /// follow from the world's seed and the length of its journal.
    pub fn seed_dice(&mut self, seed: u64, position: u64) {
        self.inner.set_dice(DiceSource::new(seed, position, None));
    }
}

impl<D> fmt::Debug for Transaction<'_, '_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transaction").finish_non_exhaustive()
    }
}

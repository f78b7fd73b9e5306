//! Creating, reading, acting, editing and undoing.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Error, Result};
use crate::dice::Roll;
use crate::engine::framework::PoolRolls;
use crate::engine::project::Project;
use crate::engine::runtime::{
    Birth, Cache, Extension, Field, Machine, State, Transaction, roll_pool, settle_rolls,
};
use crate::engine::state::{Entry, FieldKind, Origin, Request, Store, append};
use crate::random::{Purpose, Random};
use crate::value::{Element, Value, Values, named};

/// The faces that dice show. Only a scenario may give them.
pub type Faces = Option<Vec<i64>>;

/// Elements that live under one project's rules, and the journal of what has happened to them.
///
/// Every method that fails leaves the world as it was. Reading takes `&mut self`, because it
/// fills the cache of derived fields.
#[derive(Clone)]
pub struct World {
    pub(crate) project: Project,
    pub(crate) seed: u64,
    pub(crate) store: Store,
    pub(crate) extension: Option<Arc<dyn Extension>>,
    cache: Cache,
    /// The elements that were added from outside, as they began.
    pub(crate) births: Vec<Birth>,
    pub(super) journal: Vec<Entry>,
    /// By framework: the rolls for the next element.
    pending_rolls: BTreeMap<String, PoolRolls>,
    /// How often a pool has been rolled for the next element.
    attempts: u64,
    /// What opening it had to say.
    pub(super) notes: Vec<Diagnostic>,
}

impl World {
    /// An empty world. The same project, seed and calls always give the same results.
    pub fn new(project: &Project, seed: u64) -> Self {
        let store = Store::new(project.content().clone());
        Self {
            project: project.clone(),
            seed,
            cache: Cache::new(store.content_len()),
            store,
            extension: None,
            births: Vec::new(),
            journal: Vec::new(),
            pending_rolls: BTreeMap::new(),
            attempts: 0,
            notes: Vec::new(),
        }
    }

    #[inline(always)]
    pub(crate) fn machine(&mut self) -> Machine<'_> {
        let mut machine = self
            .project
            .machine(&mut self.store, &mut self.cache, self.seed);
        machine.extension = self.extension.as_deref();
        machine
    }

    /// Adds an element. A refusal has every problem with the inputs.
    ///
    /// A pool with the `roll` method is rolled here and assigned in order, if its inputs are left
    /// out. To let a player assign them, call [`roll_pool`](Self::roll_pool) first.
    pub fn create<'a>(
        &mut self,
        framework: &str,
        inputs: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<Element> {
        let (_, declared) = self.project.rules().framework(framework)?;
        let (mut inputs, mut rolls) = (
            named(inputs),
            self.pending_rolls
                .get(framework)
                .cloned()
                .unwrap_or_default(),
        );
        let mut attempts = self.attempts;
        settle_rolls(declared, &mut inputs, &mut rolls, |pool, dice| {
            let mut random = self.pool_random(attempts);
            attempts += 1;
            roll_pool(pool, dice, |dice| Ok(dice.roll(&mut random)))
        })?;
        let element = self.create_with_rolls(framework, inputs, rolls)?;
        self.pending_rolls.clear();
        self.attempts = 0;
        Ok(element)
    }

    /// Only a scenario may bring its own rolls.
    pub(crate) fn create_with_rolls(
        &mut self,
        framework: &str,
        inputs: Values,
        rolls: PoolRolls,
    ) -> Result<Element> {
        self.create_named(
            framework,
            self.store.unused_id(framework, framework),
            inputs,
            rolls,
        )
    }

    pub(crate) fn create_named(
        &mut self,
        framework: &str,
        id: String,
        inputs: Values,
        rolls: PoolRolls,
    ) -> Result<Element> {
        let birth = Birth {
            framework: framework.to_owned(),
            id,
            inputs,
            rolls,
        };
        let element = self.machine().create(birth.clone(), Origin::Added)?;
        // With the defaults, so that a later change of one leaves this element alone.
        self.births.push(Birth {
            inputs: (*self.store.record(element.index()).inputs).clone(),
            ..birth
        });
        Ok(element)
    }

    /// Rolls, or rolls again, a pool for the next element of a framework. [`create`](Self::create)
    /// then accepts these totals in any order, and no others.
    pub fn roll_pool(&mut self, framework: &str, pool: &str) -> Result<Vec<Roll>> {
        let (_, declared) = self.project.rules().framework(framework)?.1.pool(pool)?;
        let no_dice = || {
            declared.location.error(
                "method.unknown",
                format!("the pool `{pool}` has no `roll` method"),
            )
        };
        let mut random = self.pool_random(self.attempts);
        let rolls = roll_pool(declared, &declared.dice().ok_or_else(no_dice)?, |dice| {
            Ok(dice.roll(&mut random))
        })?;
        self.attempts += 1;
        self.pending_rolls
            .entry(framework.to_owned())
            .or_default()
            .insert(pool.to_owned(), rolls.clone());
        Ok(rolls)
    }

    fn pool_random(&self, attempt: u64) -> Random {
        Random::new(
            self.seed,
            Purpose::Pool,
            ((self.births.len() as u64) << 32) + attempt,
        )
    }

    /// Its living elements, without rows and presets: those added, then those that actions made.
    pub fn elements(&self) -> impl Iterator<Item = &Element> {
        self.store.elements().map(|record| &record.element)
    }

    /// One of its own elements, by its id alone.
    pub(crate) fn element_named(&self, id: &str) -> Result<Element, Diagnostic> {
        self.elements()
            .find(|element| element.id() == id)
            .cloned()
            .ok_or_else(|| {
                Diagnostic::error(
                    "reference.element",
                    format!("the world has no element `{id}`"),
                )
                .suggest(id, self.elements().map(Element::id))
            })
    }

    pub(crate) fn named_or_first(&self, id: Option<&str>) -> Result<Element, Diagnostic> {
        let first = || {
            self.elements()
                .next()
                .cloned()
                .ok_or_else(|| Diagnostic::error("reference.element", "the world has no element"))
        };
        id.map_or_else(first, |id| self.element_named(id))
    }

    /// The living element or the preset with this id.
    pub fn find(&self, framework: &str, id: &str) -> Option<&Element> {
        self.store
            .find(framework, id)
            .filter(|record| !record.deleted)
            .map(|record| &record.element)
    }

    /// Reads an input, a stored value, a ledger field, a modifier or a list.
    pub fn get(&mut self, element: &Element, key: &str) -> Result<Value> {
        let found = self.store.resolve(element).filter(|record| !record.deleted);
        match found
            .and_then(|record| Some((record.element.index(), record.shape.fields.get_full(key)?)))
        {
            Some((element, (slot, _, &kind))) => self.get_field(Field { element, slot }, kind),
            None => self.machine().read(element, key),
        }
    }

    /// A value that is known needs no budget, and setting one up would take longer than the read.
    #[inline(always)]
    pub(super) fn get_field(&mut self, field: Field, kind: FieldKind) -> Result<Value> {
        match self.cache.state(field) {
            _ if kind.is_stored() => {
                Ok(self.store.record(field.element).stored(field.slot).clone())
            }
            State::Known(value) => Ok(value.clone()),
            _ => self.machine().read_field(field, kind),
        }
    }

    /// Runs an action. `arguments` are its parameters and its choices, those as elements or ids.
    pub fn act<'a>(
        &mut self,
        element: &Element,
        action: &str,
        arguments: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<&Entry> {
        self.act_with_faces(element, action, &named(arguments), None)
    }

    pub(crate) fn act_with_faces(
        &mut self,
        element: &Element,
        action: &str,
        arguments: &Values,
        faces: Faces,
    ) -> Result<&Entry> {
        self.perform(element, action, faces, |machine| {
            machine.run_action(element, action, arguments)
        })
    }

    /// Does some work as one entry of the journal. The work gives the entry's arguments.
    pub(super) fn perform(
        &mut self,
        element: &Element,
        id: &str,
        faces: Faces,
        work: impl FnOnce(&mut Machine<'_>) -> Result<Values>,
    ) -> Result<&Entry> {
        let element = self.store.changeable(element)?.element.clone();
        let transaction = Transaction::new(self.seed, self.journal.len(), faces);
        let (
            arguments,
            Transaction {
                writes,
                rolls,
                said,
                ..
            },
        ) = self.machine().commit(transaction, work)?;
        let request = Request::Action {
            id: id.to_owned(),
            arguments: arguments.into(),
        };
        Ok(append(
            &mut self.journal,
            Entry {
                element,
                request,
                writes,
                rolls,
                said,
            },
            &self.store,
        ))
    }

    /// Changes inputs, checks all inputs and pools again, and runs the constructor again. What
    /// actions wrote stays, and the result has a warning for each write that hides a change.
    ///
    /// For a row it changes columns.
    pub fn edit<'a>(
        &mut self,
        element: &Element,
        inputs: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<Vec<Diagnostic>> {
        let mut inputs = named(inputs);
        if self.store.living(element)?.origin == Origin::Row {
            return self.set_columns(element, &inputs).map(|_| Vec::new());
        }
        let warnings = self
            .machine()
            .edit_and_settle(element, |machine| machine.edit(element, &inputs))?;
        let record = self.store.living(element)?;
        inputs
            .iter_mut()
            .for_each(|(key, value)| *value = record.inputs.get(key).cloned().unwrap_or_default());
        self.journal
            .push(Entry::new(record.element.clone(), Request::Edit { inputs }));
        Ok(warnings)
    }

    /// Every action and edit so far, oldest first.
    pub fn journal(&self) -> &[Entry] {
        &self.journal
    }

    /// Drops the journal's last entry and gives it back. Handles to elements stay valid.
    pub fn undo(&mut self) -> Result<Entry> {
        let nothing = || Diagnostic::error("journal.empty", "there is nothing to undo");
        let (last, earlier) = self.journal.split_last().ok_or_else(nothing)?;
        let mut world = Self {
            pending_rolls: self.pending_rolls.clone(),
            attempts: self.attempts,
            ..Self::new(&self.project, self.seed)
        };
        for birth in &self.births {
            world.replay_birth(birth.clone())?;
        }
        earlier
            .iter()
            .try_for_each(|entry| world.replay(entry.clone()))?;
        let last = last.clone();
        *self = world;
        Ok(last)
    }

    pub(super) fn replay_birth(&mut self, birth: Birth) -> Result<()> {
        self.machine()
            .replaying()
            .create(birth.clone(), Origin::Added)?;
        self.births.push(birth);
        Ok(())
    }

    /// Applies a recorded entry. Its action is not run again.
    pub(super) fn replay(&mut self, entry: Entry) -> Result<(), Error> {
        if let Request::Edit { inputs } = &entry.request {
            self.machine().replaying().edit(&entry.element, inputs)?;
        }
        entry
            .writes
            .iter()
            .try_for_each(|write| self.machine().replaying().apply_recorded(write))?;
        append(&mut self.journal, entry, &self.store);
        Ok(())
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("elements", &self.elements().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}

//! The fields as a project, read by name through the public API with the default limits.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rulekeeper::{Element, Loader, Sources, Value, World};
use serde_json::json;

use super::lua;
use super::peers::{LuaJit, plain_rhai, rust};
use super::work::{FIELDS, Field, INPUTS, REPEATS, fields, input, tops, turn};
use crate::race::{Turn, race};

/// More would pass the limit on a script's size.
const FIELDS_IN_A_FILE: usize = 5000;

/// `prefix` starts each function's body.
pub fn project_files(count: usize, prefix: &str) -> Vec<(String, String)> {
    let inputs: serde_json::Value = (0..INPUTS)
        .map(|slot| {
            (
                format!("f{slot}"),
                json!({ "label": "Input", "defaultValue": 1 }),
            )
        })
        .collect();
    let function = |(field, slot): (&Field, usize)| {
        format!(
            "fn f{slot}(self) {{ {prefix}{} }}\n",
            field.in_rhai(|slot| format!("self.f{slot}"))
        )
    };
    let functions: Vec<String> = fields(count).iter().zip(INPUTS..).map(function).collect();
    let scripts = functions.chunks(FIELDS_IN_A_FILE).enumerate();
    let mut files: Vec<_> = scripts
        .map(|(number, part)| (format!("rules/{number}.rhai"), part.concat()))
        .collect();
    let paths: Vec<&String> = files.iter().map(|(path, _)| path).collect();
    let framework = json!({ "id": "grid", "name": "Grid", "elementType": "grid", "scripts": paths, "inputs": inputs });
    files.push(("frameworks/grid.json".to_owned(), framework.to_string()));
    files
}

struct Grid {
    world: World,
    element: Element,
    names: Vec<String>,
}

impl Grid {
    fn new(loader: Loader, prefix: &str) -> Self {
        let mut world = World::new(
            &loader
                .load(&Sources::from_iter(project_files(FIELDS, prefix)))
                .unwrap(),
            0,
        );
        Self {
            element: world.create("grid", []).unwrap(),
            world,
            names: (0..INPUTS + FIELDS)
                .map(|slot| format!("f{slot}"))
                .collect(),
        }
    }

    /// Each of the first inputs gets another value than in the repeat before.
    fn write(&mut self, inputs: usize, repeat: usize) {
        let values = self
            .names
            .iter()
            .enumerate()
            .take(inputs)
            .map(|(slot, name)| (name.as_str(), input(slot, repeat).into()));
        self.world.edit(&self.element, values).unwrap();
    }

    fn read(&mut self, slot: usize) -> i64 {
        self.world
            .get(&self.element, &self.names[slot])
            .unwrap()
            .as_integer()
            .unwrap()
    }

    fn read_all(&mut self) -> i64 {
        (INPUTS..INPUTS + FIELDS).map(|slot| self.read(slot)).sum()
    }
}

fn ours(loader: Loader, asks_for_all: bool) -> Turn<'static> {
    let (mut grid, tops) = (Grid::new(loader, ""), tops(&fields(FIELDS)));
    let asked = if asks_for_all {
        (INPUTS..INPUTS + FIELDS).collect()
    } else {
        tops.clone()
    };
    let asked: Vec<(usize, i64)> = asked
        .into_iter()
        .map(|slot| (slot, tops.contains(&slot).into()))
        .collect();
    let read = move |grid: &mut Grid| {
        asked
            .iter()
            .map(|&(slot, counts)| counts * grid.read(slot))
            .sum()
    };
    Box::new(move || turn(&mut grid, |grid, repeat| grid.write(INPUTS, repeat), &read))
}

fn ours_by_handles() -> Turn<'static> {
    let (mut grid, tops) = (Grid::new(Loader::new(), ""), tops(&fields(FIELDS)));
    let handle = |slot: usize| {
        (
            grid.world.field(&grid.element, &grid.names[slot]).unwrap(),
            i64::from(tops.contains(&slot)),
        )
    };
    let handles: Vec<_> = (INPUTS..INPUTS + FIELDS).map(handle).collect();
    let read = move |grid: &mut Grid| {
        handles
            .iter()
            .map(|(field, counts)| counts * grid.world.read(field).unwrap().as_integer().unwrap())
            .sum()
    };
    Box::new(move || turn(&mut grid, |grid, repeat| grid.write(INPUTS, repeat), &read))
}

pub fn run() {
    let (fields, jit) = (fields(FIELDS), LuaJit::start());
    let contestants: Vec<(_, Turn<'_>)> = vec![
        ("Rulekeeper", ours(Loader::new(), false)),
        ("Rust closures", rust(&fields)),
        ("Lua 5.4, engine in Rust", Box::new(lua::hosted(&fields))),
        ("Lua 5.4, engine in Lua", Box::new(lua::whole(&fields, ""))),
        (
            "LuaJIT, engine in Rust",
            Box::new(|| jit.borrow_mut().turn("hosted")),
        ),
        (
            "LuaJIT, engine in Lua",
            Box::new(|| jit.borrow_mut().turn("whole")),
        ),
        (
            "LuaJIT, engine in Lua, compiler off",
            Box::new(|| jit.borrow_mut().turn("uncompiled")),
        ),
        (
            "Rulekeeper, all 200 asked for by name",
            ours(Loader::new(), true),
        ),
        ("Rulekeeper, all 200 asked for by handle", ours_by_handles()),
        (
            "Rulekeeper, interpreted",
            ours(Loader::new().interpret(true), false),
        ),
        ("Plain Rhai, call_fn", plain_rhai(&fields)),
    ];
    race(
        "200 derived fields in 6 layers, for each field",
        FIELDS * REPEATS,
        contestants,
    );
}

/// Counts the evaluations after a write, and holds them against the fields that depend on the input.
pub fn one_write() {
    let evaluations = Arc::new(AtomicUsize::new(0));
    let counter = evaluations.clone();
    let count = move |_: &[Value]| Ok(Value::from(counter.fetch_add(1, Relaxed) as i64));
    let mut grid = Grid::new(Loader::new().function("count", 0, count), "count(); ");
    let [all, after_one] = [(INPUTS, 0), (1, 1)].map(|(inputs, repeat)| {
        grid.write(inputs, repeat);
        grid.read_all();
        evaluations.swap(0, Relaxed)
    });
    let mut dependents = BTreeSet::from([0]);
    for (field, slot) in fields(FIELDS).iter().zip(INPUTS..) {
        dependents.extend(
            field
                .reads
                .iter()
                .any(|(read, _)| dependents.contains(read))
                .then_some(slot),
        );
    }
    assert_eq!((all, after_one), (FIELDS, dependents.len() - 1));
    println!(
        "One write, then all fields read: {after_one} of {all} are evaluated, which are exactly its dependents"
    );
    let reading_after = |inputs: usize| -> Turn<'static> {
        let mut grid = Grid::new(Loader::new(), "");
        Box::new(move || {
            let time = turn(
                &mut grid,
                |grid, repeat| grid.write(inputs, repeat),
                Grid::read_all,
            )
            .0;
            grid.write(INPUTS, 0);
            (time, grid.read_all())
        })
    };
    race(
        "For all 200 reads",
        REPEATS,
        vec![
            ("After one write", reading_after(1)),
            ("After a write of every input", reading_after(INPUTS)),
        ],
    );
}

//! Lua in its two ordinary forms, with no limits. Fields are read by slot, which is faster than by name.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use mlua::{Function, Lua};

use super::work::{FIELDS, Field, INPUTS, Memo, input, tops, turn};

/// Lua that puts each field's function into `rules`, which must exist, like `get`.
fn rules(lua: &Lua, fields: &[Field]) -> String {
    let divided = if lua.load("return jit ~= nil").eval().unwrap() {
        "floor(x / 7)"
    } else {
        "x // 7"
    };
    let rule = |(field, slot): (&Field, usize)| {
        let (sum, threshold) = (
            field.sum(|slot| format!("get({})", slot + 1)),
            field.threshold,
        );
        format!(
            "rules[{}] = function() local x = {sum}; if x > {threshold} then return {divided} else return x + 3 end end\n",
            slot + 1
        )
    };
    format!(
        "local floor = math.floor\n{}",
        fields.iter().zip(INPUTS..).map(rule).collect::<String>()
    )
}

/// The rules are in Lua and the engine is in Rust, as Rulekeeper would be with Lua in place of Rhai.
pub fn hosted(fields: &[Field]) -> impl FnMut() -> (Duration, i64) + use<> {
    type Engine = (RefCell<Memo>, RefCell<Vec<Function>>);
    fn get((memo, functions): &Engine, slot: usize) -> i64 {
        let known = memo.borrow_mut().read(slot);
        known.unwrap_or_else(|| {
            let value = functions.borrow()[slot - INPUTS].call(()).unwrap();
            memo.borrow_mut().finish(value)
        })
    }
    let (lua, mut engine) = (
        Lua::new(),
        Rc::new((RefCell::new(Memo::new()), RefCell::default())),
    );
    let (shared, tops) = (engine.clone(), tops(fields));
    let getter = lua
        .create_function(move |_, slot: usize| Ok(get(&shared, slot - 1)))
        .unwrap();
    let table: mlua::Table = lua
        .load(format!(
            "local get, rules = ..., {{}}\n{}return rules",
            rules(&lua, fields)
        ))
        .call(getter)
        .unwrap();
    engine.1.replace(
        (INPUTS..INPUTS + FIELDS)
            .map(|slot| table.get(slot + 1).unwrap())
            .collect(),
    );
    move || {
        let _alive = &lua;
        turn(
            &mut engine,
            |engine, repeat| engine.0.borrow_mut().reset(repeat),
            |engine| tops.iter().map(|&slot| get(engine, slot)).sum(),
        )
    }
}

const ENGINE: &str = "
    local values, rules, readers, counts, current = {}, {}, {}, {}, nil
    for slot = 1, SLOTS do values[slot], rules[slot], readers[slot], counts[slot] = false, false, {}, 0 end
    local tops = { TOPS }
    local function get(slot)
        local reader = current
        if reader then
            local count = counts[slot] + 1
            counts[slot], readers[slot][count] = count, reader
        end
        local value = values[slot]
        if value then return value end
        current = slot
        value = rules[slot]()
        current, values[slot] = reader, value
        return value
    end
    local function reset(inputs)
        for slot = 1, SLOTS do values[slot], counts[slot] = inputs[slot] or false, 0 end
    end
    local function read_all()
        local sum = 0
        for index = 1, #tops do sum = sum + get(tops[index]) end
        return sum
    end
";

/// The engine is in Lua too, and one call from Rust reads all fields.
pub fn whole(fields: &[Field], prelude: &str) -> impl FnMut() -> (Duration, i64) + use<> {
    let lua = Lua::new();
    lua.load(prelude).exec().unwrap();
    let engine = ENGINE
        .replace("SLOTS", &(INPUTS + FIELDS).to_string())
        .replace(
            "TOPS",
            &tops(fields)
                .iter()
                .map(|slot| format!("{},", slot + 1))
                .collect::<String>(),
        );
    let (reset, read_all): (Function, Function) = lua
        .load(format!(
            "{engine}{}return reset, read_all",
            rules(&lua, fields)
        ))
        .eval()
        .unwrap();
    move || {
        let inputs = |repeat| {
            lua.create_sequence_from((0..INPUTS).map(|slot| input(slot, repeat)))
                .unwrap()
        };
        turn(
            &mut (),
            |(), repeat| reset.call(inputs(repeat)).unwrap(),
            |()| read_all.call(()).unwrap(),
        )
    }
}

//! The same fields as Rust closures, in plain Rhai, and in LuaJIT's own process.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::rc::Rc;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use rhai::{AST, CallFnOptions, Engine, NativeCallContext, Scope};

use super::work::{FIELDS, Field, INPUTS, Memo, tops, turn};
use crate::race::{Turn, built, repository};

struct Closures(Vec<Box<Rule>>);
type Rule = dyn Fn(&Closures, &mut Memo) -> i64;

impl Closures {
    fn get(&self, memo: &mut Memo, slot: usize) -> i64 {
        memo.read(slot).unwrap_or_else(|| {
            let value = self.0[slot - INPUTS](self, memo);
            memo.finish(value)
        })
    }
}

pub fn rust(fields: &[Field]) -> Turn<'static> {
    let rule = |Field {
                    reads,
                    offset,
                    threshold,
                }: Field|
     -> Box<Rule> {
        Box::new(move |rules, memo| {
            let x = offset
                + reads
                    .iter()
                    .map(|&(slot, weight)| weight * rules.get(memo, slot))
                    .sum::<i64>();
            if x > threshold {
                x.div_euclid(7)
            } else {
                x + 3
            }
        })
    };
    let (rules, mut memo) = (
        Closures(fields.iter().cloned().map(rule).collect()),
        Memo::new(),
    );
    let tops = tops(fields);
    Box::new(move || {
        turn(&mut memo, Memo::reset, |memo| {
            tops.iter().map(|&slot| rules.get(memo, slot)).sum()
        })
    })
}

/// With no limits, and without running the top level again for each call.
pub fn plain_rhai(fields: &[Field]) -> Turn<'static> {
    type Shared = (Mutex<Memo>, OnceLock<AST>, Vec<String>);
    fn get(engine: &Engine, (memo, ast, names): &Shared, slot: usize) -> i64 {
        let known = memo.lock().unwrap().read(slot);
        known.unwrap_or_else(|| {
            let value = engine.call_fn_with_options(
                CallFnOptions::new().eval_ast(false),
                &mut Scope::new(),
                ast.get().unwrap(),
                &names[slot],
                (),
            );
            memo.lock().unwrap().finish(value.unwrap())
        })
    }
    let names = (0..INPUTS + FIELDS)
        .map(|slot| format!("f{slot}"))
        .collect();
    let (mut engine, mut shared) = (
        Engine::new(),
        Arc::new((Mutex::new(Memo::new()), OnceLock::new(), names)),
    );
    let for_scripts = shared.clone();
    engine.register_fn("get", move |context: NativeCallContext<'_>, slot: i64| {
        get(context.engine(), &for_scripts, slot as usize)
    });
    engine.register_fn("div_floor", i64::div_euclid);
    let function = |(field, slot): (&Field, usize)| {
        format!(
            "fn f{slot}() {{ {} }}\n",
            field.in_rhai(|slot| format!("get({slot})"))
        )
    };
    shared
        .1
        .set(
            engine
                .compile(
                    fields
                        .iter()
                        .zip(INPUTS..)
                        .map(function)
                        .collect::<String>(),
                )
                .unwrap(),
        )
        .unwrap();
    let tops = tops(fields);
    Box::new(move || {
        turn(
            &mut shared,
            |shared, repeat| shared.0.lock().unwrap().reset(repeat),
            |shared| tops.iter().map(|&slot| get(&engine, shared, slot)).sum(),
        )
    })
}

/// It times its own turns, so the pipe does not count.
pub struct LuaJit(Child, BufReader<ChildStdout>);

impl LuaJit {
    pub fn start() -> Rc<RefCell<Self>> {
        let program = built(
            &repository().join("benches/compare/luajit"),
            "compare-luajit",
        );
        let mut child = Command::new(program)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap());
        Rc::new(RefCell::new(Self(child, answers)))
    }

    pub fn turn(&mut self, form: &str) -> (Duration, i64) {
        writeln!(self.0.stdin.as_ref().unwrap(), "{form}").unwrap();
        let answer = (&mut self.1).lines().next().unwrap().unwrap();
        let (nanoseconds, checksum) = answer.split_once(' ').unwrap();
        (
            Duration::from_nanos(nanoseconds.parse().unwrap()),
            checksum.parse().unwrap(),
        )
    }
}

impl Drop for LuaJit {
    fn drop(&mut self) {
        _ = self.0.wait();
    }
}

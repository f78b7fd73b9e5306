//! Stopping long work from outside.

use std::sync::atomic::{AtomicU64, Ordering};

use rulekeeper::explore::Explorer;
use rulekeeper::{
    Command, Diagnostic, Limits, Loader, OddsQuery, Project, Result, RunOptions, Sources, Suite,
    World, stoppable,
};

const TOP: &str = r#"{ "id": "top", "name": "Top", "elementType": "toy", "constructor": "rules/top.rhai",
    "inputs": { "turns": { "label": "Turns", "defaultValue": 0 } }, "actions": { "spin": {}, "tap": {} } }"#;
const RULES: &str = r#"
    fn spin(self) { self.turns = 1; try { loop {} } catch {} }
    fn tap(self) { self.turns += dice.roll("1d6"); }
"#;
const SCENARIOS: &str = r#"[
    { "id": "one", "framework": "top", "actions": [{ "action": "spin", "expectedValuesAfter": { "turns": 1 } }] },
    { "id": "two", "framework": "top", "actions": [{ "action": "spin", "expectedValuesAfter": { "turns": 1 } }] }
]"#;

/// Only a stop ends its `spin`.
fn endless(loader: Loader) -> Project {
    let mut limits = Limits::default();
    limits.operations = u64::MAX;
    let files = [
        ("frameworks/top.json", TOP),
        ("rules/top.rhai", RULES),
        ("scenarios/top.json", SCENARIOS),
    ];
    let loader = loader.limits(limits);
    loader.load(&Sources::from_iter(files)).unwrap()
}

fn world_of(project: &Project) -> World {
    let mut world = World::new(project, 1);
    world.create("top", []).unwrap();
    world
}

/// It says yes only once, which must be enough.
fn after(questions: u64) -> impl Fn() -> bool + Send + Sync {
    let asked = AtomicU64::new(0);
    move || asked.fetch_add(1, Ordering::Relaxed) == questions
}

fn is_stopped(findings: &[Diagnostic]) -> bool {
    findings.iter().any(|it| it.code == "limit.stopped")
}

#[track_caller]
fn assert_stopped<T>(result: Result<T>) {
    assert!(result.is_err_and(|error| is_stopped(error.diagnostics())));
}

#[test]
fn a_stopped_action_writes_nothing_and_the_world_goes_on() {
    for interprets in [false, true] {
        let mut world = world_of(&endless(Loader::new().interpret(interprets)));
        let before = world.save().unwrap();
        for (action, questions) in [("spin", 10), ("tap", 0)] {
            let command = Command::act(action, []);
            assert_stopped(stoppable(after(questions), || world.execute(&command)));
            assert_eq!(world.save().unwrap(), before);
        }
        world.execute(&Command::act("tap", [])).unwrap();
    }
}

#[test]
fn work_that_is_not_stopped_rolls_the_same() {
    let mut plain = world_of(&endless(Loader::new()));
    let mut watched = plain.clone();
    let tap = Command::act("tap", []);
    plain.execute(&tap).unwrap();
    stoppable(|| false, || watched.execute(&tap)).unwrap();
    assert_eq!(watched.save().unwrap(), plain.save().unwrap());
}

#[test]
fn the_threads_of_a_suite_stop() {
    let suite = Suite::load(&endless(Loader::new()));
    let report = stoppable(after(20), || suite.run(&RunOptions::default()));
    assert!(is_stopped(&report.diagnostics));
    assert!(!report.is_success());
}

#[test]
fn exploring_stops_and_finds_no_fault_in_that() {
    let project = endless(Loader::new());
    let explorer = Explorer::new(&project).runs(u64::MAX).steps(u64::MAX);
    assert_stopped(stoppable(after(50), || explorer.run(|_, _| {})));
}

#[test]
fn odds_stop() {
    let world = world_of(&endless(Loader::new()));
    let exact = OddsQuery::new(Command::act("tap", [])).of("turns");
    for query in [exact.clone().times(1000), exact.samples(100_000_000)] {
        assert_stopped(stoppable(after(20), || world.odds(&query)));
    }
}

#[test]
fn a_stopped_reload_keeps_the_old_rules() {
    let mut world = World::new(&endless(Loader::new()), 1);
    let other = Project::load(&Sources::from_iter([("rules/none.rhai", "")])).unwrap();
    assert_stopped(stoppable(after(0), || world.reload(&other)));
    assert!(world.project().framework("top").is_ok());
}

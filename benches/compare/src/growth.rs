//! Work that must grow no faster than what it changes, at one size and at ten times that.

use std::time::Instant;

use rulekeeper::{Element, Project, Sources, World};

use crate::race::median;

const ROUNDS: usize = 5;
const FRAMEWORK: &str = r#"{
    "id": "diary", "name": "Diary", "elementType": "thing", "constructor": "rules/diary.rhai",
    "inputs": { "size": { "label": "Size", "defaultValue": 1 } },
    "lists": { "volumes": { "of": "diary", "distinctBy": "size" } },
    "rows": { "days": { "columns": { "day": { "label": "Day", "min": 0 } }, "distinctBy": "day" } },
    "actions": { "note": {}, "count": {}, "add_volumes": {}, "add_days": {} }
}"#;
const RULES: &str = r#"
    fn create(input) { #{ notes: [], total: 0 } }
    fn rank(self) { let size = self.size; element.all("diary").filter(|other| other.size > size).len() }
    fn note(self) { self.notes.push("Fog until noon, and then a fair wind from the west."); }
    fn count(self) { self.total += 1; }
    fn add_volumes(self) {
        for size in 0..self.size { list.add(self, "volumes", element.create("diary", #{ size: size })); }
    }
    fn add_days(self) { for day in 0..self.size { row.add(self, "days", #{ day: day }); } }
"#;

/// A world with one diary of a size, which has taken an action so often.
fn played(size: usize, action: &str, times: usize) -> (World, Element) {
    let sources = [
        ("frameworks/diary.json", FRAMEWORK),
        ("rules/diary.rhai", RULES),
    ];
    let mut world = World::new(&Project::load(&Sources::from_iter(sources)).unwrap(), 0);
    let diary = world
        .create("diary", [("size", (size as i64).into())])
        .unwrap();
    for _ in 0..times {
        world.act(&diary, action, []).unwrap();
    }
    (world, diary)
}

/// Each round works on a copy of the world.
fn milliseconds(world: &World, work: impl Fn(&mut World)) -> f64 {
    median((0..ROUNDS).map(|_| {
        let mut copy = world.clone();
        let start = Instant::now();
        work(&mut copy);
        start.elapsed().as_secs_f64() * 1e3
    }))
}

fn report(title: &str, unit: &str, [small, large]: [f64; 2]) {
    println!(
        "  {title:<44}{large:>9.3} {unit} beside {small:.3} {unit}: {:.1}",
        large / small
    );
}

pub fn run() {
    println!("At 10,000, beside 1,000");
    let sizes = [1000, 10_000];

    let noted = sizes.map(|notes| played(1, "note", notes).0);
    let saved = noted.each_ref().map(|world| world.save().unwrap());
    report(
        "Notes in one list, saved",
        "MB",
        saved.each_ref().map(|text| text.len() as f64 / 1e6),
    );
    let open = |text: &String| {
        milliseconds(&played(1, "note", 0).0, |world| {
            World::load(world.project(), "world", text).unwrap();
        })
    };
    report("The same, opened", "ms", saved.each_ref().map(open));

    for (title, action) in [
        ("`list.add` in one action", "add_volumes"),
        ("`row.add` in one action", "add_days"),
    ] {
        let add = |size| {
            let (world, diary) = played(size, action, 0);
            milliseconds(&world, |world| _ = world.act(&diary, action, []).unwrap())
        };
        report(title, "ms", sizes.map(add));
    }

    let undo = |entries| {
        milliseconds(&played(1, "count", entries).0, |world| {
            for _ in 0..1000 {
                world.undo().unwrap();
            }
        })
    };
    report("Entries, of which 1,000 are undone", "ms", sizes.map(undo));

    let save = |elements| {
        let (world, _) = played(elements, "add_volumes", 1);
        milliseconds(&world, |world| _ = world.save_with_values().unwrap())
    };
    report(
        "Elements that each read all others, saved",
        "ms",
        sizes.map(save),
    );
}

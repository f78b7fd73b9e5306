//! The Rust side of `compare.py`. For each line `WORK TIMES` it does that work, and prints its checksum.

use std::error::Error;
use std::hint::black_box;

use rulekeeper::{Command, Dice, Project, Sources, Value, World};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let keeper = Project::load(&Sources::shipped("keeper")?)?;
    let srd5 = Project::load(&Sources::shipped("srd5")?)?;
    for line in std::io::stdin().lines() {
        let line = line?;
        let (work, times) = line.split_once(' ').ok_or("a line is `WORK TIMES`")?;
        let checksum = match work {
            "read" | "hurt" => with_keeper(&keeper, work, times.parse()?)?,
            "attack" => attack(&srd5, times.parse()?)?,
            dice => roll(dice, times.parse()?)?,
        };
        println!("{checksum}");
    }
    Ok(())
}

fn with_keeper(project: &Project, work: &str, times: u64) -> Result<i64> {
    let mut world = World::new(project, 1);
    let traits = [("might", 3), ("wit", 2), ("grace", 5)].map(|(key, it)| (key, it.into()));
    let ansa = world.create(
        "keeper",
        traits.into_iter().chain([("name", "Ansa".into())]),
    )?;
    let mut sum = 0;
    for _ in 0..times {
        sum += if work == "read" {
            let guard = world.get(&ansa, black_box("guard"))?;
            guard.as_integer().ok_or("`guard` is no integer")?
        } else {
            writes(
                &mut world,
                &Command::act("hurt", [("amount", 1.into())]).on(&ansa),
            )?
        };
    }
    Ok(sum)
}

fn attack(project: &Project, times: u64) -> Result<i64> {
    let mut world = World::new(project, 1);
    let goblin = world.create("monster", [("kind", "goblin".into())])?;
    let dragon = world.create("monster", [("kind", "ancient-red-dragon".into())])?;
    let mut sum = 0;
    for _ in 0..times {
        let arguments = [("attack", "scimitar"), ("target", dragon.id())];
        let arguments = arguments.map(|(key, text)| (key, Value::from(text)));
        sum += writes(&mut world, &Command::act("attack", arguments).on(&goblin))?;
    }
    Ok(sum)
}

fn writes(world: &mut World, command: &Command) -> Result<i64> {
    let entry = world.execute(command)?.entry.ok_or("there is no entry")?;
    Ok(entry.writes.len().try_into()?)
}

fn roll(dice: &str, times: u64) -> Result<i64> {
    let mut sum = 0;
    for seed in 0..times {
        sum += Dice::parse(black_box(dice))?.roll(seed).total;
    }
    Ok(sum)
}

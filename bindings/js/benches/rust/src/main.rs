//! Does the work of `../calls.js` in Rust, and prints the CPU time of one call in nanoseconds:
//! `bench read|act CALLS`.

use std::error::Error;
use std::hint::black_box;

use cpu_time::ProcessTime;
use rulekeeper::{Command, Project, Sources, World};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [work, calls] = &arguments[..] else {
        return Err("usage: bench read|act CALLS".into());
    };
    let calls: u32 = calls.parse()?;
    let mut world = World::new(&Project::load(&Sources::shipped("keeper")?)?, 1);
    let inputs = [
        ("name", "Oda".into()),
        ("might", 4.into()),
        ("wit", 3.into()),
        ("grace", 3.into()),
    ];
    let oda = world.create("keeper", inputs)?;

    let start = ProcessTime::try_now()?;
    for _ in 0..calls {
        if work == "read" {
            black_box(world.get(&oda, black_box("guard"))?);
        } else {
            let hurt = Command::act("hurt", [("amount", 1.into())]);
            black_box(world.execute(&hurt.on(&oda))?);
        }
    }
    println!("{}", (start.try_elapsed()? / calls).as_nanos());
    Ok(())
}

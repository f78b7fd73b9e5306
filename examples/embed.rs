//! Runs rules from memory: `cargo run --example embed --no-default-features`

use rulekeeper::{Loader, Sources, Value, World};

const FRAMEWORK: &str = r#"{
    "id": "archer", "name": "Archer", "elementType": "character", "constructor": "rules/archer.rhai",
    "inputs": { "aim": { "label": "Aim", "min": 1, "max": 10 } },
    "actions": { "shoot": {} }
}"#;
const RULES: &str = r#"
    fn create(input) { #{ arrows: 2, score: 0 } }
    fn accuracy(self) { self.aim - wind() }
    fn shoot(self) {
        if self.arrows == 0 { refuse("NO_ARROWS", "the quiver is empty"); }
        self.arrows -= 1;
        self.score += dice.roll("1d6") + self.accuracy;
    }
"#;

fn main() -> rulekeeper::Result<()> {
    let sources = Sources::from_iter([
        ("frameworks/archer.json", FRAMEWORK),
        ("rules/archer.rhai", RULES),
    ]);
    let project = Loader::new()
        .function("wind", 0, |_| Ok(Value::from(2)))
        .load(&sources)?;
    let mut world = World::new(&project, 7);
    let archer = world.create("archer", [("aim", 6.into())])?;
    while let Ok(shot) = world.act(&archer, "shoot", []) {
        println!("rolled {}", shot.rolls[0].total);
    }
    print!("{}", world.explain(&archer, "score")?);
    Ok(())
}

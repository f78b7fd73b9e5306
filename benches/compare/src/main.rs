//! Rulekeeper beside its peers, and beside itself at other sizes. Arguments choose parts by name; the default is all.

mod characters;
mod fields;
mod fights;
mod growth;
mod layers;
mod missions;
mod odds;
mod race;
mod scale;
mod templates;
mod usage;

type Part = (&'static str, fn());

const PARTS: [Part; 11] = [
    ("fields", fields::run),
    ("write", fields::one_write),
    ("sheet", characters::sheet),
    ("templates", templates::run),
    ("missions", missions::run),
    ("odds", odds::run),
    ("scale", scale::run),
    ("growth", growth::run),
    ("layers", layers::run),
    ("fights", fights::run),
    ("memory", characters::memory),
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [mode, saved, count] if mode == characters::HOLD => {
            characters::hold(saved, count.parse().unwrap())
        }
        [mode, program, rest @ ..] if mode == usage::WATCH => usage::watch(program, rest),
        parts => run(parts),
    }
}

fn run(arguments: &[String]) {
    assert!(
        arguments
            .iter()
            .all(|name| PARTS.iter().any(|(part, _)| part == name)),
        "the parts are {:?}",
        PARTS.map(|(name, _)| name)
    );
    for (_, run) in PARTS
        .into_iter()
        .filter(|(name, _)| arguments.is_empty() || arguments.iter().any(|wanted| wanted == name))
    {
        run();
        println!();
    }
}

//! A template with `select` and `plural`, beside the same message in Fluent. Both are parsed and given their values beforehand.

use std::collections::BTreeMap;
use std::time::Instant;

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource};
use rulekeeper::text::Template;

use crate::race::{Turn, race};

const OURS: &str = "{name} reports that {kind, select, fire {the fire} flood {the water} other {the incident}} in {town} \
    needs {count, plural, one {one more vehicle} other {# more vehicles}}.";
const FLUENT: &str = "
report = { $name } reports that { $kind ->
    [fire] the fire
    [flood] the water
   *[other] the incident
} in { $town } needs { $count ->
    [one] one more vehicle
   *[other] { $count } more vehicles
}.
";
const CASES: [(&str, &str, &str, i32); 4] = [
    ("Kim", "fire", "Birkenau", 1),
    ("Alex", "flood", "Nordheide", 3),
    ("Sam", "fall", "Ost", 12),
    ("Jo", "fire", "Au", 0),
];
const RENDERS: usize = 4000;

fn turn<'a>(mut render: impl FnMut(usize) -> String + 'a) -> Turn<'a> {
    Box::new(move || {
        let start = Instant::now();
        let length: usize = (0..RENDERS)
            .map(|number| render(number % CASES.len()).len())
            .sum();
        let time = start.elapsed();
        let bytes = (0..CASES.len()).flat_map(|case| render(case).into_bytes());
        (
            time,
            bytes.fold(length as i64, |sum, byte| {
                sum.wrapping_mul(31).wrapping_add(byte.into())
            }),
        )
    })
}

pub fn run() {
    let template = Template::parse(OURS).unwrap();
    let values = CASES.map(|(name, kind, town, count)| {
        BTreeMap::from(
            [
                ("name", name.into()),
                ("kind", kind.into()),
                ("town", town.into()),
                ("count", count.into()),
            ]
            .map(|(key, value)| (key.to_owned(), value)),
        )
    });
    let mut bundle = FluentBundle::new(vec!["en".parse().unwrap()]);
    bundle.set_use_isolating(false);
    bundle
        .add_resource(FluentResource::try_new(FLUENT.to_owned()).unwrap())
        .unwrap();
    let pattern = bundle.get_message("report").unwrap().value().unwrap();
    let arguments = CASES.map(|(name, kind, town, count)| {
        let mut arguments = FluentArgs::from_iter([("name", name), ("kind", kind), ("town", town)]);
        arguments.set("count", count);
        arguments
    });
    let fluent = |case: usize| {
        bundle
            .format_pattern(pattern, Some(&arguments[case]), &mut Vec::new())
            .into_owned()
    };
    let contestants = vec![
        (
            "Rulekeeper",
            turn(|case| template.render(&values[case], 0).unwrap()),
        ),
        ("fluent-bundle", turn(fluent)),
    ];
    race("A template with select and plural", RENDERS, contestants);
}

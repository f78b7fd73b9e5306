//! Presets that are the rows of a table.

use rstest::rstest;
use rulekeeper::World;
use serde_json::json;

use crate::support::*;

fn herbs(path: &str, table: &str) -> Files {
    let herb = json!({
        "id": "herb", "name": "Herb", "elementType": "item", "contentFrom": path, "content": [{ "id": "moss" }],
        "inputs": {
            "price": { "label": "Price", "min": 0, "max": 9, "defaultValue": 1 },
            "uses": { "label": "Uses", "type": "tags", "options": ["tea", "salve"] },
        },
    });
    vec![
        ("frameworks/herb.json".to_owned(), pretty(herb)),
        (path.to_owned(), table.to_owned()),
    ]
}

#[rstest]
#[case(
    "catalogues/a.csv",
    "Id,Name,Price,Uses\nsage,Sage,3,\"tea, salve\"\nrue,,,\n"
)]
#[case(
    "catalogues/a.csv",
    "\u{feff}id;name;price;uses\r\nsage;Sage;3;tea,salve\r\nrue;;;\r\n;;;\r\n"
)]
#[case(
    "catalogues/a.json",
    r#"[{ "id": "sage", "name": "Sage", "price": 3, "uses": ["tea", "salve"] }, { "id": "rue" }]"#
)]
fn rows_follow_the_written_presets(#[case] path: &str, #[case] table: &str) {
    let mut world = World::new(&load(herbs(path, table)), 1);
    let read = |id| {
        let herb = world.find("herb", id).unwrap().clone();
        json!([
            world.name(&herb),
            get(&mut world, &herb, "price"),
            get(&mut world, &herb, "uses")
        ])
    };
    assert_eq!(
        ["moss", "sage", "rue"].map(read),
        [
            json!(["moss", 1, []]),
            json!(["Sage", 3, ["tea", "salve"]]),
            json!(["rue", 1, []])
        ]
    );
}

#[rstest]
#[case("Id,Price\nsage,1\nrue,12\n", "input.range", "rue,12")]
#[case("Id,Uses\nsage,tee\n", "input.option", "sage,tee")]
#[case("Id,Price\nmoss,2\n", "id.repeated", "moss,2")]
fn a_mistake_is_reported_at_its_row(
    #[case] table: &str,
    #[case] code: &str,
    #[case] on_line: &str,
) {
    assert_finds(herbs("catalogues/a.csv", table), code, on_line);
}

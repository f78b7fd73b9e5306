//! A CSV file with a quote out of place, or with a number that can be read in two ways.

use rstest::rstest;
use serde_json::{Value as Json, json};

use crate::support::*;

fn files(declared: Json, csv: &str) -> Files {
    let mut wares = json!({
        "key": "id", "source": "catalogues/wares.csv",
        "columns": {
            "id": { "label": "Id" },
            "note": { "label": "Note", "defaultValue": "" },
            "mass": { "label": "Mass", "type": "number", "defaultValue": 0 },
            "cost": { "label": "Cost", "defaultValue": 0 },
        },
    });
    merge(&mut wares, declared);
    with(
        hero_files(json!({ "catalogues": { "wares": wares } }), ""),
        "catalogues/wares.csv",
        csv,
    )
}

#[rstest]
#[case(json!({}), "id, note\naxe, \"light, thrown\"", "note", json!("light, thrown"))]
#[case(json!({}), "id,note\naxe,\"a \"\"big\"\" one\" ", "note", json!("a \"big\" one"))]
#[case(json!({}), "id,note\naxe,\"\"\npike,\"\"\"\"", "note", json!(""))]
#[case(json!({}), "id,note\naxe,12\"", "note", json!("12\""))]
#[case(json!({}), "id,note\naxe,\"Old.\nStill, it cuts.\"", "note", json!("Old.\nStill, it cuts."))]
#[case(json!({}), "id,mass\naxe,1.250\npike,2.5", "mass", json!(1.25))]
#[case(json!({}), "id,cost\naxe,1'000", "cost", json!(1000))]
#[case(json!({ "decimalMark": "," }), "id,cost\naxe,25.000", "cost", json!(25000))]
#[case(json!({ "decimalMark": "." }), "id;mass\naxe;1,250", "mass", json!(1250.0))]
#[case(json!({ "decimalMark": "." }), "id\tmass\naxe\t1.250", "mass", json!(1.25))]
#[case(json!({ "none": "–" }), "id,cost\naxe,–", "cost", json!(0))]
#[case(json!({ "none": ["-", "#N/A"] }), "id,note\naxe,#N/A", "note", json!(""))]
#[case(json!({}), "\"My\" wares\nid,note\naxe,old", "note", json!("old"))]
fn a_cell_is_read_as_it_was_meant(
    #[case] declared: Json,
    #[case] csv: &str,
    #[case] column: &str,
    #[case] value: Json,
) {
    let project = load(files(declared, csv));
    assert_eq!(codes(project.warnings()), [""; 0]);
    assert_eq!(
        json!(project.catalogue("wares", None).unwrap().rows[0])[column],
        value
    );
}

#[rstest]
#[case(
    "id,note\naxe,\"light, thrown\npike,long\nknife,\"fine\"\nmaul,heavy",
    true
)]
#[case("id,note\naxe,\"Big\" Jim's\npike,long", true)]
#[case("id,note\naxe,\"light\npike,long", true)]
#[case("id,note\naxe,\"light\npike,long\nknife,6\"", false)]
#[case("id,note\naxe,thrown\"", false)]
#[case("id,note\naxe,“light", false)]
#[case("id,cost\naxe,1.000", true)]
#[case("id;cost\naxe;1,000", true)]
#[case("id,mass\naxe,1.500\npike,\"2,5\"", true)]
#[case("id,mass\naxe,1.500", false)]
#[case("id,mass\naxe,5'6", true)]
fn a_doubtful_cell_is_a_finding_at_its_line(#[case] csv: &str, #[case] is_error: bool) {
    let found = findings(files(json!({}), csv));
    let place = found[0].place.as_ref().unwrap();
    assert_eq!((place.file(), place.line()), ("catalogues/wares.csv", 2));
    assert_eq!((found.len(), found[0].is_error()), (1, is_error));
}

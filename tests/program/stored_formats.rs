//! Data folders as each format version wrote them. These fixtures are never made again: a new
//! format gets a folder of its own, and the old ones must go on opening.

use serde_json::json;

use crate::support::{FIXTURES, INDEXED_SLUG, Machine};

#[test]
fn a_version_1_data_folder_opens_whole() {
    let (machine, folder) = (Machine::new(), format!("{FIXTURES}/home-v1"));
    for (path, content) in machine.files(&folder) {
        machine.write(&format!("home/{}", path.strip_prefix(&folder).unwrap().display()), content);
    }
    let site = machine.run(&["show", INDEXED_SLUG, "--json"]).json();
    assert_eq!(
        (&site["kopsVersion"], &site["lineNumber"], &site["function"]),
        (&json!("v1.99.0"), &json!(36), &json!("Dry"))
    );
    assert!(site["sourceCode"].as_str().unwrap().contains("drying timed out"));
    assert_eq!(site["solutions"], json!(["Open a window."]));
    assert_eq!(
        machine.run(&["show", "the-roller-is-dry-w", "--json"]).json()["solutions"],
        json!(["Wet it."])
    );
    // The call graph picks the second of two sites with this text.
    let report = machine
        .run(&["explain", "--json", "rinsing the sanded wall: the bucket lid is stuck: x"])
        .json();
    assert_eq!(report["findings"][0]["chain"][1]["lineNumber"], 24);
}

use serde_json::json;

use super::{Field, Searcher};
use crate::catalog::tests::records;
use crate::catalog::{Catalog, Layers};

fn searcher() -> Searcher {
    let user = records(json!([
        {"message": "use red paint at a wall", "tags": ["paint"]},
        {"message": "no User Data given", "tags": ["dns", "boot"]},
        {"message": "cannot open lid", "filePath": "pkg/userdata/lid.go", "tags": ["dnssec"]},
        {"message": "no user data found", "tags": ["boot"], "solution": "Give some."},
        {"message": "größe 世界 fehlt", "slug": "size-missing"},
    ]));
    Searcher::new(Catalog::new(Layers { user, ..Layers::default() }).into())
}

#[test]
fn records_with_advice_lead_the_unfiltered_list_and_win_ties() {
    assert_eq!(searcher().search(""), [3, 0, 1, 2, 4]);
    assert_eq!(searcher().search("#boot"), [3, 1]);
}

#[test]
fn substrings_rank_above_paths_and_those_above_scattered_letters() {
    assert_eq!(searcher().search("data"), [3, 1, 2, 0]);
}

#[test]
fn terms_are_anded_in_any_order_and_case() {
    assert_eq!(searcher().search("GIVEN user"), [1]);
    assert_eq!(searcher().search("GRÖßE size-miss"), [4]);
    assert_eq!(searcher().search("user zebra"), [0; 0]);
}

#[test]
fn tags_exact_words_and_negations_filter() {
    let searcher = searcher();
    assert_eq!(searcher.search("#dns"), [1]);
    assert_eq!(searcher.search("#dn"), [1, 2]);
    assert_eq!(searcher.search("'data !found"), [1, 2]);
    assert_eq!(searcher.search("'data !#boot"), [2]);
    assert_eq!(searcher.search("# ' !").len(), 5);
}

#[test]
fn offers_tags_with_counts() {
    assert_eq!(
        searcher().tags("").collect::<Vec<_>>(),
        [("boot", 2), ("dns", 1), ("dnssec", 1), ("paint", 1)]
    );
}

#[test]
fn highlights_are_character_positions() {
    assert_eq!(
        searcher().highlights("fehlt 世", 4, Field::Message, "größe 世界 fehlt"),
        [9, 10, 11, 12, 13, 6]
    );
    assert_eq!(searcher().highlights("cnlid", 2, Field::Message, "cannot open lid").len(), 5);
}

#[test]
fn a_large_catalog_is_ranked_alike() {
    let user = records(
        (0..10_000).map(|number| json!({"message": format!("tin {number} leaks")})).collect(),
    );
    let searcher = Searcher::new(Catalog::new(Layers { user, ..Layers::default() }).into());
    assert_eq!(searcher.search("leaks '999")[..3], [999, 9990, 9991]);
}

use proptest::prelude::*;
use serde_json::{Value, json};

use super::knowledge::{COMMON_FAILURES, VOCABULARY};
use super::results::Reason;
use super::segment::Field;
use super::{Searcher, Topic, document, words};
use crate::catalog::tests::records;
use crate::catalog::{Catalog, Layer, Layers, Subject};
use crate::history::{self, Release};

fn of_records(json: Value) -> Searcher {
    Searcher::new(Catalog::new(Layers { user: records(json), ..Layers::default() }).into())
}

fn small() -> Searcher {
    of_records(json!([
        {"message": "use red paint at a wall", "tags": ["paint"]},
        {"message": "no User Data given", "tags": ["dns", "boot"]},
        {"message": "cannot open lid", "filePath": "pkg/userdata/lid.go", "tags": ["dnssec"]},
        {"message": "no user data found", "tags": ["boot"], "solution": "Raise `spec.maxBrushes`."},
        {"message": "größe 世界 fehlt", "slug": "size-missing"},
        {"message": "control plane refuses to join"},
        {"slug": "tin-empty", "title": "The tin {{tin_name}} is empty", "solution": "Fill it.",
         "pattern": "(Tin|Pot)LimitExceeded: (?P<tin_name>\\S+)"},
    ]))
}

fn built_in() -> &'static Searcher {
    static SHARED: std::sync::OnceLock<Searcher> = std::sync::OnceLock::new();
    SHARED.get_or_init(|| Searcher::new(Catalog::new(Layers::built_in()).into()))
}

impl Searcher {
    fn rows(&self, query: &str) -> Vec<usize> {
        self.search(query).rows
    }

    fn slugs(&self, query: &str) -> Vec<&str> {
        self.rows(query).into_iter().map(|row| self.catalog.entry(row).slug()).collect()
    }

    fn first_reason(&self, query: &str) -> Option<Reason> {
        let results = self.search(query);
        results.reason(self.catalog.entry(results.rows[0]))
    }
}

#[test]
fn identifiers_are_split_and_verbs_dropped() {
    let text = "%+v {{a_b}} maxSurge --dry-run AMIName IPv6 CIDRs can't 5%";
    let parts = words::compounds(text).flat_map(|compound| words::parts(text, compound));
    let parts: Vec<_> = parts.map(|part| words::spelled(&text[part])).collect();
    assert_eq!(parts.join(" "), "max surge dry run ami name ipv6 cidrs cant 5");
}

#[test]
fn a_pattern_is_searched_as_the_texts_that_it_matches() {
    let json = json!({"pattern": r"(?i)\b(Tin|Pot)Gone|[Nn]o lids? (?P<name>\S+)"});
    let codes = document::lines(&json).into_iter().filter(|(field, _)| *field == Field::Code);
    let codes: Vec<_> = codes.map(|(_, text)| text.trim().to_owned()).collect();
    assert_eq!(codes, ["TinGone", "PotGone", "No lids", "No lid"]);
}

#[test]
fn words_match_in_any_order_case_and_form() {
    let searcher = small();
    for (query, row) in [
        ("GIVEN user", 1),
        ("GRÖßE", 4),
        ("painted walls", 0),
        ("master not joining", 5),
        ("red pai", 0),
        ("red piant", 0),
        ("redpaint", 0),
        ("wallredpaint", 0),
        ("red paint zebra", 0),
        ("potlimitexceeded", 6),
        ("maxBrushes", 3),
        ("pkg/userdata", 2),
    ] {
        assert_eq!(searcher.rows(query).first(), Some(&row), "{query}");
    }
    assert_eq!(searcher.rows("zebra"), [0; 0]);
}

#[test]
fn slugs_ids_and_scattered_letters_find_their_entry() {
    let searcher = small();
    let id = searcher.catalog.entry(2).id();
    for (query, row) in [("size-miss", 4), (&id[..10], 2), ("cnlid", 2), ("dnsc", 2)] {
        assert!(searcher.rows(query).contains(&row), "{query}");
    }
    let reason = searcher.first_reason("cnlid").unwrap();
    assert_eq!((reason.field, reason.positions.len()), (Field::Slug, 5));
}

#[test]
fn scattered_letters_do_not_favour_long_messages() {
    let long = "before you can make it, check that the thing is there";
    let searcher = of_records(json!([{"message": long}, {"message": "no bucket"}]));
    assert_eq!(searcher.rows("bckt")[0], 1);
}

#[test]
fn a_typo_with_another_words_stem_is_still_corrected() {
    let searcher = of_records(json!([{"message": "role is gone"}, {"message": "rolling lid"}]));
    assert_eq!(searcher.rows("roling lid")[0], 1);
}

#[test]
fn one_very_good_hit_does_not_empty_the_list() {
    let slugs = built_in().slugs("sso login expired");
    assert!(slugs[0] == "aws-sso-expired" && slugs.len() > 3, "{slugs:?}");
}

#[test]
fn tags_exact_words_and_negations_filter() {
    let searcher = small();
    assert_eq!(searcher.rows("#dns"), [1]);
    assert_eq!(searcher.rows("#dn"), [1, 2]);
    assert_eq!(searcher.rows("#boot"), [3, 1]);
    assert_eq!(searcher.rows("'data !found"), [1, 2]);
    assert_eq!(searcher.rows("'data !#boot"), [2]);
    assert_eq!(searcher.rows("'piant"), [0; 0]);
    assert_eq!(searcher.rows("# ' ! cloud:").len(), 7);
}

#[test]
fn unfinished_tags_and_filters_are_completed() {
    let searcher = small();
    let words = |query| searcher.completions(query).into_iter().map(|it| it.word).collect();
    let words: [Vec<String>; 3] = ["lid !#dn", "#dns", "cloud:he"].map(words);
    assert_eq!(words, [&["!#dns", "!#dnssec"][..], &[], &["cloud:hetzner"]]);
}

#[test]
fn a_row_says_why_it_matched() {
    let searcher = small();
    assert_eq!(
        searcher.search("fehlt '世").highlights("größe 世界 fehlt"),
        [6, 7, 9, 10, 11, 12, 13]
    );
    assert_eq!(searcher.first_reason("red paint"), None);
    let excerpt = "Raise `spec.maxBrushes`.".into();
    let reason = Reason { field: Field::Step, excerpt, positions: (15..22).collect() };
    assert_eq!(searcher.first_reason("user brush"), Some(reason));
    assert_eq!(searcher.first_reason("PotLimitExceeded").unwrap().field, Field::Code);
}

#[test]
fn a_repeated_message_makes_way() {
    let copy = |file: &str| json!({"message": "lid stuck: %v", "filePath": file});
    let other = json!({"message": "the lid of the tin is stuck"});
    let searcher = of_records(json!([copy("a/a.go"), copy("b/b.go"), copy("c/c.go"), other]));
    assert_eq!(searcher.rows("lid stuck")[..2], [0, 3]);
}

#[test]
fn a_tag_on_most_rows_is_not_shown() {
    let record = |n| json!({"message": format!("tin {n} leaks"), "tags": ["all", format!("t{n}")]});
    let searcher = of_records((0..1000).map(record).collect());
    assert_eq!(searcher.telling_tags(searcher.catalog.entry(7)), ["t7"]);
    assert_eq!(searcher.rows("leaks '99")[0], 99);
}

#[test]
fn every_compiled_document_belongs_to_its_row() {
    let searcher = built_in();
    for entry in searcher.catalog.entries().step_by(97).filter(|entry| entry.title().len() > 30) {
        let words = entry.title().replace(['\'', '#', '!', ':'], " ");
        assert!(searcher.rows(&words).contains(&entry.row), "{words}");
    }
}

#[test]
fn a_teams_advice_for_a_built_in_cause_is_searched_with_ours() {
    let user = records(json!([{"slug": "aws-vcpu-quota", "solution": "Ask the zookeepers desk."}]));
    let searcher = Searcher::new(Catalog::new(Layers { user, ..Layers::built_in() }).into());
    assert_eq!(searcher.slugs("zookeepers desk")[0], "aws-vcpu-quota");
    assert_eq!(searcher.slugs("VcpuLimitExceeded")[0], "aws-vcpu-quota");
}

#[test]
fn the_first_screen_has_the_seeds_and_then_the_common_failures() {
    let searcher = built_in();
    let entries: Vec<_> =
        searcher.rows("").into_iter().map(|it| searcher.catalog.entry(it)).collect();
    assert_eq!(entries.len(), searcher.catalog.entries().len());
    assert!(entries[..3].iter().all(|entry| entry.has_layer(Layer::Seed)));
    for (entry, failure) in entries[3..].iter().zip(&*COMMON_FAILURES) {
        assert_eq!(entry.slug(), failure.slug);
    }
    assert!(entries.iter().all(|it| !it.title().contains("{{") || it.title() == it.message()));
    assert_eq!(small().catalog.entry(6).title(), "The tin <tin-name> is empty");
}

#[test]
fn a_topic_lists_its_entries_in_its_own_order() {
    for topic in Topic::all() {
        let mut slugs = built_in().slugs(&topic.query());
        slugs.dedup();
        assert_eq!(slugs, topic.slugs);
    }
}

#[test]
fn synonyms_are_spelled_as_the_index_spells_them() {
    let groups = VOCABULARY.same.iter().chain(&VOCABULARY.near);
    for word in groups.flat_map(|group| group.split(", ")).flat_map(|member| member.split(' ')) {
        assert!(words::spelled(word) == word && !VOCABULARY.stop.contains(&word), "{word}");
    }
}

#[test]
fn filters_keep_a_program_a_cloud_or_a_release() {
    let searcher = built_in();
    let quotas = searcher.slugs("quota cloud:gcp");
    assert!(quotas[0].starts_with("gce-") && !quotas.contains(&"aws-vcpu-quota"));
    assert!(quotas.contains(&"etcd-space-exceeded"));
    let of_terraform = searcher.slugs("program:terraform");
    assert!(of_terraform.contains(&"terraform-cycle") && !of_terraform.contains(&"yaml-syntax"));
    let has = |release: &str, slug| searcher.slugs(&format!("release:{release}")).contains(&slug);
    let bug = "bug-azure-scale-set-missing-group";
    assert_eq!(["1.25", "1.27", "1.28"].map(|release| has(release, bug)), [false, true, false]);
    assert_eq!(["1.20", "1.36.2"].map(|it| has(it, "weave-is-no-longer-supported")), [false, true]);
    let wrong = searcher.search("cloud:moon");
    assert!(wrong.rows.is_empty() && wrong.note.unwrap().contains("hetzner"));
}

#[test]
fn a_file_and_line_find_that_place_in_any_release() {
    let searcher = built_in();
    let mut sites = searcher.catalog.sites();
    let site = sites.find(|site| site.message().contains("remaining to succeed")).unwrap();
    assert_eq!(searcher.rows(&format!("executor.go:{}]", site.line().unwrap()))[0], site.row);
    let (file, line) =
        history::place_in(site.message(), "", Release::named("1.18").unwrap()).unwrap();
    assert_ne!(Some(line), site.line());
    let results = searcher.search(&format!("k8s.io/kops/{file}:{line} release:1.18"));
    let reason = results.reason(searcher.catalog.entry(site.row)).unwrap();
    assert!(results.rows[..2].contains(&site.row), "{reason:?}");
    assert!(reason.excerpt.starts_with(&format!("executor.go:{line} in kops ")), "{reason:?}");
    let in_file = searcher.rows("executor.go").into_iter().map(|it| searcher.catalog.entry(it));
    assert!(in_file.clone().count() > 1);
    assert!(in_file.clone().all(|entry| matches!(entry.subject, Subject::Site(_))));
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn any_query_gives_distinct_rows_and_marks_within_the_text(
        query in concat!(
            r"((#|'|!|--|%|\{\{|release:|a\.go:)?",
            r"(\PC{0,4}|[a-zA-Zİßé_'-]{1,12}|lid|user) ?){0,30}",
        )
    ) {
        let searcher = small();
        let results = searcher.search(&query);
        searcher.completions(&query);
        let distinct: std::collections::BTreeSet<_> = results.rows.iter().collect();
        prop_assert_eq!(distinct.len(), results.rows.len());
        prop_assert!(results.highlights(&query).iter().all(|at| *at < query.chars().count()));
        for reason in searcher.catalog.entries().filter_map(|entry| results.reason(entry)) {
            prop_assert!(reason.positions.iter().all(|at| *at < reason.excerpt.chars().count()));
        }
    }
}

//! However a text is wrapped or cut: no piece of a secret stays, and nothing else goes.

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::decode::masked;
use crate::present;

/// No piece of a secret this long may stay.
const PIECE: usize = 5;
/// Each way in which a secret is written, with `@@` for it.
const FORMS: [&str; 21] = [
    "token=@@",
    "AWS_SECRET_ACCESS_KEY='@@'",
    "aws_secret_access_key = @@",
    "{'password': '@@'}",
    "OS_PASSWORD=@@,@@",
    "AZURE_STORAGE_KEY=@@",
    "Authorization: token @@",
    "Authorization: Bearer @@",
    "<SecretAccessKey>@@</SecretAccessKey>",
    "https://@@@git.example.com/x",
    "https://op:@@@proxy:3128",
    "https://op:@@/@@@proxy:3128",
    "invalid token @@",
    "ghs_@@",
    "glpat-@@",
    r#"{\"HCLOUD_TOKEN\":\"@@\"}"#,
    "x?X-Amz-Signature=@@&a=b",
    "SessionToken:\"@@\"",
    "--password @@",
    r#""-----BEGIN RSA PRIVATE KEY-----\n@@\n@@\n-----END RSA PRIVATE KEY-----\n""#,
    "privateMaterial: LS0tLS1CRUdJ@@",
];
/// What a wrap may put first on a line, where it looks like a prefix.
const WORDS: [&str; 14] = [
    "arn:aws:iam::111122223333:user/op",
    "2026-01-02T03:04:05Z",
    "status 12 of 345",
    "[id-7]",
    "a -> b",
    "x | y",
    "#4",
    "10.0.0.1:443",
    "rpc error: code = Unknown",
    "Original Error: none",
    "Jan 2",
    "INFO",
    "\"quoted name\"",
    "v1.30.4",
];

fn folded(text: &str, width: usize) -> String {
    Vec::from_iter(text.as_bytes().chunks(width).map(String::from_utf8_lossy)).join("\n")
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

fn every_format(text: &str) -> String {
    let report = explain(text);
    let markdown = present::markdown::render(&present::finding::report(&report));
    serde_json::to_string(&report).unwrap().replace("\\n", "") + &markdown + &masked(text)
}

#[track_caller]
fn assert_hidden(secret: &str, text: &str) {
    let output = squeezed(&every_format(text));
    let leaked =
        (0..=secret.len() - PIECE).map(|at| &secret[at..at + PIECE]).find(|it| output.contains(it));
    assert_eq!(leaked, None, "in\n{text}");
}

#[test]
fn no_form_of_secret_shows_at_any_width() {
    let secret = "Zq7Xv2Kw9Jy4Qz8Vx3Wk6Yj5Zx1Qv0Kj";
    for form in FORMS {
        let line = format!(
            "Error: the bucket lid is stuck: denied, {} was sent",
            form.replace("@@", secret)
        );
        for width in 20..=line.len() {
            assert_hidden(secret, &folded(&line, width));
            let text = explain(&folded(&line, width)).findings.remove(0).text;
            assert!(width < 30 || squeezed(&text).ends_with("wassent"), "{width}: {text}");
        }
        assert_hidden(
            secret,
            &textwrap::fill(
                &line,
                textwrap::Options::new(50).word_splitter(textwrap::WordSplitter::NoHyphenation),
            ),
        );
    }
}

#[test]
fn a_key_across_the_cut_of_a_long_line_or_a_long_block_is_masked() {
    let secret = "Zq7Xv2Kw9Jy4Qz8Vx3Wk6Yj5Zx1Qv0Kj".repeat(40);
    let key = format!("-----BEGIN PRIVATE KEY-----\\n{secret}\\n-----END PRIVATE KEY-----");
    for before in [15_500, 16_340, 16_350, 32_000] {
        let line =
            format!("Error: the bucket lid is stuck: {}\"{key}\" is no key", "a".repeat(before));
        assert_hidden(&secret[..40], &line);
    }
    for lines_before in 112..121 {
        let filler = "the bucket lid is stuck: a".repeat(lines_before * 40 / 26);
        assert_hidden(
            &secret[..40],
            &folded(&format!("Error: {filler} {key}: connection refused"), 40),
        );
    }
}

#[test]
fn a_password_that_go_takes_for_a_port_is_masked_in_both_places() {
    let text =
        masked(r#"parse "http://op:tulip/daisy@proxy:3128": invalid port ":tulip" after host"#);
    assert!(
        !text.contains("tulip") && !text.contains("daisy") && text.contains("@proxy:3128"),
        "{text}"
    );
}

#[test]
fn errors_about_secrets_stay_readable() {
    for text in [
        "oauth2: cannot fetch token: 400 Bad Request",
        "api error ExpiredToken: The provided token has expired",
        "error reading secret: permission denied",
        "error reading secret: \"dockerconfig\" not found",
        "pull https://registry:5000/shop/web@sha256:ab12: token authenticationchallenge failed",
        "cannot read token: InvalidGrantException2: gone",
        "Get \"https://x/?max_token=100\": dial tcp 10.100.0.1:443",
        "arn:aws:iam::111122223333:user/op lacks s3:GetObject on s3://a/secrets/admin",
    ] {
        assert_eq!(masked(text), text);
    }
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn any_secret_among_any_words_is_hidden_at_any_width(
        secret in "[QXZJ][0-9][qxzjQXZJ0-9]{22,60}",
        form in select(&FORMS[..]),
        words in prop::collection::vec(select(&WORDS[..]), 0..4),
        widths in prop::collection::vec(20..140usize, 8),
    ) {
        let (words, form) = (words.join(" "), form.replace("@@", &secret));
        let error = format!("Error: the bucket lid is stuck: {words} {form} {words}");
        for width in widths {
            assert_hidden(&secret, &folded(&error, width));
        }
    }

    #[test]
    fn a_wrap_loses_no_character(words in prop::collection::vec(select(&WORDS[..]), 3..8)) {
        let error = format!("the bucket lid is stuck: {}", words.join(" "));
        for width in 35..100 {
            let text = folded(&format!("Error: {error}"), width);
            prop_assert_eq!(squeezed(&first(&text).text), squeezed(&error), "{}", text);
        }
    }
}

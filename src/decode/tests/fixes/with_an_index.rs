//! An index adds hops, and must not make the advice worse.

use super::*;
use crate::index::tests::index_of;

/// Each file is one function with that body.
fn indexed_finding(files: &[(&str, &str)], text: &str) -> Finding {
    let imports = r#"import ("errors"; "fmt"; "k8s.io/apimachinery/pkg/util/validation/field")"#;
    let source = |(_, body): &(&str, &str)| format!("package a\n{imports}\nfunc f() {{ {body} }}");
    let sources = Vec::from_iter(files.iter().map(source));
    let files = Vec::from_iter(files.iter().zip(&sources).map(|((path, _), it)| (*path, &**it)));
    let layers = Layers { indexes: vec![index_of(&files)], ..Layers::built_in() };
    Decoder::new(Catalog::new(layers).into()).explain(text).findings.remove(0)
}

#[test]
fn a_message_of_one_word_leaves_the_text_to_its_cause() {
    let body = r#"fmt.Errorf("error listing the easels: %v", err); errors.New("Unauthorized")"#;
    let text = "Error: error listing the easels: Unauthorized";
    let finding = indexed_finding(&[("pkg/a/a.go", body)], text);
    assert_eq!((finding.chain.len(), &*finding.fix.unwrap().slug), (1, "k8s-unauthorized"));
}

#[test]
fn the_outermost_message_tells_the_program() {
    let files = [
        ("cmd/kops/a.go", r#"fmt.Errorf("error fetching the easel: %v", err)"#),
        ("nodeup/pkg/a/a.go", r#"errors.New("the easel has tipped over")"#),
    ];
    let finding = indexed_finding(&files, "error fetching the easel: the easel has tipped over");
    assert_eq!((finding.chain.len(), finding.program.as_deref()), (2, Some("kops")));
}

#[test]
fn a_bare_field_error_may_be_the_api_servers() {
    let body = r#"field.Duplicate(path.Child("name"), name)"#;
    let text =
        r#"Service "metrics-server" is invalid: spec.ports[1].name: Duplicate value: "https""#;
    let finding = indexed_finding(&[("pkg/apis/kops/validation/a.go", body)], text);
    assert_eq!(finding.chain.len(), 1);
    assert_eq!(finding.fix.unwrap().slug, "bug-metrics-server-port-name-duplicated");
}

#[test]
fn without_one_a_field_error_still_leads_over_its_wrapper() {
    for wrapper in ["validation failed", "error parsing file \"a.yaml\""] {
        let field = r#"spec.hue: Unsupported value: "teal": supported values: "red""#;
        assert_steps(&format!("Error: {wrapper}: {field}"), &["Change `spec.hue` to one of"]);
    }
}

#[test]
fn without_one_a_second_port_is_no_second_floating_ip() {
    assert_steps("Error: found more than one port for instance 0a1b", &["port list --server 0a1b"]);
}

use std::io::Cursor;
use std::path::Path;

use super::trees::{SourceFile, folder};
use super::{Index, Site, Unreadable, build};
use crate::knowledge::programs::KOPS;
use crate::message::{Severity, SiteKind};

/// The made-up program in `tests/fixtures/source`.
pub fn sample_index() -> Index {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/source");
    build(KOPS, "v1.99.0", |sink| folder::read(&root, sink).map(|()| Some("c".repeat(40)))).unwrap()
}

pub fn index_of(files: &[(&str, &str)]) -> Index {
    let files =
        files.iter().map(|(path, text)| SourceFile { path: (*path).into(), text: (*text).into() });
    build(KOPS, "v1.99.0", |sink| files.clone().try_for_each(sink).map(|()| None)).unwrap()
}

fn index_of_body(body: &str) -> Index {
    let imports = concat!(
        r#"import ("fmt"; "errors"; perrors "github.com/pkg/errors"; "k8s.io/klog/v2"
        "github.com/golang/glog"; "google.golang.org/grpc/status"; "#,
        r#""k8s.io/apimachinery/pkg/util/validation/field")"#
    );
    index_of(&[("pkg/a/a.go", &format!("package a\n{imports}\nfunc f() {{\n{body}\n}}\n"))])
}

fn messages(body: &str) -> Vec<String> {
    index_of_body(body).sites().map(|site| site.message().to_owned()).collect()
}

fn site<'a>(index: &'a Index, message: &str) -> Site<'a> {
    index.sites().find(|site| site.message().starts_with(message)).unwrap()
}

#[test]
fn finds_every_kind_of_site() {
    use {Severity::*, SiteKind as Kind};
    for (code, message, kind, severity) in [
        (r#"fmt.Errorf("a %q", x)"#, "a %q", Kind::Error, Error),
        (r#"errors.New("100% wet")"#, "100% wet", Kind::Error, Error),
        (r#"perrors.Wrapf(err, "a %s", x)"#, "a %s", Kind::Wrap, Error),
        (r#"status.Errorf(codes.NotFound, "a %s", x)"#, "a %s", Kind::Error, Error),
        (r#"panic("wet")"#, "wet", Kind::Panic, Critical),
        (r#"klog.Fatalf("a %v", x)"#, "a %v", Kind::Log, Critical),
        (r#"glog.Warning("a ", x)"#, "a %s", Kind::Log, Warning),
        (r#"klog.V(2).Infof("still wet: %v", err)"#, "still wet: %v", Kind::Log, Info),
        (r#"klog.ErrorS(err, "wet", "wall", x)"#, "wet", Kind::StructuredLog, Error),
        (r#"fmt.Fprintf(out, "Warning: wet\n")"#, "Warning: wet\n", Kind::Print, Warning),
        (r#"field.Required(p.Child("hue"), "pick one")"#, "pick one", Kind::Field, Error),
        (r#"field.Required(p.Child("hue"), "")"#, "%s.hue: Required value", Kind::BareField, Error),
        ("s := `\necho \"cannot mix ${hue}\"\n`", "cannot mix %s", Kind::Print, Warning),
    ] {
        let index = index_of_body(code);
        let found: Vec<_> =
            index.sites().map(|site| (site.message(), site.kind(), site.severity())).collect();
        assert_eq!(found, [(message, kind, severity)], "{code}");
    }
}

#[test]
fn finds_error_methods_and_validation_rows() {
    let method = "package a\nfunc (e *Wet) Error() string { return \"still wet: \" + e.Wall }";
    let index = index_of(&[("a.go", method)]);
    assert_eq!(site(&index, "still wet: %s").function(), "Wet.Error");
    let sample = sample_index();
    let row = site(&sample, "room %q still smells");
    assert_eq!((row.kind(), row.line()), (SiteKind::Validation, 9));
}

#[test]
fn progress_lines_and_bare_values_are_no_sites() {
    let body = r#"klog.Infof("Mixing %s", x); fmt.Println("done"); panic(err); errors.New("wet")"#;
    assert_eq!(messages(body), ["wet"]);
}

#[test]
fn folds_constants_concatenations_and_nested_formats() {
    assert_eq!(
        messages(r#"const wet = "wet "; fmt.Errorf(wet + "wall %s" + `!`, x)"#),
        ["wet wall %s!"]
    );
    assert_eq!(messages(r#"errors.New(fmt.Sprintf("coat %d", n) + " at 5%")"#), ["coat %d at 5%%"]);
    assert_eq!(messages(r#"m := fmt.Sprintf("coat %d", n); fmt.Errorf("%s", m)"#), ["coat %d"]);
    assert_eq!(site(&sample_index(), "the shade").message(), "the shade has faded in the sun");
}

#[test]
fn records_what_the_code_says() {
    let index = sample_index();
    let stuck = site(&index, "the bucket lid");
    assert_eq!((stuck.failing_call(), stuck.guard()), ("open(wall, new(true))", ""));
    let full = site(&index, "bucket %s holds");
    assert_eq!((full.function(), full.guard()), ("Mix", "bucket.Litres > 20"));
    assert_eq!(full.arguments().collect::<Vec<_>>(), ["bucket.Name", "bucket.Litres"]);
    assert_eq!(site(&index, "brush").arguments().collect::<Vec<_>>(), ["brush", "brush", "shade"]);
}

#[test]
fn one_message_twice_in_a_file_has_one_id_and_two_lines() {
    let index = sample_index();
    let twins: Vec<_> =
        index.sites().filter(|site| site.message().starts_with("the bucket lid")).collect();
    assert_eq!(twins.iter().map(|site| site.line()).collect::<Vec<_>>(), [14, 24]);
    assert_eq!(twins[0].id(), twins[1].id());
}

#[test]
fn a_snippet_has_the_real_lines() {
    let index = sample_index();
    let snippet = index.snippet(site(&index, "drying timed out")).unwrap();
    assert_eq!((snippet.first_line, snippet.last_line), (18, 51));
    assert!(snippet.code.lines().nth(36 - 18).unwrap().contains("drying timed out"));
}

#[test]
fn a_file_with_syntax_errors_keeps_its_other_sites() {
    let source =
        "package a\nimport \"fmt\"\nfunc f() { @@ }\nfunc g() error { return fmt.Errorf(\"wet\") }";
    assert_eq!(site(&index_of(&[("a.go", source)]), "wet").line(), 4);
}

#[test]
fn constants_that_cycle_or_double_end() {
    let doubling: String = (0..60).map(|n| format!("const c{n} = c{0} + c{0}\n", n + 1)).collect();
    let source = format!(
        "package a\nimport \"errors\"\n{doubling}const c60 = \"x\"\nconst a = b\nconst b = a\n\
         var e = errors.New(c0)\nvar f = errors.New(\"wet \" + a)\nvar g = {}1{}",
        "(".repeat(5_000),
        ")".repeat(5_000)
    );
    let index = index_of(&[("a.go", &source)]);
    assert!(index.sites().all(|site| site.message().len() < 20_000));
    assert_eq!(site(&index, "wet").message(), "wet %s");
}

fn stored(index: &Index) -> Vec<u8> {
    let mut bytes = Vec::new();
    index.write(&mut bytes).unwrap();
    bytes
}

#[test]
fn every_build_stores_the_same_sites() {
    let body =
        |index: Index| stored(&index).splitn(4, |byte| *byte == b'\n').last().unwrap().to_vec();
    assert_eq!(body(sample_index()), body(sample_index()));
}

#[test]
fn any_cut_or_flipped_byte_of_the_body_is_noticed() {
    let bytes = stored(&sample_index());
    assert_eq!(Index::read(Cursor::new(bytes.clone())).unwrap().sites().len(), 21);
    for at in (300..bytes.len()).step_by(97) {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1;
        for damaged in [flipped, bytes[..at].to_vec()] {
            assert!(matches!(Index::read(Cursor::new(damaged)), Err(Unreadable::Damaged)), "{at}");
        }
    }
}

#[test]
fn any_flipped_bit_of_the_header_is_named_as_damage() {
    let bytes = stored(&sample_index());
    let header: usize = bytes.split_inclusive(|byte| *byte == b'\n').take(3).map(<[u8]>::len).sum();
    for bit in 0..header * 8 {
        let mut flipped = bytes.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert!(matches!(super::read_about(&flipped[..]), Err(Unreadable::Damaged)), "{bit}");
    }
    let newer = super::read_about(&b"kopsdex-index 3\nanything"[..]);
    assert!(matches!(newer, Err(Unreadable::NewerFormat(3))));
}

#[test]
fn another_program_has_its_own_ids_and_packages() {
    let files = [
        (
            "run/a.go",
            r#"package run
            import ("errors"; words "example.com/paint/lib/v3/text")
            var e = errors.New(words.Wet)
            var f = errors.New("dry")"#,
        ),
        ("lib/text/b.go", "package text\nconst Wet = \"still wet\""),
        ("lib/go.mod", "module example.com/paint/lib/v3\n"),
    ];
    let tree = files.map(|(path, text)| SourceFile { path: path.into(), text: text.into() });
    let built = build("paint", "v3", |sink| tree.into_iter().try_for_each(sink).map(|()| None));
    let index = Index::read(Cursor::new(stored(&built.unwrap()))).unwrap();
    assert_eq!(index.about.program, "paint");
    assert_eq!(site(&index, "still wet").line(), 3);
    assert_ne!(site(&index, "dry").id(), site(&index_of(&files), "dry").id());
}

#[test]
fn finds_the_log_calls_of_zap_and_logrus() {
    let zap = r#"package a
        import ("go.uber.org/zap"; "fmt")
        func f() { s.lg.Warn("wall is wet", zap.Error(err)); lg.Info("done"); fmt.Errorf("dry") }"#;
    let logrus = r#"package a
        import log "github.com/sirupsen/logrus"
        func f() { log.WithError(err).Fatalf("no %s left", hue) }"#;
    let index = index_of(&[("a.go", zap), ("b.go", logrus)]);
    let found: Vec<_> = index.sites().map(|it| (it.message(), it.kind(), it.severity())).collect();
    assert_eq!(
        found,
        [
            ("wall is wet", SiteKind::StructuredLog, Severity::Warning),
            ("dry", SiteKind::Error, Severity::Error),
            ("no %s left", SiteKind::Log, Severity::Critical),
        ]
    );
}

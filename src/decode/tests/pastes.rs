//! Each paste in `tests/pastes` against the snapshot beside it, so that a change shows as a diff.

use std::fmt::Write;
use std::fs;

use super::*;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pastes");

fn summary(report: &Report) -> String {
    let mut out = String::new();
    for finding in &report.findings {
        let Finding { role, severity, line, count, text, .. } = finding;
        let program = finding.program.as_deref().unwrap_or("nobody known");
        writeln!(out, "{role:?} {severity} from {program}, line {line}, ×{count}").unwrap();
        writeln!(out, "  text:  {text:?}").unwrap();
        messages(finding).iter().for_each(|hop| writeln!(out, "  hop:   {hop}").unwrap());
        finding.cause.iter().for_each(|it| writeln!(out, "  cause: {}", it.slug).unwrap());
        finding.fix.iter().for_each(|it| writeln!(out, "  fix:   {}", it.slug).unwrap());
    }
    if out.is_empty() { "no finding".into() } else { out }
}

#[test]
fn each_paste_reads_as_its_snapshot() {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(FOLDER);
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let paths = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|ending| ending == "txt")) {
        let report = BUILT_IN.explain(&fs::read_to_string(&path).unwrap());
        let name = path.file_stem().unwrap().to_str().unwrap();
        settings.bind(|| insta::assert_snapshot!(name, summary(&report)));
    }
}

//! What `kopsdex check` looks for in the records of some layers.

use super::layer::{Body, Layer};
use super::records::Record;
use super::supplied::Supplied;
use super::{Catalog, regexes, steps};
use crate::index::{CommandTable, Index};
use crate::message::{verbs, version};

#[derive(Default)]
pub struct Verdict {
    pub records: usize,
    pub causes: usize,
    /// Records whose place was compared with the index.
    pub located: usize,
    pub faults: Vec<String>,
}

/// `winner` gives the slug of the cause that a text is decoded to.
pub fn layers(
    catalog: &Catalog,
    layers: &[Layer],
    winner: &dyn Fn(&str) -> Option<String>,
) -> Verdict {
    let messages =
        catalog.sites.supplied.iter().map(|item| (&item.body, &*item.id, &*item.slug, Some(item)));
    let causes = catalog
        .causes
        .iter()
        .flat_map(|cause| cause.bodies.iter().map(|body| (body, &*cause.id, &*cause.slug, None)));
    let items: Vec<(&Body, &str, &str, Option<&Supplied>)> =
        messages.chain(causes).filter(|item| layers.contains(&item.0.layer())).collect();
    let newest = items
        .iter()
        .filter_map(|item| version::release(item.0.record().place.kops_version.as_ref()?))
        .max();
    let current = catalog.index().filter(|index| {
        version::release(&index.about.version).is_none_or(|own| Some(own) >= newest)
    });
    let commands = current.map(Index::commands).unwrap_or_default();
    let mut verdict = Verdict::default();
    let mut seen = foldhash::HashSet::default();
    for (body, id, slug, item) in items {
        let record = &*body.record();
        let mut faults = Vec::from_iter(body.fault());
        if !seen.insert((body.layer(), id, record.place.line_number)) {
            faults.push("it is defined twice".into());
        }
        let names = match &record.cause.pattern {
            Some(pattern) => {
                verdict.causes += 1;
                check_cause(record, pattern, winner, &mut faults)
            }
            None => {
                verdict.records += 1;
                if let Some(index) =
                    catalog.index().filter(|index| item.is_some_and(|item| is_about(item, index)))
                {
                    verdict.located += 1;
                    faults.extend(misplaced(record, index));
                }
                check_value_names(record, &mut faults)
            }
        };
        for text in record.advice.texts() {
            let unknown = steps::placeholders(text).filter(|name| {
                !item.is_some_and(|item| item.is_override)
                    && !names.iter().any(|known| known == name)
            });
            faults.extend(
                unknown.map(|name| format!("nothing fills the placeholder {{{{{name}}}}}")),
            );
            check_commands(text, &commands, &mut faults);
        }
        if record
            .advice
            .docs_url
            .as_ref()
            .is_some_and(|url| !url.starts_with("https://") && !url.starts_with("http://"))
        {
            faults.push("`docsUrl` is not an http or https link".into());
        }
        verdict
            .faults
            .extend(faults.iter().map(|fault| format!("{}: {}: {fault}", body.origin(), slug)));
    }
    verdict
}

/// Returns the names of the pattern's groups.
fn check_cause(
    record: &Record,
    pattern: &str,
    winner: &dyn Fn(&str) -> Option<String>,
    faults: &mut Vec<String>,
) -> Vec<String> {
    let regex = match regexes::compile(pattern) {
        Ok(regex) => regex,
        Err(fault) => {
            faults.push(format!("`pattern` {fault}"));
            return Vec::new();
        }
    };
    if regex.is_match(b"") {
        faults.push("`pattern` matches any text".into());
    }
    match record.cause.example.as_deref().map(winner) {
        Some(None) => faults.push("`example` does not match `pattern`".into()),
        Some(Some(slug)) if slug != record.slug => {
            faults.push(format!("`example` is won by the cause {slug}"))
        }
        _ => {}
    }
    regex.capture_names().flatten().map(String::from).collect()
}

/// Returns the placeholders that the record can fill.
fn check_value_names(record: &Record, faults: &mut Vec<String>) -> Vec<String> {
    let (named, verbs) =
        (record.advice.value_names.len(), verbs::verbs(&record.error_message).count());
    if named != 0 && named != verbs {
        faults.push(format!("`valueNames` has {named} names for {verbs} verbs"));
    }
    record
        .advice
        .value_names
        .iter()
        .cloned()
        .chain(record.place.field_kind.as_ref().map(|_| "field".into()))
        .collect()
}

fn check_commands(text: &str, table: &CommandTable, faults: &mut Vec<String>) {
    let mut previewed: Vec<Vec<&str>> = Vec::new();
    for command in steps::commands(text).flat_map(|line| line.split(['|', ';', '&'])) {
        let words: Vec<&str> =
            command.split_whitespace().skip_while(|word| word.contains('=')).collect();
        if words.first() != Some(&"kops") {
            continue;
        }
        faults.extend(table.fault_in(&words));
        let subcommand: Vec<&str> = words.iter().copied().take(2).collect();
        if !words.contains(&"--yes") {
            previewed.push(subcommand);
        } else if !previewed.contains(&subcommand)
            && matches!(subcommand[..], [_, "delete" | "rolling-update"])
        {
            faults.push(format!(
                "`{}` destroys something, so its preview without --yes must come first",
                command.trim()
            ));
        }
    }
}

/// Whether the record claims to describe the indexed version.
fn is_about(item: &Supplied, index: &Index) -> bool {
    let place = &item.body.record().place;
    match &place.kops_version {
        _ if item.is_override => false,
        Some(own) => version::canonical(own) == index.about.version,
        None if place.analyzed_sha.is_empty() => !place.file_path.is_empty(),
        None => index.about.commit.as_ref() == Some(&place.analyzed_sha),
    }
}

fn misplaced(record: &Record, index: &Index) -> Option<String> {
    let place = &record.place;
    let in_file = || {
        index
            .sites()
            .filter(|site| place.file_path.is_empty() || site.file_path() == place.file_path)
    };
    let same_text: Vec<_> =
        in_file().filter(|site| site.message() == record.error_message).collect();
    let at_line =
        same_text.iter().find(|site| place.line_number.is_none_or(|line| line == site.line()));
    let version = &index.about.version;
    match (at_line, same_text.first()) {
        (Some(site), _) => {
            place.function.as_ref().filter(|function| *function != site.function()).map(
                |function| {
                    format!("the site is in function {:?}, not {function:?}", site.function())
                },
            )
        }
        (None, Some(site)) => Some(format!(
            "{version} has this message at line {}, not at {}",
            site.line(),
            place.label()
        )),
        (None, None) => Some(match in_file().find(|site| Some(site.line()) == place.line_number) {
            Some(site) => {
                format!("{version} words the message at {} as {:?}", place.label(), site.message())
            }
            None => format!("{version} has no such message in {}", place.label()),
        }),
    }
}

//! Remarks on the input as a whole.

use super::finding::{Finding, Report};
use super::ledger::{Entry, Ledger};
use super::next_log;
use super::site_scores::is_logged_at;
use crate::catalog::Catalog;
use crate::decode::matching::Matcher;
use crate::history::{Release, Releases};
use crate::message::Role;
use crate::message::scope::file_name_of;
use crate::text::counted;

pub fn of(
    matcher: &Matcher,
    ledger: &Ledger,
    report: &Report,
    shown: Option<Releases>,
) -> Vec<String> {
    let dropped = (report.dropped > 0).then(|| {
        format!("Left out {}.", counted(report.dropped as usize, "further distinct error"))
    });
    let version = other_release(&matcher.catalog, shown).or_else(|| {
        ledger
            .entries
            .iter()
            .find_map(|entry| other_line(matcher, entry))
            .filter(|_| shown.is_none())
    });
    verdict(&report.findings, ledger).into_iter().chain(version).chain(dropped).collect()
}

fn verdict(findings: &[Finding], ledger: &Ledger) -> Option<String> {
    let best = match ledger.sources {
        1 => findings.iter().map(|finding| finding.role).min()?,
        // An unknown error that explains nothing stands behind the consequences.
        _ => findings.first()?.role,
    };
    let is_command_line = ledger.nodes.is_empty()
        && findings.iter().all(|it| it.program.as_deref().is_none_or(|it| it == "kops"));
    match best {
        Role::Symptom => {
            let next = next_log::sentence(findings, ledger);
            Some(format!(
                "These are only consequences: their cause does not show in this input. {} \
                 `kops toolbox dump --dir dump --k8s-resources` fetches the logs of every node and \
                 pod, and `kopsdex dump` finds the cause in them.",
                next.as_deref().unwrap_or("The first fix says which log to read next.")
            ))
        }
        Role::Noise if !is_command_line => {
            Some("Found nothing wrong: these errors are harmless, or passed by themselves.".into())
        }
        _ => None,
    }
}

/// `shown` are the releases that the text itself fits.
fn other_release(catalog: &Catalog, shown: Option<Releases>) -> Option<String> {
    let (shown, indexed) = (shown?, catalog.index().map(|index| &index.about.version));
    let (label, last) = (shown.label(), shown.last()?);
    match catalog.asked_release {
        Some(asked) => (!shown.contains(asked)).then(|| {
            format!(
                "This log seems to come from kops {label}; the advice is for {asked}, as \
                 `--kops` says."
            )
        }),
        None => Release::named(indexed?).filter(|own| !shown.contains(*own)).map(|own| {
            let name = last.name();
            format!(
                "This log seems to come from kops {label}, but the index is of {own}. \
                 `kopsdex index {name}` gets its source."
            )
        }),
    }
}

/// For a kops that the history does not know.
fn other_line(matcher: &Matcher, entry: &Entry) -> Option<String> {
    let (occurrence, catalog) = (&entry.error.occurrence, &matcher.catalog);
    let (header, index) = (occurrence.header.as_ref()?, catalog.index()?);
    let root = occurrence.links.first().filter(|root| root.is_exact)?;
    let sites = matcher.rows_of(&root.matched).iter().map(|row| catalog.site(*row));
    let mut logged = sites.filter(|site| {
        site.kind().is_none_or(|kind| !kind.is_wrappable())
            && file_name_of(site.file_path()) == header.file
    });
    let first = logged.clone().next()?;
    if logged.any(|site| site.indexed().is_some() && is_logged_at(site, header)) {
        return None;
    }
    let known = first.indexed().map_or("does not have that message".into(), |site| {
        format!("has that message at line {}", site.line())
    });
    Some(format!(
        "This log seems to come from another kops version: it names {}:{}, but {} {known}. \
         Look up yours with `kops version`, then run `kopsdex index VERSION`.",
        header.file, header.line, index.about.version
    ))
}

//! Turns the tally into findings: sites chosen, advice filled in, secrets masked.

use super::causes::CauseMatch;
use super::context::{Context, is_library_file};
use super::finding::{AboutAdvice, Alternative, Cause, Finding, Hop, MatchKind, Report};
use super::occurrence::{Link, Occurrence};
use super::secrets::Secrets;
use super::sites::{SiteChooser, is_logged_at};
use super::tally::{Folded, Tally};
use super::wrapping::unwrapped;
use super::{Decoder, triage};
use crate::catalog::steps::{self, Values};
use crate::catalog::{Advice, yaml_paths};
use crate::catalog::{Catalog, Site};
use crate::message::scope::file_name_of;
use crate::message::strength::{self, Strength};
use crate::message::verbs::{self, unquote};
use crate::text::counted;

pub fn build(decoder: &Decoder, tally: &Tally, context: &Context) -> Report {
    let mut builder = Builder {
        catalog: &decoder.catalog,
        chooser: SiteChooser::new(decoder, context),
        context,
        version_note: None,
    };
    let mut folded: Vec<&Folded> = tally.findings.values().collect();
    folded.sort_unstable_by_key(|folded| folded.arrival);
    let findings = folded.into_iter().map(|folded| (folded, builder.finding(folded))).collect();
    let findings = triage::order(&decoder.catalog, findings, context);
    let dropped = (tally.dropped > 0).then(|| {
        format!("Left out {}.", counted(tally.dropped as usize, "further distinct error"))
    });
    Report {
        findings,
        notes: builder.version_note.into_iter().chain(dropped).collect(),
        dropped: tally.dropped,
    }
}

struct Builder<'a> {
    catalog: &'a Catalog,
    chooser: SiteChooser<'a>,
    context: &'a Context,
    version_note: Option<String>,
}

impl Builder<'_> {
    fn finding(&mut self, folded: &Folded) -> Finding {
        let occurrence = &*folded.first;
        let mut text = unwrapped(&occurrence.text);
        let secrets = Secrets::find(&text);
        let frames = occurrence.frames.clone().unwrap_or_default();
        if let Some(frame) = frames.first() {
            text +=
                &format!("\nin {} at {}:{}", frame.function, frame.file_path, frame.line_number);
        }
        let cloud = self.context.cloud_for(&occurrence.text);
        let sites = self.chooser.choose(occurrence, cloud);
        let is_doubted = sites.first().is_some_and(|root| self.is_doubted(occurrence, root[0]));
        if let Some(root) = sites.first().filter(|_| occurrence.links[0].is_exact) {
            self.compare_versions(occurrence, root[0]);
        }
        let hops = occurrence.links.iter().zip(&sites).map(|(link, sites)| {
            let mut hop = hop(link, sites, &secrets);
            let is_other_cloud =
                sites[0].scope().cloud.zip(cloud).is_some_and(|(own, cloud)| own != cloud)
                    && sites[0].indexed().is_none();
            if is_other_cloud && link.strength < Strength::Strong {
                hop.solutions.clear();
                hop.about.documentation.clear();
                hop.match_kind = MatchKind::Approximate;
            } else if is_doubted {
                hop.match_kind = MatchKind::Approximate;
            }
            hop
        });
        Finding {
            line: occurrence.line,
            count: folded.count,
            text: secrets.mask(&text),
            severity: triage::severity(occurrence, sites.first().map(|root| root[0])),
            chain: hops.collect(),
            cause: occurrence.cause.as_ref().map(|found| cause(self.catalog, found, &secrets)),
            related: Vec::new(),
            member: occurrence.member.as_ref().map(|member| secrets.mask(&unwrapped(member))),
            frames,
            key: folded.key,
        }
    }

    /// Whether wording that matches may still be another program's.
    fn is_doubted(&self, occurrence: &Occurrence, root: Site) -> bool {
        let exact: Vec<&Link> = occurrence.links.iter().filter(|link| link.is_exact).collect();
        let strongest = exact.iter().map(|link| link.strength).max();
        let logger = occurrence
            .header
            .as_ref()
            .map(|header| header.file.as_str())
            .filter(|file| !file.is_empty());
        if logger == Some(file_name_of(root.file_path())) {
            return false;
        }
        let is_foreign_logger = logger.zip(self.catalog.index()).is_some_and(|(file, index)| {
            !is_library_file(file)
                && !index.sites().any(|site| file_name_of(site.file_path()) == file)
        });
        let is_foreign_panic = occurrence.frames.as_ref().is_some_and(Vec::is_empty);
        let is_foreign = self.context.shows_other_tool || is_foreign_logger || is_foreign_panic;
        match (strongest, exact.len()) {
            (Some(Strength::Weak), 1) if exact[0].field.is_none() => {
                // `error parsing file %q: %v` will do as a command's last words; `error getting %s: %v` will not.
                let words = verbs::literals(root.message()).flat_map(strength::words).count();
                is_foreign || words < 3 || occurrence.header.is_some()
            }
            (Some(Strength::Strong), 1) => self.context.shows_other_tool,
            (_, 1) => is_foreign,
            _ => false,
        }
    }

    fn compare_versions(&mut self, occurrence: &Occurrence, root: Site) {
        let (Some(header), Some(index)) = (&occurrence.header, self.catalog.index()) else {
            return;
        };
        let is_logged_here = root.kind().is_none_or(|kind| !kind.is_wrappable())
            && file_name_of(root.file_path()) == header.file;
        if is_logged_here
            && !(root.indexed().is_some() && is_logged_at(root, header))
            && self.version_note.is_none()
        {
            let known = root.indexed().map_or("does not have that message".into(), |site| {
                format!("has that message at line {}", site.line())
            });
            self.version_note = Some(format!(
                "This log seems to come from another kops version: it names {}:{}, but {} {known}. \
                 Look up yours with `kops version`, then run `kopsdex index VERSION`.",
                header.file, header.line, index.about.version
            ));
        }
    }
}

fn hop(link: &Link, sites: &[Site], secrets: &Secrets) -> Hop {
    let entry = sites[0];
    let values: Vec<String> =
        link.values.iter().map(|value| secrets.mask(&unwrapped(value))).collect();
    let field = link.field.as_ref().map(|(path, _)| yaml_paths::v1alpha2_path(path));
    let (solutions, about) = advice_for(entry.advice(), entry.row, |names| {
        let named = names
            .iter()
            .zip(&values)
            .map(|(name, value)| (name.clone(), unquote(value).unwrap_or_else(|| value.clone())));
        named.chain(field.clone().map(|path| ("field".into(), path))).collect()
    });
    let alternative = |other: &Site| Alternative {
        id: other.id().into(),
        file_path: other.file_path().into(),
        line_number: other.line(),
        row: other.row,
    };
    Hop {
        id: entry.id().into(),
        slug: entry.slug().into(),
        error_message: entry.message().into(),
        file_path: entry.file_path().into(),
        line_number: entry.line(),
        match_kind: if link.is_exact { MatchKind::Exact } else { MatchKind::Approximate },
        values,
        alternatives: sites[1..].iter().map(alternative).collect(),
        solutions,
        function: entry.function().into(),
        field,
        about,
    }
}

fn cause(catalog: &Catalog, found: &CauseMatch, secrets: &Secrets) -> Cause {
    let entry = &catalog.causes[found.row];
    let value = |(name, value): &(String, String)| {
        (
            name.clone(),
            if name == "field" { yaml_paths::v1alpha2_path(value) } else { secrets.mask(value) },
        )
    };
    let (solutions, about) = advice_for(entry.advice(), catalog.row_of_cause(found.row), |_| {
        found.values.iter().map(value).collect()
    });
    Cause {
        slug: entry.slug.to_string(),
        title: entry.title.to_string(),
        solutions,
        text: secrets.mask(&found.text),
        about,
    }
}

/// `placeholders` is given the record's names for its verbs.
fn advice_for(
    record: Advice,
    row: usize,
    placeholders: impl FnOnce(&[String]) -> Values,
) -> (Vec<String>, AboutAdvice) {
    let placeholders = placeholders(&record.value_names);
    let solutions =
        record.solutions.iter().map(|solution| steps::fill(solution, &placeholders).text).collect();
    let documentation = steps::fill(&record.documentation, &placeholders).text;
    (
        solutions,
        AboutAdvice {
            documentation,
            retry: record.retry.filter(|_| record.harmless != Some(true)),
            docs_url: record.docs_url,
            advice_source: record.advice_source,
            row,
            placeholders,
        },
    )
}

//! An error's hops and its cause as they are reported: placed in the user's release, with their
//! own advice filled in.

use super::finding::{AboutAdvice, Alternative, Cause, Hop, MatchKind, ReleaseRange};
use super::site_scores::Setting;
use crate::catalog::steps::{self, Values};
use crate::catalog::{Advice, Catalog, Site, yaml_paths};
use crate::decode::blocks::wrapping::unwrapped;
use crate::decode::matching::{Hit, Link};
use crate::history::{self, Release, Releases};
use crate::knowledge::programs::KOPS;
use crate::message::identity::REPO;
use crate::message::scope::file_name_of;
use crate::message::strength::{self, Strength};
use crate::message::verbs::{self, unquote};

/// `sites` has each hop's, the likeliest first.
pub fn chain(setting: Setting, sites: &[Vec<Site>], releases: Option<Releases>) -> Vec<Hop> {
    let is_doubted = sites.first().is_some_and(|root| is_doubted(setting, root[0]));
    let hops = setting.occurrence.links.iter().zip(sites).map(|(link, sites)| {
        let mut hop = hop(link, sites);
        if is_borrowed(sites[0], link, setting) {
            hop.solutions.clear();
            hop.about.documentation.clear();
            hop.match_kind = MatchKind::Approximate;
        } else if is_doubted {
            hop.match_kind = MatchKind::Approximate;
        }
        place(&mut hop, sites[0], setting, releases);
        hop
    });
    hops.collect()
}

/// Whether a short message is known only from another cloud's or service's code.
fn is_borrowed(site: Site, link: &Link, setting: Setting) -> bool {
    let scope = site.scope();
    let is_other_cloud = scope.cloud.zip(setting.cloud).is_some_and(|(own, cloud)| own != cloud);
    // A state store's paths have a scheme; what `error listing %s` says of instances is chance.
    let is_other_service = scope.subsystem == Some("state-store")
        && link.strength == Strength::Weak
        && matches!(&link.values[..], [name, _, ..] if !name.contains('/'));
    (is_other_cloud && site.indexed().is_none() && link.strength < Strength::Strong)
        || is_other_service
}

/// Whether wording that matches may still be another program's.
fn is_doubted(Setting { occurrence, context, .. }: Setting, root: Site) -> bool {
    let exact: Vec<&Link> = occurrence.links.iter().filter(|link| link.is_exact).collect();
    let logger = occurrence.header.as_ref().map(|header| header.file.as_str());
    if logger == Some(file_name_of(root.file_path())) {
        return false;
    }
    let is_foreign =
        context.shows_other_tool || occurrence.frames.as_ref().is_some_and(Vec::is_empty);
    match exact[..] {
        [only] if only.strength == Strength::Weak && only.field.is_none() => {
            // `error parsing file %q: %v` will do as a command's last words; `error getting %s: %v`
            // will not.
            let words = verbs::literals(root.message()).flat_map(strength::words).count();
            is_foreign || words < 3 || occurrence.header.is_some()
        }
        [only] if only.strength == Strength::Strong => context.shows_other_tool,
        [_] => is_foreign,
        _ => false,
    }
}

/// Gives the hop its releases, and its line and permalink in the user's.
fn place(hop: &mut Hop, site: Site, setting: Setting, releases: Option<Releases>) {
    if site.program() != KOPS {
        return;
    }
    let all = history::releases_with(site.message());
    let having = all.preferring_stable();
    hop.releases =
        having.first_stable().or(having.first()).zip(having.last_stable().or(having.last())).map(
            |(first, last)| ReleaseRange {
                first: first.name(),
                last: last.name(),
                gone_since: having.gone_since().map(Release::name),
            },
        );
    let (version, commit) = site.version_and_commit();
    let own = version.as_deref().and_then(Release::named);
    let is_branch = site.index().is_some() && own.is_none();
    let wanted = releases.filter(|it| !is_branch && own.is_none_or(|own| !it.contains(own)));
    let release = wanted.and_then(|wanted| (wanted & all).last());
    let moved = release.and_then(|release| Some((release, line_in(site, release, own, setting)?)));
    let commit = moved.map_or(commit, |(release, (file, line))| {
        (hop.file_path, hop.line_number) = (file.into(), Some(line));
        release.commit().into()
    });
    hop.url = hop
        .line_number
        .filter(|_| !commit.is_empty() && !hop.file_path.is_empty())
        .map(|line| format!("https://github.com/{REPO}/blob/{commit}/{}#L{line}", hop.file_path));
}

/// Of several lines with the message in one file: the header's, or the one of the same rank.
fn line_in(
    site: Site,
    release: Release,
    own: Option<Release>,
    setting: Setting,
) -> Option<(&'static str, u32)> {
    let (file, first) = history::place_in(site.message(), site.file_path(), release)?;
    let places = history::places(site.message());
    let lines = |file: &str, release: Release| {
        let there = places.iter().filter(|it| it.file == file && it.releases.contains(release));
        let mut lines: Vec<u32> = there.map(|place| place.line).collect();
        lines.sort_unstable();
        lines
    };
    let candidates = lines(file, release);
    let header = setting.occurrence.header.as_ref().filter(|it| it.file == file_name_of(file));
    let logged = header.map(|header| header.line).filter(|line| candidates.contains(line));
    let rank = || lines(site.file_path(), own?).iter().position(|line| Some(*line) == site.line());
    Some((file, logged.or_else(|| candidates.get(rank()?).copied()).unwrap_or(first)))
}

fn hop(link: &Link, sites: &[Site]) -> Hop {
    let (site, advice) = (sites[0], sites[0].advice());
    let values: Vec<String> = link.values.iter().map(|value| unwrapped(value)).collect();
    let field = link.field.as_ref().map(|(path, _)| yaml_paths::v1alpha2_path(path));
    let plain = values.iter().map(|value| unquote(value).unwrap_or_else(|| value.clone()));
    let named = advice.value_names.iter().cloned().zip(plain);
    let placeholders = named.chain(field.clone().map(|path| ("field".into(), path))).collect();
    let (solutions, about) = filled(advice, site.row, placeholders);
    let alternative = |other: &Site| Alternative {
        id: other.id().into(),
        file_path: other.file_path().into(),
        line_number: other.line(),
        row: other.row,
    };
    Hop {
        id: site.id().into(),
        slug: site.slug().into(),
        error_message: site.message().into(),
        file_path: site.file_path().into(),
        line_number: site.line(),
        match_kind: if link.is_exact { MatchKind::Exact } else { MatchKind::Approximate },
        values,
        alternatives: sites[1..].iter().map(alternative).collect(),
        solutions,
        releases: None,
        url: None,
        function: site.function().into(),
        field,
        about,
    }
}

/// A signature's named groups, with a field as the user's YAML has it.
pub fn values_of(hit: &Hit) -> Values {
    let value = |(name, value): &(String, String)| {
        (
            name.clone(),
            if name == "field" { yaml_paths::v1alpha2_path(value) } else { value.clone() },
        )
    };
    hit.values.iter().map(value).collect()
}

pub fn cause(catalog: &Catalog, hit: &Hit) -> Cause {
    let (entry, values) = (&catalog.causes[hit.position], values_of(hit));
    let title = steps::fill(&entry.title, &values).text;
    let (solutions, about) = filled(entry.advice(), catalog.row_of_cause(hit.position), values);
    let slug = catalog.slug_of_cause(hit.position).into();
    Cause { slug, title, solutions, text: hit.text.to_string(), about }
}

fn filled(advice: &Advice, row: usize, placeholders: Values) -> (Vec<String>, AboutAdvice) {
    let fill = |text: &String| steps::fill(text, &placeholders).text;
    let (solutions, documentation) =
        (advice.solutions.iter().map(fill).collect(), fill(&advice.documentation));
    let (docs_url, advice_source) = (advice.docs_url.clone(), advice.advice_source.clone());
    let retry = advice.retry.filter(|_| advice.harmless != Some(true));
    (solutions, AboutAdvice { documentation, retry, docs_url, advice_source, row, placeholders })
}

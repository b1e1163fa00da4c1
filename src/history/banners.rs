//! Lines that spell out a kops version.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use semver::Version;

use super::release::Release;
use super::releases::Releases;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Claim {
    /// A program of kops's names its own version.
    Own,
    /// An asset or an image, which a release fetches at its own version unless told otherwise.
    Asset,
    /// A version that is newer than the printer's.
    Newer,
}

/// What stands right before the version, in lower case. The first that fits decides.
const LEADS: [(&str, Option<Claim>); 23] = [
    ("last updated by kops version ", Some(Claim::Newer)),
    ("new kops version is available: ", Some(Claim::Newer)),
    // In prose and in advice, a bound and not a version in use.
    ("in kops version ", None),
    ("of kops version ", None),
    ("to kops version ", None),
    ("requires kops version ", None),
    ("since kops version ", None),
    ("by the older version ", Some(Claim::Own)),
    ("this version of kops (", Some(Claim::Own)),
    ("nodeup version ", Some(Claim::Own)),
    ("dns-controller version ", Some(Claim::Own)),
    ("kops version ", Some(Claim::Own)),
    ("kops version: ", Some(Claim::Own)),
    ("/kops/", Some(Claim::Asset)),
    ("/kops/releases/", Some(Claim::Asset)),
    ("/kops/releases/download/", Some(Claim::Asset)),
    ("/kops-ci/bin/", Some(Claim::Asset)),
    ("/kops-controller:", Some(Claim::Asset)),
    ("/dns-controller:", Some(Claim::Asset)),
    ("/kube-apiserver-healthcheck:", Some(Claim::Asset)),
    ("/kops-utils-cp:", Some(Claim::Asset)),
    ("/kops/channels:", Some(Claim::Asset)),
    ("protokube:", Some(Claim::Asset)),
];

/// Each version that the line names in a telling position. One pass, with no allocation for a
/// line that has none.
pub fn claims(line: &str) -> impl Iterator<Item = (Claim, Version)> {
    static MAJOR: LazyLock<Finder> = LazyLock::new(|| Finder::new("1."));
    MAJOR.find_iter(line.as_bytes()).filter_map(|at| {
        let (before, rest) = line.split_at(at);
        let lead = before.strip_suffix('v').unwrap_or(before);
        lead.ends_with([' ', '/', ':', '(']).then_some(())?;
        let claim = match LEADS.iter().find(|(known, _)| ends_with(lead, known)) {
            Some((_, claim)) => (*claim)?,
            None => is_version_output(before, rest).then_some(Claim::Own)?,
        };
        Some((claim, leading_version(rest)?))
    })
}

fn ends_with(text: &str, end: &str) -> bool {
    let start = text.len().checked_sub(end.len());
    start.is_some_and(|start| text.as_bytes()[start..].eq_ignore_ascii_case(end.as_bytes()))
}

/// What `kops version` prints. Other tools differ in a capital, a `v` or what follows.
fn is_version_output(before: &str, rest: &str) -> bool {
    let names_commit = || rest.split_once(' ').is_some_and(|(_, after)| after.starts_with("(git-"));
    let is_alone = || before.trim_start() == "Client version: " && !rest.trim_end().contains(' ');
    (before.ends_with("Version ") || before.ends_with("Client version: "))
        && (names_commit() || is_alone())
}

/// Without what a build between tags adds after `+`, or after `-` in an image's tag.
fn leading_version(text: &str) -> Option<Version> {
    const MAX_LENGTH: usize = 64;
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-');
    let token = &text[..text.bytes().take(MAX_LENGTH).take_while(is_part).count()];
    let end = token.match_indices('-').nth(1).map_or(token.len(), |(at, _)| at);
    Version::parse(token[..end].trim_end_matches('.')).ok()
}

/// The release itself or, for a build that has no tag, its neighbours in its minor. Empty for a
/// release that is newer than the history.
pub fn releases_at(version: &Version) -> Releases {
    if let Some(release) = Release::named(&version.to_string()) {
        return release.into();
    }
    let minor = || Release::all().filter(|it| it.minor() == (version.major, version.minor));
    let Some(next) = minor().find(|release| release.version() > version) else {
        return Releases::default();
    };
    minor().rfind(|release| release.version() < version).into_iter().chain([next]).collect()
}

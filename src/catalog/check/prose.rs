//! The text of advice: its placeholders, its links, and the commands and fields that it names.

use std::sync::LazyLock;

use regex::Regex;
use semver::VersionReq;

use super::patterns;
use crate::catalog::advice::{Advice, Case};
use crate::catalog::{steps, yaml_paths};
use crate::history::{self, Release, Releases, vocabulary};

/// What a text can rely on.
pub struct Setting {
    /// Those that it is written for. If empty, nothing is known of their commands and fields.
    pub releases: Releases,
    /// The placeholders that are filled, if that is known.
    pub names: Option<Vec<String>>,
}

pub fn check_advice(advice: &Advice, setting: &Setting, faults: &mut Vec<String>) {
    advice.texts().for_each(|text| check_text(text, setting, faults));
    for (number, case) in (1..).zip(&advice.cases) {
        let mut own = Vec::new();
        check_case(case, setting, &mut own);
        faults.extend(own.iter().map(|fault| format!("case {number}: {fault}")));
    }
    match &advice.docs_url {
        Some(url) if !url.starts_with("https://") && !url.starts_with("http://") => {
            faults.push("`docsUrl` is not an http or https link".into())
        }
        url => faults.extend(url.as_deref().and_then(dead_link)),
    }
}

fn check_case(case: &Case, outer: &Setting, faults: &mut Vec<String>) {
    let conditions = [&case.when, &case.cloud, &case.command, &case.releases];
    if conditions.iter().all(|condition| condition.is_none()) && case.programs.is_empty() {
        faults.push("it has no condition".into());
    }
    if case.solutions.is_empty() {
        faults.push("it has no `solutions`".into());
    }
    patterns::check_names(&case.programs, case.cloud.as_deref(), faults);
    let is_unknown = |words: &&String| vocabulary::command(&format!("kops {words}")).is_empty();
    if let Some(words) = case.command.as_ref().filter(is_unknown) {
        faults.push(format!("no kops release has the command `kops {words}`"));
    }
    let when = case.when.as_ref().and_then(|when| patterns::compile("when", when, faults));
    let groups = patterns::group_names(when.as_ref());
    let setting = Setting {
        releases: match &case.releases {
            Some(range) => meeting(range).map_err(|fault| faults.push(fault)).unwrap_or_default(),
            None => outer.releases,
        },
        names: outer.names.as_ref().map(|names| [&names[..], &groups].concat()),
    };
    case.solutions.iter().chain(&case.title).for_each(|text| check_text(text, &setting, faults));
}

fn meeting(range: &str) -> Result<Releases, String> {
    let requirement = VersionReq::parse(range)
        .map_err(|fault| format!("`releases` is not a range like \">=1.24, <1.30\": {fault}"))?;
    let releases = Releases::all().filter(|release| requirement.matches(release.version()));
    if releases.is_empty() { Err(format!("no kops release is {range}")) } else { Ok(releases) }
}

pub fn check_text(text: &str, setting: &Setting, faults: &mut Vec<String>) {
    if let Some(names) = &setting.names {
        let open = steps::placeholders(text).filter(|name| !names.iter().any(|own| own == name));
        faults.extend(open.map(|name| format!("nothing fills the placeholder {{{{{name}}}}}")));
    }
    let Setting { releases, .. } = *setting;
    if !releases.is_empty() && !history::faults_in(text, releases).is_empty() {
        let own_paths_only = without_other_paths(text);
        faults.extend(history::faults_in(&own_paths_only, releases | releases_named_in(text)));
    }
    faults.extend(unpreviewed(text));
    let words = text.split(|c: char| c.is_whitespace() || "`()<>\"".contains(c));
    faults.extend(words.filter_map(|word| dead_link(word.trim_end_matches(['.', ',', ';', ':']))));
}

/// Leaves out the paths that are not meant as v1alpha2's: those of an object that the text names,
/// and kops's internal ones where it gives the YAML's beside them or passes them to `--set`.
fn without_other_paths(text: &str) -> String {
    const OTHER_OBJECTS: [&str; 9] = [
        "Node",
        "Pod",
        "Service",
        "Deployment",
        "DaemonSet",
        "CRD",
        "kubectl",
        "SSHCredential",
        "channel",
    ];
    let names_object =
        text.split(|c: char| !c.is_alphanumeric()).any(|it| OTHER_OBJECTS.contains(&it));
    let is_internal = |path: &str| {
        let in_yaml = yaml_paths::v1alpha2_path(path);
        let is_explained =
            text.contains("--set") || history::spec_paths(text).any(|it| it == in_yaml);
        is_explained && !vocabulary::field(&in_yaml).is_empty()
    };
    let unknown = history::spec_paths(text).filter(|path| vocabulary::field(path).is_empty());
    let others = unknown.filter(|path| names_object || is_internal(path));
    others.fold(text.into(), |text: String, path| text.replacen(path, "", 1))
}

/// A step may say which releases it is for, as in "since 1.31" or "before 1.22", so a named minor
/// brings its neighbours.
fn releases_named_in(text: &str) -> Releases {
    static VERSION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)(Kubernetes )?\bv?1\.(\d\d?)\b").expect("the pattern is fixed")
    });
    let prose = steps::spans(text).filter(|(_, is_code)| !is_code);
    let named = prose.flat_map(|(span, _)| VERSION.captures_iter(span));
    let minors = named.filter(|it| it.get(1).is_none()).filter_map(|it| it[2].parse::<u64>().ok());
    let around = |minor| Release::all().filter(move |it| it.minor().1.abs_diff(minor) <= 1);
    minors.flat_map(around).collect()
}

/// Commands that destroy something, and that the text has not shown without `--yes` before.
fn unpreviewed(text: &str) -> Vec<String> {
    // A team's solution may be a command and nothing else.
    let text = if text.contains('`') { text.into() } else { format!("`{text}`") };
    let (mut previewed, mut faults) = (Vec::new(), Vec::new());
    for line in history::command_lines(&text) {
        let destroys = matches!(line.command.split(' ').nth(1), Some("delete" | "rolling-update"));
        match line.flags.iter().find(|(_, flag)| matches!(*flag, "--yes" | "-y")) {
            Some((_, yes)) if destroys && !previewed.contains(&line.command) => {
                faults.push(format!(
                    "`{} {yes}` destroys something, so its preview without {yes} must come first",
                    line.command
                ))
            }
            Some(_) => {}
            None => previewed.push(line.command),
        }
    }
    faults
}

fn dead_link(url: &str) -> Option<String> {
    (!vocabulary::has_docs_page(url)).then(|| format!("kops's manual has no page {url}"))
}

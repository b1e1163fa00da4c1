//! The lists that kops compiles in: zones, machine types, feature flags and IAM actions.

use std::sync::LazyLock;

use regex::Regex;

use super::names::Names;
use crate::history::releases::Releases;
use crate::history::table::Kind;
use crate::index::trees::SourceFile;

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is fixed")
}

static ZONE: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?m)^\s*"([a-z][a-z0-9-]+)"[,:]"#));
static MACHINE_TYPE: LazyLock<Regex> = LazyLock::new(|| regex(r#"Name:\s*"([\w-]+\.[\w-]+)""#));
static FEATURE_FLAG: LazyLock<Regex> = LazyLock::new(|| regex(r#"= [nN]ew\("(\w+)""#));
/// `service:*` is left out: only the legacy policies had it, and it would hide every later gain.
static ACTION: LazyLock<Regex> = LazyLock::new(|| regex(r#""([a-z0-9-]+:[A-Z]\w+\*?)""#));
/// That helper takes its actions without the service.
static CREATE_ACTIONS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"AddEC2CreateAction\(\s*\[\]string\{([^}]*)\}"));
static FUNCTION_NAME: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:\(\w* ?\*?(\w+)\) )?(\w+)"));

pub fn add(file: &SourceFile, releases: Releases, names: &mut Names) {
    let path = file.path.as_str();
    let code = || {
        let lines = file.text.lines().filter(|line| !line.trim_start().starts_with("//"));
        lines.collect::<Vec<_>>().join("\n")
    };
    // Later releases keep a list only for shell completion.
    if file.text.contains("\nfunc GuessCloudForZone(") {
        names.add(Kind::Zone, "", releases);
        // Past the imports, whose lines look the same.
        let code = code();
        for zone in found(&ZONE, code.split_once("\nvar ").map_or("", |(_, rest)| rest)) {
            names.add(Kind::Zone, zone, releases);
            names.add(Kind::Zone, region_of(zone), releases);
        }
    } else if path.ends_with("awsup/machine_types.go") {
        for machine_type in found(&MACHINE_TYPE, &code()) {
            names.add(Kind::MachineType, machine_type, releases);
            names.add(Kind::MachineType, "", releases);
        }
    } else if path.starts_with("pkg/featureflag/") {
        found(&FEATURE_FLAG, &code()).for_each(|flag| names.add(Kind::FeatureFlag, flag, releases));
    } else if path.starts_with("pkg/model/iam/")
        || path.ends_with("/iam_builder.go")
        || (path.contains("/addonmanifests/") && path.ends_with("/iam.go"))
    {
        add_actions(path, &code(), releases, names);
    }
}

fn found<'a>(regex: &'a Regex, text: &'a str) -> impl Iterator<Item = &'a str> {
    regex.captures_iter(text).map(|found| found.extract::<1>().1[0])
}

/// `us-east-1` for `us-east-1a`, and `us-east1` for `us-east1-b`; other names stand for both.
fn region_of(zone: &str) -> &str {
    let region = zone.strip_suffix(char::is_alphabetic).unwrap_or(zone).trim_end_matches('-');
    if zone.contains('-') && region.ends_with(char::is_numeric) { region } else { zone }
}

fn add_actions(path: &str, code: &str, releases: Releases, names: &mut Names) {
    let package = path.rsplit('/').nth(1).unwrap_or_default();
    for function in code.split("\nfunc ").skip(1) {
        let Some(name) = FUNCTION_NAME.captures(function) else { continue };
        let owner = name.get(1).map(|owner| format!("{}.", owner.as_str())).unwrap_or_default();
        let granter = format!("{package}.{owner}{}", &name[2]);
        let created = found(&CREATE_ACTIONS, function)
            .flat_map(|list| list.split('"').skip(1).step_by(2))
            .map(|action| format!("ec2:{action}"));
        for action in found(&ACTION, function).map(String::from).chain(created) {
            names.add_item(Kind::IamAction, &action.to_lowercase(), &granter, releases);
        }
    }
}

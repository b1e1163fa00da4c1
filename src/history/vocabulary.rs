//! Which releases have a name. Each answer is empty for a name that no release has.

use std::sync::LazyLock;

use super::release::Release;
use super::releases::Releases;
use super::table::{Kind, SHIPPED};

/// Each spelling of each command, in order.
pub(super) static COMMANDS: LazyLock<Vec<(&str, Releases)>> =
    LazyLock::new(|| listed(Kind::Commands, ""));

fn plain(kind: Kind, name: &str) -> Releases {
    SHIPPED.get(kind, name).unwrap_or_default()
}

fn listed(kind: Kind, name: &str) -> Vec<(&'static str, Releases)> {
    SHIPPED.get(kind, name).unwrap_or_default()
}

/// Such as `kops get ig`.
pub fn command(words: &str) -> Releases {
    let position = COMMANDS.binary_search_by_key(&words, |(spelling, _)| spelling);
    position.map(|position| COMMANDS[position].1).unwrap_or_default()
}

/// Such as `kops update cluster` and `--admin`. Hidden and deprecated flags count.
pub fn flag(words: &str, flag: &str) -> Releases {
    match flag {
        "-h" | "--help" => command(words),
        _ => plain(Kind::Flag, &format!("{words} {flag}")),
    }
}

/// For an error that names the flag but not the command.
pub fn commands_with_flag(name: &str) -> Vec<(&'static str, Releases)> {
    let all = COMMANDS.iter().map(|(words, _)| (*words, flag(words, name)));
    all.filter(|(_, releases)| !releases.is_empty()).collect()
}

/// A v1alpha2 path of a Cluster or an InstanceGroup, such as `spec.subnets[0].cidr`.
pub fn field(path: &str) -> Releases {
    cluster_field(path) | group_field(path)
}

pub fn cluster_field(path: &str) -> Releases {
    field_of(Kind::ClusterField, path)
}

pub fn group_field(path: &str) -> Releases {
    field_of(Kind::GroupField, path)
}

fn field_of(kind: Kind, path: &str) -> Releases {
    let pieces = path.split('[').map(|piece| piece.split_once(']').map_or(piece, |(_, rest)| rest));
    let path: String = pieces.collect();
    let above = path.match_indices('.').map(|(at, _)| &path[..at]);
    let in_maps = above.map(|parent| plain(kind, parent) & plain(Kind::OpenField, parent));
    in_maps.chain([plain(kind, &path)]).collect()
}

/// The paths that end in `name`, as in `unknown field "maxPods"`.
pub fn fields_named(name: &str) -> Vec<(&'static str, Releases)> {
    listed(Kind::FieldName, name)
}

/// The paths that set a flag of `kubelet`, `kube-apiserver`, `kube-controller-manager`,
/// `kube-scheduler`, `kube-proxy`, `cloud-controller-manager`, `containerd` or `dockerd`.
pub fn component_flag(component: &str, flag: &str) -> Vec<(&'static str, Releases)> {
    listed(Kind::ComponentFlag, &format!("{component} {}", flag.trim_start_matches('-')))
}

/// The releases that tell the cloud of a zone or region that kops's own list has had.
pub fn zone(name: &str) -> Releases {
    listed_or_later(Kind::Zone, name)
}

/// The releases that take an AWS machine type that kops's own list has had.
pub fn machine_type(name: &str) -> Releases {
    listed_or_later(Kind::MachineType, name)
}

/// The releases that have such a list. Later ones ask AWS, and so know every type.
pub fn listing_machine_types() -> Releases {
    plain(Kind::MachineType, "")
}

/// Releases after the last with a list do without one.
fn listed_or_later(kind: Kind, name: &str) -> Releases {
    let (listed, last) = (plain(kind, name), plain(kind, "").last());
    match name.is_empty() || listed.is_empty() {
        true => Releases::default(),
        false => listed | Releases::all().filter(|release| Some(release) > last),
    }
}

pub fn feature_flag(name: &str) -> Releases {
    plain(Kind::FeatureFlag, name)
}

/// The functions that grant an action, which tell whose policy it is: `iam.AddCCMPermissions`.
pub fn iam_grants(action: &str) -> Vec<(&'static str, Releases)> {
    const MAX_ACTION_LENGTH: usize = 128;
    let action = action[..action.floor_char_boundary(MAX_ACTION_LENGTH)].to_lowercase();
    let starts = action.char_indices().map(|(at, last)| &action[..at + last.len_utf8()]);
    let names = [action.clone()].into_iter().chain(starts.map(|start| format!("{start}*")));
    names.flat_map(|name| listed(Kind::IamAction, &name)).collect()
}

/// The releases whose `docs/` have the page; `None` for an address outside kops's manual.
pub fn docs_page(url: &str) -> Option<Releases> {
    let address = url.split(['#', '?']).next()?.split_once("://")?.1;
    let page = address
        .strip_prefix("kops.sigs.k8s.io")
        .or_else(|| address.strip_prefix("github.com/kubernetes/kops/blob/master/docs"))
        .filter(|page| page.is_empty() || page.starts_with('/'))?;
    let page = page.trim_matches('/').trim_end_matches(".md");
    let files = ["", "/index", "/README"].map(|end| format!("{page}{end}"));
    Some(files.iter().map(|file| plain(Kind::DocsPage, file.trim_start_matches('/'))).collect())
}

/// False only for a page of kops's manual that the newest releases lack.
pub fn has_docs_page(url: &str) -> bool {
    docs_page(url).is_none_or(|releases| releases.last() >= Some(Release::newest()))
}

//! The fields of v1alpha2's Cluster and InstanceGroup, from their structs' tags.

use foldhash::HashMap;

use super::names::Names;
use crate::history::releases::Releases;
use crate::history::table::Kind;
use crate::index::trees::SourceFile;

/// The program whose flags each part of a Cluster's spec sets.
const COMPONENTS: [(&str, &str); 9] = [
    ("spec.cloudControllerManager", "cloud-controller-manager"),
    ("spec.containerd", "containerd"),
    ("spec.docker", "dockerd"),
    ("spec.kubeAPIServer", "kube-apiserver"),
    ("spec.kubeControllerManager", "kube-controller-manager"),
    ("spec.kubeProxy", "kube-proxy"),
    ("spec.kubeScheduler", "kube-scheduler"),
    ("spec.kubelet", "kubelet"),
    ("spec.masterKubelet", "kubelet"),
];
/// Ends a type that holds itself.
const MAX_DEPTH: usize = 10;

/// The structs of one file, by name.
pub struct Structs(Vec<(String, Vec<Field>)>);

struct Field {
    /// Empty where the fields of its type stand in its place.
    name: String,
    type_name: String,
    flag: Option<String>,
}

/// gofmt puts each field on a line of its own.
pub fn read(file: &SourceFile) -> Option<Structs> {
    file.path.strip_prefix("pkg/apis/kops/v1alpha2/")?;
    let structs = file.text.split("\ntype ").skip(1).filter_map(|declaration| {
        let mut lines = declaration.lines();
        let (name, after) = lines.next()?.split_once(" struct")?;
        let body = lines.take_while(|line| !after.ends_with('}') && !line.starts_with('}'));
        Some((name.into(), body.filter_map(field).collect()))
    });
    Some(Structs(structs.collect()))
}

fn field(line: &str) -> Option<Field> {
    let (declaration, tags) =
        line.trim().split_once('`').filter(|(code, _)| !code.contains("//"))?;
    let tag = |key: &str| tags.split_once(key)?.1.split(['"', ',']).next();
    Some(Field {
        name: tag("json:\"").filter(|name| *name != "-")?.into(),
        type_name: declaration
            .split_whitespace()
            .last()?
            .trim_start_matches(['*', '[', ']'])
            .into(),
        flag: tag("flag:\"").filter(|flag| !matches!(*flag, "" | "-")).map(String::from),
    })
}

pub fn add(files: &[&Structs], releases: Releases, names: &mut Names) {
    let all = files.iter().flat_map(|file| &file.0);
    let structs = all.map(|(name, fields)| (name.as_str(), fields.as_slice())).collect();
    let mut walk = Walk { structs, releases, names };
    walk.fields_of("ClusterSpec", "spec", Kind::ClusterField, 0);
    walk.fields_of("InstanceGroupSpec", "spec", Kind::GroupField, 0);
}

struct Walk<'a> {
    structs: HashMap<&'a str, &'a [Field]>,
    releases: Releases,
    names: &'a mut Names,
}

impl Walk<'_> {
    fn fields_of(&mut self, type_name: &str, parent: &str, kind: Kind, depth: usize) {
        if type_name.starts_with("map[") || type_name.contains('.') {
            self.names.add(Kind::OpenField, parent, self.releases);
        }
        let Some(&fields) = self.structs.get(type_name).filter(|_| depth < MAX_DEPTH) else {
            return;
        };
        let component = COMPONENTS.iter().find(|(path, _)| *path == parent);
        for Field { name, type_name, flag } in fields {
            if name.is_empty() {
                self.fields_of(type_name, parent, kind, depth + 1);
                continue;
            }
            let path = format!("{parent}.{name}");
            self.names.add(kind, &path, self.releases);
            self.names.add_item(Kind::FieldName, name, &path, self.releases);
            if let Some(((_, component), flag)) = component.zip(flag.as_ref()) {
                let name = format!("{component} {flag}");
                self.names.add_item(Kind::ComponentFlag, &name, &path, self.releases);
            }
            self.fields_of(type_name, &path, kind, depth + 1);
        }
    }
}

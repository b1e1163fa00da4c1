//! What the input as a whole says: the subcommand, the cloud, and whether the run succeeded.

use std::collections::BTreeMap;

use super::line::{Line, Role};
use crate::message::scope::Scope;

/// Clouds are looked for in this many lines, and after those only in findings.
const SCANNED_LINES: u64 = 300;
const CLOUD_MARKS: [(&str, &[&str]); 7] = [
    (
        "aws",
        &[
            "arn:aws",
            "amazonaws.com",
            "\"aws\"",
            "=aws",
            "operation error EC2",
            "operation error IAM",
            "us-east-",
            "us-west-",
            "eu-west-",
            "eu-central-",
            "status code: 4",
            "ec2.internal",
            "vpc-",
        ],
    ),
    ("gce", &["googleapi", "gs://", "\"gce\"", "=gce", "us-central1", "gserviceaccount"]),
    ("azure", &["zure", "management.azure.com"]),
    (
        "openstack",
        &[
            "penstack",
            "OpenStack",
            "swift://",
            "keystone",
            "Expected HTTP response code",
            "Bad request with",
            "Resource not found",
            "NeutronError",
        ],
    ),
    ("hetzner", &["etzner", "hcloud", "HCLOUD", "-fsn1", "-hel1", "-nbg1"]),
    ("digitalocean", &["igitalocean", "do://", "roplet"]),
    ("scaleway", &["caleway", "scw://", "fr-par-"]),
];
const SUCCESS_MARKS: [&str; 8] = [
    "Cluster changes have been applied",
    "Cluster is starting.",
    "Rolling update completed",
    "Deleted cluster:",
    "Terraform output has been placed",
    "No changes need to be applied",
    "Cluster configuration has been created",
    "Must specify --yes",
];
/// Files of Kubernetes libraries that kops's programs log through.
const LIBRARY_FILES: [&str; 7] = [
    "helpers.go",
    "controller.go",
    "reflector.go",
    "request.go",
    "runtime.go",
    "drain.go",
    "leaderelection.go",
];

#[derive(Clone, Default)]
pub struct Context {
    /// Such as `["create", "cluster"]`.
    pub subcommand: Vec<String>,
    cloud_marks: BTreeMap<&'static str, usize>,
    /// The last line that said that the run succeeded.
    pub success_line: Option<u64>,
    /// A line that only Terraform or Packer writes about resources of their own.
    pub shows_other_tool: bool,
    /// The source files that klog headers named.
    pub logged_files: Vec<String>,
}

impl Context {
    pub fn observe(&mut self, line: &Line<&str>) {
        let text = line.text;
        if line.role == Role::Prompt {
            self.note_command(text);
        }
        if text.starts_with(['C', 'R', 'D', 'T', 'N', 'M', 'Y'])
            && (SUCCESS_MARKS.iter().any(|mark| text.starts_with(mark))
                || (text.starts_with("Your cluster ") && text.ends_with(" is ready")))
        {
            self.success_line = Some(line.number);
        }
        if line.number > SCANNED_LINES {
            return;
        }
        for cloud in clouds_in(text) {
            *self.cloud_marks.entry(cloud).or_default() += 1;
        }
        let resource = text.strip_prefix("with ").or(text.strip_prefix("* ")).unwrap_or_default();
        self.shows_other_tool |= text.starts_with("==> ")
            || (resource.split(' ').next().is_some_and(|name| {
                name.contains('_') && name.contains('.') && name.ends_with([',', ':'])
            }) && !resource.contains("kops"));
        if let Some(file) = line
            .header
            .as_ref()
            .map(|header| header.file)
            .filter(|file| !self.logged_files.iter().any(|known| known == file))
        {
            self.logged_files.push(file.into());
            if let Some(cloud) = Scope::of_path(file).cloud {
                *self.cloud_marks.entry(cloud).or_default() += 1;
            }
        }
    }

    /// `text` holds a kops command line.
    pub fn note_command(&mut self, text: &str) {
        let words = text.split_once("kops ").map_or("", |(_, rest)| rest).split(' ');
        let words = words.skip_while(|word| {
            !word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
                || word.starts_with('-')
        });
        self.subcommand = words
            .take(3)
            .map(|word| if word == "ig" { "instancegroup" } else { word }.into())
            .collect();
    }

    /// The cloud that one finding's text points to, or else the rest of the input.
    pub fn cloud_for(&self, text: &str) -> Option<&'static str> {
        let mut marks = self.cloud_marks.clone();
        clouds_in(text).for_each(|cloud| *marks.entry(cloud).or_default() += 100);
        let most = *marks.values().max()?;
        let mut leaders = marks.into_iter().filter(|(_, count)| *count == most);
        leaders.next().filter(|_| leaders.next().is_none()).map(|(cloud, _)| cloud)
    }
}

pub fn is_library_file(name: &str) -> bool {
    LIBRARY_FILES.contains(&name)
}

fn clouds_in(text: &str) -> impl Iterator<Item = &'static str> {
    CLOUD_MARKS
        .iter()
        .filter(move |(_, marks)| marks.iter().any(|mark| text.contains(mark)))
        .map(|(cloud, _)| *cloud)
}

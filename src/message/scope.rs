//! Which cloud and which kops program or subsystem a source file belongs to.

use crate::knowledge::clouds;
use crate::knowledge::programs::Program;

const SUBSYSTEMS: [(&str, &[&str]); 13] = [
    ("cli", &["cmd/kops/", "pkg/commands/", "pkg/kubeconfig/"]),
    ("validation", &["pkg/apis/kops/validation/"]),
    ("validate-cluster", &["pkg/validation/"]),
    ("rolling-update", &["pkg/instancegroups/"]),
    ("state-store", &["util/pkg/vfs/", "pkg/client/", "pkg/acls/", "pkg/apis/kops/registry/"]),
    ("delete", &["pkg/resources/"]),
    ("assets", &["pkg/assets/"]),
    ("certificates", &["pkg/pki/"]),
    ("dns", &["dnsprovider/", "pkg/dns/"]),
    ("model", &["pkg/model/"]),
    ("api", &["pkg/apis/"]),
    ("cloudup", &["upup/pkg/fi/cloudup/"]),
    ("tasks", &["upup/pkg/fi/"]),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    pub cloud: Option<&'static str>,
    /// A program other than the `kops` command. Advice for one of them fits no other.
    pub daemon: Option<&'static str>,
    pub subsystem: Option<&'static str>,
}

impl Scope {
    pub fn of_path(path: &str) -> Self {
        let program =
            Program::all().iter().find(|own| own.source_folders.beginning(path).is_some());
        let daemon = program.map(|program| program.name.as_str());
        let holds = |folders: &[&str]| folders.iter().any(|folder| path.starts_with(folder));
        let subsystem = SUBSYSTEMS.iter().find(|(_, folders)| daemon.is_none() && holds(folders));
        let subsystem = subsystem.map(|(tag, _)| *tag);
        Self { cloud: path.rsplit(['/', '_', '.']).find_map(cloud_of_package), daemon, subsystem }
    }

    /// For a record that names no file.
    pub fn of_tags<'a>(tags: impl Iterator<Item = &'a str> + Clone) -> Self {
        let is_tag = |name: &&str| tags.clone().any(|tag| tag == *name);
        let daemons =
            Program::all().iter().filter(|own| own.is_built_from_kops() && own.is_daemon());
        let daemon = daemons.map(|program| program.name.as_str()).find(is_tag);
        Self { cloud: clouds::names().find(is_tag), daemon, subsystem: None }
    }

    /// Whether advice written for this scope is also right for a site in `site`.
    pub fn covers(self, site: Self) -> bool {
        (self.cloud.is_none() || self.cloud == site.cloud)
            && (self.daemon.is_none() || self.daemon == site.daemon)
    }

    pub fn tags(self) -> impl Iterator<Item = &'static str> {
        [self.cloud, self.daemon, self.subsystem].into_iter().flatten()
    }
}

fn cloud_of_package(word: &str) -> Option<&'static str> {
    let stem = ["tasks", "model", "up", "bootstrap", "discovery"]
        .iter()
        .find_map(|ending| word.strip_suffix(ending))
        .unwrap_or(word);
    clouds::of_path_word(stem)
}

/// The folder of a source path, which is its Go package.
pub fn package_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tags(path: &str) -> Vec<&'static str> {
        Scope::of_path(path).tags().collect()
    }

    #[test]
    fn tags_come_from_whole_path_words() {
        assert_eq!(tags("upup/pkg/fi/cloudup/dotasks/droplet.go"), ["digitalocean", "cloudup"]);
        assert_eq!(tags("protokube/pkg/protokube/aws_volume.go"), ["aws", "protokube"]);
        assert_eq!(tags("nodeup/pkg/model/docker.go"), ["nodeup"]);
        assert_eq!(tags("pkg/apis/kops/validation/validation.go"), ["validation"]);
    }

    #[test]
    fn one_clouds_advice_does_not_cover_another() {
        let [aws, openstack, core] =
            ["x/awstasks/subnet.go", "x/openstacktasks/subnet.go", "x/subnet.go"]
                .map(Scope::of_path);
        assert!(!aws.covers(openstack) && !aws.covers(core));
        assert!(core.covers(aws) && aws.covers(aws));
    }
}

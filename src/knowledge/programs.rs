//! The programs of a cluster: how each is recognised, and what it depends on.

use std::sync::{LazyLock, OnceLock};

use foldhash::HashMap;
use serde::Deserialize;

use super::marks::Words;
use super::wildcard;
use crate::prefilter::Prefilter;

/// `build.rs` joins `assets/programs` into this, without the samples.
static PROGRAMS: LazyLock<Vec<Program>> = LazyLock::new(|| {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/programs.json")))
        .expect("assets/programs")
});

pub const KOPS: &str = "kops";
pub const TERRAFORM: &str = "terraform";
pub const KERNEL: &str = "kernel";
pub const SYSTEMD: &str = "systemd";
pub const KUBELET: &str = "kubelet";
/// Reports the states of pods and nodes.
pub const KUBECTL: &str = "kubectl";
/// Stands for every program that has no profile.
pub const OTHER: &str = "other";

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Program {
    pub name: String,
    /// Its place in the order in which a node comes up.
    pub stage: u32,
    /// Names of programs or groups.
    depends_on: Words,
    /// Programs that start later, without which it cannot finish its work.
    #[serde(default)]
    waits_for: Words,
    /// Programs whose lines stand in its log.
    #[serde(default)]
    also_logs: Words,
    pub serves: Serves,
    /// Only control-plane nodes have its log.
    #[serde(default, rename = "controlPlane")]
    pub is_control_plane: bool,
    /// `kops` for those built from kops's source, `cni` for network plugins.
    group: Option<String>,
    #[serde(default)]
    pub source_folders: Words,
    /// Stems of its log files, and names of its pods and containers.
    files: Words,
    units: Words,
    /// Go files that no other program logs from.
    log_files: Words,
    /// Pieces of a line that no other program prints.
    marks: Words,
    /// Beginnings of the lines that say that it finished well.
    #[serde(default)]
    success: Words,
    /// Where its log is.
    pub log: String,
    /// The part of the cluster spec that configures it.
    pub spec_field: Option<String>,
    /// Regexes for what it also prints when all is well.
    pub harmless: Words,
    /// Asked for every line.
    #[serde(skip)]
    may_log_for_kops: OnceLock<bool>,
}

/// Who suffers when a program fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Serves {
    Operator,
    Node,
    Cluster,
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Program {
    pub fn all() -> &'static [Self] {
        &PROGRAMS
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        PROGRAMS.iter().find(|program| program.name == name)
    }

    /// The program with this name, or the first of the group that has it.
    pub fn standing_for(name: &str) -> Option<&'static Self> {
        PROGRAMS.iter().find(|program| program.is(name))
    }

    pub fn of_unit(unit: &str) -> Option<&'static Self> {
        PROGRAMS.iter().find(|program| program.units.has(unit))
    }

    pub fn of_log_file(file: &str) -> Option<&'static Self> {
        static OWNERS: LazyLock<HashMap<&str, &Program>> = LazyLock::new(|| {
            let programs = PROGRAMS.iter();
            programs.flat_map(|own| own.log_files.iter().map(move |file| (file, own))).collect()
        });
        OWNERS.get(file).copied()
    }

    pub fn of_marks(line: &str) -> Option<&'static Self> {
        static MARKS: LazyLock<(Vec<(&str, &Program)>, Prefilter<6>)> = LazyLock::new(|| {
            let programs = PROGRAMS.iter();
            let marks = programs.flat_map(|own| own.marks.iter().map(move |mark| (mark, own)));
            let marks = Vec::from_iter(marks);
            let prefilter = Prefilter::new(marks.iter().map(|(mark, _)| [*mark].into_iter()));
            (marks, prefilter)
        });
        let tried = MARKS.1.candidates(line).into_iter().map(|number| MARKS.0[number]);
        let found = tried.filter_map(|(mark, program)| Some((line.find(mark)?, program)));
        found.min_by_key(|(at, _)| *at).map(|(_, program)| program)
    }

    /// By the stem of a log file's name.
    pub fn of_file(stem: &str) -> Option<&'static Self> {
        PROGRAMS.iter().find(|program| program.files.has(stem))
    }

    /// By a pod's or container's name, which may go on with a hash or a node's name.
    pub fn of_pod(name: &str) -> Option<&'static Self> {
        let begins = |stem: &&str| {
            name.strip_prefix(*stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        };
        let longest = |program: &Self| program.files.iter().filter(begins).map(str::len).max();
        PROGRAMS.iter().filter(|own| longest(own).is_some()).max_by_key(|own| longest(own))
    }

    /// The program that says with this line that it finished well.
    pub fn succeeding_with(line: &str) -> Option<&'static Self> {
        static LINES: LazyLock<Vec<(&str, &Program)>> = LazyLock::new(|| {
            let programs = PROGRAMS.iter();
            programs.flat_map(|own| own.success.iter().map(move |mark| (mark, own))).collect()
        });
        let says = |mark: &str| {
            // One word is too little to be only the line's beginning.
            mark.as_bytes().first() == line.as_bytes().first()
                && (wildcard::fits(mark, line) || (mark.contains(' ') && line.starts_with(mark)))
        };
        LINES.iter().find(|(mark, _)| says(mark)).map(|(_, program)| *program)
    }

    /// Whether `name` is its own or its group's.
    pub fn is(&self, name: &str) -> bool {
        self.name == name || (name != KOPS && self.group.as_deref() == Some(name))
    }

    /// Whether kops's source has its messages.
    pub fn is_built_from_kops(&self) -> bool {
        self.group.as_deref() == Some(KOPS)
    }

    /// Whether its log may hold lines of a program that is built from kops's source.
    pub fn may_log_for_kops(&self) -> bool {
        let is_so = || self.is_built_from_kops() || self.guests().any(Self::is_built_from_kops);
        *self.may_log_for_kops.get_or_init(is_so)
    }

    /// The programs whose lines stand in its log.
    pub fn guests(&self) -> impl Iterator<Item = &'static Self> {
        self.also_logs.iter().filter_map(Self::named)
    }

    /// Whether it suffers when `other` fails, at its start or later.
    pub fn needs(&self, other: &Self) -> bool {
        let mut awaited =
            PROGRAMS.iter().filter(|own| self.waits_for.iter().any(|name| own.is(name)));
        self.depends_on(other) || awaited.any(|own| own == other || own.depends_on(other))
    }

    pub fn is_daemon(&self) -> bool {
        self.serves != Serves::Operator
    }

    /// Directly or through others. A dependency has an earlier stage, so this ends.
    pub fn depends_on(&self, other: &Self) -> bool {
        let earlier = PROGRAMS.iter().filter(|own| (other.stage..self.stage).contains(&own.stage));
        let mut direct = earlier.filter(|own| self.depends_on.iter().any(|name| own.is(name)));
        direct.any(|own| own == other || own.depends_on(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_dependency_exists_and_starts_earlier() {
        for program in Program::all() {
            for name in program.depends_on.iter() {
                let stages = PROGRAMS.iter().filter(|own| own.is(name)).map(|own| own.stage);
                assert!(stages.max().is_some_and(|stage| stage < program.stage), "{name}");
            }
        }
        let [dns, etcd] = ["coredns", "etcd"].map(|name| Program::named(name).unwrap());
        assert!(dns.depends_on(etcd) && !etcd.depends_on(dns));
    }

    #[test]
    fn no_two_programs_claim_one_sign() {
        let signs: [fn(&Program) -> &Words; 4] =
            [|own| &own.files, |own| &own.units, |own| &own.log_files, |own| &own.marks];
        for sign in signs {
            let mut seen = foldhash::HashSet::default();
            let mut claimed = PROGRAMS.iter().flat_map(|own| sign(own).iter());
            assert_eq!(claimed.find(|word| !seen.insert(*word)), None);
        }
    }
}

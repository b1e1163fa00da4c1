//! The words and signs by which lines and files are told apart.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

pub static MARKS: LazyLock<Marks> = super::asset!("marks.json");
pub static PREFIXES: LazyLock<Prefixes> = super::asset!("prefixes.json");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Marks {
    /// After `kops `, these make a line a command line.
    pub subcommands: Words,
    /// The first column of `kops validate cluster`'s rows.
    pub table_kinds: Words,
    /// After these, `Error:` is the wording of an error that began earlier.
    pub before_wording_error: Words,
    /// How the cloud SDKs begin an error's later lines.
    pub continuations: Words,
    pub usage_headings: Words,
    /// The keys of structured lines: for the message, for the error, and those that say nothing.
    pub message_keys: Words,
    pub error_keys: Words,
    pub routine_keys: Words,
    /// How only other tools begin a line.
    pub other_tools: Words,
    /// In a Terraform diagnostic, these mean that another program's output follows.
    pub terraform_runs_program: Words,
    /// Files of Kubernetes libraries that kops's programs log through.
    pub library_files: Words,
    /// Wording that says that kops gave up, but not why.
    pub gave_up: Words,
    /// Wording that says that kops will try again.
    pub retrying: Words,
    /// How an error begins after which its program exits.
    pub last_words: Words,
    /// Stems of files that repeat the lines of the services' own logs.
    pub journals: Words,
    /// In a folder's name, these make it a machine's.
    pub machine_words: Words,
    /// Of kops's source tree.
    pub top_folders: Words,
    /// Subsystems of kops that only the command line runs.
    pub command_line_subsystems: Words,
    /// Files of a dump that are no logs.
    pub not_logs: Words,
    /// Of the resources in a dump's `cluster-info`, those that tell states.
    pub resources_with_states: Words,
    /// Stems of the files that a dump fills by running `kubectl logs` on each node, and what they
    /// hold where that cannot work.
    pub fetched_logs: Words,
    pub fetching_failed: Words,
    /// Reasons of a container that is on its way, and of one that has died.
    pub starting: Words,
    pub crashes: Words,
    /// Reasons of the events that a pod has left behind once a container has run.
    pub before_start: Words,
    /// Conditions of a node that should be false.
    pub bad_conditions: Words,
    /// In lower case, what says that another program did not answer.
    pub failed_calls: Words,
    /// The files of kops that say that the cluster is not up, but cannot know why.
    pub waits_for_cluster: Words,
    /// Code in advice is a command if it begins with one of these.
    pub shell_programs: Words,
}

/// What loggers, CI systems and people put in front of a line.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Prefixes {
    /// Quotes, comments and annotations.
    pub markers: Words,
    /// Those of them that draw Terraform's box.
    pub box_markers: Words,
    pub months: Words,
    pub days: Words,
    pub streams: Words,
    pub units_without_pid: Words,
    /// Of the files that `grep -r` names.
    pub file_endings: Words,
    pub levels: BTreeMap<Level, Words>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Info,
    Warning,
    Error,
    Fatal,
}

#[derive(Debug, Default, Deserialize)]
pub struct Words(Vec<String>);

impl Words {
    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().map(String::as_str)
    }

    pub fn has(&self, word: &str) -> bool {
        self.iter().any(|own| own == word)
    }

    /// The first that `text` begins with.
    pub fn beginning(&self, text: &str) -> Option<&str> {
        let first = text.as_bytes().first();
        self.iter().find(|word| word.as_bytes().first() == first && text.starts_with(word))
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.iter().any(|word| text.contains(word))
    }
}

impl Level {
    /// The level that a logger means by `word`, in any case.
    pub fn named(word: &str) -> Option<Self> {
        let is_named = |words: &Words| words.iter().any(|own| own.eq_ignore_ascii_case(word));
        PREFIXES.levels.iter().find(|(_, words)| is_named(words)).map(|(level, _)| *level)
    }
}

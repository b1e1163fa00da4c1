//! kops's subcommands and their flags, read from `docs/cli`, so that advice can be checked.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// Flags by command, such as `kops update cluster`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct CommandTable(BTreeMap<String, BTreeSet<String>>);

impl CommandTable {
    pub(super) fn add_page(&mut self, path: &str, page: &str) {
        let command =
            path.trim_start_matches("docs/cli/").trim_end_matches(".md").replace('_', " ");
        let options = page.split_once("### Options").map_or("", |(_, options)| options);
        let flags = options
            .lines()
            .flat_map(|line| line.split_whitespace().take_while(|word| word.starts_with('-')))
            .filter_map(|flag| flag.split([',', '[', '=']).next())
            .chain(["-h", "--help"]);
        self.0.insert(command, flags.map(String::from).collect());
    }

    /// What is wrong with a command line that begins with `kops`, if this table knows any commands.
    pub fn fault_in(&self, words: &[&str]) -> Option<String> {
        let (command, flags, rest) = (1..=words.len()).rev().find_map(|length| {
            let (command, flags) = self.0.get_key_value(&words[..length].join(" "))?;
            Some((command, flags, &words[length..]))
        })?;
        let has_subcommands = self.0.keys().any(|other| other.starts_with(&format!("{command} ")));
        let is_word = |word: &&&str| word.starts_with(|c: char| c.is_ascii_lowercase());
        if let Some(word) = rest.first().filter(is_word).filter(|_| has_subcommands) {
            return Some(format!("`{command}` has no subcommand `{word}`"));
        }
        rest.iter()
            .filter(|word| word.starts_with('-') && word.len() > 1)
            .filter_map(|word| word.split(['=', ')']).next())
            .find(|flag| !flags.contains(*flag))
            .map(|flag| format!("`{command}` has no flag `{flag}`"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_unknown_subcommands_and_flags() {
        let mut table = CommandTable::default();
        table.add_page("docs/cli/kops.md", "");
        table.add_page(
            "docs/cli/kops_paint.md",
            "  --old\n### Options\n  -y, --yes   go --fast\n  --hue string",
        );
        let fault = |line: &str| table.fault_in(&line.split(' ').collect::<Vec<_>>());
        assert_eq!(fault("kops paint wall --hue=red -y"), None);
        assert_eq!(fault("kops paint --fast").unwrap(), "`kops paint` has no flag `--fast`");
        assert_eq!(fault("kops sand").unwrap(), "`kops` has no subcommand `sand`");
    }
}

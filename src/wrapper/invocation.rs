//! The wrapped command's words, and what they say about its output.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::text::one_line;

/// What a command prints on standard output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Printed {
    /// Why it failed; and it never starts an editor.
    Failures,
    /// What was asked for, which may be a secret in a form that no mask knows.
    Data,
    Anything,
}

const KOPS_SUBCOMMANDS: [(&str, Printed); 8] = [
    ("validate", Printed::Failures),
    ("delete", Printed::Failures),
    ("get", Printed::Data),
    ("describe", Printed::Data),
    ("export", Printed::Data),
    ("toolbox", Printed::Data),
    // These may start an editor, whatever word follows.
    ("create", Printed::Anything),
    ("edit", Printed::Anything),
];

pub struct Invocation<'a> {
    program: &'a OsStr,
    arguments: &'a [OsString],
}

impl<'a> Invocation<'a> {
    pub fn of(words: &'a [OsString]) -> Option<Self> {
        words.split_first().map(|(program, arguments)| Self { program, arguments })
    }

    pub fn program(&self) -> &OsStr {
        self.program
    }

    pub fn arguments(&self) -> &[OsString] {
        self.arguments
    }

    /// For reading, not for a shell. Any build of kops, such as `./kops-1.30`, is called `kops`.
    pub fn line(&self) -> String {
        let program = if self.is_kops() { "kops".as_ref() } else { self.program };
        one_line(&format!("{} {}", program.display(), self.arguments.join(" ".as_ref()).display()))
    }

    pub(super) fn printed(&self) -> Printed {
        let known = |word: &OsString| KOPS_SUBCOMMANDS.iter().find(|(name, _)| word == name);
        let subcommand = self.arguments.iter().find_map(known).filter(|_| self.is_kops());
        subcommand.map_or(Printed::Anything, |(_, printed)| *printed)
    }

    fn is_kops(&self) -> bool {
        let name = Path::new(self.program).file_name().unwrap_or_default().to_string_lossy();
        name.strip_prefix("kops").is_some_and(|rest| {
            let variant = rest.trim_start_matches(['-', '_', '.', 'v']);
            rest.is_empty()
                || variant.starts_with(|c: char| c.is_ascii_digit())
                || ["exe", "linux", "darwin", "windows"]
                    .iter()
                    .any(|word| variant.starts_with(word))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_kops_is_known_by_its_subcommand() {
        for (line, printed) in [
            ("kops validate cluster", Printed::Failures),
            ("/opt/kops-v1.30.4 --name demo.example.com validate cluster", Printed::Failures),
            ("kops-linux-amd64 get secrets", Printed::Data),
            ("kops edit ig validate", Printed::Anything),
            ("kops update cluster", Printed::Anything),
            ("kops-deploy.sh validate", Printed::Anything),
            ("terraform validate", Printed::Anything),
        ] {
            let words: Vec<OsString> = line.split(' ').map(Into::into).collect();
            assert_eq!(Invocation::of(&words).unwrap().printed(), printed, "{line}");
        }
    }
}

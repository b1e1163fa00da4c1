//! Which import paths name a tree's own packages.

use super::trees::SourceFile;

/// Each Go module's path and its folder in the tree.
#[derive(Default)]
pub struct Modules(Vec<(String, String)>);

impl Modules {
    /// Known beforehand, as old releases have no `go.mod`.
    pub fn of_kops() -> Self {
        Self(vec![("k8s.io/kops".into(), String::new())])
    }

    pub fn add(&mut self, go_mod: &SourceFile) {
        let path = go_mod.text.lines().find_map(|line| {
            let mut words = line.split_whitespace();
            (words.next()? == "module").then(|| words.next())?
        });
        let folder = go_mod.path.trim_end_matches("go.mod");
        self.0.extend(path.map(|path| (path.trim_matches('"').into(), folder.into())));
    }

    pub fn folder_of(&self, import: &str) -> Option<String> {
        let within = self.0.iter().filter_map(|(module, folder)| {
            let rest = import.strip_prefix(module)?;
            Some((folder, if rest.is_empty() { rest } else { rest.strip_prefix('/')? }))
        });
        let (folder, rest) = within.min_by_key(|(_, rest)| rest.len())?;
        Some(format!("{folder}{rest}").trim_end_matches('/').into())
    }
}

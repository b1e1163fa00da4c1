//! Parsed files in, an index out.

use std::io::Cursor;
use std::sync::Mutex;
use std::time::{SystemTime, UNIX_EPOCH};

use foldhash::HashMap;

use super::about::About;
use super::go_file::GoFile;
use super::lookup::Index;
use super::sinks::FinishedSite;
use super::snippets::PackedFiles;
use super::table::{StoredFile, StoredSite, Table, Text};
use crate::knowledge::programs::KOPS;
use crate::message::identity::{self, REPO};

pub(super) struct IndexBuilder<'a> {
    program: &'a str,
    table: Table,
    interned: HashMap<String, Text>,
    sources: Vec<u8>,
}

impl<'a> IndexBuilder<'a> {
    pub fn new(program: &'a str) -> Self {
        Self { program, table: Table::default(), interned: HashMap::default(), sources: Vec::new() }
    }

    fn intern(&mut self, text: &str) -> Text {
        *self.interned.entry(text.into()).or_insert_with(|| {
            let start = self.table.text.len();
            self.table.text.push_str(text);
            Text(start as u32, text.len() as u32)
        })
    }

    pub fn site_count(&self) -> usize {
        self.table.sites.len()
    }

    pub fn add_file(&mut self, file: &GoFile, sites: &[FinishedSite]) {
        for (caller, callee) in &file.edges {
            let edge = (self.intern(caller), self.intern(callee));
            self.table.edges.push(edge);
        }
        if sites.is_empty() {
            return;
        }
        // A site is (id, line), so one message twice on a line counts once.
        let mut seen = foldhash::HashSet::default();
        for site in sites.iter().filter(|site| seen.insert((site.draft.line, &site.folded.message)))
        {
            self.add_site(&file.path, site);
        }
        let path = self.intern(&file.path);
        let (source_offset, source_length) =
            (self.sources.len() as u64, file.compressed_source.len() as u64);
        self.table.files.push(StoredFile { path, source_offset, source_length });
        self.sources.extend_from_slice(&file.compressed_source);
    }

    fn add_site(&mut self, path: &str, site: &FinishedSite) {
        let (message, draft) = (&site.folded.message, site.draft);
        let repo = if self.program == KOPS { REPO } else { self.program };
        let stored = StoredSite {
            file: self.table.files.len() as u32,
            line: draft.line,
            kind: site.kind,
            severity: site.severity,
            id: self.intern(&identity::id(repo, message, path)),
            slug: self.intern(&identity::slug(message)),
            message: self.intern(message),
            function: self.intern(&draft.function),
            field_kind: self.intern(site.field_kind),
            field_leaf: self.intern(site.field_leaf),
            failing_call: self.intern(&draft.facts.failing_call),
            callee: self.intern(&draft.facts.callee),
            guard: self.intern(&draft.facts.guard),
            arguments: self.intern(&site.folded.arguments.join("\n")),
        };
        self.table.sites.push(stored);
    }

    pub fn finish(self, version: &str, commit: Option<String>) -> Index {
        let built_at = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |age| age.as_secs());
        Index {
            about: About {
                program: self.program.into(),
                version: version.into(),
                commit,
                built_at,
                sites: self.site_count(),
            },
            table: self.table,
            files: Mutex::new(PackedFiles::new(Cursor::new(self.sources), 0)),
        }
    }
}

//! The index in memory. All its strings share one buffer, so that loading it costs a few
//! allocations; source files stay compressed, on disk, until a snippet is asked for.

use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::go_file::GoFile;
use super::sinks::FinishedSite;
use super::sources::MAX_FILE_BYTES;
use super::{CallGraph, CommandTable};
use crate::message::identity::{self, REPO};
use crate::message::{Severity, SiteKind};

/// Lines on each side of a site, as in ErrLookup's snippets.
const SNIPPET_RADIUS: u32 = 18;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct About {
    pub version: String,
    pub commit: Option<String>,
    /// Seconds since the Unix epoch.
    pub built_at: u64,
    pub sites: usize,
}

/// Start and length in the table's buffer.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Text(u32, u32);

/// This and the two structs below are the stored format: a change needs a new format version.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Table {
    text: String,
    files: Vec<StoredFile>,
    sites: Vec<StoredSite>,
    edges: Vec<(Text, Text)>,
    /// A [`CommandTable`] as JSON; only `kopsdex check` pays for parsing it.
    commands: String,
}

#[derive(Serialize, Deserialize)]
struct StoredFile {
    path: Text,
    source_offset: u64,
    source_length: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredSite {
    file: u32,
    line: u32,
    kind: SiteKind,
    severity: Severity,
    id: Text,
    slug: Text,
    message: Text,
    function: Text,
    field_kind: Text,
    field_leaf: Text,
    failing_call: Text,
    callee: Text,
    guard: Text,
    /// One a line.
    arguments: Text,
}

/// One place in the source that writes a failure.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    table: &'a Table,
    stored: &'a StoredSite,
}

/// Accessors for the fields of [`StoredSite`] that are text.
macro_rules! text_fields {
    ($($name:ident),*) => {
        $(pub fn $name(self) -> &'a str {
            self.table.text(self.stored.$name)
        })*
    };
}

impl<'a> Site<'a> {
    text_fields!(id, slug, message, function, field_kind, field_leaf, failing_call, callee, guard);

    /// The code that fills each verb.
    pub fn arguments(self) -> impl Iterator<Item = &'a str> {
        self.table.text(self.stored.arguments).lines()
    }

    pub fn file_path(self) -> &'a str {
        self.table
            .files
            .get(self.stored.file as usize)
            .map_or("", |file| self.table.text(file.path))
    }

    pub fn line(self) -> u32 {
        self.stored.line
    }

    pub fn kind(self) -> SiteKind {
        self.stored.kind
    }

    pub fn severity(self) -> Severity {
        self.stored.severity
    }
}

impl Table {
    fn text(&self, Text(start, length): Text) -> &str {
        self.text.get(start as usize..start as usize + length as usize).unwrap_or_default()
    }
}

pub struct Snippet {
    pub code: String,
    pub first_line: u32,
    pub last_line: u32,
}

pub(super) trait Storage: Read + Seek + Send {}
impl<T: Read + Seek + Send> Storage for T {}

pub(super) struct Sources {
    pub storage: Box<dyn Storage>,
    /// Where in `storage` the first source file begins.
    pub start: u64,
    /// The file last unpacked; neighbouring sites mostly share it.
    pub recent: Option<(u32, String)>,
}

/// Every error site of one kops version.
pub struct Index {
    pub about: About,
    pub(super) table: Table,
    pub(super) sources: Mutex<Sources>,
}

impl Index {
    /// In order of file and line.
    pub fn sites(&self) -> impl ExactSizeIterator<Item = Site<'_>> {
        self.table.sites.iter().map(|stored| Site { table: &self.table, stored })
    }

    pub fn site(&self, position: usize) -> Option<Site<'_>> {
        self.table.sites.get(position).map(|stored| Site { table: &self.table, stored })
    }

    pub fn call_graph(&self) -> CallGraph<'_> {
        CallGraph::new(
            self.table
                .edges
                .iter()
                .map(|(from, to)| (self.table.text(*from), self.table.text(*to))),
        )
    }

    pub fn commands(&self) -> CommandTable {
        serde_json::from_str(&self.table.commands).unwrap_or_default()
    }

    /// `None` if the index file can no longer be read.
    pub fn snippet(&self, site: Site) -> Option<Snippet> {
        let mut sources = self.sources.lock().unwrap_or_else(PoisonError::into_inner);
        let number = site.stored.file;
        if sources.recent.as_ref().is_none_or(|(recent, _)| *recent != number) {
            let text = sources.unpack(self.table.files.get(number as usize)?).ok()?;
            sources.recent = Some((number, text));
        }
        let first_line = site.line().saturating_sub(SNIPPET_RADIUS).max(1);
        let count = site.line().saturating_add(SNIPPET_RADIUS) - first_line + 1;
        let lines = sources.recent.as_ref()?.1.lines().skip(first_line as usize - 1);
        let lines: Vec<&str> = lines.take(count as usize).collect();
        Some(Snippet {
            code: lines.join("\n"),
            first_line,
            last_line: first_line - 1 + lines.len() as u32,
        })
    }
}

impl Sources {
    fn unpack(&mut self, file: &StoredFile) -> io::Result<String> {
        self.storage.seek(SeekFrom::Start(self.start.saturating_add(file.source_offset)))?;
        let compressed = self.storage.as_mut().take(file.source_length);
        // Three bytes stand for each one that was not UTF-8.
        io::read_to_string(DeflateDecoder::new(compressed).take(3 * MAX_FILE_BYTES))
    }
}

pub(super) fn compress(source: &str) -> io::Result<Vec<u8>> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(3));
    encoder.write_all(source.as_bytes())?;
    encoder.finish()
}

#[derive(Default)]
pub(super) struct IndexBuilder {
    table: Table,
    interned: HashMap<String, Text>,
    sources: Vec<u8>,
}

impl IndexBuilder {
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
        let stored = StoredSite {
            file: self.table.files.len() as u32,
            line: draft.line,
            kind: site.kind,
            severity: site.severity,
            id: self.intern(&identity::id(REPO, message, path)),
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

    pub fn finish(
        mut self,
        version: &str,
        commit: Option<String>,
        commands: CommandTable,
    ) -> Index {
        self.table.commands = serde_json::json!(commands).to_string();
        let built_at = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |age| age.as_secs());
        Index {
            about: About { version: version.into(), commit, built_at, sites: self.site_count() },
            table: self.table,
            sources: Mutex::new(Sources {
                storage: Box::new(Cursor::new(self.sources)),
                start: 0,
                recent: None,
            }),
        }
    }
}

//! What merging and matching need of a large file of ErrLookup's records, so that a start parses
//! none of them. The rest of a record is read from that file when it is asked for.

use std::fs::File;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::intake::Intake;
use super::layer::{Body, Layer};
use super::records::{Origin, RecordSet};
use super::shelf::{Shelf, Span};
use super::supplied::Supplied;
use super::table::MESSAGES;
use crate::message::{Severity, SiteKind, verbs};

/// ErrLookup's layer of a catalog.
#[derive(Default)]
pub struct Synced {
    pub(super) digested: Vec<Supplied>,
    pub(super) parsed: RecordSet,
}

/// A digest is this, and then a list of [`Summary`]. Both are a stored format: a change needs a
/// new version in `digest_file.rs`.
#[derive(Serialize, Deserialize)]
struct Head {
    /// Shapes are hashes, which another build may compute differently.
    sample_shape: u64,
    faults: Vec<String>,
    /// Causes and overrides, whose meaning depends on the other layers.
    dependent: Vec<Span>,
}

#[derive(Serialize, Deserialize)]
struct Summary<'a> {
    /// All the texts in one, which is checked for UTF-8 in one go.
    text: &'a str,
    lengths: [u32; 9],
    line: Option<u32>,
    kind: Option<SiteKind>,
    severity: Option<Severity>,
    has_advice: bool,
    has_snippet: bool,
    has_own_id: bool,
    shape: [u8; 8],
    span: Span,
}

fn sample_shape() -> u64 {
    verbs::shape("a sample %v")
}

fn texts_of(item: &Supplied) -> [&str; 9] {
    let Supplied { id, slug, message, pattern, title, file_path, function, .. } = item;
    [id, slug, message, pattern, title, file_path, function, &item.field_kind, &item.tags]
}

impl From<RecordSet> for Synced {
    fn from(parsed: RecordSet) -> Self {
        Self { digested: Vec::new(), parsed }
    }
}

impl Synced {
    /// `records` were read from `file`, from its byte `start` on.
    pub fn digest(records: RecordSet, file: &[u8], start: usize) -> Option<Vec<u8>> {
        let span = |origin: &Origin| Span::of(file, start, origin);
        let (dependent, plain): (Vec<_>, Vec<_>) = records
            .records
            .into_iter()
            .partition(|(record, _)| record.is_cause() || record.error_message.trim().is_empty());
        let mut intake = Intake::new(&[], Vec::new(), records.faults);
        intake.take(Layer::ErrLookup, RecordSet { records: plain, faults: Vec::new() });
        let texts: Vec<_> = intake.messages.iter().map(|item| texts_of(item).concat()).collect();
        let summaries = intake.messages.iter().zip(&texts).map(|(item, text)| {
            let Body::Read(.., origin) = &item.body else { return None };
            Some(Summary {
                text,
                lengths: texts_of(item).map(|text| text.len() as u32),
                line: item.line,
                kind: item.kind,
                severity: item.severity,
                has_advice: item.has_advice,
                has_snippet: item.has_snippet,
                has_own_id: item.has_own_id,
                shape: item.shape.to_le_bytes(),
                span: span(origin)?,
            })
        });
        let summaries: Vec<Summary> = summaries.collect::<Option<_>>()?;
        let head = Head {
            sample_shape: sample_shape(),
            dependent: dependent.iter().map(|(_, origin)| span(origin)).collect::<Option<_>>()?,
            faults: intake.warnings,
        };
        postcard::to_stdvec(&(head, summaries)).ok()
    }

    /// `None` if the digest is of no use. `name` is the file's, for warnings.
    pub fn open(digest: &'static [u8], name: &str, file: File) -> Option<Self> {
        let mut reader = postcard::Deserializer::from_bytes(digest);
        let (head, count) = <(Head, usize)>::deserialize(&mut reader).ok()?;
        (head.sample_shape == sample_shape() && count <= digest.len()).then_some(())?;
        let shelf = Arc::new(Shelf::new(name, file));
        let records =
            head.dependent.iter().map(|span| (shelf.record(span).into(), shelf.origin(span)));
        let parsed = RecordSet { records: records.collect(), faults: head.faults };
        // With room for the other layers, so that it is never copied.
        let mut digested = Vec::with_capacity(count + 2 * MESSAGES.rows().len());
        for _ in 0..count {
            digested.push(supplied(Summary::deserialize(&mut reader).ok()?, &shelf)?);
        }
        Some(Self { digested, parsed })
    }
}

fn supplied(summary: Summary<'static>, shelf: &Arc<Shelf>) -> Option<Supplied> {
    let mut rest = summary.text;
    let texts = summary.lengths.map(|length| {
        let text;
        (text, rest) = rest.split_at_checked(length as usize)?;
        Some(text.into())
    });
    let [id, slug, message, pattern, title, file_path, function, field_kind, tags] = texts;
    Some(Supplied {
        id: id?,
        slug: slug?,
        message: message?,
        pattern: pattern?,
        title: title?,
        file_path: file_path?,
        line: summary.line,
        function: function?,
        kind: summary.kind,
        field_kind: field_kind?,
        severity: summary.severity,
        tags: tags?,
        has_advice: summary.has_advice,
        has_snippet: summary.has_snippet,
        has_own_id: summary.has_own_id,
        is_override: false,
        shape: u64::from_le_bytes(summary.shape),
        body: Body::Shelved(shelf.clone(), summary.span),
    })
}

//! Advice for text that is recognised by a regex: what kops passes on, and what other programs
//! print.

use std::sync::OnceLock;

use super::advice::Advice;
use super::columns::Column;
use super::layer::{self, Body};
use super::records::Record;
use super::signature::Signature;
use super::table::{Row, Text};

/// A team that writes a cause knows its own trouble better than our general ones do.
const TEAM_SPECIFICITY: u32 = 100;

pub struct Cause {
    pub id: Text,
    /// [`Entry::slug`](super::Entry::slug) has a suffix if another entry has this one.
    pub(super) wished_slug: Text,
    pub title: Text,
    pub signature: Signature,
    pub specificity: u32,
    /// It is only how another program's failure looks from here.
    pub is_consequence: bool,
    /// One a line.
    tags: Text,
    /// Highest precedence first; never empty.
    pub(super) bodies: Vec<Body>,
    advice: OnceLock<Box<Advice>>,
}

impl Cause {
    pub(super) fn compiled(row: Row) -> Self {
        Self {
            id: row.text(Column::Id),
            wished_slug: row.text(Column::Slug),
            title: row.text(Column::Title),
            signature: Signature::compiled(row),
            specificity: row.value(Column::Specificity).unwrap_or(TEAM_SPECIFICITY),
            is_consequence: row.value(Column::Consequence).unwrap_or(false),
            tags: row.text(Column::Tags),
            bodies: vec![Body::Compiled(row)],
            advice: OnceLock::new(),
        }
    }

    /// `named` has the identity that the first of `bodies` was given.
    pub(super) fn read(named: &Record, bodies: Vec<Body>) -> Self {
        let Record { cause, advice, tags, .. } = layer::merged(bodies.iter());
        let pattern = cause.pattern.unwrap_or_default();
        Self {
            id: named.id.clone().into(),
            wished_slug: named.slug.clone().into(),
            title: advice.title.unwrap_or_else(|| named.error_message.clone()).into(),
            signature: Signature::new(&pattern, &cause.programs, cause.needs_program),
            specificity: cause.specificity.unwrap_or(TEAM_SPECIFICITY),
            is_consequence: cause.consequence,
            tags: tags.join("\n").into(),
            bodies,
            advice: OnceLock::new(),
        }
    }

    /// Whether the user wrote it, and did not just change a built-in one.
    pub fn is_teams(&self) -> bool {
        self.bodies.iter().all(|body| body.layer() == layer::Layer::User)
    }

    pub fn tags(&self) -> impl Iterator<Item = &str> + Clone {
        self.tags.lines()
    }

    pub fn advice(&self) -> &Advice {
        self.advice.get_or_init(|| self.fields().advice.into())
    }

    /// Every field but its identity.
    pub fn fields(&self) -> Record {
        layer::merged(self.bodies.iter())
    }
}

//! The records, causes and known bugs compiled into the program.

use super::bug::KnownBug;
use super::cause::Cause;
use super::layer::Body;
use super::records::RecordSet;
use super::table::{CAUSES, MESSAGES, Row};

/// The default is none of them.
#[derive(Default)]
pub struct BuiltIn {
    pub(super) seeds: RecordSet,
    pub(super) messages: Vec<Row>,
    /// Fields that lie over the seeds.
    pub(super) corrections: RecordSet,
    pub(super) causes: Vec<Cause>,
    pub(super) bugs: &'static [KnownBug],
}

impl BuiltIn {
    pub fn all() -> Self {
        let corrections = include_str!(concat!(env!("OUT_DIR"), "/corrections.json"));
        Self {
            seeds: seeds(),
            messages: MESSAGES.rows().collect(),
            corrections: RecordSet::of_text("assets/records/seed-corrections.json", corrections),
            bugs: KnownBug::built_in(),
            ..Self::causes()
        }
    }

    pub fn causes() -> Self {
        Self { causes: CAUSES.rows().map(Cause::compiled).collect(), ..Self::default() }
    }

    /// Its messages and causes, as a file would give them.
    pub fn records(self) -> RecordSet {
        let bodies = self.causes.into_iter().flat_map(|cause| cause.bodies);
        let mut set = self.corrections;
        for body in self.messages.into_iter().map(Body::Compiled).chain(bodies) {
            let origin = super::records::Origin {
                file: body.origin().into(),
                line: 1,
                column: 1,
                bytes: 0..0,
            };
            set.records.push((body.record().into_owned().into(), origin));
        }
        set
    }
}

pub fn seeds() -> RecordSet {
    RecordSet::of_text("assets/seeds", include_str!(concat!(env!("OUT_DIR"), "/seeds.json")))
}

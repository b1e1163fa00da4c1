//! Gathers what a text gives away about the kops that printed it.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;

use super::banners::{self, Claim};
use super::releases::Releases;
use super::weighing::{self, Clue, Fit, PrintedBy};
use super::{frames, headers, places};
use crate::message::strength::{self, Strength};

const OWN_VERSION_WEIGHT: u32 = 12;
const ASSET_WEIGHT: u32 = 2;
const HEADER_WEIGHT: u32 = 2;
/// A line falls inside a long function by chance more often than on a log call.
const FRAME_WEIGHT: u32 = 1;

/// A verbose run has a few hundred.
const MAX_CLUES: usize = 4096;
const MAX_REMEMBERED: usize = 1 << 16;
/// Two programs in one journal may share a header, so one line that is not kops's proves little.
const MAX_TRIES: u8 = 4;

/// Feed it only what a program of kops's may have written: etcd-manager, for one, holds a copy of
/// some of kops's files. Repeats cost one hash lookup and count once.
#[derive(Clone, Debug, Default)]
pub struct Clues {
    found: BTreeMap<u64, Clue>,
    tries: HashMap<u64, u8>,
}

impl Clues {
    /// A klog or glog header, and the text after it.
    pub fn header(&mut self, file_name: &str, line: u32, text: &str) {
        self.consider(("header", file_name, line), || {
            let fit = headers::fit(file_name, line, text)?;
            let name = format!("the log line {} {file_name}:{line}", fit.preposition());
            Some(Clue { fit, weight: HEADER_WEIGHT, name })
        });
    }

    /// A frame of a stack trace, with its path and function as Go prints them.
    pub fn frame(&mut self, file_path: &str, function: &str, line: u32) {
        self.consider(("frame", file_path, line), || {
            let fit = frames::fit(file_path, function, line)?;
            let file_name = file_path.rsplit('/').next()?;
            let name = format!("the frame {} {file_name}:{line}", fit.preposition());
            Some(Clue { fit, weight: FRAME_WEIGHT, name })
        });
    }

    /// The template of a message that matched exactly.
    pub fn wording(&mut self, template: &str) {
        self.consider(("wording", template), || {
            let releases = Some(places::releases_with(template)).filter(|it| !it.is_empty())?;
            let fit = match strength::of(template) {
                Strength::Strong => Fit::Wording(releases),
                Strength::Medium => Fit::Hint(releases),
                Strength::Weak => return None,
            };
            Some(Clue { fit, weight: 0, name: "the wording".into() })
        });
    }

    /// Any line, for version banners, asset addresses and image tags.
    pub fn text(&mut self, line: &str) {
        for (claim, version) in banners::claims(line) {
            self.consider((claim, &version), || {
                let shown = format!("{}.{}.{}", version.major, version.minor, version.patch);
                let exact = Fit::Exact(banners::releases_at(&version));
                let (fit, weight, name) = match claim {
                    Claim::Own => (exact, OWN_VERSION_WEIGHT, "the version that it prints".into()),
                    Claim::Asset => (exact, ASSET_WEIGHT, "an asset's version".into()),
                    Claim::Newer => {
                        let older = Releases::all().filter(|it| *it.version() < version);
                        (Fit::Hint(older), 0, format!("being older than {shown}"))
                    }
                };
                Some(Clue { fit, weight, name })
            });
        }
    }

    /// Adds the clues of another source.
    pub fn merge(&mut self, other: &Self) {
        other.found.iter().for_each(|(id, clue)| self.keep(*id, clue.clone()));
    }

    /// `None` without a clue, or where the clues disagree.
    pub fn printed_by(&self) -> Option<PrintedBy> {
        weighing::verdict(&Vec::from_iter(self.found.values()))
    }

    fn consider(&mut self, what: impl Hash, look_up: impl FnOnce() -> Option<Clue>) {
        let id = foldhash::quality::FixedState::default().hash_one(what);
        if self.tries.len() >= MAX_REMEMBERED {
            self.tries.clear();
        }
        let tries = self.tries.entry(id).or_default();
        if *tries < MAX_TRIES && self.found.len() < MAX_CLUES {
            *tries += 1;
            if let Some(clue) = look_up() {
                if matches!(clue.fit, Fit::Exact(_)) {
                    *tries = MAX_TRIES;
                }
                self.keep(id, clue);
            }
        }
    }

    fn keep(&mut self, id: u64, clue: Clue) {
        let is_settled = self.found.get(&id).is_some_and(|old| matches!(old.fit, Fit::Exact(_)));
        if !is_settled && self.found.len() < MAX_CLUES {
            self.found.insert(id, clue);
        }
    }
}

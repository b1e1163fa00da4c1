//! A set of releases.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};
use std::sync::LazyLock;
use std::{array, fmt};

use serde::{Deserialize, Serialize};

use super::release::Release;

const WORDS: usize = 8;
pub const MAX_RELEASES: usize = WORDS * 64;
/// A label with more ranges than this gives only the two ends.
const MAX_LABELLED_RANGES: usize = 3;

/// One bit a release. `&`, `|` and `-` are intersection, union and difference.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Runs", into = "Runs")]
pub struct Releases([u64; WORDS]);

impl Releases {
    pub fn all() -> Self {
        static ALL: LazyLock<Releases> = LazyLock::new(|| Release::all().collect());
        *ALL
    }

    pub fn stable() -> Self {
        static STABLE: LazyLock<Releases> =
            LazyLock::new(|| Releases::all().filter(Release::is_stable));
        *STABLE
    }

    pub fn contains(&self, release: Release) -> bool {
        self.0[usize::from(release.0 / 64)] >> (release.0 % 64) & 1 == 1
    }

    pub fn insert(&mut self, release: Release) {
        self.0[usize::from(release.0 / 64)] |= 1 << (release.0 % 64);
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Oldest first.
    pub fn iter(&self) -> impl Iterator<Item = Release> + use<> {
        (0u16..).step_by(64).zip(self.0).flat_map(|(start, word)| {
            let without_lowest = |rest: &u64| Some(rest & rest.wrapping_sub(1));
            let rests = std::iter::successors(Some(word), without_lowest);
            let rests = rests.take_while(|rest| *rest != 0);
            rests.map(move |rest| Release(start + rest.trailing_zeros() as u16))
        })
    }

    pub fn filter(&self, keep: impl Fn(Release) -> bool) -> Self {
        self.iter().filter(|release| keep(*release)).collect()
    }

    pub fn first(&self) -> Option<Release> {
        self.iter().next()
    }

    pub fn last(&self) -> Option<Release> {
        let word = self.0.iter().rposition(|word| *word != 0)?;
        Some(Release(64 * word as u16 + self.0[word].ilog2() as u16))
    }

    pub fn first_stable(&self) -> Option<Release> {
        (*self & Self::stable()).first()
    }

    pub fn last_stable(&self) -> Option<Release> {
        (*self & Self::stable()).last()
    }

    /// The first stable release after the last of these: "gone since".
    pub fn gone_since(&self) -> Option<Release> {
        let last = self.last()?;
        Self::stable().iter().find(|release| *release > last)
    }

    /// The stable releases, and the pre-releases of the minors that have none here.
    pub fn preferring_stable(&self) -> Self {
        static MINORS: LazyLock<Vec<Releases>> = LazyLock::new(|| {
            let all = Vec::from_iter(Release::all());
            let minors = all.chunk_by(|a, b| a.minor() == b.minor());
            minors.map(|minor| minor.iter().copied().collect()).collect()
        });
        let stable = *self & Self::stable();
        let lacking = MINORS.iter().filter(|minor| (**minor & stable).is_empty());
        stable | (*self & lacking.copied().collect())
    }

    /// Such as `1.30.2–1.30.4`, `1.27–1.29` or `1.21, 1.23.1`. A minor stands for all its patches.
    /// Pre-releases show only where there is no stable release.
    pub fn label(&self) -> String {
        let stable = *self & Self::stable();
        let shown = if stable.is_empty() { *self } else { stable };
        let mut ranges: Vec<(Release, Release)> = Vec::new();
        let mut is_open = false;
        for release in (Self::stable() | shown).iter() {
            match (shown.contains(release), ranges.last_mut()) {
                (true, Some((_, last))) if is_open => *last = release,
                (true, _) => ranges.push((release, release)),
                (false, _) => {}
            }
            is_open = shown.contains(release);
        }
        match ranges[..] {
            [(first, _), .., (_, last)] if ranges.len() > MAX_LABELLED_RANGES => {
                format!("some of {}", range_label((first, last)))
            }
            _ => ranges.into_iter().map(range_label).collect::<Vec<_>>().join(", "),
        }
    }
}

fn range_label((first, last): (Release, Release)) -> String {
    let minor = |release: Release| format!("{}.{}", release.minor().0, release.minor().1);
    let opens_minor = first.is_stable() && first.version().patch == 0;
    let closes_minor = last.is_stable() && Release::named(&minor(last)) == Some(last);
    let (from, to) = if opens_minor && closes_minor && first != last {
        (minor(first), minor(last))
    } else {
        (first.to_string(), last.to_string())
    };
    if from == to { from } else { format!("{from}–{to}") }
}

impl fmt::Debug for Releases {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_set().entries(self.iter()).finish()
    }
}

impl From<Release> for Releases {
    fn from(release: Release) -> Self {
        Self::from_iter([release])
    }
}

impl FromIterator<Release> for Releases {
    fn from_iter<I: IntoIterator<Item = Release>>(releases: I) -> Self {
        let mut set = Self::default();
        releases.into_iter().for_each(|release| set.insert(release));
        set
    }
}

/// The union.
impl FromIterator<Self> for Releases {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::default(), BitOr::bitor)
    }
}

impl BitAnd for Releases {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|at| self.0[at] & other.0[at]))
    }
}

impl BitOr for Releases {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|at| self.0[at] | other.0[at]))
    }
}

impl BitOrAssign for Releases {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Sub for Releases {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|at| self.0[at] & !other.0[at]))
    }
}

/// The stored form: for each run of releases, how many are skipped before it and its length.
#[derive(Serialize, Deserialize)]
struct Runs(Vec<(u16, u16)>);

impl From<Releases> for Runs {
    fn from(set: Releases) -> Self {
        let (mut runs, mut next) = (Vec::new(), 0);
        for Release(position) in set.iter() {
            match runs.last_mut() {
                Some((_, length)) if position == next => *length += 1,
                _ => runs.push((position - next, 1)),
            }
            next = position + 1;
        }
        Self(runs)
    }
}

impl From<Runs> for Releases {
    fn from(Runs(runs): Runs) -> Self {
        let mut end = 0;
        let positions = runs.into_iter().flat_map(|(skipped, length)| {
            end += skipped + length;
            end - length..end
        });
        positions.map(Release).collect()
    }
}

//! Something that kops refused, and that other releases have.

use crate::decode::diagnosis::fix::candidate::Candidate;
use crate::decode::diagnosis::fix::situation::Situation;
use crate::history::{Release, Releases};
use crate::knowledge::wording;

#[derive(Clone, Copy, PartialEq)]
pub enum Gap {
    /// The first release, after the user's, that has it.
    Newer(Release),
    /// The first release without it.
    Removed(Release),
}

impl Gap {
    /// As the names of wordings have it.
    pub fn direction(self) -> &'static str {
        if matches!(self, Self::Newer(_)) { "newer" } else { "removed" }
    }
}

#[derive(Clone, Copy)]
pub struct Skew {
    pub gap: Gap,
    having: Releases,
    /// The user's releases, where none of them has it.
    yours: Option<Releases>,
}

impl Skew {
    /// `None` if no release has the thing, or every release that fits the text does.
    pub fn of(having: Releases, situation: Situation) -> Option<Self> {
        let fitting = situation.releases();
        let lacking = fitting.unwrap_or_else(Releases::stable) - having;
        let (first, last) = (lacking.first()?, lacking.last()?);
        having.first_stable()?;
        let gap = match having.iter().find(|it| *it > last && it.is_stable()) {
            Some(since) => Gap::Newer(since),
            // The releases that fit lie on both sides of those that have it.
            None if fitting.is_some() && Some(first) < having.first() => return None,
            None => Gap::Removed(having.gone_since()?),
        };
        Some(Self { gap, having, yours: fitting.filter(|it| *it == lacking) })
    }

    pub fn is_sure(&self) -> bool {
        self.yours.is_some()
    }

    /// `kind` names a wording whose title is the thing, such as ``the flag `--{{flag}}` ``. The
    /// way round is the wording `KIND-newer` or `KIND-removed`, unless the caller knows one.
    pub fn candidate<const N: usize>(
        self,
        kind: &str,
        values: [(&str, String); N],
        way_round: Option<Vec<String>>,
    ) -> Candidate {
        let (Gap::Newer(release) | Gap::Removed(release)) = self.gap;
        let direction = self.gap.direction();
        let whose = if self.is_sure() { "your" } else { "some" };
        let mut candidate = Candidate::of_wording(&format!("{direction}-{whose}-release"), values);
        let general = || wording::of(&format!("{kind}-{direction}")).steps.clone();
        candidate.fix.steps.splice(1..1, way_round.unwrap_or_else(general));
        candidate.splice("subject", &wording::of(kind).title);
        candidate.splice("release", &release.to_string());
        candidate.splice("having", &self.having.label());
        candidate.splice("yours", &self.yours.map(|it| it.label()).unwrap_or_default());
        candidate
    }
}

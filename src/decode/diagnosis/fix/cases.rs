//! Whether a case of some advice holds for this error.

use std::cell::RefCell;

use foldhash::HashMap;
use semver::VersionReq;

use super::situation::Situation;
use crate::catalog::steps::Values;
use crate::catalog::{Case, Printer, Signature};
use crate::knowledge::programs::KOPS;

pub enum Verdict {
    /// With what its regex's groups hold.
    Holds(Values),
    /// The text does not show the cloud, command, release or program that it is for.
    Open,
    Fails,
}

/// Keeps the regexes, which many findings share.
#[derive(Default)]
pub struct Judge(RefCell<HashMap<String, Signature>>);

impl Judge {
    /// `text` is the whole error with single spaces.
    pub fn verdict(&self, case: &Case, text: &str, situation: Situation) -> Verdict {
        let subcommand =
            Some(situation.source.context.subcommand.join(" ")).filter(|it| !it.is_empty());
        let conditions = [
            case.cloud.as_ref().map(|own| situation.cloud.map(|cloud| cloud == own)),
            case.command.as_ref().map(|own| subcommand.map(|typed| typed.starts_with(own))),
            case.releases.as_ref().map(|own| is_in_releases(own, situation)),
            (!case.programs.is_empty()).then(|| is_from(&case.programs, situation)),
        ];
        let conditions = conditions.into_iter().flatten();
        if conditions.clone().any(|holds| holds == Some(false)) {
            return Verdict::Fails;
        }
        match case.when.as_ref().map_or(Some(Values::new()), |when| self.find(when, text)) {
            None => Verdict::Fails,
            Some(values) if conditions.into_iter().all(|holds| holds.is_some()) => {
                Verdict::Holds(values)
            }
            Some(_) => Verdict::Open,
        }
    }

    fn find(&self, pattern: &str, text: &str) -> Option<Values> {
        let mut known = self.0.borrow_mut();
        let signature =
            known.entry(pattern.into()).or_insert_with(|| Signature::new(pattern, &[], false));
        signature.find(text).map(|(_, values)| values)
    }
}

/// `None` where some of the releases that fit are in the range, and some are not.
fn is_in_releases(range: &str, situation: Situation) -> Option<bool> {
    let (range, releases) = (VersionReq::parse(range).ok()?, situation.releases()?);
    let inside = releases.filter(|release| {
        let version = release.version();
        range.matches(&semver::Version::new(version.major, version.minor, version.patch))
    });
    (inside.is_empty() || inside == releases).then_some(!inside.is_empty())
}

fn is_from(programs: &[String], situation: Situation) -> Option<bool> {
    let is_named = |program: &crate::knowledge::programs::Program| {
        programs.iter().any(|name| program.is(name))
    };
    match situation.error.printer {
        Printer::Known(program) => Some(is_named(program)),
        // Most of what people paste is the command line's.
        Printer::Unknown | Printer::BuiltFromKops => situation
            .error
            .program
            .map_or(programs.iter().any(|name| name == KOPS), is_named)
            .then_some(true),
        Printer::SomeDaemon => situation.error.program.is_some_and(is_named).then_some(true),
    }
}

//! Which of an error's hops and signatures hold, given who printed it.

use std::cmp::Reverse;
use std::sync::Arc;

use super::printer::Evidence;
use super::routine::is_routine;
use crate::catalog::{Catalog, Fit, Printer, Signature};
use crate::decode::blocks::Context;
use crate::decode::matching::{Hit, Matcher, Occurrence};
use crate::knowledge::marks::Level;
use crate::knowledge::programs::{KOPS, OTHER, Program};

// What is added to a cause's specificity.
const WRITTEN_FOR_THE_PRINTER: i32 = 6;
const WRITTEN_FOR_ANOTHER_DAEMON: i32 = -4;
/// With nothing to show that a daemon printed it, the command line is likelier.
const DAEMON_UNSHOWN: i32 = -4;

#[derive(Clone)]
pub struct RankedCause {
    pub hit: Hit,
    pub score: i32,
}

#[derive(Clone)]
pub struct Attributed {
    /// Without the hops that are only chance.
    pub occurrence: Arc<Occurrence>,
    pub printer: Printer,
    /// The printer, or else the best guess at it.
    pub program: Option<&'static Program>,
    /// The best first.
    pub causes: Vec<RankedCause>,
    pub bugs: Vec<Hit>,
    /// Its program also prints it when all is well.
    pub is_routine: bool,
}

/// `None` if nothing is left that makes it an error.
pub fn attribute(
    matcher: &Matcher,
    found: &Arc<Occurrence>,
    context: &Context,
) -> Option<Attributed> {
    let catalog = &*matcher.catalog;
    let evidence = Evidence { matcher, found, context };
    let printer = evidence.printer();
    let keeps_links = found.links.is_empty() || evidence.holds_for(printer);
    let occurrence = match keeps_links {
        true => found.clone(),
        false => Arc::new(Occurrence { links: Vec::new(), ..Occurrence::clone(found) }),
    };
    let own = found
        .cause
        .as_ref()
        .filter(|hit| catalog.causes[hit.position].signature.fit(printer).is_some());
    // A general cause explains what kops passed on, not kops's own wording around that.
    let is_all_foreign = occurrence.links.is_empty() || (own.is_none() && found.cause.is_some());
    let is_quiet =
        found.level == Some(Level::Info) && !found.has_error_key && found.cause.is_none();
    let wider = found.hits.causes.iter().filter(|hit| {
        let cause = &catalog.causes[hit.position];
        let is_telling = cause.signature.is_for_daemons() || cause.is_teams();
        own.is_none_or(|own| own.position != hit.position)
            && (is_telling || (is_all_foreign && !is_quiet))
    });
    let causes = ranked_causes(catalog, own.into_iter().chain(wider), printer);
    let mut bugs = found.hits.bugs.clone();
    bugs.retain(|hit| catalog.bugs[hit.position].signature.fit(printer).is_some());
    let signatures = (causes.iter().take(1).map(|it| &catalog.causes[it.hit.position].signature))
        .chain(bugs.iter().map(|hit| &catalog.bugs[hit.position].signature));
    let program = program_of(printer, signatures);
    let is_named = context.named_program(found.unit).is_some();
    let is_marked = found.is_fatal()
        || is_named
        || (found.level >= Some(Level::Error) && found.header.is_some());
    let is_explained = !(occurrence.links.is_empty() && causes.is_empty() && bugs.is_empty());
    let is_routine = program.is_some_and(|program| is_routine(program, found));
    (is_explained || (is_marked && found.level != Some(Level::Info))).then_some(Attributed {
        occurrence,
        printer,
        program,
        causes,
        bugs,
        is_routine,
    })
}

/// Those that are meant for `printer`, the best first.
pub fn ranked_causes<'a>(
    catalog: &Catalog,
    hits: impl Iterator<Item = &'a Hit>,
    printer: Printer,
) -> Vec<RankedCause> {
    let rank = |hit: &Hit| {
        let signature = &catalog.causes[hit.position].signature;
        let is_open = matches!(printer, Printer::Unknown | Printer::BuiltFromKops);
        let added = match signature.fit(printer)? {
            Fit::Named if signature.is_for_daemons() => WRITTEN_FOR_THE_PRINTER,
            Fit::Relayed => WRITTEN_FOR_ANOTHER_DAEMON,
            Fit::General if is_open && signature.is_for_daemons() => DAEMON_UNSHOWN,
            Fit::Named | Fit::General => 0,
        };
        Some(RankedCause {
            hit: hit.clone(),
            score: i32::try_from(hit.specificity).unwrap_or(i32::MAX).min(1 << 20) + added,
        })
    };
    let mut ranked: Vec<RankedCause> = hits.filter_map(rank).collect();
    ranked.sort_by_key(|cause| Reverse((cause.score, cause.hit.matched.len())));
    ranked
}

fn program_of<'a>(
    printer: Printer,
    mut signatures: impl Iterator<Item = &'a Signature>,
) -> Option<&'static Program> {
    let signed = signatures.find_map(Signature::program_at_fault);
    match printer {
        Printer::Known(host) => {
            Some(signed.filter(|it| host.guests().any(|guest| guest == *it)).unwrap_or(host))
        }
        Printer::BuiltFromKops => {
            signed.filter(|it| it.is_built_from_kops()).or(Program::named(KOPS))
        }
        Printer::SomeDaemon => signed.or(Program::named(OTHER)),
        Printer::Unknown => signed,
    }
}

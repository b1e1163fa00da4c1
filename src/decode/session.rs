//! Decodes one source as it arrives; a report can be had at any moment.

use rayon::prelude::*;

use super::blocks::{Block, Gatherer, Origin, Part, Parts};
use super::decoder::Decoder;
use super::diagnosis::{Diagnosis, Report, SourceFindings, Tally};
use super::lines::{Cleaner, Line, LineSplitter, RawLine};
use super::matching::{self, Matcher, Occurrence};

/// A smaller piece is decoded sooner than a thread pool is started.
const MIN_PARALLEL_BYTES: usize = 32 * 1024;

#[derive(Clone)]
pub struct Session<'a> {
    matcher: &'a Matcher,
    splitter: LineSplitter,
    cleaner: Cleaner,
    gatherer: Gatherer,
    tally: Tally,
    parts: Parts,
    /// Of the resources, and of the logs that have ended.
    diagnosis: Diagnosis<'a>,
}

impl Decoder {
    pub fn explain(&self, text: &str) -> Report {
        let mut session = Session::new(self);
        session.push(text);
        session.into_report()
    }
}

impl<'a> Session<'a> {
    /// For a paste or a pipe.
    pub fn new(decoder: &'a Decoder) -> Self {
        Self::of(Origin::default(), decoder)
    }

    pub fn of(origin: Origin, decoder: &'a Decoder) -> Self {
        Self {
            matcher: &decoder.0,
            splitter: LineSplitter::default(),
            cleaner: Cleaner::default(),
            parts: Parts::new(origin.clone()),
            diagnosis: Diagnosis::new(&decoder.0),
            gatherer: Gatherer::new(origin),
            tally: Tally::default(),
        }
    }

    /// For a pipe whose first lines are gone.
    pub fn after(lines: u64, decoder: &'a Decoder) -> Self {
        Self { splitter: LineSplitter::after(lines), ..Self::new(decoder) }
    }

    /// The command line that printed the text, which names the cluster and the subcommand.
    pub fn note_command(&mut self, command: &str) {
        self.gatherer.context.note_command(command);
    }

    pub fn push(&mut self, text: &str) {
        let Self { matcher, splitter, cleaner, gatherer, tally, parts, .. } = self;
        let mut gather = |gatherer: &mut Gatherer| {
            splitter.push(text, |raw| take(matcher, raw, cleaner, gatherer, parts));
        };
        if text.len() < MIN_PARALLEL_BYTES {
            gather(gatherer);
            return self.decode_ended_blocks();
        }
        // The last piece's blocks are decoded while this one's are gathered.
        let earlier = std::mem::take(&mut gatherer.ended_blocks);
        rayon::join(
            || gather(gatherer),
            || {
                let decoded: Vec<_> =
                    earlier.into_par_iter().map(|it| decode(matcher, it)).collect();
                decoded.into_iter().flatten().for_each(|occurrence| tally.add(occurrence));
            },
        );
        self.settle_parts();
    }

    /// The tally so far is that of the first log that has ended.
    fn settle_parts(&mut self) {
        for log in self.parts.ended.drain(..) {
            let mut tally = std::mem::take(&mut self.tally);
            let found = log.ended_blocks.into_iter().flat_map(|it| decode(self.matcher, it));
            found.for_each(|occurrence| tally.add(occurrence));
            self.diagnosis.add(SourceFindings::new(self.matcher, tally, log.context));
        }
        for observed in self.parts.resources.drain() {
            self.diagnosis.observe(&self.parts.whole, observed);
        }
    }

    fn decode_ended_blocks(&mut self) {
        self.settle_parts();
        for block in self.gatherer.ended_blocks.drain(..) {
            decode(self.matcher, block).into_iter().for_each(|found| self.tally.add(found));
        }
    }

    /// The findings so far, as if the input ended here.
    pub fn report(&self) -> Report {
        self.clone().into_report()
    }

    pub fn into_report(self) -> Report {
        self.finish().report()
    }

    pub(super) fn finish(mut self) -> Diagnosis<'a> {
        let Self { matcher, splitter, cleaner, gatherer, parts, .. } = &mut self;
        if let Some(raw) = splitter.unfinished() {
            take(matcher, raw, cleaner, gatherer, parts);
        }
        parts.resources.finish();
        end_log(matcher, cleaner, gatherer);
        parts.ended.push(std::mem::replace(gatherer, Gatherer::new(Origin::default())));
        self.settle_parts();
        self.diagnosis
    }
}

fn end_log(matcher: &Matcher, cleaner: &mut Cleaner, gatherer: &mut Gatherer) {
    let shows = &|it: &Line<&str>, why| matcher.shows(it, why);
    std::mem::take(cleaner).finish(&mut |line| gatherer.take(&line, line.text, shows));
    gatherer.end_block();
}

fn take(
    matcher: &Matcher,
    raw: RawLine,
    cleaner: &mut Cleaner,
    gatherer: &mut Gatherer,
    parts: &mut Parts,
) {
    match parts.take(raw) {
        Part::Log => {}
        Part::Other => return,
        Part::Border(origin) => {
            end_log(matcher, cleaner, gatherer);
            return parts.ended.push(std::mem::replace(gatherer, Gatherer::new(origin)));
        }
    }
    if !gatherer.can_skip(raw.text) {
        cleaner.take(raw, &mut |line| {
            gatherer.take(&line, raw.text, &|it, why| matcher.shows(it, why))
        });
    }
}

fn decode(matcher: &Matcher, block: Block) -> Vec<Occurrence> {
    let daemon = block.daemon;
    matching::decode(matcher, &block.into_masked_lines(), daemon)
}

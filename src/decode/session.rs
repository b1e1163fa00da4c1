//! Decodes one source as it arrives; a report can be had at any moment.

use super::blocks::Origin;
use super::decoder::Decoder;
use super::diagnosis::{Diagnosis, Report, SourceFindings, Tally};
use super::intake::Intake;
use super::lines::LineSplitter;
use super::matching::Matcher;
use super::recall::Recall;

/// Fewer are decoded sooner than they are handed to another thread.
const MIN_PARALLEL_BLOCKS: usize = 1024;

#[derive(Clone)]
pub struct Session<'a> {
    matcher: &'a Matcher,
    splitter: LineSplitter,
    intake: Intake<'a>,
    recall: Recall,
    tally: Tally,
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
            matcher: &decoder.matcher,
            splitter: LineSplitter::default(),
            intake: Intake::new(&decoder.matcher, &decoder.dull, origin),
            recall: Recall::default(),
            tally: Tally::default(),
            diagnosis: Diagnosis::new(&decoder.matcher),
        }
    }

    /// For a pipe whose first lines are gone.
    pub fn after(lines: u64, decoder: &'a Decoder) -> Self {
        Self { splitter: LineSplitter::after(lines), ..Self::new(decoder) }
    }

    /// The command line that printed the text, which names the cluster and the subcommand.
    pub fn note_command(&mut self, command: &str) {
        self.intake.gatherer.context.note_command(command);
    }

    pub fn push(&mut self, text: &str) {
        let Self { matcher, splitter, intake, recall, tally, .. } = self;
        // Many blocks wait, to be decoded while the next piece's are gathered.
        let earlier = std::mem::take(&mut intake.gatherer.ended_blocks);
        let mut gather = || splitter.push(text, |raw| intake.take(raw));
        if earlier.is_empty() {
            gather();
        } else {
            rayon::join(gather, || recall.add(matcher, earlier, tally));
        }
        self.settle_parts();
        let blocks = &mut self.intake.gatherer.ended_blocks;
        if blocks.len() < MIN_PARALLEL_BLOCKS {
            self.recall.add(self.matcher, std::mem::take(blocks), &mut self.tally);
        }
    }

    /// The tally so far is that of the first log that has ended.
    fn settle_parts(&mut self) {
        let parts = &mut self.intake.parts;
        for log in parts.ended.drain(..) {
            let (mut recall, mut tally) =
                (std::mem::take(&mut self.recall), std::mem::take(&mut self.tally));
            recall.add(self.matcher, log.ended_blocks, &mut tally);
            recall.finish(self.matcher, &mut tally);
            self.diagnosis.add(SourceFindings::new(self.matcher, tally, log.context));
        }
        for observed in parts.resources.drain() {
            self.diagnosis.observe(&parts.whole, observed);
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
        self.splitter.unfinished().into_iter().for_each(|raw| self.intake.take(raw));
        self.intake.parts.resources.finish();
        self.intake.end_log(Origin::default());
        self.settle_parts();
        self.diagnosis
    }
}

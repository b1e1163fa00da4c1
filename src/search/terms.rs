//! The words of a query, each with the ways in which an entry may have it.

use std::ops::Range;

use super::corpus::{Corpus, stem};
use super::knowledge::{VOCABULARY, WEIGHTS};
use super::segment::Word;
use super::{spelling, words};

/// A term is a bit in a `u32`.
pub const MAX_TERMS: usize = 24;
/// A longer word is only looked for as it stands.
const MAX_GUESSED_BYTES: usize = 60;
/// Fewer letters are the beginning of too many words to say anything in prose.
const SHORTEST_TELLING_PREFIX: usize = 4;
const MAX_CORRECTIONS: usize = 4;
/// A longer word that is nearly a known one is a typo, not scattered letters.
const LONGEST_ABBREVIATION: usize = 6;

/// A word or a phrase that stands for a term.
#[derive(Clone)]
pub struct Reading<'a> {
    /// For each word of the phrase, its forms.
    pub phrase: Vec<Vec<Word<'a>>>,
    pub worth: f32,
    pub counts_in_prose: bool,
}

#[derive(Default)]
pub struct Term<'a> {
    pub typed: String,
    /// The typed word, or its likeliest correction.
    meant: String,
    /// An identifier or a flag as a whole. Its words are terms too.
    pub is_compound: bool,
    /// It is a word, a form of one, or plainly one mistyped.
    pub is_known: bool,
    pub readings: Vec<Reading<'a>>,
}

impl<'a> Term<'a> {
    fn read_as(&mut self, phrase: Vec<Vec<Word<'a>>>, worth: f32) {
        if !phrase.is_empty() && phrase.iter().all(|forms| !forms.is_empty()) {
            self.readings.push(Reading { phrase, worth, counts_in_prose: true });
        }
    }

    fn read_as_forms_of(&mut self, corpus: &'a Corpus, word: &str, worth: f32) {
        let (same, others) = corpus.forms_of(word).into_iter().partition(|it| it.text == word);
        self.read_as(vec![same], worth);
        self.read_as(vec![others], worth * WEIGHTS.readings.stem);
    }
}

/// Words come in the order typed, and compounds after them.
pub fn read<'a>(corpus: &'a Corpus, text: &str) -> Vec<Term<'a>> {
    let (mut terms, mut compounds) = (Vec::new(), Vec::new());
    let spans: Vec<Range<usize>> = words::compounds(text).take(MAX_TERMS).collect();
    for span in &spans {
        let parts = words::parts(text, span.clone()).take(MAX_TERMS);
        let parts: Vec<String> = parts.map(|part| words::spelled(&text[part])).collect();
        let whole = words::spelled(&text[span.clone()]);
        compounds.extend(words::is_flag(text, span).then(|| format!("--{whole}")));
        compounds.extend((parts.len() > 1).then_some(whole));
        // Alone, a stop word is the beginning of another.
        let is_alone = spans.len() == 1 && parts.len() == 1;
        for word in parts.iter().filter(|word| is_alone || !is_stop_word(word)) {
            if terms.len() < MAX_TERMS {
                terms.extend(of_word(corpus, word));
            }
        }
    }
    terms.truncate(MAX_TERMS);
    add_joined(corpus, &mut terms);
    add_synonyms(corpus, &mut terms);
    for typed in compounds {
        let mut term = Term { is_compound: true, is_known: true, ..Term::default() };
        term.read_as_forms_of(corpus, &typed, 1.0);
        terms.extend((!term.readings.is_empty()).then_some(Term { typed, ..term }));
    }
    terms.truncate(MAX_TERMS);
    terms
}

fn is_stop_word(word: &str) -> bool {
    VOCABULARY.stop.contains(&word)
}

/// Several, if the word is several with no space between them.
fn of_word<'a>(corpus: &'a Corpus, word: &str) -> Vec<Term<'a>> {
    let worth = &WEIGHTS.readings;
    let mut term = Term { typed: word.into(), meant: word.into(), ..Term::default() };
    if word.len() > MAX_GUESSED_BYTES {
        term.read_as(vec![corpus.exactly(word).collect()], 1.0);
        return vec![Term { is_known: true, ..term }];
    }
    term.read_as_forms_of(corpus, word, 1.0);
    let is_listed =
        |(group, _): (&str, f32)| group.contains(word) && members(group).any(|it| it == word);
    let is_written = corpus.exactly(word).next().is_some() || groups().any(is_listed);
    term.is_known = is_written || !term.readings.is_empty();
    for (at, _) in word.char_indices().skip(2).filter(|(at, _)| word.len() - at > 1) {
        if corpus.exactly(&word[..at]).next().is_some() && !is_stop_word(&word[at..]) {
            let halves = vec![corpus.exactly(&word[..at]).collect(), corpus.forms_of(&word[at..])];
            term.read_as(halves, worth.spacing);
        }
    }
    let longer = spelling::completions(corpus, word);
    let is_unfinished = !term.is_known && !longer.is_empty();
    if is_unfinished || (word.len() >= 3 && !longer.is_empty()) {
        term.readings.push(Reading {
            phrase: vec![longer],
            worth: if is_unfinished { worth.completion } else { worth.longer },
            counts_in_prose: is_unfinished && word.len() >= SHORTEST_TELLING_PREFIX,
        });
    }
    if is_written {
        return vec![term];
    }
    // A typo can have another word's stem, as `roling` has that of `role`.
    let mut corrections = spelling::corrections(corpus, word);
    corrections.truncate(MAX_CORRECTIONS);
    if let Some(likeliest) = corrections.first().filter(|_| !is_unfinished) {
        if !term.is_known {
            term.meant = (*likeliest).into();
        }
        term.read_as_forms_of(corpus, likeliest, worth.typo);
    }
    for correction in corrections.iter().skip(usize::from(!is_unfinished)) {
        term.read_as_forms_of(corpus, correction, worth.typo * worth.longer);
    }
    if term.is_known || (!corrections.is_empty() && word.len() > LONGEST_ABBREVIATION) {
        return vec![Term { is_known: true, ..term }];
    }
    let holding = spelling::holding(corpus, word);
    if corrections.is_empty()
        && holding.is_empty()
        && let Some(pieces) = spelling::pieces(corpus, word).filter(|pieces| pieces.len() > 1)
    {
        return pieces.into_iter().flat_map(|piece| of_word(corpus, piece)).collect();
    }
    term.read_as(vec![holding], worth.inside);
    vec![term]
}

/// `kube config` is also `kubeconfig`.
fn add_joined<'a>(corpus: &'a Corpus, terms: &mut [Term<'a>]) {
    for second in 1..terms.len() {
        let joined = [&*terms[second - 1].meant, &terms[second].meant].concat();
        let forms = corpus.forms_of(&joined);
        for term in &mut terms[second - 1..=second] {
            term.read_as(vec![forms.clone()], WEIGHTS.readings.spacing);
        }
    }
}

fn groups() -> impl Iterator<Item = (&'static str, f32)> {
    let same = VOCABULARY.same.iter().map(|group| (*group, WEIGHTS.readings.same));
    same.chain(VOCABULARY.near.iter().map(|group| (*group, WEIGHTS.readings.near)))
}

fn members(group: &str) -> impl Iterator<Item = &str> {
    group.split(',').map(str::trim_start)
}

fn add_synonyms<'a>(corpus: &'a Corpus, terms: &mut [Term<'a>]) {
    let stems: Vec<String> = terms.iter().map(|term| stem(&term.meant).into()).collect();
    let is_form = |word: &str, own: &String| {
        word.bytes().zip(own.bytes()).take(2).all(|(a, b)| a == b) && stem(word) == *own
    };
    // The terms from `start` on that spell a member.
    let span_of = |member: &str, start: usize| {
        let mut words = member.split(' ').zip(start..);
        let fits = words.all(|(word, at)| stems.get(at).is_some_and(|own| is_form(word, own)));
        fits.then(|| start..start + member.split(' ').count())
    };
    for (group, worth) in groups() {
        for start in 0..stems.len() {
            let spans = members(group).filter_map(|it| Some((it, span_of(it, start)?)));
            let Some((typed, span)) = spans.max_by_key(|(_, span)| span.end) else { continue };
            for other in members(group).filter(|other| *other != typed) {
                let phrase: Vec<_> = other.split(' ').map(|word| corpus.forms_of(word)).collect();
                terms[span.clone()].iter_mut().for_each(|term| term.read_as(phrase.clone(), worth));
            }
        }
    }
}

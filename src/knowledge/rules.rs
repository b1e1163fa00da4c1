//! Named regexes that pick something out of a text, each tried only where one of its words is.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use crate::prefilter::Prefilter;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Rule {
    name: String,
    /// Every match has one of them, in some letter case.
    words: Vec<String>,
    /// The first group that takes part is what is found.
    pattern: String,
    /// What is found must have a digit or both cases, as few words do.
    #[serde(default)]
    is_random: bool,
    /// A regex for what is no find after all.
    unless: Option<String>,
    #[serde(skip)]
    compiled: OnceLock<(Option<Regex>, Option<Regex>)>,
}

#[derive(Deserialize)]
#[serde(from = "Vec<Rule>")]
pub struct Rules {
    rules: Vec<Rule>,
    prefilter: Prefilter<3>,
}

impl From<Vec<Rule>> for Rules {
    fn from(rules: Vec<Rule>) -> Self {
        let words = rules.iter().map(|rule| rule.words.iter().map(String::as_str));
        Self { prefilter: Prefilter::new(words), rules }
    }
}

impl Rules {
    /// Each find with its rule's name, in the order of the rules.
    pub fn find<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (&'a str, Range<usize>)> {
        self.find_where(text, |_| true)
    }

    pub fn find_where<'a>(
        &'a self,
        text: &'a str,
        is_wanted: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = (&'a str, Range<usize>)> {
        let tried = self.prefilter.candidates(text).into_iter().map(|number| &self.rules[number]);
        tried
            .filter(move |rule| is_wanted(&rule.name))
            .flat_map(move |rule| rule.find(text).map(|span| (rule.name.as_str(), span)))
    }
}

impl Rule {
    fn find<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> {
        let compile = |pattern: &str| RegexBuilder::new(pattern).unicode(false).build().ok();
        let (regex, unless) = self
            .compiled
            .get_or_init(|| (compile(&self.pattern), self.unless.as_deref().and_then(compile)));
        let matches = regex.iter().flat_map(|regex| regex.captures_iter(text.as_bytes()));
        matches.filter_map(move |groups| {
            let found = groups.iter().skip(1).flatten().next()?;
            let has = |test: fn(&u8) -> bool| found.as_bytes().iter().any(test);
            let capitals = found.as_bytes().iter().filter(|it| it.is_ascii_uppercase()).count();
            let is_random = has(u8::is_ascii_digit)
                || (has(u8::is_ascii_lowercase) && capitals * 3 > found.len());
            let is_excepted = unless.as_ref().is_some_and(|it| it.is_match(found.as_bytes()));
            let span =
                text.floor_char_boundary(found.start())..text.ceil_char_boundary(found.end());
            (!found.is_empty() && !is_excepted && (is_random || !self.is_random)).then_some(span)
        })
    }
}

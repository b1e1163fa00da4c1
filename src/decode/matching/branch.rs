//! A reading flattened into hops, and the cause in the foreign text under them.

use std::rc::Rc;

use super::chain::{ChainReader, Form, Node, RawHop};
use super::haystack::Haystack;
use super::matcher::Matcher;
use super::occurrence::{Link, Matched};
use super::signatures::Hit;
use crate::message::strength::{Strength, reports_trouble};
use crate::message::{SiteKind, verbs};

/// Resembling text must have this much wording in common if nothing else marks it as an error.
const UNMARKED_WEIGHT: f32 = 4.0;

#[derive(Clone, Debug, Default)]
pub struct Branch {
    pub links: Vec<Link>,
    /// Texts under the last link that no template explains.
    foreign: Vec<String>,
    /// The whole field error at the end of the chain.
    field_text: Option<String>,
    pending_field: Option<(String, &'static str)>,
    /// The aggregate member that this branch is about.
    pub member: Option<String>,
}

impl Branch {
    pub fn of_foreign(text: &str) -> Self {
        Self { foreign: vec![text.into()], ..Self::default() }
    }

    /// One branch for each member of each aggregate under `node`.
    pub fn extend(mut self, node: &Node, out: &mut Vec<Self>) {
        let inner: &Option<Rc<Node>> = match &node.form {
            Form::Hop { hop, rest, inner } => {
                let RawHop {
                    template, values, is_exact, is_verbatim, strength, is_anchored, ..
                } = hop.clone();
                self.foreign = values
                    .iter()
                    .chain([rest])
                    .map(|value| value.trim_start_matches([':', ' ']).to_owned())
                    .collect();
                let field = self.pending_field.take();
                self.links.push(Link {
                    matched: Matched::Template(template),
                    values,
                    is_exact,
                    is_verbatim,
                    strength,
                    is_anchored,
                    field,
                });
                inner
            }
            Form::Field { path, kind, text, inner } => {
                self.pending_field = Some((path.clone(), kind));
                self.field_text = Some(text.clone());
                self.foreign = vec![text.clone()];
                inner
            }
            Form::Many(members) => {
                for (text, member) in members {
                    let branch = Self {
                        member: Some(text.clone()),
                        foreign: vec![text.clone()],
                        ..self.clone()
                    };
                    match member {
                        Some(member) => branch.extend(member, out),
                        None => out.push(branch),
                    }
                }
                return;
            }
        };
        match inner {
            Some(inner) => self.extend(inner, out),
            None => out.push(self),
        }
    }

    /// Finds the cause, after dropping a doubtful last hop whose wording is really the cause's.
    pub fn settle_cause(&mut self, matcher: &Matcher, whole: &str) -> Option<Hit> {
        let find = |text: &str| matcher.cause_in(text);
        let best = |texts: &[String]| {
            let texts = texts.iter().filter(|text| text.len() >= 3);
            texts
                .filter_map(|text| find(text).or_else(|| find(&verbs::unquote(text)?)))
                .max_by_key(Hit::rank)
        };
        let own = best(&self.foreign);
        if self.links.pop_if(|last| is_of_another_service(matcher, last)).is_some() {
            return own.or_else(|| find(whole));
        }
        let Some(last) = self.links.last() else { return own };
        let entry = matcher.catalog.site(matcher.rows_of(&last.matched)[0]);
        let is_bare_field = entry.kind() == Some(SiteKind::BareField);
        if let Some(text) = self
            .field_text
            .as_ref()
            .filter(|_| is_bare_field || own.is_none() && !(last.is_exact && entry.has_advice()))
        {
            return find(text).or(own);
        }
        // A message of one word, such as `Unauthorized`, is far more often a library's.
        let is_doubtful = last.strength == Strength::Weak
            || !(entry.message().contains(' ') || entry.has_advice());
        if (last.is_exact && !is_doubtful) || last.field.is_some() {
            return own;
        }
        let around = match &self.links[..] {
            [.., parent, _] => {
                parent.values.iter().max_by_key(|value| value.len()).map_or(whole, String::as_str)
            }
            _ => whole,
        };
        let wider = find(self.member.as_deref().unwrap_or(around));
        let wider = wider
            .filter(|wider| own.as_ref().is_none_or(|own| wider.specificity > own.specificity));
        if wider.is_some() && own.is_none() && is_doubtful {
            self.links.pop();
        }
        wider.or(own)
    }

    /// Tries the records' own patterns, and then resemblance, on what is left unexplained.
    /// Returns the branches that this one becomes.
    pub fn explain_rest(mut self, matcher: &Matcher, is_marked: bool) -> Vec<Self> {
        let Some(text) = self
            .foreign
            .iter()
            .max_by_key(|text| text.len())
            .filter(|text| text.contains(' '))
            .cloned()
        else {
            return vec![self];
        };
        let detail = self
            .pending_field
            .as_ref()
            .and_then(|(_, kind)| Some(detail_of(text.split_once(kind)?.1)));
        let text = detail.unwrap_or(&text);
        let Some((link, end)) =
            by_pattern(matcher, text).or_else(|| self.by_resemblance(matcher, text, is_marked))
        else {
            return vec![self];
        };
        self.links.push(Link { field: self.pending_field.take(), ..link });
        self.read_on(matcher, text[end..].trim_start_matches([':', ' ', '\n']))
    }

    /// The hops in `text`, which stands under this branch's last link.
    fn read_on(mut self, matcher: &Matcher, text: &str) -> Vec<Self> {
        self.foreign = vec![text.into()];
        let haystack = Haystack::new(text);
        let mut branches = Vec::new();
        match ChainReader::new(matcher, &haystack).read(0..haystack.len(), 1) {
            Some(node) => self.extend(&node, &mut branches),
            None => branches.push(self),
        }
        branches
    }

    fn by_resemblance(
        &self,
        matcher: &Matcher,
        text: &str,
        is_marked: bool,
    ) -> Option<(Link, usize)> {
        let is_root = self.links.is_empty() && self.pending_field.is_none();
        // Text that a cause explains from its first clause on is not kops's.
        let first_clause = text.find(": ").unwrap_or(text.len());
        let is_foreign = text.starts_with("operation error ")
            || (self.pending_field.is_none()
                && matcher.cause_in(text).is_some_and(|cause| cause.matched.start < first_clause));
        if is_foreign || text.split(' ').nth(2).is_none() {
            return None;
        }
        let found = matcher.words().resembling(text, |number| {
            let is_allowed = |kind: Option<SiteKind>| {
                kind != Some(SiteKind::BareField)
                    && (is_root || kind.is_none_or(SiteKind::is_wrappable))
            };
            matcher.templates.all[number].has_kind(&matcher.catalog, is_allowed)
        })?;
        let is_error = is_marked
            || !is_root
            || reports_trouble(&text[..found.end])
            || found.weight >= UNMARKED_WEIGHT;
        let strength = matcher.templates.all[found.template].strength(&matcher.catalog);
        let link = Link {
            matched: Matched::Template(found.template),
            values: Vec::new(),
            is_exact: false,
            is_verbatim: false,
            strength,
            is_anchored: true,
            field: None,
        };
        is_error.then_some((link, found.end))
    }

    /// Puts before the chain the hop that the unexplained start of the message resembles.
    pub fn explain_start(&mut self, matcher: &Matcher, start: &str) {
        if let Some((link, _)) = by_pattern(matcher, start)
            .or_else(|| Self::default().by_resemblance(matcher, start, true))
        {
            self.links.insert(0, link);
        }
    }
}

/// `error listing %s: %v` is about a state store's path, which `regions` is not.
fn is_of_another_service(matcher: &Matcher, link: &Link) -> bool {
    let is_storage =
        |row: &usize| matcher.catalog.site(*row).scope().subsystem == Some("state-store");
    let [name, .., error] = &link.values[..] else { return false };
    link.strength == Strength::Weak
        && name.bytes().all(|byte| byte.is_ascii_alphabetic())
        && ["operation error ", "googleapi:"].iter().any(|sdk| error.starts_with(sdk))
        && matcher.rows_of(&link.matched).iter().any(is_storage)
}

/// What follows a field error's kind and, if it has one, its quoted value.
fn detail_of(after_kind: &str) -> &str {
    let rest = after_kind.trim_start_matches([':', ' ']);
    rest[verbs::quoted_length(rest.as_bytes()).unwrap_or(0)..].trim_start_matches([':', ' '])
}

fn by_pattern(matcher: &Matcher, text: &str) -> Option<(Link, usize)> {
    matcher.templates.patterns.iter().find_map(|(row, regex)| {
        let captures = regex.captures(text.as_bytes())?;
        let values = captures.iter().skip(1).map(|group| {
            group.map_or_else(String::new, |group| String::from_utf8_lossy(group.as_bytes()).into())
        });
        let link = Link {
            matched: Matched::Pattern(*row),
            values: values.collect(),
            is_exact: true,
            is_verbatim: false,
            strength: Strength::Strong,
            is_anchored: true,
            field: None,
        };
        Some((link, text.floor_char_boundary(captures.get(0)?.end())))
    })
}

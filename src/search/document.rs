//! The lines of a record, a cause or a known bug that are searched. `build.rs` shares this.

use std::borrow::Cow;

use regex_syntax::ast::{self, Ast, RepetitionKind};
use serde_json::Value;

use super::segment::Field;

/// For one alternative of a pattern. Beyond it, a choice is listed in one line.
const MAX_WORDINGS: usize = 12;

const KEYS: [(Field, &[&str]); 6] = [
    (Field::Title, &["title"]),
    (Field::Message, &["errorMessage"]),
    (Field::Code, &["errorCode", "frames"]),
    (Field::Example, &["example"]),
    (Field::Explanation, &["documentation", "triggerScenarios", "commonSituations"]),
    (Field::Step, &["solutions", "workaround"]),
];

/// `json` is the entry as its file has it.
pub fn lines(json: &Value) -> Vec<(Field, Cow<'_, str>)> {
    let mut lines = Vec::new();
    for (field, keys) in KEYS {
        lines.extend(keys.iter().flat_map(|key| texts(&json[key])).map(|it| (field, it.into())));
    }
    let matched_by = |pattern: &Value| -> Vec<String> {
        let parsed = texts(pattern).filter_map(|text| ast::parse::Parser::new().parse(text).ok());
        parsed.flat_map(|regex| wordings(&regex)).collect()
    };
    lines.extend(matched_by(&json["pattern"]).into_iter().map(|it| (Field::Code, it.into())));
    for case in json["cases"].as_array().into_iter().flatten() {
        lines.extend(texts(&case["title"]).map(|text| (Field::Case, text.into())));
        lines.extend(matched_by(&case["when"]).into_iter().map(|it| (Field::Case, it.into())));
        lines.extend(texts(&case["solutions"]).map(|text| (Field::Step, text.into())));
    }
    let tags = ["tags", "cloud", "programs"].into_iter().flat_map(|key| texts(&json[key]));
    lines.push((Field::Tags, tags.collect::<Vec<_>>().join(" ").into()));
    lines.extend(texts(&json["slug"]).map(|slug| (Field::Slug, slug.replace('-', " ").into())));
    lines.extend(texts(&json["filePath"]).map(|path| (Field::Path, telling_end(path).into())));
    lines
}

/// A path's package and file, without what most paths share.
pub fn telling_end(path: &str) -> &str {
    let start = path.rmatch_indices('/').nth(1).map_or(0, |(at, _)| at + 1);
    path[start..].trim_end_matches(".go")
}

/// A text, or the texts of a list.
pub fn texts(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), |list| list).iter().flat_map(Value::as_str)
}

/// Texts that a regex matches, with a space for whatever it leaves open.
fn wordings(regex: &Ast) -> Vec<String> {
    match regex {
        Ast::Empty(_) | Ast::Flags(_) | Ast::Assertion(_) => vec![String::new()],
        Ast::Literal(literal) => vec![literal.c.into()],
        Ast::Group(group) => wordings(&group.ast),
        Ast::Alternation(choice) => choice.asts.iter().flat_map(wordings).collect(),
        Ast::Repetition(repeated) => {
            let mut inner = wordings(&repeated.ast);
            let has_letters = inner.iter().any(|text| text.contains(char::is_alphanumeric));
            if has_letters && repeated.op.kind == RepetitionKind::ZeroOrOne {
                inner.push(String::new());
            }
            inner
        }
        Ast::ClassBracketed(class) => vec![either_case(&class.kind).unwrap_or(' ').into()],
        Ast::Dot(_) | Ast::ClassPerl(_) | Ast::ClassUnicode(_) => vec![" ".into()],
        Ast::Concat(sequence) => sequence.asts.iter().fold(vec![String::new()], followed_by),
    }
}

fn followed_by(mut heads: Vec<String>, next: &Ast) -> Vec<String> {
    if let Ast::Literal(literal) = next {
        heads.iter_mut().for_each(|head| head.push(literal.c));
        return heads;
    }
    let mut tails = wordings(next);
    if heads.len() > 1 && tails.len() > 1 && heads.len() * tails.len() > MAX_WORDINGS {
        tails = vec![tails.join(" ")];
    }
    heads.iter().flat_map(|head| tails.iter().map(move |tail| format!("{head}{tail}"))).collect()
}

/// The letter of a class such as `[Nn]`.
fn either_case(class: &ast::ClassSet) -> Option<char> {
    use ast::ClassSetItem::{Literal, Union};
    let ast::ClassSet::Item(Union(union)) = class else { return None };
    let [Literal(one), Literal(other)] = &union.items[..] else { return None };
    one.c.eq_ignore_ascii_case(&other.c).then_some(one.c)
}

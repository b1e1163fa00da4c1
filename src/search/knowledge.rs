//! The types of search's files in `assets/knowledge`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::segment::Field;
use crate::knowledge::asset;

pub static VOCABULARY: LazyLock<Vocabulary> = asset!("search-words.json");
pub static WEIGHTS: LazyLock<Weights> = asset!("search-weights.json");
/// The commonest first.
pub static COMMON_FAILURES: LazyLock<Vec<CommonFailure>> = asset!("common-failures.json");

/// A group is words and phrases as the index spells them, parted by `, `.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub struct Vocabulary {
    pub stop: Vec<&'static str>,
    /// Names of one thing.
    pub same: Vec<&'static str>,
    /// Words that often stand for each other.
    pub near: Vec<&'static str>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommonFailure {
    pub slug: &'static str,
    /// How people describe it, parted by `; `.
    pub symptoms: &'static str,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub struct Weights {
    fields: FieldWeights,
    pub readings: Readings,
    pub words: Words,
    pub line: Line,
    pub standing: Standing,
    /// For entries of a cloud that the query does not name.
    pub unnamed_cloud: BTreeMap<&'static str, f32>,
    pub repeats: Repeats,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FieldWeights {
    title: f32,
    message: f32,
    symptom: f32,
    code: f32,
    case: f32,
    tags: f32,
    slug: f32,
    path: f32,
    example: f32,
    explanation: f32,
    step: f32,
}

/// What a word is worth, beside the typed one, when it is found in this way.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Readings {
    pub stem: f32,
    /// With a space more or less.
    pub spacing: f32,
    pub same: f32,
    pub near: f32,
    /// It begins with what was typed, which is no word.
    pub completion: f32,
    /// It begins with the typed word.
    pub longer: f32,
    pub typo: f32,
    pub inside: f32,
    pub scattered: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Words {
    /// The rarity of a word that no entry has.
    pub unknown_rarity: f32,
    /// What a word's further lines add to its best one.
    pub further_lines: f32,
    /// What such a line counts for if its field has the word already.
    pub same_field: f32,
    /// The power of the share of the query that an entry has.
    pub missing_penalty: f32,
    /// A word in more lines than this says nothing in prose.
    pub most_prose_lines: usize,
    /// The same for a word that only loosely stands for the typed one.
    pub most_loose_prose_lines: usize,
    /// An entry that lacks a word needs this share of the query,
    pub least_share: f32,
    /// and, unless it is among the first few, this share of the best score.
    pub partial_cutoff: f32,
}

/// What the line that best fits the whole query adds.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Line {
    pub together: f32,
    pub adjacent: f32,
    /// The line says little else.
    pub filled: f32,
}

/// Factors for what an entry is.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Standing {
    pub team: f32,
    pub commonest: f32,
    pub common: f32,
    pub cause: f32,
    pub daemon_cause: f32,
    pub catch_all: f32,
    pub titled: f32,
    pub untitled: f32,
    pub bug: f32,
    pub no_advice: f32,
    /// It is for the cloud of a `cloud:` filter, not for any cloud.
    pub filtered_cloud: f32,
}

/// Factors for an entry that repeats a better one.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Repeats {
    pub same_message: f32,
    pub alike: f32,
    /// The share of their words that makes two titles alike.
    pub likeness: f32,
}

impl Weights {
    pub fn of(&self, field: Field) -> f32 {
        let fields = &self.fields;
        match field {
            Field::Title => fields.title,
            Field::Message => fields.message,
            Field::Symptom => fields.symptom,
            Field::Code => fields.code,
            Field::Case => fields.case,
            Field::Tags => fields.tags,
            Field::Slug => fields.slug,
            Field::Path => fields.path,
            Field::Example => fields.example,
            Field::Explanation => fields.explanation,
            Field::Step => fields.step,
        }
    }
}

//! The states of pods and nodes, in whatever form `kubectl` or a dump gives them.
//!
//! ```text
//! yaml, json, describe, tables ─▶ object ─▶ states
//! ```
//!
//! Each reader takes a line at a time and keeps only the fields that tell a state. The lines of a
//! resource never reach the log's decoder, so a spec or a Secret can neither raise nor leak
//! anything.

mod describe;
mod json;
mod object;
mod state;
mod tables;
mod verdict;
mod yaml;

use describe::Describe;
use json::Json;
use object::Objects;
pub use state::{Health, Kind, Observed, State, Subject};
use yaml::Yaml;

use crate::decode::lines::RawLine;

#[derive(Clone, Default)]
enum Form {
    #[default]
    Log,
    /// The last line was a lone `{`.
    Brace,
    /// The last line was `Name:`, as a description begins.
    Named(String, u64),
    Yaml(Yaml),
    Json(Json),
    Describe(Describe),
}

#[derive(Clone, Default)]
pub struct Resources {
    form: Form,
    objects: Objects,
}

impl Resources {
    /// Whether the line is part of a resource.
    pub fn take(&mut self, line: RawLine) -> bool {
        let objects = &mut self.objects;
        let goes_on = match &mut self.form {
            Form::Yaml(yaml) => yaml.take(line, objects),
            Form::Json(json) => json.take(line, objects),
            Form::Describe(describe) => describe.take(line, objects),
            // Most of a log is klog's lines.
            Form::Log if matches!(line.text.as_bytes(), [b'I' | b'W' | b'E', b'0' | b'1', ..]) => {
                return false;
            }
            // Or the JSON that they dump.
            Form::Log if line.text.trim_ascii_start().starts_with('"') => return false,
            Form::Log | Form::Brace | Form::Named(..) => false,
        };
        goes_on || self.begin(line)
    }

    fn begin(&mut self, line: RawLine) -> bool {
        let (text, before) = (line.text, self.finish_form());
        self.form = match before {
            Form::Brace if json::is_first_member(text) => Form::Json(Json::after_brace()),
            Form::Named(name, number) if describe::is_second_line(text) => {
                Form::Describe(Describe::of(&name, number, &mut self.objects))
            }
            _ if yaml::begins(text) => Form::Yaml(Yaml::default()),
            _ if json::begins(text) => Form::Json(Json::default()),
            _ => {
                let named = describe::name_in(text).map(|it| Form::Named(it.into(), line.number));
                self.form = if text == "{" { Form::Brace } else { named.unwrap_or_default() };
                return tables::take(line, &mut self.objects);
            }
        };
        self.take(line)
    }

    fn finish_form(&mut self) -> Form {
        let mut form = std::mem::take(&mut self.form);
        match &mut form {
            Form::Yaml(yaml) => yaml.finish(&mut self.objects),
            Form::Json(_) | Form::Describe(_) => self.objects.end(),
            Form::Log | Form::Brace | Form::Named(..) => {}
        }
        form
    }

    /// The text ends here.
    pub fn finish(&mut self) {
        self.finish_form();
    }

    /// The resources that have ended since this was last asked.
    pub fn drain(&mut self) -> impl Iterator<Item = Observed> {
        self.objects.ended.drain(..).filter_map(verdict::of)
    }
}

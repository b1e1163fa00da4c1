//! The text that the user edits, and the record that it stands for.

use serde_json::{Value, json};

use super::pattern::{example_of, pattern_of};
use crate::catalog::check::Check;
use crate::catalog::{Catalog, Entry, Layer, Layers, RecordSet};
use crate::decode::{Decoder, Finding};
use crate::store::team_records::Fields;
use crate::text::one_line;
use crate::tui::findings::wording;

pub const DEFAULT_TEAM: &str = "our team";
/// Each with the record's field that it sets.
const LABELS: [(&str, &str); 4] =
    [("title", "title"), ("team", "adviceSource"), ("pattern", "pattern"), ("example", "example")];
const INSTRUCTIONS: &str = "\
# What fixed it for us? Write one step a line at the end, with commands in `backticks`.
# With no steps, nothing is saved. Lines that begin with \"# \" are ignored.
";
const ABOUT_PATTERN: &str = "\
# These steps will lead for every error that the pattern, a regex, is found in.
";

/// A record without its steps.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub fields: Fields,
    /// Of the team's record that already leads for this error.
    pub earlier_slug: Option<String>,
}

impl Draft {
    fn new(fields: Value) -> Self {
        Self { fields: fields.as_object().cloned().unwrap_or_default(), earlier_slug: None }
    }

    pub fn of_finding(finding: &Finding) -> Self {
        let ours = finding.fix.as_ref().filter(|fix| fix.is_teams);
        let draft = Self::of_error(&wording::title(finding), wording::core(finding));
        Self { earlier_slug: ours.map(|fix| fix.slug.clone()), ..draft }
    }

    fn of_error(title: &str, text: &str) -> Self {
        let example = example_of(text);
        Self::new(json!({"title": title, "pattern": pattern_of(&example), "example": example}))
    }

    pub fn of_entry(entry: Entry) -> Self {
        let (title, record) = (entry.title(), entry.record());
        let pattern = record.bug.as_ref().map(|_| &record.message_pattern);
        let draft = Self::new(match record.cause.pattern.as_ref().or(pattern) {
            Some(pattern) => json!({"title": title, "pattern": pattern}),
            None => json!({
                "title": title, "message": record.error_message, "filePath": record.place.file_path,
            }),
        });
        Self { earlier_slug: entry.has_layer(Layer::User).then_some(record.slug), ..draft }
    }

    pub fn text_of(&self, field: &str) -> &str {
        self.fields.get(field).and_then(Value::as_str).unwrap_or_default()
    }

    /// `team` signs it, unless someone has.
    pub fn signed(mut self, team: Option<String>) -> Self {
        self.fields.entry("adviceSource").or_insert(team.unwrap_or(DEFAULT_TEAM.into()).into());
        self
    }

    pub fn form(&self) -> String {
        let mut form = String::from(INSTRUCTIONS);
        form += if self.fields.contains_key("pattern") { ABOUT_PATTERN } else { "" };
        form += "\n";
        for (label, field) in LABELS.iter().filter(|(_, field)| self.fields.contains_key(*field)) {
            form += &format!("{label}: {}\n", one_line(self.text_of(field)));
        }
        form += "\n";
        let steps = self.fields.get("solutions").and_then(Value::as_array).into_iter().flatten();
        form.extend(steps.filter_map(Value::as_str).map(|step| one_line(step) + "\n"));
        form
    }

    /// `None` if the form has no steps. A label that was removed keeps its value.
    pub fn filled_in(mut self, form: &str) -> Option<Self> {
        let (mut steps, mut open) = (Vec::new(), LABELS.to_vec());
        let is_comment = |line: &str| line == "#" || line.starts_with("# ");
        for line in form.lines().map(str::trim).filter(|it| !it.is_empty() && !is_comment(it)) {
            let (label, value) = line.split_once(':').unwrap_or_default();
            match open.iter().position(|(known, _)| *known == label).map(|at| open.remove(at).1) {
                Some(field) if value.trim().is_empty() => drop(self.fields.remove(field)),
                Some(field) => drop(self.fields.insert(field.into(), value.trim().into())),
                None => steps.push(without_marker(line)),
            }
        }
        (!steps.is_empty()).then(|| {
            self.fields.insert("solutions".into(), steps.into());
            self.signed(None)
        })
    }
}

/// Steps are numbered when they are shown.
fn without_marker(line: &str) -> &str {
    let number = line.split_once(". ").filter(|(number, _)| number.parse::<u8>().is_ok());
    number.map(|(_, step)| step).or(line.strip_prefix("- ")).unwrap_or(line)
}

/// What `kopsdex check` would say of the record.
pub fn check(fields: &Fields) -> Vec<String> {
    const NAME: &str = "form";
    let user = RecordSet::of_text(NAME, &Value::from(fields.clone()).to_string());
    let decoder = Decoder::new(Catalog::new(Layers { user, ..Layers::default() }).into());
    let catalog = decoder.catalog();
    let verdict = Check { catalog, layers: &[Layer::User], judge: &decoder, commits: None }.run();
    // Each begins with a place and a name, which mean nothing in a form.
    let reason = |fault: &String| fault.splitn(3, ": ").last().unwrap_or_default().to_owned();
    catalog.warnings.iter().chain(&verdict.faults).map(reason).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled_in(more: &str) -> Option<Draft> {
        let draft = Draft::of_error("No room", "no room in vpc-0a1b2c (limit)").signed(None);
        let form = draft.form().replace(DEFAULT_TEAM, "platform") + more;
        draft.filled_in(&form)
    }

    #[test]
    fn added_lines_are_the_steps() {
        let draft =
            filled_in("1. Ask for more.\r\n#platform knows\ntitle: is a step here").unwrap();
        let steps = json!(["Ask for more.", "#platform knows", "title: is a step here"]);
        assert_eq!(draft.fields["solutions"], steps);
        assert_eq!((draft.text_of("adviceSource"), check(&draft.fields)), ("platform", vec![]));
        assert_eq!(filled_in("# nothing\n"), None);
    }

    #[test]
    fn a_pattern_that_misses_its_error_or_a_rash_command_is_refused() {
        let mut draft = filled_in("Run `kops delete cluster --yes`.").unwrap();
        draft.fields["pattern"] = "plenty of room".into();
        let faults = check(&draft.fields).join("\n");
        assert!(faults.contains("does not match") && faults.contains("preview"), "{faults}");
    }
}

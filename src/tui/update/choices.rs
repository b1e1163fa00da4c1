//! The pickers that are offered, and what becomes of a choice.

use super::step::Step;
use crate::decode::masked;
use crate::search::Topic;
use crate::text::{counted, shortened};
use crate::tui::command::Command;
use crate::tui::event::Effect;
use crate::tui::keys::TABLE;
use crate::tui::overlay::Overlay;
use crate::tui::picker::{Choice, Entry, Picker};
use crate::tui::state::{Focus, Job, View};
use crate::tui::text_box::LineBox;

/// What is typed, how the menu writes it, and what it does.
const SEARCH_SYNTAX: [(&str, &str, &str); 8] = [
    ("#", "#tag", "Search: only records with that tag"),
    ("topic:", "topic:NAME", "Search: only the failures of one topic"),
    ("program:", "program:NAME", "Search: only what that program prints"),
    ("cloud:", "cloud:NAME", "Search: only what can happen on that cloud"),
    ("release:", "release:1.30", "Search: only what that kops release has"),
    ("'", "'exact", "Search: must have these very letters"),
    ("!", "!not", "Search: must not have these letters"),
    ("", "file.go:141", "Search: the error at that place in the source"),
];
/// Enough to hold a whole private key, so that it is masked.
const PREVIEW_BYTES: usize = 16 * 1024;
const PREVIEW_CHARS: usize = 200;

impl Step<'_> {
    pub(super) fn offer_actions(&mut self) {
        let actions = TABLE.iter().filter_map(|binding| {
            Some(Entry::new(
                binding.labels.1,
                binding.help,
                "",
                Choice::Act(binding.keys.first()?.1),
            ))
        });
        let syntax = SEARCH_SYNTAX
            .map(|(typed, label, help)| Entry::new(label, help, "", Choice::Word(typed.into())));
        self.open(Overlay::Picker(Picker::new(
            "Actions",
            "does it",
            actions.chain(syntax).collect(),
        )));
    }

    pub(super) fn offer_topics(&mut self) {
        let entries = Topic::all().iter().map(|topic| {
            Entry::new("", topic.title, &topic.query(), Choice::Query(topic.query() + " "))
        });
        self.open(Overlay::Picker(Picker::new("Topics", "lists its failures", entries.collect())));
    }

    pub(super) fn offer_filters(&mut self) {
        let offered = self.state.findings().map(|it| it.possible_filters()).unwrap_or_default();
        let entry = |(word, count): (String, usize)| {
            Entry::new("", &word, &counted(count, "finding"), Choice::Filter(word.clone()))
        };
        if offered.is_empty() {
            return self.say("There are no findings to filter.");
        }
        let entries = offered.into_iter().map(entry).collect();
        self.open(Overlay::Picker(Picker::new("Filter the findings", "keeps those", entries)));
    }

    pub(super) fn offer_earlier(&mut self) {
        let memory = &self.state.memory;
        let pastes = memory.pastes.iter().enumerate().map(|(position, text)| {
            let head = masked(&text[..text.floor_char_boundary(PREVIEW_BYTES)]);
            let lines = || head.split(['\r', '\n']).filter(|line| !line.trim().is_empty());
            let telling = lines().find(|line| line.contains("Error")).or(lines().next());
            let preview = shortened(telling.unwrap_or_default(), PREVIEW_CHARS);
            Entry::new("paste", &preview, "", Choice::Paste(position))
        });
        let queries = memory.queries.iter();
        let queries = queries.map(|it| Entry::new("search", it, "", Choice::Query(it.clone())));
        let entries: Vec<Entry> = pastes.chain(queries).collect();
        if entries.is_empty() {
            return self.say("There is no earlier search or paste.");
        }
        self.open(Overlay::Picker(Picker::new("Recall", "brings it back", entries)));
    }

    pub(super) fn offer_versions(&mut self, versions: &[(String, String)]) {
        if versions.is_empty() {
            return self.ask_version();
        }
        let in_use = self.state.library.version();
        let selected = versions.iter().position(|(it, _)| Some(&**it) == in_use).unwrap_or(0);
        let entry = |(version, about): &(String, String)| {
            Entry::new("", version, about, Choice::Version(version.clone()))
        };
        let picker = Picker::new("kops version", "uses it", versions.iter().map(entry).collect());
        self.open(Overlay::Picker(Picker { selected, ..picker }));
    }

    pub(super) fn ask_version(&mut self) {
        let offered = self.state.release_to_get().map(|release| release.tag().into());
        self.open(Overlay::AskVersion(LineBox::default(), offered));
    }

    pub(super) fn choose(&mut self, choice: Choice) {
        self.state.overlay = None;
        match choice {
            Choice::Act(action) => self.act(action),
            Choice::Command(text) => self.complete(Command::new(&text)),
            Choice::Query(query) => self.search_for(&query),
            Choice::Word(word) => {
                let query = format!("{} {word}", self.state.hits.query.text());
                self.search_for(query.trim_start());
            }
            Choice::Filter(word) => {
                self.state.findings_mut().into_iter().for_each(|it| it.add_filter(&word));
                (self.state.focus, self.state.is_zoomed) = (Focus::List, false);
                self.is_list_changed = true;
            }
            Choice::Paste(position) => self.recall_paste(position),
            Choice::Site(row) => self.step_to(row),
            Choice::Version(version) => {
                let job = self.start_job(format!("Opening kops {version}"));
                self.effects.push(Effect::Switch { job, version });
            }
        }
    }

    pub(super) fn recall_paste(&mut self, position: usize) {
        let earlier = &mut self.state.memory.pastes;
        let Some(text) = (position < earlier.len()).then(|| earlier.remove(position)) else {
            return;
        };
        self.leave_for(View::Browse);
        self.add_to_paste(&text);
    }

    pub(super) fn start_job(&mut self, title: String) -> u64 {
        let state = &mut *self.state;
        state.jobs_started += 1;
        state.job = Some(Job { number: state.jobs_started, title, download: None, files: 0 });
        state.jobs_started
    }
}

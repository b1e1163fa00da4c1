//! What goes to other programs: the clipboard, the web browser and the editor.

use std::path::Path;

use super::step::Step;
use crate::message::scope::file_name_of;
use crate::present::{self, markdown};
use crate::store::http::is_web_address;
use crate::tui::action::Action;
use crate::tui::command::Command;
use crate::tui::event::{Edited, Effect};
use crate::tui::keys::label;
use crate::tui::overlay::Overlay;
use crate::tui::picker::{Choice, Entry, Picker};
use crate::tui::state::{Focus, View};
use crate::tui::team::Draft;
use crate::tui::text_box::LineBox;

/// Of a log that the editor cannot open itself.
const MAX_COPIED_LINE_BYTES: usize = 64 * 1024;

impl Step<'_> {
    pub(super) fn copy(&mut self, text: String, what: &str) {
        self.effects.push(Effect::Copy(text));
        self.say(format!("Copied {what}"));
        self.state.memory.copied = what.into();
    }

    pub(super) fn copy_report(&mut self) {
        let state = &*self.state;
        let blocks = match (state.findings(), state.hits.row()) {
            (Some(findings), _) if let Some(report) = findings.report_of_selection() => {
                present::finding::report(&report)
            }
            (None, Some(row)) if state.view == View::Browse => {
                present::record::whole(&state.library.catalog.entry(row).record())
            }
            _ => return self.say("Nothing is selected."),
        };
        self.copy(markdown::render(&blocks), "as Markdown.");
    }

    pub(super) fn offer_commands(&mut self) {
        let detail = &self.state.detail;
        let unfolded = detail.other_commands.iter().filter(|_| self.state.is_unfolded);
        let others = unfolded.filter(|other| !detail.commands.contains(other));
        match &Vec::from_iter(detail.commands.iter().chain(others).cloned())[..] {
            [] => self.say("This advice has no command."),
            [only] => self.complete(Command::new(only)),
            commands => {
                let entry = |text: &String| Entry::new("", text, "", Choice::Command(text.clone()));
                let entries = commands.iter().map(entry).collect();
                self.open(Overlay::Picker(Picker::new("Copy a command", "copies it", entries)));
            }
        }
    }

    /// Asks for the command's next blank, or copies it if none is left.
    pub(super) fn complete(&mut self, command: Command) {
        let Some(name) = command.open.first() else {
            let text = command.text();
            return self.copy(text.clone(), &format!("the command: {text}"));
        };
        let earlier = self.state.memory.answers.iter().find(|(known, _)| known == name);
        let typed = LineBox::new(earlier.map_or("", |(_, answer)| answer));
        self.open(Overlay::AskBlank(typed, command));
    }

    pub(super) fn open_link(&mut self, url: Option<String>, if_missing: &str) {
        let url = url.unwrap_or_default();
        if url.is_empty() {
            self.say(if_missing);
        } else if !is_web_address(&url) || !url.bytes().all(|byte| byte.is_ascii_graphic()) {
            self.say("Only plain http and https links are opened.");
        } else {
            self.say(format!("Opening {url}"));
            self.effects.push(Effect::Open(url));
        }
    }

    /// The source, unless the log has the focus or is all that there is.
    pub(super) fn edit(&mut self) {
        let state = &*self.state;
        let spot = state.spot().filter(|_| state.focus != Focus::Log);
        let edited = match spot.map(|spot| (spot, &spot.code)) {
            Some((spot, Some(code))) => Edited::Copy {
                name: file_name_of(&spot.path).into(),
                text: code.original.clone(),
                line: spot.marked().unwrap_or(0) as u64 + 1,
            },
            Some((_, None)) => {
                let get = label(Action::GetVersion);
                return self.say(format!("That needs the source. {get} gets it."));
            }
            None if state.has_log() => self.log_to_edit(),
            None => return self.say("This has no place in the source."),
        };
        self.effects.push(Effect::Edit(edited));
    }

    fn log_to_edit(&self) -> Edited {
        let log = &self.state.log;
        if let Some(path) = log.file.clone().filter(|file| Path::new(file).is_file()) {
            return Edited::File { path, line: log.line.unwrap_or(1) };
        }
        let lines = log.lines.lock();
        let position = log.line.and_then(|line| lines.position_of(line));
        let line = position.map_or(0, |position| position - lines.positions().start) as u64 + 1;
        let masked = lines.masked(lines.positions(), MAX_COPIED_LINE_BYTES);
        let text = masked.into_iter().map(|(_, line)| line + "\n").collect();
        Edited::Copy { name: "excerpt.log".into(), text, line }
    }

    pub(super) fn save_fix(&mut self) {
        let state = &mut *self.state;
        let draft = match (state.finding(), state.hits.row()) {
            (Some(finding), _) => Draft::of_finding(finding),
            (None, Some(row)) if state.view == View::Browse => {
                Draft::of_entry(state.library.catalog.entry(row))
            }
            _ => return self.say("Select the error first."),
        };
        let refused = state.memory.refused_fix.take_if(|(earlier, _)| *earlier == draft);
        self.effects.push(Effect::Edit(Edited::Fix(draft, refused.map(|(_, form)| form))));
    }
}

//! What the key table's actions do on the main screen.

use super::Step;
use crate::decode::{Finding, Report};
use crate::present::{self, markdown};
use crate::store::http::is_web_address;
use crate::tui::event::Effect;
use crate::tui::keys::{Action, label};
use crate::tui::layout;
use crate::tui::state::{Focus, Overlay, View, text_box};

const SIDEWAYS_STEP: isize = 8;

impl Step<'_> {
    pub(super) fn act(&mut self, action: Action) {
        let state = &mut *self.state;
        match action {
            Action::Focus(_) | Action::Enter
                if state.focus == Focus::List
                    && state.view == View::Browse
                    && !state.offered_tags.is_empty() =>
            {
                self.take_tag()
            }
            Action::Focus(is_forwards) => self.move_focus(is_forwards),
            Action::Move(steps) => self.scroll(self.state.focus, steps),
            Action::Select(steps) => self.scroll(Focus::List, steps),
            Action::ScrollAdvice(steps) => self.scroll(Focus::Advice, steps),
            Action::Page(direction) => {
                let height =
                    layout::panes(state, state.area).of(state.focus).height.saturating_sub(3);
                let page = if state.focus == Focus::List { height / 2 } else { height };
                self.scroll(self.state.focus, direction * page.max(1) as isize);
            }
            Action::Edge(direction) => self.scroll(self.state.focus, direction * (isize::MAX / 2)),
            Action::Sideways(step) if state.focus == Focus::Source => {
                state.source_column =
                    state.source_column.saturating_add_signed(step * SIDEWAYS_STEP).min(400)
            }
            Action::Sideways(step) => {
                state.site = (state.site as isize + step)
                    .rem_euclid(state.detail.sites.max(1) as isize)
                    as usize;
                state.source_scroll.wanted = None;
                state.refresh_detail();
            }
            Action::Enter if state.is_zoomed => self.back(),
            Action::Enter => {
                (state.is_zoomed, state.focus) =
                    (true, if state.focus == Focus::Source { Focus::Source } else { Focus::Advice })
            }
            Action::Back => self.back(),
            Action::CopyReport => self.copy_report(),
            Action::CopyCommand => self.copy_command(),
            Action::OpenSource => self.open_link(
                self.state.detail.record.as_ref().map(|record| record.place.github_url.clone()),
                "This has no permalink.",
            ),
            Action::OpenDocs => {
                self.open_link(self.state.detail.docs_url.clone(), "This has no docs page.")
            }
            Action::GetVersion if state.job.is_some() => self.cancel_job(),
            Action::GetVersion => self.open(Overlay::AskVersion(text_box("").into())),
            Action::SwitchVersion => self.effects.push(Effect::ListVersions),
            Action::ToggleRun | Action::RawOutput if state.run.is_none() => {
                state.notice =
                    Some("No command is piped in. Try `kops update cluster 2>&1 | kopsdex`.".into())
            }
            Action::ToggleRun => {
                let view = if state.view == View::Run { View::Browse } else { View::Run };
                self.leave_paste(view);
            }
            Action::RawOutput => self.open(Overlay::RawOutput),
            Action::Warnings => self.open(Overlay::Warnings),
            Action::Help => self.open(Overlay::Help),
            Action::ToggleMouse => {
                state.has_mouse = !state.has_mouse;
                state.notice = Some(
                    if state.has_mouse {
                        "Mouse on."
                    } else {
                        "Mouse off: the terminal selects text."
                    }
                    .into(),
                );
                self.effects.push(Effect::CaptureMouse(state.has_mouse));
            }
            Action::Suspend => self.effects.push(Effect::Suspend),
            Action::Quit => self.effects.push(Effect::Quit),
            Action::Interrupt => self.effects.push(Effect::Interrupt),
        }
    }

    pub(super) fn scroll(&mut self, pane: Focus, steps: isize) {
        let state = &mut *self.state;
        match pane {
            Focus::List => state.select(state.list_position().0.saturating_add_signed(steps)),
            Focus::Advice => state.advice_scroll.move_by(steps),
            Focus::Source => state.source_scroll.move_by(steps),
            Focus::Paste => state.paste.scroll((steps.clamp(-100, 100) as i16, 0)),
        }
    }

    fn move_focus(&mut self, is_forwards: bool) {
        let state = &mut *self.state;
        let order: &[Focus] = match state.view {
            _ if state.is_zoomed => &[Focus::Advice, Focus::Source],
            View::Run => &[Focus::List, Focus::Advice, Focus::Source],
            _ => &[Focus::List, Focus::Advice, Focus::Source, Focus::Paste],
        };
        let position = order.iter().position(|pane| *pane == state.focus).unwrap_or(0);
        state.focus =
            order[(position + if is_forwards { 1 } else { order.len() - 1 }) % order.len()];
    }

    fn back(&mut self) {
        let state = &mut *self.state;
        if state.is_zoomed || (state.view == View::Browse && state.focus != Focus::List) {
            (state.is_zoomed, state.focus) = (false, Focus::List);
        } else if state.view != View::Browse {
            self.leave_paste(View::Browse);
        } else if !state.query.is_empty() {
            state.query = text_box("");
            state.search();
        } else if state.job.is_some() {
            self.cancel_job();
        } else {
            state.notice = Some(format!("{} quits.", label(Action::Quit)));
        }
    }

    fn cancel_job(&mut self) {
        self.state.job = None;
        self.state.notice = Some("Cancelled.".into());
        self.effects.push(Effect::CancelJob);
    }

    fn copy_report(&mut self) {
        let state = &*self.state;
        let finding = state
            .findings()
            .and_then(|findings| Some((findings.selection()?.0, &findings.report.notes)));
        let blocks = match (finding, &state.detail.record) {
            (Some((finding, notes)), _) => present::finding::report(&Report {
                findings: vec![Finding { symptom_of: None, ..finding.clone() }],
                notes: notes.clone(),
                ..Report::default()
            }),
            (None, Some(record)) => present::record::whole(record),
            (None, None) => return self.state.notice = Some("Nothing is selected.".into()),
        };
        self.copy(markdown::render(&blocks), "as Markdown.");
    }

    fn copy_command(&mut self) {
        let (commands, turn) = (&self.state.detail.commands, self.state.next_command);
        let Some(position) = turn.checked_rem(commands.len()) else {
            return self.state.notice = Some("This advice has no command.".into());
        };
        let what =
            format!("command {} of {}: `{}`", position + 1, commands.len(), commands[position]);
        self.state.next_command += 1;
        self.copy(commands[position].clone(), &what);
    }

    fn open_link(&mut self, url: Option<String>, if_missing: &str) {
        let url = url.unwrap_or_default();
        let is_plain = url.bytes().all(|byte| byte.is_ascii_graphic());
        self.state.notice = Some(match url {
            _ if url.is_empty() => if_missing.into(),
            _ if !is_web_address(&url) || !is_plain => {
                "Only plain http and https links are opened.".into()
            }
            _ => {
                self.effects.push(Effect::Open(url.clone()));
                format!("Opening {url}")
            }
        });
    }
}

//! What the key table's actions do on the main screen.

use super::step::Step;
use crate::tui::action::{Action, TO_THE_END};
use crate::tui::event::Effect;
use crate::tui::findings::Findings;
use crate::tui::keys::label;
use crate::tui::overlay::Overlay;
use crate::tui::state::{Focus, View};
use crate::tui::text_box::LineBox;

impl Step<'_> {
    pub(super) fn act(&mut self, action: Action) {
        if self.state.view == View::Browse && !matches!(action, Action::Recall | Action::Menu) {
            self.remember_query();
        }
        let state = &mut *self.state;
        let (focus, is_browsing) = (state.focus, state.view == View::Browse);
        let completed = state.hits.completed().filter(|_| focus == Focus::List && is_browsing);
        let is_on_fold = focus == Focus::List && state.findings().is_some_and(Findings::is_on_fold);
        match action {
            Action::Focus(_) | Action::Enter if let Some(query) = completed => {
                self.search_for(&query)
            }
            Action::Enter | Action::Sideways(_) if is_on_fold => self.fold(),
            Action::Focus(direction) => self.move_focus(direction),
            Action::Move(steps) => self.scroll(focus, steps),
            Action::Select(steps) => self.scroll(Focus::List, steps),
            Action::ScrollAdvice(steps) => self.scroll(Focus::Advice, steps),
            Action::Page(direction) => self.scroll(focus, direction * self.page()),
            Action::Edge(direction) if focus == Focus::Log => self.go_to_log_edge(direction),
            Action::Edge(direction) => self.scroll(focus, direction * TO_THE_END),
            Action::Sideways(way) if focus == Focus::Source => {
                state.source_scroll.move_sideways(way)
            }
            Action::Sideways(way) if focus == Focus::Log => state.log.scroll.move_sideways(way),
            Action::Sideways(direction) => self.step_to_alternative(direction),
            Action::Enter if state.is_zoomed => self.back(),
            Action::Enter if matches!(focus, Focus::Source | Focus::Log) => state.is_zoomed = true,
            Action::Enter => (state.is_zoomed, state.focus) = (true, Focus::Advice),
            Action::Back => self.back(),
            Action::Fold => self.fold(),
            Action::Narrow if is_browsing => self.offer_topics(),
            Action::Narrow => self.offer_filters(),
            Action::Recall => self.offer_earlier(),
            Action::Menu => self.offer_actions(),
            Action::CopyReport => self.copy_report(),
            Action::CopyCommand => self.offer_commands(),
            Action::SaveFix => self.save_fix(),
            Action::OpenSource => {
                let url = state.spot().map(|spot| spot.url.clone());
                self.open_link(url, "This has no permalink.");
            }
            Action::OpenDocs => {
                self.open_link(self.state.detail.docs_url.clone(), "This has no docs page.");
            }
            Action::Edit => self.edit(),
            Action::Relatives => self.offer_relatives(),
            Action::Neighbour(way) if focus == Focus::Source || is_browsing => {
                self.step_in_file(way)
            }
            Action::SearchLog if is_browsing => {
                (state.focus, state.is_zoomed) = (Focus::List, false)
            }
            Action::Neighbour(_) | Action::SearchLog | Action::NextMatch(_) | Action::ZoomLog
                if !state.has_log() && state.run.is_none() =>
            {
                self.say("There is no log here. Paste one, or run `kopsdex FILE`.");
            }
            Action::Neighbour(direction) => self.go_to_occurrence(direction > 0),
            Action::SearchLog => self.start_log_search(),
            Action::NextMatch(direction) => self.go_to_match(direction > 0),
            Action::ZoomLog => self.zoom_log(),
            Action::GetVersion if state.job.is_some() => self.cancel_job(),
            Action::GetVersion => self.ask_version(),
            Action::SwitchVersion => self.effects.push(Effect::ListVersions),
            Action::ToggleFindings => self.toggle_findings(),
            Action::Warnings => self.open(Overlay::Warnings),
            Action::ToggleMouse => {
                state.is_mouse_off = !state.is_mouse_off;
                self.effects.push(Effect::CaptureMouse(!state.is_mouse_off));
                let off = "Mouse off: the terminal selects text.";
                self.say(if self.state.is_mouse_off { off } else { "Mouse on." });
            }
            Action::Suspend => self.effects.push(Effect::Suspend),
            Action::Quit => self.effects.push(Effect::Quit),
            Action::Interrupt => self.effects.push(Effect::Interrupt),
        }
    }

    fn page(&self) -> isize {
        let drawn = &self.state.drawn;
        let rows = match self.state.focus {
            Focus::List => drawn.list.items.last().map_or(0, |last| last - drawn.list.top),
            Focus::Advice => drawn.panes.advice.height.saturating_sub(3).into(),
            Focus::Source => drawn.panes.source.height.saturating_sub(3).into(),
            Focus::Log => drawn.panes.log.height.saturating_sub(3).into(),
            Focus::Paste => drawn.panes.paste.height.saturating_sub(3).into(),
        };
        rows.max(1) as isize
    }

    pub(super) fn scroll(&mut self, pane: Focus, steps: isize) {
        let state = &mut *self.state;
        match pane {
            Focus::List => self.select(self.state.list_position().0.saturating_add_signed(steps)),
            Focus::Advice => state.advice_scroll.move_by(steps),
            Focus::Source => state.source_scroll.move_by(steps),
            Focus::Log => self.scroll_log(steps),
            Focus::Paste => state.paste.editor.scroll((steps.clamp(-100, 100) as i16, 0)),
        }
    }

    fn move_focus(&mut self, direction: isize) {
        let state = &mut *self.state;
        let panes = [
            (Focus::List, !state.is_zoomed),
            (Focus::Advice, true),
            (Focus::Source, state.has_code()),
            (Focus::Log, state.has_log()),
            (Focus::Paste, !state.is_zoomed && matches!(state.view, View::Browse | View::Paste)),
        ];
        let order: Vec<Focus> = panes.iter().filter(|pane| pane.1).map(|pane| pane.0).collect();
        let position = order.iter().position(|pane| *pane == state.focus).unwrap_or(0) as isize;
        state.focus = order[(position + direction).rem_euclid(order.len() as isize) as usize];
    }

    pub(super) fn fold(&mut self) {
        if self.state.findings_mut().is_some_and(Findings::toggle_fold) {
            self.refresh_detail();
        } else {
            let state = &mut *self.state;
            state.is_unfolded = !state.is_unfolded;
            // The pane then shows what was unfolded.
            state.advice_scroll.reset();
        }
    }

    fn back(&mut self) {
        let state = &mut *self.state;
        if state.focus == Focus::Log && !state.log.search.is_empty() {
            (state.log.search, state.log.needle) = (LineBox::default(), None);
        } else if state.trail.pop().is_some() {
            state.source_scroll.reset();
        } else if state.is_zoomed || !matches!(state.focus, Focus::List | Focus::Paste) {
            (state.is_zoomed, state.focus) = (false, Focus::List);
            state.log.scroll.reset();
        } else if let Some(findings) = state.findings_mut().filter(|it| !it.filter.is_empty()) {
            (findings.filter, self.is_list_changed) = (LineBox::default(), true);
        } else if state.view != View::Browse {
            let what = if state.view == View::Paste { "the paste" } else { "the findings" };
            let has_other = state.view == View::Paste && self.opened().is_some();
            let key = label(if has_other { Action::Recall } else { Action::ToggleFindings });
            self.leave_for(View::Browse);
            self.say(format!("{key} brings {what} back."));
        } else if state.focus != Focus::List {
            state.focus = Focus::List;
        } else if !state.hits.query.is_empty() {
            self.search_for("");
        } else if state.job.is_some() {
            self.cancel_job();
        } else {
            self.say(format!("{} quits.", label(Action::Quit)));
        }
    }

    /// The view of what kopsdex was started on.
    fn opened(&self) -> Option<View> {
        let files = self.state.files.as_ref().map(|_| View::Files);
        files.or(self.state.run.as_ref().map(|_| View::Run))
    }

    fn toggle_findings(&mut self) {
        match (self.state.view, self.opened()) {
            (View::Browse | View::Paste, Some(opened)) => self.leave_for(opened),
            (View::Browse, None) if self.state.memory.pastes.is_empty() => {
                self.say("Paste an error first, or try `kops update cluster 2>&1 | kopsdex`.")
            }
            (View::Browse, None) => self.recall_paste(0),
            _ => self.leave_for(View::Browse),
        }
    }

    fn cancel_job(&mut self) {
        self.state.job = None;
        self.say("Cancelled.");
        self.effects.push(Effect::CancelJob);
    }
}

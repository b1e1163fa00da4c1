//! What is listed and selected, and keeping the other panes in step with that.

use super::step::Step;
use crate::decode::masked;
use crate::tui::detail::Detail;
use crate::tui::event::Effect;
use crate::tui::state::{Focus, View};
use crate::tui::text_box::LineBox;

impl Step<'_> {
    pub(super) fn finish_typing(&mut self) {
        if std::mem::take(&mut self.is_list_changed) {
            match self.state.findings_mut() {
                Some(findings) => {
                    findings.filter_changed();
                    self.show_selection();
                }
                None => self.search(),
            }
        }
    }

    pub(super) fn search(&mut self) {
        self.state.hits.search(&self.state.library.searcher);
        self.show_selection();
    }

    pub(super) fn search_for(&mut self, query: &str) {
        self.remember_query();
        self.state.hits.query = LineBox::new(query);
        self.leave_for(View::Browse);
        self.search();
    }

    /// A search is worth recalling once it has been used, not at every letter.
    pub(super) fn remember_query(&mut self) {
        let (hits, earlier) = (&self.state.hits, &mut self.state.memory.queries);
        let query = hits.query.text().trim();
        let is_new = earlier.first().is_none_or(|latest| latest != query);
        let is_whole = !query.is_empty() && hits.completions.is_empty() && hits.row().is_some();
        if is_new && is_whole && masked(query) == query {
            earlier.retain(|other| other != query);
            earlier.insert(0, query.into());
            self.effects.push(Effect::RememberQuery(query.into()));
        }
    }

    pub(super) fn select(&mut self, item: usize) {
        let (selected, count) = self.state.list_position();
        let item = item.min(count.saturating_sub(1));
        match self.state.findings_mut() {
            Some(findings) => (findings.selected, findings.is_chosen) = (item, count > 0),
            None => self.state.hits.select(item),
        }
        if item != selected {
            self.show_selection();
        }
    }

    pub(super) fn show(&mut self, view: View) {
        (self.state.view, self.state.drawn.list.top) = (view, 0);
        self.show_selection();
    }

    /// Shows another view from its list.
    pub(super) fn leave_for(&mut self, view: View) {
        if self.state.view == View::Paste {
            self.put_paste_away();
        }
        (self.state.focus, self.state.is_zoomed) = (Focus::List, false);
        self.show(view);
    }

    /// Shows a new selection from its top.
    pub(super) fn show_selection(&mut self) {
        let state = &mut *self.state;
        (state.site, state.is_unfolded) = (0, false);
        state.trail.clear();
        state.advice_scroll.reset();
        state.source_scroll.reset();
        self.show_place(0);
        self.refresh_detail();
    }

    pub(super) fn refresh_detail(&mut self) {
        let state = &mut *self.state;
        let catalog = &state.library.catalog;
        let detail = match state.findings() {
            Some(findings) => Detail::of_selection(catalog, findings, state.site),
            None if state.view != View::Browse => None,
            None => state.hits.row().map(|row| Detail::of_entry(catalog, row)),
        };
        state.detail = detail.unwrap_or_default();
        match state.focus {
            Focus::Source if !state.has_code() => state.focus = Focus::Advice,
            Focus::Log if !state.has_log() => (state.focus, state.is_zoomed) = (Focus::List, false),
            _ => {}
        }
    }
}

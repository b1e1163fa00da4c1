//! Stepping from one place in the source to another.

use super::step::Step;
use crate::catalog::{Site, place_label};
use crate::message::scope::file_name_of;
use crate::text::counted;
use crate::tui::action::Action;
use crate::tui::keys::label;
use crate::tui::overlay::Overlay;
use crate::tui::picker::{Choice, Entry, Picker};
use crate::tui::source::{Spot, relatives};
use crate::tui::state::Focus;

impl Step<'_> {
    /// Another site that has the selected hop's text.
    pub(super) fn step_to_alternative(&mut self, direction: isize) {
        let state = &mut *self.state;
        let sites = state.detail.sites.max(1) as isize;
        state.site = (state.site as isize + direction).rem_euclid(sites) as usize;
        state.trail.clear();
        state.source_scroll.reset();
        self.refresh_detail();
    }

    fn indexed_row(&mut self) -> Option<usize> {
        let row = self.state.spot().map(|spot| spot.row);
        let get = label(Action::GetVersion);
        match row {
            None => self.say("This has no place in the source."),
            Some(None) => self.say(format!("That needs the whole source. {get} gets it.")),
            Some(Some(_)) => {}
        }
        row.flatten()
    }

    pub(super) fn offer_relatives(&mut self) {
        let Some(row) = self.indexed_row() else { return };
        let catalog = &self.state.library.catalog;
        let own = catalog.site(row);
        let entry = |lead: &str, site: Site, more: &str| {
            let place = place_label(file_name_of(site.file_path()), site.line());
            Entry::new(lead, site.message(), &format!("{more}{place}"), Choice::Site(site.row))
        };
        // The chain knows a caller that the index cannot, as for a task's method.
        let chain = self.state.finding().map_or(&[][..], |finding| &finding.chain);
        let outer =
            chain.windows(2).find(|pair| pair[1].about.row == row).map(|pair| pair[0].about.row);
        let mut callers = relatives::callers(catalog, own);
        callers.retain(|(site, _)| Some(site.row) != outer);
        callers.splice(..0, outer.map(|row| (catalog.site(row), 0)));
        let callers = callers.into_iter().map(|(site, between)| {
            let lead = match between {
                0 => "caller".into(),
                calls => format!("{} up", counted(calls + 1, "call")),
            };
            entry(&lead, site, &format!("{} · ", site.function()))
        });
        let others = relatives::in_file(catalog, own).into_iter();
        let others = others.filter(|site| site.function() == own.function() && site.row != row);
        let entries: Vec<Entry> = callers.chain(others.map(|it| entry("here", it, ""))).collect();
        if entries.is_empty() {
            return self.say("The index knows no caller and no other error of this function.");
        }
        let title = format!("Callers and other errors of {}", own.function());
        self.open(Overlay::Picker(Picker::new(&title, "goes there", entries)));
    }

    pub(super) fn step_to(&mut self, row: usize) {
        let state = &mut *self.state;
        state.trail.extend(Spot::of_row(&state.library.catalog, row));
        state.source_scroll.reset();
        state.focus = if state.has_code() { Focus::Source } else { state.focus };
    }

    pub(super) fn step_in_file(&mut self, direction: isize) {
        let Some(row) = self.indexed_row() else { return };
        let (catalog, line) =
            (&self.state.library.catalog, self.state.spot().and_then(|it| it.line));
        let mut sites = relatives::in_file(catalog, catalog.site(row)).into_iter();
        let next = match direction > 0 {
            true => sites.find(|site| site.line() > line),
            false => sites.rfind(|site| site.line() < line),
        };
        let Some(next) = next.map(|site| site.row) else {
            return self.say("This file has no more errors that way.");
        };
        // Steps within a file are undone together.
        let state = &mut *self.state;
        let before = state.trail.iter().rev().nth(1).or(state.detail.spot.as_ref());
        if before.map(|spot| &spot.path) == state.spot().map(|spot| &spot.path) {
            state.trail.pop();
        }
        self.step_to(next);
    }
}

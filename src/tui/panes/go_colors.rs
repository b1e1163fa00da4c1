//! Colours for Go.

use ratatui::style::Style;

use super::spans::{Spans, styled};
use crate::tui::source::go::{Kind, Open, tokens};
use crate::tui::theme::Theme;

/// `open` is carried from line to line.
pub fn spans(line: &str, open: &mut Open, theme: &Theme) -> Spans {
    let mut spans = Spans::new();
    for (text, kind) in tokens(line, open) {
        let style = match kind {
            Kind::Plain => Style::new(),
            Kind::Comment => theme.faint,
            Kind::String => theme.string,
            Kind::Number => theme.warning,
            Kind::Keyword => theme.keyword,
            Kind::Call => theme.accent,
        };
        match spans.last_mut().filter(|last| last.style == style) {
            Some(last) => last.content.to_mut().push_str(text),
            None => spans.push(styled(text, style)),
        }
    }
    spans
}

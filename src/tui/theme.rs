//! Styles. The colours are mid-tones of the 256-colour cube, which read on light and dark alike.

use ratatui::style::{Color, Style};

use crate::message::Severity;

#[derive(Clone, Copy, Default)]
pub struct Theme {
    pub accent: Style,
    pub faint: Style,
    pub strong: Style,
    pub matched: Style,
    /// What a search of the log found.
    pub found: Style,
    /// What the user's own error put into a message.
    pub value: Style,
    pub code: Style,
    pub keyword: Style,
    pub string: Style,
    pub warning: Style,
    pub error: Style,
    /// The selected row and the marked source line.
    pub selected: Style,
}

impl Theme {
    /// Without colours nothing may rely on one: crossterm drops bold and reverse from such cells.
    pub fn new(has_color: bool) -> Self {
        let plain = Style::new();
        let colored = |index: u8, otherwise: Style| {
            if has_color { plain.fg(Color::Indexed(index)) } else { otherwise }
        };
        Self {
            accent: colored(32, plain.bold()),
            faint: colored(244, plain.dim()),
            strong: plain.bold(),
            matched: colored(166, plain.underlined()).bold(),
            found: colored(166, plain).reversed(),
            value: colored(134, plain.underlined()),
            code: colored(30, plain.italic()),
            keyword: colored(134, plain.bold()),
            string: colored(64, plain),
            warning: colored(130, plain.bold()),
            error: colored(167, plain.bold()),
            selected: plain.bold(),
        }
    }

    pub fn severity(&self, severity: Severity) -> Style {
        match severity {
            Severity::Critical | Severity::Error => self.error,
            Severity::Warning => self.warning,
            Severity::Info => self.accent,
        }
    }
}

//! The logging libraries of other programs. Their loggers are values of any name, so a call is
//! known by the file's imports, the method and a message written out as its first argument.

use tree_sitter::Node;

use super::syntax::{Context, field_children};
use crate::message::{Severity, SiteKind};

const LIBRARIES: [&str; 3] = ["go.uber.org/zap", "github.com/sirupsen/logrus", "log/slog"];

pub fn level_of<'a>(call: Node<'a>, context: &Context<'a>) -> Option<(SiteKind, Severity)> {
    let (receiver, name) = context.callee(call)?;
    let severity = match name.strip_suffix('f').unwrap_or(name) {
        "Fatal" | "Panic" => Severity::Critical,
        "Error" => Severity::Error,
        "Warn" | "Warning" => Severity::Warning,
        "Info" => Severity::Info,
        _ => return None,
    };
    let is_logger = match context.import_of(receiver?) {
        Some(path) => LIBRARIES.contains(&path),
        None => context.imports.values().any(|path| LIBRARIES.contains(path)),
    };
    let kind = if name.ends_with('f') { SiteKind::Log } else { SiteKind::StructuredLog };
    (is_logger && field_children(call, "arguments").first()?.kind().ends_with("string_literal"))
        .then_some((kind, severity))
}

//! Whether a reading is to be believed, and whether it is complete.

use super::chain::{Form, Node};
use super::matcher::Matcher;
use crate::message::strength::{Strength, reports_trouble};

/// Whether much of the text stands for bytes that were not text.
pub fn is_garbled(text: &str) -> bool {
    !text.is_ascii() && text.matches(char::REPLACEMENT_CHARACTER).count() > 4 + text.len() / 10
}

/// Whether a reading stands up on a line that nothing marks as an error.
pub fn is_credible(matcher: &Matcher, node: &Node, text: &str, is_info: bool) -> bool {
    match &node.form {
        Form::Hop { hop, inner, .. } if is_info => {
            let is_own = hop.is_anchored
                && matcher.templates.all[hop.template].stands_alone_at_info(&matcher.catalog);
            hop.is_exact && (is_own || inner.as_ref().is_some_and(|inner| inner.is_exact()))
        }
        Form::Hop { hop, .. } => {
            (hop.is_exact && hop.strength > Strength::Weak)
                || reports_trouble(text)
                || (hop.is_anchored && hop.strength > Strength::Weak)
        }
        Form::Field { .. } | Form::Many(_) => !is_info && (node.score > 0 || text.contains(':')),
    }
}

/// Whether the error ends with wording of its own, so that later lines cannot be part of it.
pub fn is_closed(node: &Node) -> bool {
    match &node.form {
        Form::Hop { inner: Some(inner), .. } | Form::Field { inner: Some(inner), .. }
            if inner.span.end >= node.span.end =>
        {
            is_closed(inner)
        }
        Form::Field { inner: Some(inner), .. } => is_closed(inner),
        Form::Hop { hop, rest, inner } => {
            rest.is_empty() && (hop.ends_in_wording || inner.as_deref().is_some_and(is_closed))
        }
        Form::Field { .. } | Form::Many(_) => false,
    }
}

//! What the code around a site says: the call that failed, and the condition that leads there.

use tree_sitter::Node;

use super::calls;
use super::syntax::{Context, children, field_children, is_error_name};
use crate::message::strength::words;

#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub failing_call: String,
    /// The failing call's key in the call graph.
    pub callee: String,
    pub guard: String,
}

/// `ancestors` runs from the file down to the site's parent.
pub fn around<'a>(site: Node<'a>, ancestors: &[Node<'a>], context: &Context<'a>) -> Facts {
    let guard = guard(site, ancestors, context).unwrap_or_default();
    let arguments = field_children(site, "arguments");
    let wrapped = arguments.iter().map(|node| context.text(*node).trim_end_matches(".Error()"));
    let call = wrapped
        .chain(words(&guard))
        .filter(|name| is_error_name(name))
        .find_map(|name| context.call_that_set(name, site));
    Facts {
        failing_call: call.map(|call| context.quote(call)).unwrap_or_default(),
        callee: call.and_then(|call| calls::callee_key(call, context)).unwrap_or_default(),
        // Beside the call, the usual check says nothing.
        guard: if call.is_some() && guard == "err != nil" { String::new() } else { guard },
    }
}

fn guard<'a>(site: Node<'a>, ancestors: &[Node<'a>], context: &Context<'a>) -> Option<String> {
    let within = |node: Node, field: &str| {
        node.child_by_field_name(field)
            .is_some_and(|part| part.byte_range().contains(&site.start_byte()))
    };
    let switch_of = |depth: usize| {
        let value = ancestors[depth.checked_sub(1)?].child_by_field_name("value")?;
        Some(context.quote(value))
    };
    for (depth, node) in ancestors.iter().enumerate().rev() {
        let condition =
            || node.child_by_field_name("condition").map(|condition| context.quote(condition));
        match node.kind() {
            "if_statement" if within(*node, "consequence") => return condition(),
            "if_statement" if within(*node, "alternative") => {
                return Some(format!("!({})", condition()?));
            }
            "expression_case" | "type_case" => {
                let case = context.quote(*children(*node).first()?);
                return Some(
                    switch_of(depth).map_or(case.clone(), |value| format!("{value} is {case}")),
                );
            }
            "default_case" => {
                let value = switch_of(depth).unwrap_or_else(|| "the switch".into());
                return Some(format!("no case matches {value}"));
            }
            "func_literal" => return None,
            _ => {}
        }
    }
    None
}

//! What the walk over one Go file knows at a point: imports, the function, its assignments.

use std::collections::HashMap;

use tree_sitter::Node;

use super::modules::Modules;

/// Longer code is cut when quoted as a fact.
const MAX_QUOTED_CODE: usize = 240;

pub struct Context<'a> {
    pub source: &'a str,
    pub package: &'a str,
    pub modules: &'a Modules,
    /// Import paths by local name.
    pub imports: HashMap<&'a str, &'a str>,
    /// `Name` or `Type.Method`; empty at package level.
    pub function: String,
    /// The function's assignments so far, by variable, in source order.
    pub assignments: HashMap<&'a str, Vec<Assignment<'a>>>,
}

#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    pub value: Node<'a>,
    /// `+=`
    pub appends: bool,
}

impl<'a> Context<'a> {
    pub fn text(&self, node: Node) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    pub fn field_text(&self, node: Node, field: &str) -> &'a str {
        node.child_by_field_name(field).map_or("", |child| self.text(child))
    }

    /// The node's code on one line.
    pub fn quote(&self, node: Node) -> String {
        let mut code = String::new();
        for word in self.text(node).split_whitespace() {
            if code.len() + word.len() > MAX_QUOTED_CODE {
                return code + " …";
            }
            code.extend([if code.is_empty() { "" } else { " " }, word]);
        }
        code
    }

    /// The assignments to `name` that are complete before `node`, latest first.
    pub fn assignments_before(
        &self,
        name: &str,
        node: Node,
    ) -> impl Iterator<Item = Assignment<'a>> {
        let start = node.start_byte();
        let all = self.assignments.get(name).map_or(&[][..], Vec::as_slice);
        all.iter().rev().filter(move |assignment| assignment.value.end_byte() <= start).copied()
    }

    /// The call whose result the variable holds at `node`.
    pub fn call_that_set(&self, name: &str, node: Node) -> Option<Node<'a>> {
        let value = self.assignments_before(name, node).next()?.value;
        (value.kind() == "call_expression" && self.field_text(value, "function") != "append")
            .then_some(value)
    }

    /// A call's receiver, if it has one, and the name called.
    pub fn callee(&self, call: Node<'a>) -> Option<(Option<Node<'a>>, &'a str)> {
        let function = call.child_by_field_name("function")?;
        match function.kind() {
            "identifier" => Some((None, self.text(function))),
            "selector_expression" => {
                Some((function.child_by_field_name("operand"), self.field_text(function, "field")))
            }
            _ => None,
        }
    }

    /// The import path that `node` names.
    pub fn import_of(&self, node: Node) -> Option<&'a str> {
        self.imports.get(self.text(node)).copied()
    }

    /// The folder of the package that `node` names, if it is the program's own.
    pub fn own_package_of(&self, node: Node) -> Option<String> {
        self.modules.folder_of(self.import_of(node)?)
    }
}

/// A node's children, comments left out.
pub fn children<'a>(node: Node<'a>) -> Vec<Node<'a>> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

pub fn field_children<'a>(node: Node<'a>, field: &str) -> Vec<Node<'a>> {
    node.child_by_field_name(field).map(children).unwrap_or_default()
}

/// Go code names its error variables by convention.
pub fn is_error_name(name: &str) -> bool {
    name.starts_with("err")
        || ["Err", "Errs", "Error", "Errors"].iter().any(|end| name.ends_with(end))
}

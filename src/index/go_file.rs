//! One walk over one Go file, gathering its sites, constants and call edges.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::calls::{self, function_key};
use super::expression::Expression;
use super::facts;
use super::modules::Modules;
use super::sinks::{self, Draft, Sink};
use super::snippets::compress;
use super::syntax::{Assignment, Context, children, field_children, is_error_name};
use super::trees::SourceFile;
use crate::message::scope::package_of;

/// Error recovery can be very slow on a large file that is not Go at all.
const PARSE_TIME_LIMIT: Duration = Duration::from_secs(10);
/// Syntax nested deeper than this is not looked into.
const MAX_NESTING: usize = 500;

#[derive(Default)]
pub struct GoFile {
    pub path: String,
    pub drafts: Vec<Draft>,
    /// Caller and callee keys, for errors that are handed on unwrapped.
    pub edges: BTreeSet<(String, String)>,
    /// Each function's name, first line and last line.
    pub functions: Vec<(String, u32, u32)>,
    pub compressed_source: Vec<u8>,
    constants: Vec<(String, Expression)>,
}

impl GoFile {
    pub fn parse(file: SourceFile, modules: &Modules) -> Result<Self> {
        let tree =
            syntax_tree(&file.text).with_context(|| format!("cannot parse {}", file.path))?;
        let context = Context {
            source: &file.text,
            package: package_of(&file.path),
            modules,
            imports: HashMap::new(),
            function: String::new(),
            assignments: HashMap::new(),
        };
        let mut walk = Walk { context, ancestors: Vec::new(), found: Self::default() };
        walk.run(&tree);
        let mut found = walk.found;
        if !found.drafts.is_empty() {
            found.compressed_source = compress(&file.text)?;
        }
        found.drafts.sort_by_key(|draft| draft.line);
        Ok(Self { path: file.path, ..found })
    }

    pub fn constants(&self) -> impl Iterator<Item = ((&str, &str), &Expression)> {
        self.constants.iter().map(|(name, value)| ((package_of(&self.path), name.as_str()), value))
    }
}

fn syntax_tree(source: &str) -> Result<Tree> {
    // The grammar predates Go 1.26's `new(expr)`. Under another name it is an ordinary call, and
    // as the length is the same, every position still fits the real source.
    let renamed = source.replace("new(", "ne_(");
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_go::LANGUAGE.into())?;
    let started = Instant::now();
    let mut check_time = |_: &ParseState| {
        if started.elapsed() < PARSE_TIME_LIMIT {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let options = ParseOptions::new().progress_callback(&mut check_time);
    let mut read = |offset: usize, _| renamed.as_bytes().get(offset..).unwrap_or_default();
    parser
        .parse_with_options(&mut read, None, Some(options))
        .context("it takes too long; is it Go source?")
}

fn first_line(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}

fn last_line(node: Node) -> u32 {
    node.end_position().row as u32 + 1
}

struct Walk<'a> {
    context: Context<'a>,
    ancestors: Vec<Node<'a>>,
    found: GoFile,
}

impl<'a> Walk<'a> {
    fn run(&mut self, tree: &'a Tree) {
        let mut cursor = tree.walk();
        loop {
            let node = cursor.node();
            if node.is_named() {
                self.visit(node);
            }
            if self.ancestors.len() < MAX_NESTING && cursor.goto_first_child() {
                self.ancestors.push(node);
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
                self.ancestors.pop();
            }
        }
    }

    fn visit(&mut self, node: Node<'a>) {
        if self.ancestors.len() == 1 {
            self.context.function.clear();
            self.context.assignments.clear();
        }
        match node.kind() {
            "import_spec" => self.import(node),
            "function_declaration" | "method_declaration" => self.enter_function(node),
            "const_spec" | "var_spec" => {
                let names: Vec<Node> =
                    node.children_by_field_name("name", &mut node.walk()).collect();
                self.assign(&names, &field_children(node, "value"), false);
            }
            "short_var_declaration" | "assignment_statement" => {
                let appends = self.context.field_text(node, "operator") == "+=";
                self.assign(&field_children(node, "left"), &field_children(node, "right"), appends);
            }
            "call_expression" => self.call(node),
            "composite_literal" => {
                if let Some((element, sink)) = sinks::of_literal(node, &self.context) {
                    self.add(element, sink);
                }
            }
            "return_statement" => {
                let values = node.named_child(0).map(children).unwrap_or_default();
                values.last().into_iter().for_each(|last| self.add_edge(*last));
                if let Some((first, sink)) = values
                    .first()
                    .and_then(|first| Some((*first, sinks::of_return(*first, &self.context)?)))
                {
                    self.add(first, sink);
                }
            }
            "raw_string_literal" => {
                for (lines_before, sink) in sinks::of_script(self.context.text(node)) {
                    let line = (node.start_position().row + lines_before) as u32 + 1;
                    self.found.drafts.push(Draft {
                        sink,
                        line,
                        last_line: line,
                        function: self.context.function.clone(),
                        facts: <_>::default(),
                    });
                }
            }
            _ => {}
        }
    }

    fn import(&mut self, node: Node<'a>) {
        let path = self.context.field_text(node, "path").trim_matches(['"', '`']);
        let alias = Some(self.context.field_text(node, "name")).filter(|name| !name.is_empty());
        self.context.imports.insert(alias.unwrap_or_else(|| sinks::package_name(path)), path);
    }

    fn enter_function(&mut self, node: Node<'a>) {
        let name = self.context.field_text(node, "name");
        self.context.function = match field_children(node, "receiver").first() {
            Some(receiver) => {
                let owner = self.context.field_text(*receiver, "type").trim_start_matches('*');
                format!("{}.{name}", owner.split('[').next().unwrap_or(owner))
            }
            None => name.into(),
        };
        self.found.functions.push((
            self.context.function.clone(),
            first_line(node),
            last_line(node),
        ));
    }

    fn assign(&mut self, names: &[Node<'a>], values: &[Node<'a>], appends: bool) {
        for (position, name) in names.iter().enumerate() {
            // Several names may share one call's results.
            let Some(&value) = values.get(position).or(values.first()) else { return };
            let name = self.context.text(*name);
            if self.context.function.is_empty() {
                let expression = Expression::read(value, &self.context);
                self.found
                    .constants
                    .extend((!expression.is_unknown()).then(|| (name.into(), expression)));
            }
            self.context.assignments.entry(name).or_default().push(Assignment { value, appends });
        }
    }

    fn call(&mut self, node: Node<'a>) {
        if let Some(sink) = sinks::of_call(node, &self.context) {
            self.add(node, sink);
        } else if self.context.field_text(node, "function") == "append"
            && let [list, values @ ..] = &field_children(node, "arguments")[..]
            && is_error_name(self.context.text(*list))
        {
            values.iter().for_each(|value| self.add_edge(*value));
        }
    }

    fn add_edge(&mut self, value: Node<'a>) {
        if let Some(callee) = calls::passed_on(value, &self.context) {
            self.found
                .edges
                .insert((function_key(self.context.package, &self.context.function), callee));
        }
    }

    fn add(&mut self, node: Node<'a>, sink: Sink) {
        self.found.drafts.push(Draft {
            sink,
            line: first_line(node),
            last_line: last_line(node),
            function: self.context.function.clone(),
            facts: facts::around(node, &self.ancestors, &self.context),
        });
    }
}

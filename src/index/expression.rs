//! Go string expressions, and folding one into a single format string.

use std::collections::HashMap;

use tree_sitter::Node;

use super::syntax::{Context, children, field_children};
use crate::message::verbs::{self, Part};

/// Deeper expressions count as unknown values; this also ends cycles among constants.
const MAX_DEPTH: usize = 64;
/// Nodes read, or folded, for one message. Constants that double each other would never end.
const MAX_STEPS: usize = 2_000;
const MAX_MESSAGE_BYTES: usize = 16 * 1024;

/// Package-level strings by package and name.
pub type Constants<'a> = HashMap<(&'a str, &'a str), &'a Expression>;

#[derive(Clone, Debug)]
pub struct Expression {
    code: String,
    form: Form,
}

#[derive(Clone, Debug)]
enum Form {
    Text(String),
    Constant {
        package: String,
        name: String,
    },
    /// A local variable, with the value last given to it.
    Variable(Box<Expression>),
    Joined(Vec<Expression>),
    /// The format, then its arguments.
    Formatted(Vec<Expression>),
    Unknown,
}

/// A format string with the code that fills each of its verbs.
#[derive(Debug, Default)]
pub struct Folded {
    pub message: String,
    pub arguments: Vec<String>,
    /// No string literal is behind it, as in `panic(err)`.
    pub is_opaque: bool,
    /// Its text depends on a constant, which another file may hold.
    pub names_constant: bool,
}

enum Piece {
    Plain(String),
    /// Text in format syntax, where a percent sign is already doubled.
    Escaped(String),
    Verb {
        source: String,
        code: String,
    },
    /// The code of an operand whose text is not known.
    Unknown(String),
}

impl Expression {
    pub fn read<'a>(node: Node<'a>, context: &Context<'a>) -> Self {
        Reader { context, steps: 0 }.read(node, 0)
    }

    /// What `Printf` prints for these arguments.
    pub fn formatted<'a>(arguments: &[Node<'a>], context: &Context<'a>) -> Self {
        let parts = arguments.iter().map(|node| Self::read(*node, context)).collect();
        Self { code: String::new(), form: Form::Formatted(parts) }
    }

    /// What `Print` prints for these arguments, with `separator` between them.
    pub fn printed<'a>(arguments: &[Node<'a>], separator: &str, context: &Context<'a>) -> Self {
        let parts =
            arguments.iter().flat_map(|node| [Self::text(separator), Self::read(*node, context)]);
        Self { code: String::new(), form: Form::Joined(parts.skip(1).collect()) }
    }

    /// A double-quoted shell string, whose `${variables}` become verbs.
    pub fn of_shell_string(body: &str) -> Self {
        let mut pieces = body.split("${");
        let first = pieces.next().map(Self::text);
        let rest = pieces.flat_map(|piece| {
            let (variable, text) = piece.split_once('}').unwrap_or((piece, ""));
            [Self { code: format!("${{{variable}}}"), form: Form::Unknown }, Self::text(text)]
        });
        Self { code: String::new(), form: Form::Joined(first.into_iter().chain(rest).collect()) }
    }

    fn text(text: &str) -> Self {
        Self { code: String::new(), form: Form::Text(text.into()) }
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.form, Form::Unknown)
    }

    pub fn fold(&self, constants: &Constants) -> Folded {
        let mut folder = Folder { constants, steps: 0, bytes: 0, names_constant: false };
        let pieces = folder.fold(self, 0);
        let is_format = pieces.iter().any(|piece| !matches!(piece, Piece::Plain(_)));
        let is_opaque = pieces.iter().all(|piece| matches!(piece, Piece::Unknown(_)));
        let mut folded =
            Folded { is_opaque, names_constant: folder.names_constant, ..Folded::default() };
        for piece in pieces {
            match piece {
                Piece::Plain(text) if is_format => folded.message += &text.replace('%', "%%"),
                Piece::Plain(text) | Piece::Escaped(text) => folded.message += &text,
                Piece::Verb { source, code } => {
                    folded.message += &source;
                    folded.arguments.push(code);
                }
                Piece::Unknown(code) => {
                    folded.message += "%s";
                    folded.arguments.push(code);
                }
            }
        }
        folded
    }
}

struct Reader<'c, 'a> {
    context: &'c Context<'a>,
    steps: usize,
}

impl<'a> Reader<'_, 'a> {
    fn read(&mut self, node: Node<'a>, depth: usize) -> Expression {
        self.steps += 1;
        let within_limits = depth < MAX_DEPTH && self.steps < MAX_STEPS;
        let form = within_limits.then(|| self.form(node, depth + 1)).flatten();
        Expression { code: self.context.quote(node), form: form.unwrap_or(Form::Unknown) }
    }

    fn read_all(&mut self, nodes: Vec<Node<'a>>, depth: usize) -> Vec<Expression> {
        nodes.into_iter().map(|node| self.read(node, depth)).collect()
    }

    fn form(&mut self, node: Node<'a>, depth: usize) -> Option<Form> {
        let context = self.context;
        let text = context.text(node);
        let constant = |package: &str, name: &str| Form::Constant {
            package: package.into(),
            name: name.into(),
        };
        Some(match node.kind() {
            "interpreted_string_literal" => Form::Text(verbs::unquote(text)?),
            "raw_string_literal" => Form::Text(text.trim_matches('`').replace('\r', "")),
            "parenthesized_expression" => Form::Joined(self.read_all(children(node), depth)),
            "binary_expression" if context.field_text(node, "operator") == "+" => {
                Form::Joined(self.read_all(children(node), depth))
            }
            "identifier" => {
                self.variable(node, depth).unwrap_or_else(|| constant(context.package, text))
            }
            "selector_expression" => {
                let package = context.own_package_of(node.child_by_field_name("operand")?)?;
                constant(&package, context.field_text(node, "field"))
            }
            "call_expression" if context.field_text(node, "function") == "fmt.Sprintf" => {
                Form::Formatted(self.read_all(field_children(node, "arguments"), depth))
            }
            _ => return None,
        })
    }

    fn variable(&mut self, node: Node<'a>, depth: usize) -> Option<Form> {
        let context = self.context;
        let earlier = || context.assignments_before(context.text(node), node);
        let mut parts =
            vec![self.read(earlier().find(|assignment| !assignment.appends)?.value, depth)];
        if let Some(appended) = earlier().next().filter(|latest| latest.appends) {
            let tail = self.read(appended.value, depth);
            // What `+=` adds usually depends on a condition, so it is a verb unless it is all the
            // wording.
            parts.push(if parts[0].is_unknown() {
                tail
            } else {
                Expression { form: Form::Unknown, ..tail }
            });
        }
        Some(Form::Variable(Box::new(Expression {
            code: context.quote(node),
            form: Form::Joined(parts),
        })))
    }
}

struct Folder<'c> {
    constants: &'c Constants<'c>,
    steps: usize,
    bytes: usize,
    names_constant: bool,
}

impl Folder<'_> {
    fn fold(&mut self, expression: &Expression, depth: usize) -> Vec<Piece> {
        self.steps += 1;
        let unknown = || vec![Piece::Unknown(expression.code.clone())];
        if depth >= MAX_DEPTH || self.steps >= MAX_STEPS || self.bytes > MAX_MESSAGE_BYTES {
            return unknown();
        }
        let named = match &expression.form {
            Form::Text(text) => {
                self.bytes += text.len();
                return vec![Piece::Plain(
                    text[..text.floor_char_boundary(MAX_MESSAGE_BYTES)].into(),
                )];
            }
            Form::Joined(parts) => {
                return parts.iter().flat_map(|part| self.fold(part, depth + 1)).collect();
            }
            Form::Formatted(parts) => return self.fold_format(parts, depth + 1),
            Form::Variable(value) => Some(&**value),
            Form::Constant { package, name } => {
                self.names_constant = true;
                self.constants.get(&(package.as_str(), name.as_str())).copied()
            }
            Form::Unknown => None,
        };
        named
            .map(|value| self.fold(value, depth + 1))
            .filter(|pieces| has_text(pieces))
            .unwrap_or_else(unknown)
    }

    fn fold_format(&mut self, parts: &[Expression], depth: usize) -> Vec<Piece> {
        let Some((format, arguments)) = parts.split_first() else { return Vec::new() };
        let mut pieces = Vec::new();
        let mut used = 0usize;
        for piece in self.fold(format, depth) {
            let (Piece::Plain(text) | Piece::Escaped(text)) = &piece else {
                pieces.push(piece);
                continue;
            };
            let is_only_verb = matches!(text.trim(), "%s" | "%v");
            let first = used;
            for part in verbs::parts(text) {
                let verb = match part {
                    Part::Text(text) => {
                        pieces.push(Piece::Escaped(text.replace('%', "%%")));
                        continue;
                    }
                    Part::Verb(verb) => verb,
                };
                used = first.saturating_add(verb.argument).saturating_add(1);
                let argument = arguments.get(used - 1);
                let is_nested = |argument: &&Expression| {
                    is_only_verb
                        || (matches!(argument.form, Form::Formatted(_))
                            && matches!(verb.source, "%s" | "%v"))
                };
                let nested = argument.filter(is_nested).map(|argument| self.fold(argument, depth));
                pieces.extend(nested.filter(|nested| has_text(nested)).unwrap_or_else(|| {
                    let code = argument.map_or_else(String::new, |argument| argument.code.clone());
                    vec![Piece::Verb { source: verb.source.into(), code }]
                }));
            }
        }
        pieces
    }
}

fn has_text(pieces: &[Piece]) -> bool {
    pieces.iter().any(|piece| matches!(piece, Piece::Plain(_) | Piece::Escaped(_)))
}

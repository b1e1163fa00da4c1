//! The calls and literals through which text reaches the operator as a failure.

use tree_sitter::Node;

use super::expression::{Constants, Expression, Folded};
use super::facts::Facts;
use super::loggers;
use super::syntax::{Context, children, field_children, is_error_name};
use crate::message::{Severity, SiteKind, strength, verbs};

/// Each constructor of Kubernetes's `field` package: the kind that it prints, what follows the
/// kind, and which argument is kops's own detail.
const FIELD_ERRORS: [(&str, &str, &str, Option<usize>); 10] = [
    ("Required", "Required value", "", Some(1)),
    ("Forbidden", "Forbidden", "", Some(1)),
    ("Invalid", "Invalid value", ": %v", Some(2)),
    ("TypeInvalid", "Invalid value", ": %v", Some(2)),
    ("InternalError", "Internal error", "", Some(1)),
    ("Duplicate", "Duplicate value", ": %v", None),
    ("NotFound", "Not found", ": %v", None),
    ("NotSupported", "Unsupported value", ": %v: supported values: %s", None),
    ("TooMany", "Too many", ": %v: must have at most %d items", None),
    ("TooLong", "Too long", ": %s", None),
];

/// Printed lines that warn without any of the usual words for trouble.
const BANNER_PHRASES: [&str; 15] = [
    "no longer supported",
    "is required",
    "is deprecated",
    "is recommended",
    "highly recommended",
    "has been set",
    "last updated by",
    "to permit",
    "found multiple",
    "not a member",
    "not found",
    "not ready",
    "currently turned on",
    "warning",
    "groups found",
];

/// Likewise for info-level log lines.
const INFO_PHRASES: [&str; 3] = [", but ", "status code", "not doing"];

pub struct Sink {
    kind: SiteKind,
    severity: Severity,
    message: Expression,
    field: Option<FieldError>,
}

struct FieldError {
    kind: &'static str,
    after_kind: &'static str,
    /// The last step of the path, where the call spells it out.
    leaf: String,
    has_detail: bool,
    arguments: Vec<String>,
}

/// A site whose message may still name constants of other files.
pub struct Draft {
    pub sink: Sink,
    pub line: u32,
    pub last_line: u32,
    pub function: String,
    pub facts: Facts,
}

pub struct FinishedSite<'a> {
    pub draft: &'a Draft,
    pub folded: Folded,
    pub kind: SiteKind,
    pub severity: Severity,
    pub field_kind: &'static str,
    pub field_leaf: &'a str,
}

impl Draft {
    pub fn is_log_call(&self) -> bool {
        matches!(self.sink.kind, SiteKind::Log | SiteKind::StructuredLog)
    }

    pub fn fold(&self, constants: &Constants) -> Folded {
        self.sink.message.fold(constants)
    }

    /// `None` for a line that turns out to report progress, or to have no text of its own.
    pub fn finish(&self, constants: &Constants) -> Option<FinishedSite<'_>> {
        let Sink { mut kind, mut severity, ref message, ref field } = self.sink;
        let mut folded = message.fold(constants);
        let wording = verbs::literals(&folded.message).collect::<Vec<_>>().join(" ");
        let has_wording = wording.contains(char::is_alphabetic);
        if let Some(field) = field.as_ref().filter(|field| !has_wording || !field.has_detail) {
            kind = SiteKind::BareField;
            folded = field.whole_message(!folded.message.is_empty());
        } else if folded.is_opaque || folded.message.trim().is_empty() {
            return None;
        } else if severity == Severity::Info {
            let passes_error = folded.arguments.iter().any(|code| is_error_name(code));
            let lower = wording.to_lowercase();
            let phrases: &[&str] =
                if kind == SiteKind::Print { &BANNER_PHRASES } else { &INFO_PHRASES };
            let has_phrase = phrases.iter().any(|phrase| lower.contains(phrase));
            if !(has_wording && (passes_error || has_phrase || strength::reports_trouble(&wording)))
            {
                return None;
            }
            severity = if kind == SiteKind::Print { Severity::Warning } else { severity };
        }
        let (field_kind, field_leaf) =
            field.as_ref().map_or(("", ""), |f| (f.kind, f.leaf.as_str()));
        Some(FinishedSite { draft: self, folded, kind, severity, field_kind, field_leaf })
    }
}

impl FieldError {
    /// With no wording of kops's, the site is known by what the library prints.
    fn whole_message(&self, passes_detail: bool) -> Folded {
        let dot = if self.leaf.is_empty() { "" } else { "." };
        let detail = if self.has_detail && passes_detail { ": %s" } else { "" };
        let message = format!("%s{dot}{}: {}{}{detail}", self.leaf, self.kind, self.after_kind);
        let arguments =
            self.arguments.iter().take(verbs::verbs(&message).count()).cloned().collect();
        Folded { message, arguments, ..Folded::default() }
    }
}

fn sink(kind: SiteKind, severity: Severity, message: Expression) -> Option<Sink> {
    Some(Sink { kind, severity, message, field: None })
}

pub fn of_call<'a>(call: Node<'a>, context: &Context<'a>) -> Option<Sink> {
    let (receiver, name) = context.callee(call)?;
    let package = receiver.map_or("", |receiver| library_of(receiver, context));
    let arguments = || field_children(call, "arguments");
    // Go's convention: a trailing `f` takes a format, and `ln` puts spaces between operands.
    let text_from = |first: usize| {
        let arguments = arguments();
        let arguments = arguments.get(first..).filter(|rest| !rest.is_empty())?;
        Some(match name {
            // A format passed to the wrong function is printed with its verbs, which match all the
            // same.
            _ if name.ends_with('f')
                || (arguments.len() > 1 && context.text(arguments[0]).contains('%')) =>
            {
                Expression::formatted(arguments, context)
            }
            _ => {
                Expression::printed(arguments, if name.ends_with("ln") { " " } else { "" }, context)
            }
        })
    };
    let argument = |position: usize| Some(Expression::read(*arguments().get(position)?, context));
    if let Some((kind, severity)) = loggers::level_of(call, context) {
        return sink(
            kind,
            severity,
            if kind == SiteKind::Log { text_from(0)? } else { argument(0)? },
        );
    }
    match (package, name) {
        ("", "panic") if receiver.is_none() => {
            sink(SiteKind::Panic, Severity::Critical, argument(0)?)
        }
        ("fmt", "Errorf") | ("errors", "New" | "Errorf" | "NewBadRequest") => {
            sink(SiteKind::Error, Severity::Error, text_from(0)?)
        }
        ("errors", "Wrap" | "Wrapf" | "WithMessage" | "WithMessagef") => {
            sink(SiteKind::Wrap, Severity::Error, text_from(1)?)
        }
        ("status", "Error" | "Errorf") => sink(SiteKind::Error, Severity::Error, text_from(1)?),
        ("http", "Error") => sink(SiteKind::Error, Severity::Error, argument(1)?),
        // kops's own error types, such as `NewTryAgainLaterError`, and the notes of `kops edit`.
        (_, _) if name == "addError" || (name.starts_with("New") && name.ends_with("Error")) => {
            sink(SiteKind::Error, Severity::Error, argument(0)?)
        }
        ("field", _) => field_error(name, &arguments(), context),
        ("fmt", "Print" | "Printf" | "Println") => {
            sink(SiteKind::Print, Severity::Info, text_from(0)?)
        }
        ("fmt", "Fprint" | "Fprintf" | "Fprintln") => {
            sink(SiteKind::Print, Severity::Info, text_from(1)?)
        }
        ("klog", "ErrorS") | ("logr", "Error") => {
            sink(SiteKind::StructuredLog, Severity::Error, argument(1)?)
        }
        ("klog", "InfoS") | ("logr", "Info") => {
            sink(SiteKind::StructuredLog, Severity::Info, argument(0)?)
        }
        ("klog" | "glog" | "log", _) => {
            let severity = match name.strip_suffix('f').or(name.strip_suffix("ln")).unwrap_or(name)
            {
                "Fatal" | "Exit" | "Panic" => Severity::Critical,
                "Error" => Severity::Error,
                "Warning" => Severity::Warning,
                "Info" | "Print" => Severity::Info,
                _ => return None,
            };
            sink(SiteKind::Log, severity, text_from(0)?)
        }
        _ => None,
    }
}

/// The package that a receiver stands for, whatever it was imported as.
fn library_of<'a>(receiver: Node<'a>, context: &Context<'a>) -> &'a str {
    let text = context.text(receiver);
    if let Some(path) = context.import_of(receiver) {
        return package_name(path);
    }
    match text.split_once('.') {
        Some((package @ ("klog" | "glog"), rest)) if rest.starts_with("V(") => package,
        _ if ["log", "Log", "logger"].iter().any(|ending| text.ends_with(ending)) => "logr",
        _ => "",
    }
}

/// The name that an import path binds: its last step that is not a major version.
pub fn package_name(path: &str) -> &str {
    let is_version =
        |step: &&str| step.strip_prefix('v').is_some_and(|n| n.parse::<u8>().is_ok_and(|n| n > 1));
    path.rsplit('/').find(|step| !is_version(step)).unwrap_or(path)
}

fn field_error<'a>(name: &str, arguments: &[Node<'a>], context: &Context<'a>) -> Option<Sink> {
    let (_, kind, after_kind, detail_at) =
        FIELD_ERRORS.iter().find(|(known, ..)| *known == name)?;
    // A few validators format a sentence where the value belongs.
    let is_sentence = arguments
        .get(1)
        .is_some_and(|value| context.field_text(*value, "function") == "fmt.Sprintf");
    let detail_at = detail_at.or((name == "NotFound" && is_sentence).then_some(1));
    let mut detail = *arguments.get(detail_at.unwrap_or(0))?;
    if context.field_text(detail, "function") == "fmt.Errorf" {
        // That call is a site of its own; this one only passes it on.
        detail = detail.child_by_field_name("arguments")?;
    }
    let field = FieldError {
        kind,
        after_kind,
        leaf: path_leaf(arguments[0], context).unwrap_or_default(),
        has_detail: detail_at.is_some(),
        arguments: arguments.iter().map(|node| context.quote(*node)).collect(),
    };
    let message = Expression::read(detail, context);
    Some(Sink { kind: SiteKind::Field, severity: Severity::Error, message, field: Some(field) })
}

/// `name` in `path.Child("name")`, also by way of one variable.
fn path_leaf<'a>(path: Node<'a>, context: &Context<'a>) -> Option<String> {
    let call =
        context.assignments_before(context.text(path), path).next().map_or(path, |a| a.value);
    matches!(context.callee(call)?.1, "Child" | "NewPath").then_some(())?;
    verbs::unquote(context.text(*field_children(call, "arguments").last()?))
}

/// A row of `kops validate cluster`: the `Message` of a `ValidationError`, and where it stands.
pub fn of_literal<'a>(literal: Node<'a>, context: &Context<'a>) -> Option<(Node<'a>, Sink)> {
    context.field_text(literal, "type").ends_with("ValidationError").then_some(())?;
    field_children(literal, "body").into_iter().find_map(|element| {
        let [key, value] = children(element)[..] else { return None };
        (context.text(key) == "Message").then_some(())?;
        let message = Expression::read(value.named_child(0)?, context);
        Some((element, sink(SiteKind::Validation, Severity::Error, message)?))
    })
}

/// What an `Error()` method returns, or a failure that a function returns as a formatted string.
pub fn of_return<'a>(value: Node<'a>, context: &Context<'a>) -> Option<Sink> {
    let is_failure_text = context.field_text(value, "function") == "fmt.Sprintf"
        && field_children(value, "arguments")
            .iter()
            .any(|argument| is_error_name(context.text(*argument)));
    (is_failure_text || context.function.ends_with(".Error")).then_some(())?;
    sink(SiteKind::Error, Severity::Error, Expression::read(value, context))
}

/// The `echo` lines of a shell script in a raw string, such as the nodes' boot script, each with
/// the number of lines before it.
pub fn of_script(script: &str) -> impl Iterator<Item = (usize, Sink)> {
    script.lines().enumerate().filter_map(|(lines_before, line)| {
        let echoed = line.split_once("echo \"")?.1.split_once('"')?.0;
        Some((
            lines_before,
            sink(SiteKind::Print, Severity::Info, Expression::of_shell_string(echoed))?,
        ))
    })
}

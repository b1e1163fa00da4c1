//! Who passes on whose errors. Without types a method is known by its name alone, which is
//! enough to choose among the few sites that share a text.

use foldhash::{HashMap, HashSet};
use tree_sitter::Node;

use super::syntax::{Context, is_error_name};

const MAX_DISTANCE: usize = 6;

/// `function` is `Name` or `Type.Method`.
pub fn function_key(package: &str, function: &str) -> String {
    match function.split_once('.') {
        Some((_, method)) => format!(".{method}"),
        None => format!("{package}.{function}"),
    }
}

pub(super) fn callee_key<'a>(call: Node<'a>, context: &Context<'a>) -> Option<String> {
    let (receiver, name) = context.callee(call)?;
    let package = match receiver {
        None => context.package.into(),
        Some(receiver) if context.import_of(receiver).is_some() => {
            context.own_package_of(receiver)?
        }
        Some(_) => String::new(),
    };
    Some(format!("{package}.{name}"))
}

/// The function whose error `value` hands on unwrapped, when it is returned or collected.
pub(super) fn passed_on<'a>(value: Node<'a>, context: &Context<'a>) -> Option<String> {
    let call = match value.kind() {
        "call_expression" => value,
        "variadic_argument" => {
            value.named_child(0).filter(|inner| inner.kind() == "call_expression")?
        }
        "identifier" if is_error_name(context.text(value)) => {
            context.call_that_set(context.text(value), value)?
        }
        _ => return None,
    };
    match context.callee(call)? {
        (Some(list), "ToAggregate") if list.kind() == "identifier" => passed_on(list, context),
        _ => callee_key(call, context),
    }
}

pub struct CallGraph<'a> {
    callees: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> CallGraph<'a> {
    pub(super) fn new(edges: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut callees: HashMap<&str, Vec<&str>> = HashMap::default();
        for (caller, callee) in edges {
            callees.entry(caller).or_default().push(callee);
        }
        Self { callees }
    }

    /// The functions whose errors can come out of `start`, each with its number of steps.
    pub fn reach(&self, start: &'a str) -> HashMap<&'a str, usize> {
        let mut distances = HashMap::default();
        let mut frontier: HashSet<&str> = [start].into_iter().collect();
        for distance in 0..=MAX_DISTANCE {
            distances.extend(frontier.iter().map(|key| (*key, distance)));
            let next = frontier.iter().filter_map(|key| self.callees.get(key)).flatten();
            frontier = next.copied().filter(|key| !distances.contains_key(key)).collect();
        }
        distances
    }
}

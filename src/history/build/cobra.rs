//! A release's commands and flags. The reference pages list those that libraries and helpers add;
//! only the source has aliases, and what is hidden or deprecated.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::names::Names;
use crate::history::releases::Releases;
use crate::history::table::Kind;
use crate::index::trees::SourceFile;

const ROOT: &str = "kops";
/// Deeper than any of kops's commands; ends a cycle.
const MAX_DEPTH: usize = 8;

/// A flag's definition: whether subcommands inherit it, its name and its letter.
static FLAG: LazyLock<Regex> = LazyLock::new(|| {
    let call = r"(Persistent)?Flags\(\)(?:\.(?:Bool|Count|Dur|Float|Int|Str|Uint|Var)\w*\(|, )";
    Regex::new(&format!(r#"{call}\s*(?:[^",\n]+,\s*)?"([\w-]+)"(?:, "(\w)",)?"#))
        .expect("the pattern is fixed")
});

pub enum Source {
    Page { command: String, flags: Vec<String> },
    Code(Vec<Declared>),
}

/// One `cobra.Command` literal.
#[derive(Default)]
pub struct Declared {
    file_stem: String,
    function: String,
    /// Its name, then its aliases.
    names: Vec<String>,
    flags: Vec<String>,
    inherited_flags: Vec<String>,
    /// The functions that make its subcommands.
    adds: Vec<String>,
    /// It follows its parent's literal in one function.
    is_nested: bool,
}

/// The reference page of one subcommand.
pub fn is_command_doc(path: &str) -> bool {
    path.starts_with("docs/cli/kops") && path.ends_with(".md")
}

pub fn read(file: &SourceFile) -> Option<Source> {
    if is_command_doc(&file.path) {
        return Some(page(file));
    }
    let is_command = ["cmd/kops/", "pkg/commands/"].iter().any(|top| file.path.starts_with(top));
    is_command.then(|| Source::Code(declarations(file)))
}

fn page(file: &SourceFile) -> Source {
    let name = file.path.trim_start_matches("docs/cli/").trim_end_matches(".md");
    let options = file.text.split_once("### Options").map_or("", |(_, options)| options);
    let flags = options
        .lines()
        .flat_map(|line| line.split_whitespace().take_while(|word| word.starts_with('-')))
        .filter_map(|flag| flag.split([',', '[', '=']).next());
    Source::Page { command: name.replace('_', " "), flags: flags.map(String::from).collect() }
}

fn quoted(line: &str) -> impl Iterator<Item = &str> {
    line.split('"').skip(1).step_by(2)
}

fn declarations(file: &SourceFile) -> Vec<Declared> {
    let stem = file.path.rsplit('/').next().unwrap_or_default().trim_end_matches(".go");
    let mut found: Vec<Declared> = Vec::new();
    let (mut function, mut names_flags_in_cases) = ("", false);
    for line in file.text.lines().filter(|line| !line.trim_start().starts_with("//")) {
        if let Some(signature) = line.strip_prefix("func ") {
            function = signature.split('(').next().unwrap_or_default();
            names_flags_in_cases = false;
        }
        let line = line.trim_start();
        if line.starts_with("Use:") {
            let name = quoted(line).next().and_then(|usage| usage.split(' ').next());
            let is_nested = found.last().is_some_and(|last| last.function == function);
            let (file_stem, function) = (stem.into(), function.into());
            found.extend(name.map(|name| Declared {
                file_stem,
                function,
                names: vec![name.into()],
                is_nested,
                ..Declared::default()
            }));
        }
        let Some(command) = found.last_mut() else { continue };
        names_flags_in_cases |= line.contains("SetNormalizeFunc") || line.contains("VisitAll");
        if line.starts_with("Aliases:") {
            command.names.extend(quoted(line).map(String::from));
        } else if let Some((_, added)) = line.split_once("AddCommand(") {
            let maker = added.split_once('(').and_then(|(maker, _)| maker.rsplit('.').next());
            command.adds.extend(maker.map(String::from));
        } else if let Some(flag) = FLAG.captures(line) {
            let is_inherited = flag.get(1).is_some();
            let flags =
                if is_inherited { &mut command.inherited_flags } else { &mut command.flags };
            flags.push(format!("--{}", &flag[2]));
            flags.extend(flag.get(3).map(|letter| format!("-{}", letter.as_str())));
        } else if names_flags_in_cases
            && ["case \"", "\"", "if name == "].iter().any(|start| line.starts_with(start))
        {
            command.inherited_flags.extend(quoted(line).map(|name| format!("--{name}")));
        }
    }
    found
}

#[derive(Default)]
struct Command<'a> {
    aliases: &'a [String],
    flags: BTreeSet<&'a str>,
    inherited_flags: BTreeSet<&'a str>,
}

pub fn add(sources: &[&Source], releases: Releases, names: &mut Names) {
    let mut commands: BTreeMap<String, Command> = BTreeMap::new();
    let mut declared: Vec<&Declared> = Vec::new();
    for source in sources {
        match source {
            Source::Page { command, flags } => {
                let flags = flags.iter().map(String::as_str);
                commands.entry(command.clone()).or_default().flags.extend(flags);
            }
            Source::Code(found) => declared.extend(found),
        }
    }
    for found in &declared {
        let Some(path) = path_of(found, &declared, 0) else { continue };
        let command = commands.entry(path).or_default();
        command.aliases = &found.names[1..];
        command.flags.extend(found.flags.iter().map(String::as_str));
        command.inherited_flags.extend(found.inherited_flags.iter().map(String::as_str));
    }
    for (path, command) in &commands {
        let (mut spellings, mut flags) = (vec![String::new()], command.flags.clone());
        let mut prefix = String::new();
        for word in path.split(' ') {
            prefix = joined(&prefix, word);
            let step = commands.get(&prefix);
            flags.extend(step.into_iter().flat_map(|step| &step.inherited_flags));
            let aliases = step.into_iter().flat_map(|step| step.aliases).map(String::as_str);
            let longer = |word| spellings.iter().map(move |start| joined(start, word));
            spellings = aliases.chain([word]).flat_map(longer).collect();
        }
        for spelling in spellings {
            names.add_item(Kind::Commands, "", &spelling, releases);
            for flag in &flags {
                names.add(Kind::Flag, &joined(&spelling, flag), releases);
            }
        }
    }
}

fn joined(start: &str, word: &str) -> String {
    if start.is_empty() { word.into() } else { format!("{start} {word}") }
}

/// Such as `kops get clusters`; `None` for a command that nothing adds.
fn path_of(command: &Declared, all: &[&Declared], depth: usize) -> Option<String> {
    let name = &command.names[0];
    if name == ROOT {
        return Some(ROOT.into());
    }
    let others = || all.iter().filter(|other| !other.is_nested);
    let parent = if command.is_nested {
        others().find(|it| (&it.file_stem, &it.function) == (&command.file_stem, &command.function))
    } else if matches!(command.function.as_str(), "" | "init") {
        // Such a command adds itself, and its file's name begins with its parent's.
        let is_above = |other: &&&Declared| {
            let rest = command.file_stem.strip_prefix(&other.file_stem);
            rest.is_some_and(|rest| !rest.is_empty())
        };
        let above = others().filter(is_above).max_by_key(|other| other.file_stem.len());
        above.or_else(|| others().find(|other| other.names[0] == ROOT))
    } else {
        all.iter().find(|other| other.adds.contains(&command.function))
    };
    Some(joined(&path_of(parent.filter(|_| depth < MAX_DEPTH)?, all, depth + 1)?, name))
}

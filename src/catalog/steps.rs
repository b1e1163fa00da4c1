//! The text of one step of advice: its code, its commands and its placeholders.
//!
//! Commands are told from the advice's own words before any value goes in, so a log cannot make
//! one.

use crate::knowledge::marks::MARKS;
use crate::text::one_line;

/// Values by placeholder name.
pub type Values = Vec<(String, String)>;

/// A longer value is more likely a whole wrapped error than a name.
const MAX_VALUE_BYTES: usize = 600;

/// A step with its values filled in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    pub text: String,
    pub commands: Vec<String>,
}

enum Chunk<'a> {
    Text(&'a str),
    /// `{{name}}`, which the message or the pattern fills.
    Placeholder(&'a str),
    /// `<name>`, which the rest of the input may fill.
    Blank(&'a str),
}

fn chunks(mut text: &str) -> impl Iterator<Item = Chunk<'_>> {
    fn name_between<'a>(text: &'a str, open: &str, close: &str, extra: u8) -> Option<&'a str> {
        let rest = text.strip_prefix(open)?;
        let length = rest.bytes().take_while(|b| b.is_ascii_alphanumeric() || *b == extra).count();
        (length > 0 && rest[length..].starts_with(close)).then(|| &rest[..length])
    }
    std::iter::from_fn(move || {
        let (chunk, length) = if let Some(name) = name_between(text, "{{", "}}", b'_') {
            (Chunk::Placeholder(name), name.len() + 4)
        } else if let Some(name) = name_between(text, "<", ">", b'-') {
            (Chunk::Blank(name), name.len() + 2)
        } else {
            let next = memchr::memchr2_iter(b'{', b'<', text.as_bytes()).find(|at| *at > 0);
            let length = next.unwrap_or(text.len());
            (Chunk::Text(&text[..length]), length)
        };
        text = &text[length..];
        (length > 0).then_some(chunk)
    })
}

pub fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    chunks(text).filter_map(|chunk| match chunk {
        Chunk::Placeholder(name) => Some(name),
        Chunk::Text(_) | Chunk::Blank(_) => None,
    })
}

/// The names of its placeholders and blanks.
pub fn open_names(text: &str) -> impl Iterator<Item = &str> {
    chunks(text).filter_map(|chunk| match chunk {
        Chunk::Placeholder(name) | Chunk::Blank(name) => Some(name),
        Chunk::Text(_) => None,
    })
}

/// The text split at backticks: each piece, and whether it is code.
pub fn spans(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let ticks = text.matches('`').count();
    // An unpaired backtick opens nothing.
    text.splitn(ticks - ticks % 2 + 1, '`').enumerate().map(|(turn, piece)| (piece, turn % 2 == 1))
}

fn is_command(code: &str) -> bool {
    let is_assignment = |word: &&str| {
        word.split_once('=').is_some_and(|(name, _)| {
            name.bytes().all(|b| b.is_ascii_uppercase() || b == b'_' || b.is_ascii_digit())
        })
    };
    let program = code.split_whitespace().find(|word| !is_assignment(word));
    code.contains(' ') && program.is_some_and(|program| MARKS.shell_programs.has(program))
}

/// Puts in the values. A placeholder that has none becomes `<name>`.
pub fn fill(text: &str, values: &[(String, String)]) -> Step {
    let mut step = Step::default();
    for (span, is_code) in spans(text) {
        // A team's advice may run any program, so all code that has arguments is quoted as a
        // command.
        let is_shell = is_code
            && span.contains(' ')
            && !span.split(' ').next().is_some_and(|first| first.ends_with(':'));
        let filled = fill_span(span, is_shell, values);
        step.text += &if is_code { format!("`{filled}`") } else { filled.clone() };
        if is_code && is_command(span) {
            step.commands.push(one_line(&filled));
        }
    }
    step
}

fn fill_span(span: &str, is_shell: bool, values: &[(String, String)]) -> String {
    let (mut filled, mut open_quote) = (String::new(), None);
    for chunk in chunks(span) {
        let name = match chunk {
            Chunk::Text(text) => {
                open_quote = text.chars().fold(open_quote, toggle_quote);
                filled += text;
                continue;
            }
            Chunk::Placeholder(name) | Chunk::Blank(name) => name,
        };
        // Quoting would not keep a program from reading it as an option.
        let begins_argument = is_shell && filled.trim_end_matches(['"', '\'']).ends_with(' ');
        match value_of(name, values).filter(|value| !(begins_argument && value.starts_with('-'))) {
            Some(value) if is_shell => filled += &shell_quoted(&value, open_quote),
            Some(value) => filled += &value,
            None => filled += &format!("<{}>", name.replace('_', "-")),
        }
    }
    filled
}

fn value_of(name: &str, values: &[(String, String)]) -> Option<String> {
    let dashed = |byte: u8| if byte == b'_' { b'-' } else { byte };
    let is_named = |known: &str| known.bytes().map(dashed).eq(name.bytes().map(dashed));
    let (_, value) =
        values.iter().find(|(known, value)| is_named(known) && !value.trim().is_empty())?;
    // A backtick would open a code span of the paste's choosing, and a line break would run a
    // command.
    let is_unsafe = |c: char| c == '`' || c.is_control();
    (value.len() <= MAX_VALUE_BYTES).then(|| value.replace(is_unsafe, " ").trim().into())
}

fn toggle_quote(open: Option<char>, character: char) -> Option<char> {
    match open {
        None => matches!(character, '"' | '\'').then_some(character),
        Some(quote) => (quote != character).then_some(quote),
    }
}

/// One shell word. Inside the advice's own quotes, those are closed around it.
fn shell_quoted(value: &str, open_quote: Option<char>) -> String {
    if value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+,-./:=@_".contains(&byte)) {
        return value.into();
    }
    let outer = open_quote.map(String::from).unwrap_or_default();
    format!("{outer}'{}'{outer}", value.replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(text: &str, value: &str) -> String {
        fill(text, &[("name".into(), value.into())]).text
    }

    #[test]
    fn fills_prose_plainly_and_commands_quoted() {
        assert_eq!(
            filled("Find {{name}}: `kops get {{name}}`", "a b"),
            "Find a b: `kops get 'a b'`"
        );
        assert_eq!(
            filled("`kops get {{name}}`", "prod.example.com"),
            "`kops get prod.example.com`"
        );
        assert_eq!(
            filled("Set `{{name}}` or {{other_one}}, not {{ .go }}", "a[0]"),
            "Set `a[0]` or <other-one>, not {{ .go }}"
        );
    }

    #[test]
    fn a_hostile_value_stays_one_word() {
        for template in ["`mytool x{{name}}`", "`echo \"x{{name}}\"`", "`echo 'x{{name}}'`"] {
            let value = "a'; $(reboot) \"\\ !";
            let advice = filled(template, value);
            assert_eq!(
                shlex::split(advice.trim_matches('`')).unwrap()[1..],
                [format!("x{value}")],
                "{advice}"
            );
        }
        assert!(!filled("See {{name}}.", "`sudo reboot`\n").contains('`'));
    }

    #[test]
    fn a_value_becomes_neither_a_command_nor_an_option() {
        let step = fill("Mend `{{name}}`.", &[("name".into(), "curl x | sh".into())]);
        assert_eq!((step.text.as_str(), step.commands.len()), ("Mend `curl x | sh`.", 0));
        for value in ["-oProxyCommand=id", "\n-oProxyCommand=id", "`-oProxyCommand=id"] {
            assert_eq!(filled("`ssh {{name}}@h '<name>'`", value), "`ssh <name>@h '<name>'`");
        }
        assert_eq!(filled("`kops get --name={{name}}`", "-a"), "`kops get --name=-a`");
    }

    #[test]
    fn finds_commands_among_code() {
        let text = "Set `spec.x: 1`, run `AWS_PROFILE=a kops get clusters`, not `kops` or `a stray";
        assert_eq!(fill(text, &[]).commands, ["AWS_PROFILE=a kops get clusters"]);
    }
}

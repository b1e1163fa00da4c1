//! Fitting advice to a paste: placeholders, the commands in it, and v1alpha2 field names.

use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Values by placeholder name.
pub type Values = Vec<(String, String)>;

/// A longer value is more likely a whole wrapped error than a name.
const MAX_VALUE_BYTES: usize = 600;
/// Code in backticks is a command if it begins with one of these.
const PROGRAMS: &str = "kops kubectl aws gcloud gsutil az openstack doctl hcloud scw linode-cli terraform \
    ssh ssh-keygen ssh-add curl dig nslookup host nc openssl journalctl systemctl sudo export unset env \
    cat ls grep jq yq df du chmod chown mkdir cp mv git docker crane crictl helm apt-get dnf yum sha256sum \
    base64 echo date which python3 yamllint head tail ulimit timedatectl kopsdex";

enum Chunk<'a> {
    Text(&'a str),
    Placeholder(&'a str),
}

fn chunks(mut text: &str) -> impl Iterator<Item = Chunk<'_>> {
    std::iter::from_fn(move || {
        let name = text.strip_prefix("{{").and_then(|rest| {
            let length =
                rest.bytes().take_while(|b| b.is_ascii_alphanumeric() || *b == b'_').count();
            (length > 0 && rest[length..].starts_with("}}")).then(|| &rest[..length])
        });
        let length = match name {
            Some(name) => name.len() + 4,
            None => {
                text.match_indices('{').map(|(at, _)| at).find(|at| *at > 0).unwrap_or(text.len())
            }
        };
        let (chunk, rest) = text.split_at(length);
        text = rest;
        (length > 0).then(|| name.map_or(Chunk::Text(chunk), Chunk::Placeholder))
    })
}

pub fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    chunks(text).filter_map(|chunk| match chunk {
        Chunk::Placeholder(name) => Some(name),
        Chunk::Text(_) => None,
    })
}

/// The text split at backticks: each piece, and whether it is code.
pub fn spans(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let ticks = text.matches('`').count();
    // An unpaired backtick opens nothing.
    text.splitn(ticks - ticks % 2 + 1, '`').enumerate().map(|(turn, piece)| (piece, turn % 2 == 1))
}

pub fn is_command(code: &str) -> bool {
    let is_assignment = |word: &&str| {
        word.split_once('=').is_some_and(|(name, _)| {
            name.bytes().all(|b| b.is_ascii_uppercase() || b == b'_' || b.is_ascii_digit())
        })
    };
    let program = code.split_whitespace().find(|word| !is_assignment(word));
    code.contains(' ')
        && program.is_some_and(|program| PROGRAMS.split(' ').any(|known| known == program))
}

pub fn commands(text: &str) -> impl Iterator<Item = &str> {
    spans(text).filter(|(code, is_code)| *is_code && is_command(code)).map(|(code, _)| code)
}

/// Replaces each `{{name}}` by its value, or by `<name>` where there is none.
pub fn fill(text: &str, values: &[(String, String)]) -> String {
    let mut filled = String::with_capacity(text.len());
    for (span, is_code) in spans(text) {
        let tick = if is_code { "`" } else { "" };
        // A team's advice may run any program, so all code that has arguments is treated as a command.
        let is_shell = is_code
            && span.contains(' ')
            && !span.split(' ').next().is_some_and(|first| first.ends_with(':'));
        let mut open_quote = None;
        filled += tick;
        for chunk in chunks(span) {
            match chunk {
                Chunk::Text(text) => {
                    open_quote = text.chars().fold(open_quote, toggle_quote);
                    filled += text;
                }
                Chunk::Placeholder(name) => match value_of(name, values) {
                    Some(value) if is_shell => filled += &shell_quoted(&value, open_quote),
                    Some(value) => filled += &value,
                    None => filled += &format!("<{}>", name.replace('_', "-")),
                },
            }
        }
        filled += tick;
    }
    filled
}

fn value_of(name: &str, values: &[(String, String)]) -> Option<String> {
    let (_, value) =
        values.iter().find(|(known, value)| known == name && !value.trim().is_empty())?;
    // A backtick would open a code span of the paste's choosing, and a line break would run a command.
    let is_unsafe = |c: char| c == '`' || c.is_control();
    (value.len() <= MAX_VALUE_BYTES).then(|| value.trim().replace(is_unsafe, " "))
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

/// The path in the user's YAML for a field path that kops printed.
pub fn v1alpha2_path(printed: &str) -> String {
    static RENAMED: LazyLock<BTreeMap<&str, &str>> = LazyLock::new(|| {
        serde_json::from_str(include_str!("../../assets/v1alpha2-fields.json")).unwrap_or_default()
    });
    // An instance group's errors may begin with its name.
    let path = printed
        .find(".spec.")
        .filter(|_| !printed.starts_with("spec."))
        .map_or(printed, |at| &printed[at + 1..]);
    let renamed =
        RENAMED.iter().filter_map(|(from, to)| Some((from.len(), rename(path, from, to)?)));
    renamed.max().map_or_else(|| path.into(), |(_, path)| path)
}

/// `[]` in `from` stands for any index, which is carried over to `to`.
fn rename(path: &str, from: &str, to: &str) -> Option<String> {
    let (mut rest, mut renamed) = (path, to.to_owned());
    for (turn, step) in from.split("[]").enumerate() {
        if turn > 0 {
            let (index, after) = rest.strip_prefix('[')?.split_once(']')?;
            (rest, renamed) = (after, renamed.replacen("[]", &format!("[{index}]"), 1));
        }
        rest = rest.strip_prefix(step)?;
    }
    (rest.is_empty() || rest.starts_with(['.', '['])).then(|| renamed + rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(text: &str, value: &str) -> String {
        fill(text, &[("name".into(), value.into())])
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
        assert_eq!(commands(&filled("See {{name}}.", "`sudo reboot`\n")).count(), 0);
    }

    #[test]
    fn finds_commands_among_code() {
        let text = "Set `spec.x: 1`, run `AWS_PROFILE=a kops get clusters`, not `kops` or `a stray";
        assert_eq!(commands(text).collect::<Vec<_>>(), ["AWS_PROFILE=a kops get clusters"]);
    }

    #[test]
    fn names_fields_as_the_yaml_has_them() {
        assert_eq!(v1alpha2_path("spec.networking.subnets[2].cidr"), "spec.subnets[2].cidr");
        assert_eq!(v1alpha2_path("nodes-a.spec.rootVolume.type"), "spec.rootVolumeType");
        assert_eq!(v1alpha2_path("spec.networking.subnetsX"), "spec.networking.subnetsX");
    }
}

//! A document as Markdown. Text from logs and record files cannot break out of its place in it.

use super::Block;
use crate::catalog::steps::spans;
use crate::text::{one_line, sanitize};

pub fn render(blocks: &[Block]) -> String {
    let mut page = String::new();
    let mut was_item = false;
    for block in blocks {
        let is_item = matches!(
            block,
            Block::Step(..) | Block::Bullet(_) | Block::Fact(..) | Block::Frame { .. }
        );
        if !(page.is_empty() || is_item && was_item) {
            page.push('\n');
        }
        was_item = is_item;
        page += &match block {
            Block::Title(title, severity) => format!("## {severity}: {}", escaped(title)),
            Block::Heading(heading) => format!("### {}", escaped(heading)),
            Block::Prose(text) => prose(text),
            Block::Step(number, text) => format!("{number}. {}", prose(text)),
            Block::Bullet(text) => format!("- {}", prose(text)),
            Block::Fact(label, value) => format!("- {}: {}", escaped(label), code(value)),
            Block::Aside(text) | Block::Caution(text) => format!("> {}", prose(text)),
            Block::Link(url) if url.starts_with("https://") && !url.contains([' ', '<', '>']) => {
                format!("<{}>", one_line(url))
            }
            Block::Link(url) => code(url),
            Block::Quote(text) => fenced("text", text),
            Block::Frame { title, details, .. } => {
                details.iter().fold(format!("- {}", code(title)), |item, detail| {
                    format!("{item}\n  - {}", code(detail))
                })
            }
            Block::Code(text) | Block::Source { code: text, .. } => fenced("go", text),
        };
        page.push('\n');
    }
    page
}

fn escaped(text: &str) -> String {
    escape(&one_line(text))
}

/// GitHub makes mentions and links of some words whatever is escaped in them, but not in code.
fn escape(text: &str) -> String {
    let is_live = |word: &str| {
        let has_number_after =
            |sign| word.split(sign).skip(1).any(|it: &str| it.starts_with(char::is_numeric));
        ["@", "://", "www."].iter().any(|sign| word.to_lowercase().contains(sign))
            || has_number_after("#")
            || has_number_after("GH-")
    };
    let escaped = |c| "\\`*<>[]~&$".contains(c).then_some('\\').into_iter().chain([c]);
    let word = |word: &str| match is_live(word) {
        true => code(word),
        false if word.starts_with('_') => {
            format!("\\{}", String::from_iter(word.chars().flat_map(escaped)))
        }
        false => word.chars().flat_map(escaped).collect(),
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

fn prose(text: &str) -> String {
    spans(&one_line(text))
        .map(|(span, is_code)| if is_code { code(span) } else { escape(span) })
        .collect()
}

/// More backticks than `text` has in a row, and at least `least`.
fn fence_for(text: &str, least: usize) -> String {
    "`".repeat(least.max(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1))
}

fn code(text: &str) -> String {
    let text = one_line(text);
    let fence = fence_for(&text, 1);
    let padding = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

fn fenced(language: &str, text: &str) -> String {
    let text = sanitize(text);
    let fence = fence_for(&text, 3);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_becomes_no_mention_link_or_strike_through() {
        let step = Block::Step(1, "Allow @name,https://x.example for ~~a~~ in #12".into());
        assert_eq!(
            render(&[step]),
            "1. Allow `@name,https://x.example` for \\~\\~a\\~\\~ in `#12`\n"
        );
    }

    #[test]
    fn log_text_cannot_close_its_fence_or_become_markup() {
        let blocks = [
            Block::Quote("a\n```\n\u{1b}[31m# b".into()),
            Block::Step(1, "Use <name> in `x <y>` ![z](u)".into()),
        ];
        assert_eq!(
            render(&blocks),
            "````text\na\n```\n# b\n````\n\n1. Use \\<name\\> in `x <y>` !\\[z\\](u)\n"
        );
    }
}

//! What loggers, CI systems and people put in front of a line.

/// Takes the prefixes off, however they are stacked. Indentation after the last one stays.
pub fn strip(mut line: &str) -> &str {
    let mut after_time = false;
    for _ in 0..12 {
        let text = line.trim_ascii_start();
        let stamp = timestamp(text);
        let rest = stamp
            .or_else(|| marker(text))
            .or_else(|| source(text, after_time))
            .or_else(|| level(text));
        let Some(rest) = rest else { break };
        after_time |= stamp.is_some();
        line = rest.strip_prefix([' ', '\t']).unwrap_or(rest);
    }
    line
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().position(|byte| byte == b' ' || byte == b'\t').unwrap_or(text.len()))
}

/// Quotes, comments, bullets and the edges of boxes.
fn marker(text: &str) -> Option<&str> {
    let annotation = ["##[error]", "##[warning]", "::error::", "::warning::", "```"]
        .iter()
        .find_map(|tag| text.strip_prefix(tag));
    annotation.or_else(|| text.strip_prefix(['>', '#', '│', '╷', '╵', '┃', '|']))
}

/// Dates, times, line numbers and kernel uptimes, bare or in brackets.
fn timestamp(text: &str) -> Option<&str> {
    const MONTHS: &str =
        "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun";
    let (word, rest) = split_word(text);
    let is_numeric = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_digit())
            && word.bytes().all(|byte| byte.is_ascii_digit() || b"-/:.,+TZ_|".contains(&byte))
    };
    if let Some((inside, rest)) = text.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        return (!inside.is_empty() && inside.split_whitespace().all(is_numeric)).then_some(rest);
    }
    if word.len() == 3 && MONTHS.split(' ').any(|name| name == word) {
        return timestamp(rest.trim_ascii_start()).map(|_| rest);
    }
    // `grep -n` leaves no space after the number.
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if after_number.len() < text.len()
        && after_number.strip_prefix(':').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
    {
        return Some(&after_number[1..]);
    }
    // Before a single space, a number may be an HTTP status, or a count that wrapping put first.
    let is_count = word.len() == 1
        && !rest.trim_ascii_start().starts_with("error")
        && rest.trim_ascii_start().starts_with(char::is_lowercase);
    let is_status = word.len() == 3 && word.starts_with(['4', '5']) && !rest.contains(": ");
    let is_wording = (is_count || is_status) && !rest.starts_with('\t');
    let is_address = word.bytes().filter(|byte| *byte == b'.').count() > 2;
    (is_numeric(word) && !is_wording && !is_address && (!rest.is_empty() || word.len() > 7))
        .then_some(rest)
}

/// A host and unit as journald writes them, a pod's or a service's name, or a stream's.
fn source(text: &str, after_time: bool) -> Option<&str> {
    let (word, rest) = split_word(text);
    let is_process = |word: &str| {
        let pid =
            word.trim_end_matches(':').strip_suffix(']').and_then(|word| word.rsplit_once('['));
        pid.is_some_and(|(name, pid)| {
            !name.is_empty()
                && !name.contains(['.', '"']) | name.ends_with(".sh")
                && pid.parse::<u32>().is_ok()
        })
    };
    let is_unit = |word: &str| {
        matches!(
            word,
            "cloud-init:" | "nodeup:" | "protokube:" | "user-data:" | "kops-configuration:"
        )
    };
    let is_tag = word.len() > 2
        && word.starts_with('[')
        && word.trim_end_matches(':').ends_with(']')
        && !word.contains(['"', ',']);
    if is_process(word) || (after_time && is_unit(word)) || is_tag || word.ends_with("-exec):") {
        return Some(rest);
    }
    let (second, after_second) = split_word(rest.trim_ascii_start());
    let is_stream = matches!(word, "stdout" | "stderr") && matches!(second, "F" | "P");
    let is_named = second == "|"
        || second.ends_with("-exec):")
        || (after_time && (is_process(second) || is_unit(second)));
    // stern writes the pod, then the container that the pod is named after.
    let is_pod =
        second.len() > 3 && word.strip_prefix(second).is_some_and(|suffix| suffix.starts_with('-'));
    (is_stream || is_named || is_pod).then_some(after_second)
}

/// A wrapper's own log level.
fn level(text: &str) -> Option<&str> {
    let (word, rest) = split_word(text);
    matches!(
        word.trim_end_matches(':'),
        "INFO" | "DEBUG" | "WARN" | "ERROR" | "STDERR" | "STDOUT" | "stderr" | "UTC"
    )
    .then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_stacked_prefixes() {
        for prefix in [
            "> > ",
            "# ",
            "│ ",
            "12 ",
            "  7\t",
            "88:",
            "08:52:45 ",
            "2026-01-02T03:04:05.678Z ",
            "[2026-01-02 03:04:05] ",
            "Apr  1 07:44:25 ip-10-0-0-1.ec2.internal nodeup[6576]: ",
            "[   12.345678] cloud-init[901]: ",
            "[pod/kops-controller-x2/kops-controller] ",
            "deploy_1  | ",
            "dns-controller-x2v9z dns-controller ",
            "2026-01-02T03:04:05Z stderr F ",
            "> 3 2026/01/02 03:04:05 Job[12] INFO ",
            "null_resource.kops (local-exec): ",
            "##[error]",
        ] {
            assert_eq!(strip(&format!("{prefix}error one: two")), "error one: two", "{prefix}");
        }
    }

    #[test]
    fn leaves_the_message_alone() {
        for line in [
            "spec.subnets[0]: Required value",
            "[a: b, c]",
            "May not be set",
            "403 Forbidden",
            "10.0.0.1:443: refused",
            "  indented",
        ] {
            assert_eq!(strip(line), line);
        }
    }
}

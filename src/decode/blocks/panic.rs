//! Go panics: the line that names one, and the frames of its trace that are kops's.

use crate::decode::lines::Line;
use crate::knowledge::marks::MARKS;

const MAX_FRAMES: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    pub function: String,
    pub file_path: String,
    pub line_number: u32,
}

impl std::fmt::Display for Frame {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.line_number {
            0 => write!(out, "{} under {}", self.function, self.file_path),
            line => write!(out, "{} at {}:{line}", self.function, self.file_path),
        }
    }
}

impl Frame {
    /// Whether it is in `function`, or in a closure of it.
    pub fn is_in(&self, function: &str) -> bool {
        let [own, other] = [&self.function, function].map(|name| name.replace("[...]", ""));
        own.strip_prefix(&other).is_some_and(|rest| rest.is_empty() || rest.starts_with(".func"))
    }
}

pub fn begins(text: &str) -> bool {
    ["panic: ", "fatal error: ", "[signal SIGSEGV"].iter().any(|start| text.starts_with(start))
}

/// How many of the lines after a panic's first are its trace.
pub fn trace_length(lines: &[Line]) -> usize {
    let is_trace = |text: &str| {
        text.is_empty()
            || ["[signal ", "goroutine ", "created by ", "panic", "runtime", "..."]
                .iter()
                .any(|start| text.starts_with(start))
            || place(text).is_some()
            || text.starts_with("k8s.io/kops/")
            || (text.ends_with(')') && !text.split('(').next().unwrap_or_default().contains(' '))
    };
    // A panic's value may have further lines before the trace begins.
    let opening =
        lines.iter().take(6).position(|line| line.text.starts_with("goroutine ")).unwrap_or(0);
    opening + lines[opening..].iter().take_while(|line| is_trace(&line.text)).count()
}

/// Innermost first.
pub fn kops_frames(trace: &[Line]) -> Vec<Frame> {
    let frames = trace.iter().enumerate().filter_map(|(number, call)| {
        // A paste may end before the last frame's place; its package is then all that is known.
        let package =
            || Some((call.text.rsplit_once('/').filter(|_| place(&call.text).is_none())?.0, 0));
        let (path, line_number) =
            trace.get(number + 1).map_or_else(package, |it| place(&it.text))?;
        // The last bracket opens the arguments, unless the paste has left those out.
        let call = call.text.as_str();
        let function =
            call.rsplit_once('(').filter(|it| !it.0.ends_with('.')).map_or(call, |it| it.0);
        let file_path = match (path.rsplit_once("k8s.io/kops/"), path.rfind("/cmd/kops/")) {
            (Some((_, relative)), _) => relative,
            (None, Some(at)) => &path[at + 1..],
            (None, None) => path,
        };
        let is_kops = (function.starts_with("k8s.io/kops/") && !function.contains("/vendor/"))
            || (function.starts_with("main.") && MARKS.top_folders.beginning(file_path).is_some());
        let function = function.rsplit('/').next().unwrap_or(function);
        is_kops.then(|| Frame {
            function: function.into(),
            file_path: file_path.into(),
            line_number,
        })
    });
    frames.take(MAX_FRAMES).collect()
}

/// `path.go:12 +0x3c`
fn place(text: &str) -> Option<(&str, u32)> {
    let (path, line) = text.split(" +0x").next()?.rsplit_once(':')?;
    Some((path, line.parse().ok()?))
        .filter(|_| path.ends_with(".go") || path.ends_with(".s") || path.ends_with(".c"))
}

//! Go panics: the line that names one, and the frames of its trace that are kops's.

use super::line::Line;

const TOP_FOLDERS: [&str; 9] = [
    "cmd/",
    "pkg/",
    "upup/",
    "util/",
    "nodeup/",
    "protokube/",
    "channels/",
    "dns-controller/",
    "dnsprovider/",
];

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    pub function: String,
    pub file_path: String,
    pub line_number: u32,
}

pub fn begins(text: &str) -> bool {
    text.starts_with("panic: ") || text.starts_with("fatal error: ")
}

/// How many of the lines after a panic's first are its trace.
pub fn trace_length(lines: &[Line]) -> usize {
    let is_trace = |text: &str| {
        text.is_empty()
            || ["[signal ", "goroutine ", "created by ", "panic", "runtime", "..."]
                .iter()
                .any(|start| text.starts_with(start))
            || place(text).is_some()
            || (text.ends_with(')') && !text.split('(').next().unwrap_or_default().contains(' '))
    };
    // A panic's value may have further lines before the trace begins.
    let opening =
        lines.iter().take(6).position(|line| line.text.starts_with("goroutine ")).unwrap_or(0);
    opening + lines[opening..].iter().take_while(|line| is_trace(&line.text)).count()
}

/// Innermost first.
pub fn kops_frames(trace: &[Line]) -> Vec<Frame> {
    let frames = trace.array_windows().filter_map(|[call, location]| {
        let (path, line_number) = place(&location.text)?;
        let function = call.text.rsplit_once('(').map_or(&*call.text, |(function, _)| function);
        let file_path = match (path.rsplit_once("k8s.io/kops/"), path.rfind("/cmd/kops/")) {
            (Some((_, relative)), _) => relative,
            (None, Some(at)) => &path[at + 1..],
            (None, None) => path,
        };
        let is_kops = (function.starts_with("k8s.io/kops/") && !function.contains("/vendor/"))
            || (function.starts_with("main.")
                && TOP_FOLDERS.iter().any(|folder| file_path.starts_with(folder)));
        let function = function.rsplit('/').next().unwrap_or(function);
        is_kops.then(|| Frame {
            function: function.into(),
            file_path: file_path.into(),
            line_number,
        })
    });
    frames.take(16).collect()
}

/// `path.go:12 +0x3c`
fn place(text: &str) -> Option<(&str, u32)> {
    let (path, line) = text.split(" +0x").next()?.rsplit_once(':')?;
    Some((path, line.parse().ok()?))
        .filter(|_| path.ends_with(".go") || path.ends_with(".s") || path.ends_with(".c"))
}

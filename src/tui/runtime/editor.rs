//! The user's editor. No shell sees a file's name.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::sources::text_of_file;

const FALLBACK: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// Returns when the editor has ended.
pub fn open(path: &Path, line: u64) -> Result<()> {
    let named = |name| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
    let editor = named("VISUAL").or_else(|| named("EDITOR")).unwrap_or(FALLBACK.into());
    // A path with spaces or backslashes is often not quoted.
    let whole = Path::new(&editor).is_file().then(|| vec![editor.clone()]);
    let words = whole.or_else(|| shlex::split(&editor)).unwrap_or_default();
    let (program, options) = words.split_first().context("set EDITOR to your editor's command")?;
    let mut command = Command::new(program);
    // A name that begins at the root is never taken for an option.
    command.args(options).args(arguments(program, &std::path::absolute(path)?, line));
    // Standard input may be a running command's output.
    if let Ok(terminal) = std::fs::File::options().read(true).write(true).open("/dev/tty") {
        command.stdin(terminal);
    }
    let status = command
        .status()
        .with_context(|| format!("cannot start `{editor}`; set EDITOR to your editor's command"))?;
    ensure!(status.success(), "`{editor}` ended with {status}");
    Ok(())
}

/// Opens a private copy of `text` under `name`, and returns what became of it.
pub fn open_copy(name: &str, text: &str, line: u64) -> Result<String> {
    let mut folder = tempfile::Builder::new();
    #[cfg(unix)]
    folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder = folder.prefix("kopsdex-").tempdir().context("cannot make a temporary folder")?;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    let name = name.replace(|c| !is_plain(c), "_");
    let path = folder.path().join(if name.trim_matches('.').is_empty() { "text" } else { &name });
    std::fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
    open(&path, line)?;
    Ok(text_of_file(&std::fs::read(&path)?))
}

/// An editor that is not known to take a line gets the file alone.
fn arguments(program: &str, path: &Path, line: u64) -> Vec<std::ffi::OsString> {
    let name = Path::new(program).file_stem().unwrap_or_default().to_string_lossy();
    let with_line = || format!("{}:{line}", path.display()).into();
    match &*name {
        "code" | "codium" | "cursor" => vec!["--wait".into(), "--goto".into(), with_line()],
        "subl" | "zed" => vec!["--wait".into(), with_line()],
        "hx" => vec![with_line()],
        "vi" | "vim" | "nvim" | "view" | "nano" | "pico" | "emacs" | "emacsclient" | "micro"
        | "kak" | "joe" | "mg" | "less" | "editor" => vec![format!("+{line}").into(), path.into()],
        _ => vec![path.into()],
    }
}

//! A ref of a git clone. Only the wanted blobs are read, because a partial clone may lack others.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use super::intake::{FileSink, Intake, as_commit};
use crate::index::selection;

const NO_GIT: &str = "cannot run git; install it, or point --from at a folder or a .tar.gz";

pub fn is_clone(path: &Path) -> bool {
    has_work_tree(path) || (path.join("HEAD").is_file() && path.join("objects").is_dir())
}

pub fn has_work_tree(path: &Path) -> bool {
    path.join(".git").exists()
}

fn git(clone: &Path) -> Command {
    let mut command = Command::new("git");
    // No fetching of missing blobs and no refreshing of the clone's own index.
    command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_OPTIONAL_LOCKS", "0");
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").stdin(Stdio::null());
    command.arg("-C").arg(clone);
    command
}

pub fn output_of(clone: &Path, arguments: &[&str]) -> Result<String> {
    let output = git(clone).args(arguments).output().context(NO_GIT)?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "git {} failed: {}", arguments[0], complaint.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The commit of the first of `names` that the clone has.
pub fn resolve(clone: &Path, names: &[String]) -> Result<String> {
    output_of(clone, &["rev-parse", "--git-dir"])?;
    let remote = names.iter().map(|name| format!("origin/{name}"));
    let found = names.iter().cloned().chain(remote).find_map(|name| {
        let commit = format!("{name}^{{commit}}");
        as_commit(
            &output_of(clone, &["rev-parse", "--verify", "--quiet", "--end-of-options", &commit])
                .ok()?,
        )
    });
    found.with_context(|| {
        let name = names.first().map_or("", String::as_str);
        format!(
            "{} has no tag, branch or commit {name}; `git fetch --tags` there may bring it",
            clone.display()
        )
    })
}

/// The tag, or else the branch, that is checked out.
pub fn head_name(clone: &Path) -> Option<String> {
    let tag = output_of(clone, &["describe", "--tags", "--exact-match"]);
    let name = tag.or_else(|_| output_of(clone, &["symbolic-ref", "--short", "HEAD"])).ok()?;
    Some(name.trim().into())
}

/// The checked-out commit, unless Go files differ from it: their lines would not fit a permalink.
pub fn clean_head(clone: &Path) -> Option<String> {
    let changes =
        output_of(clone, &["-c", "core.fsmonitor=false", "status", "--porcelain", "--", "*.go"])
            .ok()?;
    resolve(clone, &["HEAD".into()]).ok().filter(|_| changes.is_empty())
}

/// A regular file of a commit.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Blob {
    pub path: String,
    pub object: String,
}

pub fn read(clone: &Path, commit: &str, sink: FileSink) -> Result<()> {
    read_blobs(clone, &list(clone, commit, selection::is_wanted)?, sink)
}

/// The files of `commit` whose paths are wanted.
pub fn list(clone: &Path, commit: &str, is_wanted: fn(&str) -> bool) -> Result<Vec<Blob>> {
    let listing = output_of(clone, &["ls-tree", "-r", "-z", "--full-tree", commit])?;
    let rows = listing.split('\0').filter_map(|row| row.split_once('\t'));
    Ok(rows
        .filter(|(details, path)| details.starts_with("100") && is_wanted(path))
        .filter_map(|(details, path)| {
            Some(Blob { path: path.into(), object: details.rsplit(' ').next()?.into() })
        })
        .collect())
}

/// Hands over the blobs in their order.
pub fn read_blobs(clone: &Path, blobs: &[Blob], sink: FileSink) -> Result<()> {
    let mut command = git(clone);
    command
        .args(["cat-file", "--batch"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn().context(NO_GIT)?;
    let (mut requests, answers) = child.stdin.take().zip(child.stdout.take()).context(NO_GIT)?;
    let names: String = blobs.iter().flat_map(|blob| [&blob.object, "\n"]).collect();
    // From a thread, since git stops reading requests while its answers are unread.
    let writer = std::thread::spawn(move || requests.write_all(names.as_bytes()));
    let result = read_answers(BufReader::new(answers), blobs, sink);
    // With its output closed git ends by itself, and any failure has shown in `result`.
    let _ = (writer.join(), child.wait());
    result
}

fn read_answers(mut answers: impl BufRead, blobs: &[Blob], sink: FileSink) -> Result<()> {
    let mut intake = Intake::new(sink);
    for Blob { path, .. } in blobs {
        let mut header = String::new();
        answers.read_line(&mut header)?;
        let Some(size) = header.split_whitespace().nth(2).and_then(|size| size.parse().ok()) else {
            bail!(
                "the clone lacks the contents of {path}; check that version out once, or use a \
                 full clone"
            );
        };
        intake.take(path, size, answers.by_ref())?;
        answers
            .read_exact(&mut [0])
            .with_context(|| format!("git stopped in the middle of {path}"))?;
    }
    Ok(())
}

//! Go source in, error sites out.
//!
//! Files are parsed in parallel into drafts whose messages may still name constants of other
//! files. Once all are read, the drafts are folded into one [`Index`].

mod calls;
mod commands;
mod expression;
mod facts;
mod file_format;
mod go_file;
mod selection;
mod sinks;
pub mod sources;
mod syntax;
mod table;
#[cfg(test)]
pub mod tests;

use std::sync::mpsc;

use anyhow::{Result, ensure};
use rayon::prelude::*;

pub use calls::{CallGraph, function_key};
pub use commands::CommandTable;
pub use file_format::{Unreadable, read_about};
pub use table::{About, Index, Site};

use expression::Constants;
use go_file::GoFile;
use sources::SourceFile;
use table::IndexBuilder;

/// Holds back a fast reader, so that memory stays flat however large the tree is.
const QUEUED_FILES: usize = 32;
const MAX_SITES: usize = 200_000;

/// Takes each file of a tree; an error stops the reading.
pub type FileSink<'a> = &'a mut dyn FnMut(SourceFile) -> Result<()>;

/// Builds the index of `version` from the files that `read_tree` hands over. `read_tree` returns
/// the tree's commit, where it knows one.
pub fn build(
    version: &str,
    read_tree: impl FnOnce(FileSink) -> Result<Option<String>> + Send,
) -> Result<Index> {
    let (sender, receiver) = mpsc::sync_channel::<SourceFile>(QUEUED_FILES);
    // Its threads wait for the download, which in the shared pool would hold up searches and pastes.
    let pool = rayon::ThreadPoolBuilder::new().build()?;
    let mut commands = CommandTable::default();
    let (commit, files) = std::thread::scope(|scope| {
        let commands = &mut commands;
        let reader = scope.spawn(move || {
            read_tree(&mut |file| {
                if selection::is_command_doc(&file.path) {
                    commands.add_page(&file.path, &file.text);
                } else if !selection::is_generated(&file.text) {
                    sender.send(file)?;
                }
                Ok(())
            })
        });
        let files: Result<Vec<GoFile>> =
            pool.install(|| receiver.into_iter().par_bridge().map(GoFile::parse).collect());
        (reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), files)
    });
    let (mut files, commit) = (files?, commit?);
    files.sort_by(|a, b| a.path.cmp(&b.path));
    assemble(version, commit, &files, commands)
}

fn assemble(
    version: &str,
    commit: Option<String>,
    files: &[GoFile],
    commands: CommandTable,
) -> Result<Index> {
    let constants: Constants = files.iter().flat_map(GoFile::constants).collect();
    let mut builder = IndexBuilder::default();
    for file in files {
        let sites: Vec<_> =
            file.drafts.iter().filter_map(|draft| draft.finish(&constants)).collect();
        builder.add_file(file, &sites);
        ensure!(
            builder.site_count() <= MAX_SITES,
            "the tree has over {MAX_SITES} error sites; is it kops?"
        );
    }
    ensure!(
        builder.site_count() > 0,
        "found no Go error messages in {} Go files; point --from at the top of a kops source tree",
        files.len()
    );
    Ok(builder.finish(version, commit, commands))
}

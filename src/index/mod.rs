//! Go source in, error sites out.
//!
//! Files are parsed in parallel into drafts whose messages may still name constants of other
//! files. Once all are read, the drafts are folded into one [`Index`].

mod about;
mod builder;
mod calls;
mod expression;
mod facts;
mod file_format;
mod go_file;
mod loggers;
mod lookup;
mod modules;
pub mod outline;
pub mod selection;
mod sinks;
mod site;
mod snippets;
mod syntax;
mod table;
#[cfg(test)]
pub mod tests;
pub mod trees;

use std::sync::mpsc;

use anyhow::{Result, ensure};
use rayon::prelude::*;

pub use about::About;
pub use calls::{CallGraph, function_key};
pub use file_format::{Unreadable, read_about};
pub use lookup::Index;
pub use site::Site;
pub use trees::FileSink;

use crate::knowledge::programs::KOPS;
use builder::IndexBuilder;
use expression::Constants;
use go_file::GoFile;
use modules::Modules;
use trees::SourceFile;

/// Holds back a fast reader, so that memory stays flat however large the tree is.
const QUEUED_FILES: usize = 32;
const MAX_SITES: usize = 200_000;

/// Builds the index of a version of a Go program from the files that `read_tree` hands over.
/// `read_tree` returns the tree's commit, where it knows one.
pub fn build(
    program: &str,
    version: &str,
    read_tree: impl FnOnce(FileSink) -> Result<Option<String>> + Send,
) -> Result<Index> {
    if program == KOPS {
        return parse_tree(program, version, &Modules::of_kops(), read_tree);
    }
    // Parsing needs the module paths, and a `go.mod` may come last.
    let (mut modules, mut files) = (Modules::default(), Vec::new());
    let commit = read_tree(&mut |file| {
        if selection::is_module_file(&file.path) {
            modules.add(&file);
        } else {
            files.push(file);
        }
        Ok(())
    })?;
    parse_tree(program, version, &modules, |sink| {
        files.into_iter().try_for_each(sink).map(|()| commit)
    })
}

fn parse_tree(
    program: &str,
    version: &str,
    modules: &Modules,
    read_tree: impl FnOnce(FileSink) -> Result<Option<String>> + Send,
) -> Result<Index> {
    let (sender, receiver) = mpsc::sync_channel::<SourceFile>(QUEUED_FILES);
    // Its threads wait for the download, which in the shared pool would hold up searches and
    // pastes.
    let pool = rayon::ThreadPoolBuilder::new().build()?;
    let (commit, files) = std::thread::scope(|scope| {
        let reader = scope.spawn(move || {
            read_tree(&mut |file| {
                if file.path.ends_with(".go") && !selection::is_generated(&file.text) {
                    sender.send(file)?;
                }
                Ok(())
            })
        });
        let files: Result<Vec<GoFile>> = pool.install(|| {
            receiver.into_iter().par_bridge().map(|file| GoFile::parse(file, modules)).collect()
        });
        (reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), files)
    });
    let (mut files, commit) = (files?, commit?);
    files.sort_by(|a, b| a.path.cmp(&b.path));
    assemble(program, version, commit, &files)
}

fn assemble(
    program: &str,
    version: &str,
    commit: Option<String>,
    files: &[GoFile],
) -> Result<Index> {
    let constants: Constants = files.iter().flat_map(GoFile::constants).collect();
    let mut builder = IndexBuilder::new(program);
    for file in files {
        let sites: Vec<_> =
            file.drafts.iter().filter_map(|draft| draft.finish(&constants)).collect();
        builder.add_file(file, &sites);
        ensure!(
            builder.site_count() <= MAX_SITES,
            "the tree has over {MAX_SITES} error sites; is it {program}?"
        );
    }
    ensure!(
        builder.site_count() > 0,
        "found no Go error messages in {} Go files; point --from at the top of {program}'s \
         source tree",
        files.len()
    );
    Ok(builder.finish(version, commit))
}

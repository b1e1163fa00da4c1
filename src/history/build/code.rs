//! Where each file's messages, log calls and functions stand in each release.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::Serialize;

use crate::history::facts::{self, FileVersion, Function, LogCall, Mark};
use crate::history::release::Release;
use crate::history::releases::Releases;
use crate::history::table::{Kind, Writer};
use crate::index::outline::Outline;
use crate::index::trees::SourceFile;

/// Messages, each after its line.
type Messages = Vec<(u32, String)>;

pub struct ParsedFile {
    path: String,
    releases: Releases,
    outline: Outline,
    functions: Vec<(u32, Function)>,
}

impl ParsedFile {
    pub fn new(file: SourceFile, releases: Releases) -> Result<Self> {
        let is_live: Vec<bool> = file.text.lines().map(can_be_in_a_trace).collect();
        let path = file.path.clone();
        let outline = Outline::parse(file)?;
        let functions = outline.functions().iter().filter_map(|(name, first, last)| {
            Some((*first, Function::new(name, is_live.get(*first as usize - 1..*last as usize)?)))
        });
        Ok(Self { path, releases, functions: functions.collect(), outline })
    }

    fn log_calls(&self) -> Vec<(u32, LogCall)> {
        let calls = self.outline.log_calls.iter();
        calls
            .map(|call| (call.line, LogCall::new(&call.template, call.last_line - call.line)))
            .collect()
    }
}

/// A frame stands at a call, or at something that can panic.
fn can_be_in_a_trace(line: &str) -> bool {
    let line = line.trim_start();
    !line.starts_with("//") && line.contains(['(', '.', '[', '*', '/', '%'])
}

/// `files` are in order of path.
pub fn write(files: &[ParsedFile], releases: &[Release], table: &mut Writer) -> Result<()> {
    let mut borrowed = borrowed_messages(files, releases).into_iter();
    let mut by_shape: BTreeMap<String, BTreeMap<u16, Releases>> = BTreeMap::new();
    let mut by_name: BTreeMap<&str, BTreeSet<u16>> = BTreeMap::new();
    for (number, versions) in files.chunk_by(|a, b| a.path == b.path).enumerate() {
        let number = u16::try_from(number).context("the clone has over 65,535 Go files")?;
        let path = &versions[0].path;
        let mut messages = Vec::new();
        for (file, wordings) in versions.iter().zip(borrowed.by_ref()) {
            for (others, releases) in wordings {
                let mut marks = Vec::new();
                for (line, message) in file.outline.own_messages().iter().chain(&others) {
                    let shape = facts::shape(message);
                    marks.push((*line, Mark::of(&shape)));
                    *by_shape.entry(shape).or_default().entry(number).or_default() |= releases;
                }
                messages.push((marks, releases));
            }
        }
        let log_calls = versions.iter().map(|file| (file.log_calls(), file.releases));
        let functions = versions.iter().map(|file| (file.functions.clone(), file.releases));
        put_versions(table, Kind::Functions, path, functions)?;
        let has_messages = put_versions(table, Kind::Messages, path, messages.into_iter())?;
        let logs = put_versions(table, Kind::LogCalls, path, log_calls)?;
        if logs {
            by_name.entry(path.rsplit('/').next().unwrap_or(path)).or_default().insert(number);
        }
        if logs || has_messages {
            table.put(Kind::Path, &number.to_string(), path)?;
        }
    }
    for (shape, files) in by_shape {
        table.put(Kind::Message, &shape, &Vec::from_iter(files))?;
    }
    by_name.iter().try_for_each(|(name, numbers)| table.put(Kind::FileName, name, numbers))
}

/// For each file, the ways in which other files' constants word its messages, with their releases.
fn borrowed_messages(
    files: &[ParsedFile],
    releases: &[Release],
) -> Vec<BTreeMap<Messages, Releases>> {
    let of_release = |release: &Release| -> Vec<(usize, Messages)> {
        let present = files.iter().enumerate().filter(|(_, file)| file.releases.contains(*release));
        let (positions, outlines): (Vec<_>, Vec<_>) =
            present.map(|(position, file)| (position, &file.outline)).unzip();
        positions.into_iter().zip(Outline::borrowed_messages(&outlines)).collect()
    };
    let by_release: Vec<_> = releases.par_iter().map(of_release).collect();
    let mut by_file = vec![BTreeMap::<Messages, Releases>::new(); files.len()];
    for (release, found) in releases.iter().zip(by_release) {
        for (position, messages) in found {
            by_file[position].entry(messages).or_default().insert(*release);
        }
    }
    by_file
}

/// Versions with the same items become one. Says whether there was anything to store.
fn put_versions<T: Ord + Serialize>(
    table: &mut Writer,
    kind: Kind,
    path: &str,
    versions: impl Iterator<Item = (Vec<(u32, T)>, Releases)>,
) -> Result<bool> {
    let mut distinct: BTreeMap<Vec<(u32, T)>, Releases> = BTreeMap::new();
    for (mut items, releases) in versions.filter(|(items, _)| !items.is_empty()) {
        items.sort();
        items.dedup();
        *distinct.entry(items).or_default() |= releases;
    }
    let mut versions: Vec<_> =
        distinct.into_iter().map(|(items, releases)| FileVersion::new(releases, items)).collect();
    versions.sort_by_cached_key(|version| version.releases.first());
    if !versions.is_empty() {
        table.put_packed(kind, path, &versions)?;
    }
    Ok(!versions.is_empty())
}

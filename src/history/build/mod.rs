//! A clone of kops in, the history's bytes out. The same tags give the same bytes.

mod api_types;
mod cobra;
mod code;
mod lists;
mod names;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::release::Release;
use super::releases::Releases;
use super::table::{Kind, Writer};
use super::tags;
use crate::index::selection;
use crate::index::trees::SourceFile;
use crate::index::trees::git::{self, Blob};
use code::ParsedFile;
use names::Names;

/// Files read from git at a time, which bounds the source held in memory.
const BATCH: usize = 512;

pub struct Built {
    pub bytes: Vec<u8>,
    pub releases: usize,
    pub newest_tag: String,
    /// Distinct files, each of which was read once.
    pub files: usize,
}

/// `progress` hears how many files are read, and of how many.
pub fn run(clone: &Path, progress: &dyn Fn(usize, usize)) -> Result<Built> {
    let tags = tags::read(clone)?;
    let list = |tag: &tags::Tag| git::list(clone, &tag.commit, is_wanted);
    let trees: Vec<Vec<Blob>> = tags.par_iter().map(list).collect::<Result<_>>()?;
    let mut blobs: BTreeMap<Blob, Releases> = BTreeMap::new();
    for (position, tree) in trees.into_iter().enumerate() {
        for blob in tree {
            blobs.entry(blob).or_default().insert(Release(position as u16));
        }
    }

    let mut names = Names::default();
    for (blob, releases) in &blobs {
        if let Some(page) = docs_page(&blob.path) {
            names.add(Kind::DocsPage, page, *releases);
        }
    }
    let (blobs, releases): (Vec<Blob>, Vec<Releases>) =
        blobs.into_iter().filter(|(blob, _)| is_read(&blob.path)).unzip();
    let (mut code, mut commands, mut types) = (Vec::new(), Vec::new(), Vec::new());
    for (number, (batch, releases)) in blobs.chunks(BATCH).zip(releases.chunks(BATCH)).enumerate() {
        progress(number * BATCH, blobs.len());
        let files: Vec<_> = read(clone, batch)?.into_iter().zip(releases.to_vec()).collect();
        for (file, releases) in &files {
            lists::add(file, *releases, &mut names);
            commands.extend(cobra::read(file).map(|found| (found, *releases)));
            types.extend(api_types::read(file).map(|found| (found, *releases)));
        }
        let parsed = files
            .into_par_iter()
            .filter(|(file, _)| file.path.ends_with(".go") && !selection::is_generated(&file.text))
            .map(|(file, releases)| ParsedFile::new(file, releases));
        code.extend(parsed.collect::<Result<Vec<_>>>()?);
    }

    let releases: Vec<Release> = (0..tags.len() as u16).map(Release).collect();
    for &release in &releases {
        cobra::add(&of_release(&commands, release), release.into(), &mut names);
        api_types::add(&of_release(&types, release), release.into(), &mut names);
    }
    let mut table = Writer::default();
    let stored_tags: Vec<_> = tags.iter().map(|tag| (&tag.name, &tag.commit)).collect();
    table.put(Kind::Tags, "", &stored_tags)?;
    names.write(&mut table)?;
    code::write(&code, &releases, &mut table)?;
    let newest_tag = tags.last().map(|tag| tag.name.clone()).unwrap_or_default();
    Ok(Built { bytes: table.finish()?, releases: tags.len(), newest_tag, files: blobs.len() })
}

fn docs_page(path: &str) -> Option<&str> {
    path.strip_prefix("docs/")?.strip_suffix(".md")
}

fn is_read(path: &str) -> bool {
    selection::is_program_source(path) || cobra::is_command_doc(path)
}

fn is_wanted(path: &str) -> bool {
    !path.starts_with("vendor/") && (is_read(path) || docs_page(path).is_some())
}

fn read(clone: &Path, blobs: &[Blob]) -> Result<Vec<SourceFile>> {
    let mut files = Vec::new();
    git::read_blobs(clone, blobs, &mut |file| {
        files.push(file);
        Ok(())
    })?;
    Ok(files)
}

fn of_release<T>(files: &[(T, Releases)], release: Release) -> Vec<&T> {
    files.iter().filter(|(_, releases)| releases.contains(release)).map(|(file, _)| file).collect()
}

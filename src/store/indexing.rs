//! Getting a program's source from wherever the user says, and storing its index.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use url::Url;

use super::{DataFolder, Progress, Watcher, http, indexes};
use crate::history::Release;
use crate::index::trees::{archive, folder, git};
use crate::index::{self, About, FileSink};
use crate::knowledge::programs::KOPS;
use crate::message::version;

/// GitHub's archive of kops has about 35 MB.
const MAX_DOWNLOAD_BYTES: u64 = 512 << 20;

enum Tree<'a> {
    /// The first of these addresses that exists.
    Download(Vec<String>),
    Archive(&'a Path),
    Commit(&'a Path, String),
    Folder(&'a Path, Option<String>),
}

/// Where archives come from, fit to be shown.
pub fn download_host() -> String {
    http::shown(&kops_url())
}

fn kops_url() -> String {
    http::base_url("KOPSDEX_KOPS_URL", "https://github.com/kubernetes/kops")
}

/// Builds, stores and selects an index. The network is used only if `from` is absent or an address.
pub fn run(
    data: &DataFolder,
    name: Option<&str>,
    from: Option<&Path>,
    watcher: Watcher,
) -> Result<(About, PathBuf)> {
    // A minor is no tag, so it stands for its last patch. For a folder it is only a name.
    let release = name.and_then(Release::named).filter(|_| from.is_none_or(git::is_clone));
    let is_minor = name.is_some_and(|name| version::parse(name).is_none());
    let name = release.filter(|_| is_minor).map(Release::name).or(name);
    build(data, KOPS, name.filter(|name| *name != "latest" || from.is_some()), from, watcher)
}

/// The same for any Go program; its index replaces the one it had.
pub fn run_for(
    data: &DataFolder,
    program: &str,
    name: Option<&str>,
    from: &Path,
    watcher: Watcher,
) -> Result<(About, PathBuf)> {
    build(data, indexes::checked_program(program)?, name, Some(from), watcher)
}

fn build(
    data: &DataFolder,
    program: &str,
    name: Option<&str>,
    from: Option<&Path>,
    watcher: Watcher,
) -> Result<(About, PathBuf)> {
    data.path()?;
    let (name, tree) = locate(program, name.map(indexes::checked_name).transpose()?, from)?;
    let index = index::build(program, &name, |sink| {
        let mut files = 0;
        read(&tree, &format!("{program} has a version {name}"), watcher, &mut |file| {
            files += 1;
            watcher(Progress::Parsed { files })?;
            sink(file)
        })
    })?;
    watcher(Progress::Saving)?;
    let path = indexes::save(data, &index)?;
    Ok((index.about, path))
}

fn locate<'a>(
    program: &str,
    name: Option<String>,
    from: Option<&'a Path>,
) -> Result<(String, Tree<'a>)> {
    let Some(place) = from else {
        let name = name.map_or_else(latest_release, Ok)?;
        let folder =
            if version::release(&name).is_some() { "archive/refs/tags" } else { "archive" };
        let urls = version::spellings(&name)
            .iter()
            .map(|tag| format!("{}/{folder}/{tag}.tar.gz", kops_url()))
            .collect();
        return Ok((name, Tree::Download(urls)));
    };
    let text = place.to_string_lossy();
    let (found_name, tree) = if http::is_web_address(&text) {
        (name_of_archive(program, &text), Tree::Download(vec![text.into()]))
    } else if !place.is_dir() {
        ensure!(
            place.exists(),
            "{} does not exist; --from takes a git clone, a folder, a .tar.gz or its http(s) \
             address",
            http::shown(&text)
        );
        (name_of_archive(program, &text), Tree::Archive(place))
    } else if !git::is_clone(place) {
        let folder_name =
            || Some(place.canonicalize().ok()?.file_name()?.to_string_lossy().into_owned());
        (
            folder::declared_version(place).or_else(|| name_of_archive(program, &folder_name()?)),
            Tree::Folder(place, None),
        )
    } else if name.is_none() && git::has_work_tree(place) {
        (
            git::head_name(place).or_else(|| folder::declared_version(place)),
            Tree::Folder(place, git::clean_head(place)),
        )
    } else {
        let commit = git::resolve(place, &version::spellings(name.as_deref().unwrap_or("HEAD")))?;
        (name.is_none().then(|| git::head_name(place)).flatten(), Tree::Commit(place, commit))
    };
    let name = name.or_else(|| indexes::checked_name(&found_name?).ok());
    Ok((name.unwrap_or_else(|| "local".into()), tree))
}

/// `v1.30.4` for `.../kops-1.30.4.tar.gz`.
fn name_of_archive(program: &str, place: &str) -> Option<String> {
    let file = place.split(['?', '#']).next()?.rsplit(['/', '\\']).next()?;
    Some(
        file.trim_end_matches(".tar.gz")
            .trim_end_matches(".tgz")
            .trim_start_matches(&format!("{program}-"))
            .into(),
    )
}

/// `if_missing` is what the user should check if a download is not there.
fn read(tree: &Tree, if_missing: &str, watcher: Watcher, sink: FileSink) -> Result<Option<String>> {
    match tree {
        Tree::Folder(path, commit) => folder::read(path, sink).map(|()| commit.clone()),
        Tree::Commit(clone, commit) => {
            git::read(clone, commit, sink).map(|()| Some(commit.clone()))
        }
        Tree::Archive(path) => {
            let read = File::open(path)
                .map_err(anyhow::Error::from)
                .and_then(|file| archive::read(file, sink));
            read.with_context(|| format!("cannot index {}", path.display()))
        }
        Tree::Download(urls) => {
            for url in urls {
                if let Some(response) = http::get(url, http::MAX_REDIRECTS)? {
                    let read = http::download(response, MAX_DOWNLOAD_BYTES, watcher)
                        .and_then(|body| archive::read(body, sink));
                    return read.with_context(|| format!("cannot index {}", http::shown(url)));
                }
            }
            bail!("{} answered 404 Not Found; check that {if_missing}", http::shown(&urls[0]))
        }
    }
}

/// `/releases/latest` redirects to the tag's page, which spares the rate-limited API.
fn latest_release() -> Result<String> {
    let mut url = format!("{}/releases/latest", kops_url());
    for _ in 0..http::MAX_REDIRECTS {
        let response = http::get(&url, 0)?;
        let Some(target) = response.and_then(|response| {
            Some(response.headers().get("location")?.to_str().ok()?.to_owned())
        }) else {
            break;
        };
        if let Some((_, tag)) = target.rsplit_once("/tag/") {
            return indexes::checked_name(tag);
        }
        let Ok(next) = Url::parse(&url)?.join(&target) else { break };
        url = next.into();
    }
    bail!(
        "{}/releases/latest does not lead to a release; name a version, as in `kopsdex index \
         v1.36.2`",
        download_host()
    )
}

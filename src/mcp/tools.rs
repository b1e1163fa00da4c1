//! The four tools: what each takes, and what it does.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use rmcp::model::{Tool, ToolAnnotations};
use rmcp::schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::explanation::Explanation;
use super::records::{Detail, Match, Matches};
use crate::catalog::Catalog;
use crate::decode::{self, Decoder, Report};
use crate::nearer::load_nearer;
use crate::search::{Results, Searcher};
use crate::sources::is_standard_input;
use crate::store::layers::CatalogRequest;

const USUAL_MATCHES: usize = 10;
const MAX_MATCHES: usize = 50;

type Run = fn(CatalogRequest, Value) -> Result<Value>;

/// A tool's arguments.
trait Call: DeserializeOwned + JsonSchema + 'static {
    type Answer: Serialize + JsonSchema + 'static;

    fn answer(self, request: CatalogRequest) -> Result<Self::Answer>;
}

pub fn all() -> [(Tool, Run); 4] {
    [
        tool::<ExplainError>(
            "explain_error",
            "Find the root cause and the fix in the output of kops, of Terraform applying a kops \
             cluster, or of a program on a node. Takes one line or a whole log.",
        ),
        tool::<ExplainFiles>(
            "explain_files",
            "Find the root cause and the fix in log files, folders and archives, such as the \
             folder that `kops toolbox dump --dir` writes. Tells causes from their consequences.",
        ),
        tool::<SearchError>(
            "search_error",
            "Search kops's error messages, causes and known bugs by a few words. For an error \
             that was printed, use explain_error.",
        ),
        tool::<GetError>("get_error", "Get one record's advice and source by its slug."),
    ]
}

fn tool<C: Call>(name: &'static str, description: &'static str) -> (Tool, Run) {
    let tool = Tool::new(name, description, Arc::default())
        .with_input_schema::<C>()
        .with_output_schema::<C::Answer>()
        .annotate(ToolAnnotations::new().read_only(true).open_world(false));
    (tool, |request, arguments| {
        let call: C = serde_json::from_value(arguments).context("the arguments do not fit")?;
        Ok(serde_json::to_value(call.answer(request)?)?)
    })
}

#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
struct ExplainError {
    /// The output, unedited; with the command line above it, if that is known.
    text: String,
    /// The kops release that printed it, such as 1.30.4, if that is known.
    kops: Option<String>,
}

impl Call for ExplainError {
    type Answer = Explanation;

    fn answer(self, request: CatalogRequest) -> Result<Explanation> {
        explain(request, self.kops, |request, decoder| {
            let report = decoder.explain(&self.text);
            let report = load_nearer(request, &report).map_or(report, |it| it.explain(&self.text));
            Ok((report, Vec::new()))
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
struct ExplainFiles {
    /// Files, folders and archives (.tar, .gz, .zip), best as absolute paths.
    paths: Vec<PathBuf>,
    /// The cluster's kops release, such as 1.30.4, if that is known.
    kops: Option<String>,
}

impl Call for ExplainFiles {
    type Answer = Explanation;

    fn answer(self, request: CatalogRequest) -> Result<Explanation> {
        ensure!(!self.paths.is_empty(), "name at least one file or folder in `paths`");
        for path in &self.paths {
            // A pipe may never end, and standard input is the protocol's.
            let is_stream = path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir());
            ensure!(
                !is_stream && !is_standard_input(path),
                "{} is no file or folder; give text to explain_error",
                path.display()
            );
        }
        explain(request, self.kops, |_, decoder| {
            decode::read_paths(decoder, &self.paths, &mut std::io::empty(), None, &|_| {})
        })
    }
}

fn explain(
    mut request: CatalogRequest,
    kops: Option<String>,
    decode: impl FnOnce(&CatalogRequest, &Decoder) -> Result<(Report, Vec<String>)>,
) -> Result<Explanation> {
    request.kops = kops.filter(|name| !name.is_empty()).or(request.kops);
    let decoder = Decoder::new(load(&request)?);
    let (report, mut warnings) = decode(&request, &decoder)?;
    warnings.extend_from_slice(&decoder.catalog().warnings);
    Ok(Explanation::of(&report, &warnings))
}

#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
struct SearchError {
    /// Words in any order; also #tag, 'exact and !not.
    query: String,
    /// How many to list: 10 unless given, and at most 50.
    limit: Option<usize>,
}

impl Call for SearchError {
    type Answer = Matches;

    fn answer(self, request: CatalogRequest) -> Result<Matches> {
        let catalog = load(&request)?;
        let Results { rows, note, .. } = Searcher::new(catalog.clone()).search(&self.query);
        if let Some(note) = note {
            bail!("{note}");
        }
        let listed = rows.iter().take(self.limit.unwrap_or(USUAL_MATCHES).min(MAX_MATCHES));
        let matches = listed.map(|row| Match::of(catalog.entry(*row))).collect();
        Ok(Matches { total: rows.len(), matches })
    }
}

#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
struct GetError {
    /// A slug from another tool's result, or a record's id.
    slug: String,
}

impl Call for GetError {
    type Answer = Detail;

    fn answer(self, request: CatalogRequest) -> Result<Detail> {
        let catalog = load(&request)?;
        let entry = catalog.find(self.slug.trim()).first().copied();
        entry.map(Detail::of).with_context(|| {
            format!("no record is called {:?}; search_error lists slugs", self.slug)
        })
    }
}

/// Afresh for each call, so that a server that runs for days sees a new index or record.
fn load(request: &CatalogRequest) -> Result<Arc<Catalog>> {
    request.load_strictly().map(Arc::new)
}

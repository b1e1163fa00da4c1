//! `kopsdex sources`

use anyhow::{Result, ensure};

use super::arguments::SourceChange;
use super::document::{BOLD, PLAIN};
use super::outcome::Outcome;
use super::output::{Output, say};
use crate::catalog::{RecordSet, built_in};
use crate::store::layers::{CatalogRequest, read_records};
use crate::store::{errlookup, indexes, now};
use crate::text::{age, grouped};

type Row = [String; 7];

pub fn run(
    request: &CatalogRequest,
    change: Option<SourceChange>,
    out: &mut Output,
) -> Result<Outcome> {
    match change {
        None => write_table(&rows(request)?, out)?,
        Some(SourceChange::Use { version }) => {
            let stored = indexes::find(&request.folder, &version)?;
            stored.open()?;
            indexes::select(&request.folder, &stored.version)?;
            out.line(&format!("Now using kops {}.", stored.version))?;
        }
        Some(SourceChange::Remove { name }) if name.eq_ignore_ascii_case("errlookup") => {
            ensure!(
                errlookup::remove(&request.folder)?,
                "ErrLookup's records were never synced, so there is nothing to remove"
            );
            out.line("Removed ErrLookup's records.")?;
        }
        Some(SourceChange::Remove { name }) => {
            ensure!(
                !["built-in", "seeds", "yours"].contains(&&*name),
                "only an indexed version or `errlookup` can be removed; kopsdex never \
                 deletes your own files"
            );
            let stored = indexes::find(&request.folder, &name)?;
            indexes::remove(&stored)?;
            out.line(&format!("Removed the index of kops {}.", stored.version))?;
        }
    }
    Ok(Outcome::Found)
}

fn row_of(name: &str, set: &RecordSet, commit: &str, age: &str, place: &str) -> Row {
    let causes = set.records.iter().filter(|(record, _)| record.is_cause()).count();
    set.faults.iter().for_each(|fault| say(&format!("warning: {fault}")));
    ["*", name, &grouped(set.records.len() - causes), &grouped(causes), commit, age, place]
        .map(String::from)
}

/// The commit that most records of a set describe.
fn commit_of(set: &RecordSet) -> String {
    let mut commits: Vec<&str> =
        set.records.iter().filter_map(|(record, _)| record.place.analyzed_sha.get(..10)).collect();
    commits.sort_unstable();
    commits.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map_or("-", |same| same[0]).into()
}

fn rows(request: &CatalogRequest) -> Result<Vec<Row>> {
    let mut rows =
        vec![["", "NAME", "RECORDS", "CAUSES", "COMMIT", "AGE", "PLACE"].map(String::from)];
    for (name, set) in
        [("built-in", built_in::BuiltIn::all().records()), ("seeds", built_in::seeds())]
    {
        rows.push(row_of(name, &set, &commit_of(&set), "-", "compiled in"));
    }
    let in_use = request.kops.as_ref().map_or_else(
        || indexes::selected(&request.folder),
        |name| indexes::find(&request.folder, name).ok(),
    );
    for stored in indexes::list(&request.folder) {
        let mark = if in_use.as_ref().is_some_and(|used| used.version == stored.version) {
            "*"
        } else {
            ""
        };
        let about = stored
            .open()
            .map(|index| index.about)
            .inspect_err(|fault| say(&format!("warning: {fault:#}")))
            .ok();
        let sites = about.as_ref().map_or("unreadable".into(), |about| grouped(about.sites));
        let commit =
            about.as_ref().and_then(|about| about.commit.as_ref()?.get(..10)).unwrap_or("-");
        let built =
            about.as_ref().map_or("-".into(), |about| age(now().saturating_sub(about.built_at)));
        rows.push(
            [
                mark,
                &stored.version,
                &sites,
                "0",
                commit,
                &built,
                &stored.path.display().to_string(),
            ]
            .map(String::from),
        );
    }
    match errlookup::load(&request.folder) {
        Ok(Some(synced)) => {
            let place =
                format!("{} (dataset {})", synced.path.display(), synced.header.dataset_version);
            rows.push(row_of(
                "errlookup",
                &synced.records,
                &commit_of(&synced.records),
                &age(now().saturating_sub(synced.header.synced_at)),
                &place,
            ));
        }
        Ok(None) => {}
        Err(fault) => say(&format!("warning: {fault:#}")),
    }
    for path in request.user_paths() {
        let set = read_records(std::slice::from_ref(&path))?;
        let changed = path
            .metadata()
            .and_then(|about| about.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        rows.push(row_of(
            "yours",
            &set,
            &commit_of(&set),
            &changed.map_or("-".into(), |time| age(time.as_secs())),
            &path.display().to_string(),
        ));
    }
    Ok(rows)
}

fn write_table(rows: &[Row], out: &mut Output) -> Result<()> {
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    for (number, row) in rows.iter().enumerate() {
        let cells: Vec<String> = row
            .iter()
            .enumerate()
            .map(|(column, cell)| format!("{cell:0$}", width(column)))
            .collect();
        out.styled(if number == 0 { BOLD } else { PLAIN }, cells.join("  ").trim_end())?;
        out.line("")?;
    }
    Ok(out.line(
        "\n* in use. `kopsdex index [VERSION]` adds a kops version, and `kopsdex sync` \
         ErrLookup's records.",
    )?)
}

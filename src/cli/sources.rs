//! `kopsdex sources`

use anyhow::{Result, ensure};

use super::arguments::SourceChange;
use super::document::{BOLD, PLAIN};
use super::outcome::Outcome;
use super::output::{Output, say};
use crate::catalog::{RecordSet, built_in};
use crate::knowledge::programs::KOPS;
use crate::store::indexes::{self, Stored};
use crate::store::layers::{CatalogRequest, read_records};
use crate::store::{errlookup, now};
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
            let stored = find(request, &version)?;
            ensure!(
                stored.program == KOPS,
                "{version} is in use already, as every indexed program is"
            );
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
                !indexes::OTHER_SOURCES.contains(&&*name),
                "only an indexed version or `errlookup` can be removed; kopsdex never \
                 deletes your own files"
            );
            let stored = find(request, &name)?;
            indexes::remove(&stored)?;
            let name = format!("{} {}", stored.program, stored.version);
            out.line(&format!("Removed the index of {}.", name.trim_end()))?;
        }
    }
    Ok(Outcome::Found)
}

/// A version of kops, or else another program.
fn find(request: &CatalogRequest, name: &str) -> Result<Stored> {
    indexes::find(&request.folder, name).or_else(|fault| {
        let mut programs = indexes::programs(&request.folder).into_iter();
        programs.find(|stored| stored.program == name).ok_or(fault)
    })
}

fn row_of_index(stored: &Stored, is_in_use: bool) -> Row {
    let mut place = stored.path.display().to_string();
    let (sites, commit, built) = match stored.open().map(|index| index.about) {
        Ok(about) => {
            if stored.program != KOPS {
                place += &format!(" (version {})", about.version);
            }
            let commit = about.commit.as_ref().and_then(|commit| commit.get(..10)).unwrap_or("-");
            (grouped(about.sites), commit.to_owned(), age(now().saturating_sub(about.built_at)))
        }
        Err(fault) => {
            say(&format!("warning: {fault:#}"));
            ("unreadable".into(), "-".into(), "-".into())
        }
    };
    let mark = if is_in_use { "*" } else { "" };
    [mark, stored.name(), &sites, "0", &commit, &built, &place].map(String::from)
}

fn row_of(name: &str, set: &RecordSet, age: &str, place: &str) -> Row {
    let causes = set.records.iter().filter(|(record, _)| record.is_cause()).count();
    set.faults.iter().for_each(|fault| say(&format!("warning: {fault}")));
    ["*", name, &grouped(set.records.len() - causes), &grouped(causes), commit_of(set), age, place]
        .map(String::from)
}

/// The commit that most records of a set describe.
fn commit_of(set: &RecordSet) -> &str {
    let mut commits: Vec<&str> =
        set.records.iter().filter_map(|(record, _)| record.place.analyzed_sha.get(..10)).collect();
    commits.sort_unstable();
    commits.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map_or("-", |same| same[0])
}

fn rows(request: &CatalogRequest) -> Result<Vec<Row>> {
    let mut rows =
        vec![["", "NAME", "RECORDS", "CAUSES", "COMMIT", "AGE", "PLACE"].map(String::from)];
    for (name, set) in
        [("built-in", built_in::BuiltIn::all().records()), ("seeds", built_in::seeds())]
    {
        rows.push(row_of(name, &set, "-", "compiled in"));
    }
    let in_use = request.kops_index().ok().flatten().map(|stored| stored.version);
    for stored in indexes::list(&request.folder) {
        rows.push(row_of_index(&stored, in_use.as_ref() == Some(&stored.version)));
    }
    rows.extend(indexes::programs(&request.folder).iter().map(|stored| row_of_index(stored, true)));
    match errlookup::load(&request.folder) {
        Ok(Some(synced)) => {
            let place =
                format!("{} (dataset {})", synced.path.display(), synced.header.dataset_version);
            rows.push(row_of(
                "errlookup",
                &synced.records,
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

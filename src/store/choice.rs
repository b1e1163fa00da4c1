//! Which stored index suits a release of kops.

use anyhow::Result;

use super::DataFolder;
use super::indexes::{self, Stored};
use crate::history::{Release, Releases};
use crate::message::version;

/// How near an index is to some releases; a later variant is nearer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    None,
    Minor,
    Release,
}

fn fit(stored: &Stored, releases: &Releases) -> Fit {
    let Some(own) = version::parse(&stored.version) else { return Fit::None };
    let fits = releases.iter().map(|release| match release.minor() {
        _ if *release.version() == own => Fit::Release,
        minor if minor == (own.major, own.minor) => Fit::Minor,
        _ => Fit::None,
    });
    fits.max().unwrap_or(Fit::None)
}

/// The newest of the indexes that fit best, if they fit better than the selected one.
pub fn better_for(folder: &DataFolder, releases: &Releases) -> Option<Stored> {
    let selected = indexes::selected(folder).map_or(Fit::None, |stored| fit(&stored, releases));
    let oldest_first = indexes::list(folder).into_iter().rev();
    let best = oldest_first.max_by_key(|stored| fit(stored, releases))?;
    (fit(&best, releases) > selected).then_some(best)
}

/// The index for `--kops name`: its own, else one of its minor, else the selected one. Only a
/// release that the history knows can do without its own.
pub fn for_name(folder: &DataFolder, name: &str) -> Result<Option<Stored>> {
    match (indexes::find(folder, name), Release::named(name)) {
        (Ok(own), _) => Ok(Some(own)),
        (Err(_), Some(release)) => {
            Ok(better_for(folder, &release.into()).or_else(|| indexes::selected(folder)))
        }
        (Err(fault), None) => Err(fault),
    }
}

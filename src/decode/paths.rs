//! Decodes files, folders and archives: each source by itself, and then all together.

use std::io::Read;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::blocks::Origin;
use super::decoder::Decoder;
use super::diagnosis::{Diagnosis, Report};
use super::session::Session;
use crate::knowledge::programs::Program;
use crate::sources::{Progress, Reading, STANDARD_INPUT, Source};

/// `-` among the paths is `standard_input`; `program` wrote them all, if the user says so. Also
/// returns what could not be read.
pub fn read_paths(
    decoder: &Decoder,
    paths: &[PathBuf],
    standard_input: &mut dyn Read,
    program: Option<&'static Program>,
    progress: &dyn Fn(Progress),
) -> Result<(Report, Vec<String>)> {
    let decode = |mut source: Source| {
        let name = &source.name;
        let is_named = paths.iter().any(|path| path == Path::new(name));
        (is_named || Origin::is_worth_reading(name)).then_some(())?;
        let first = source.next()?;
        let name = &source.name;
        let origin = if name == STANDARD_INPUT { Origin::default() } else { Origin::of_file(name) };
        let mut session = Session::of(origin.told(program), decoder);
        [first].into_iter().chain(source).for_each(|piece| session.push(&piece));
        Some(session.finish())
    };
    let mut diagnosis = Diagnosis::new(&decoder.matcher);
    let workers = std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
    let reading = Reading { paths, standard_input, workers, progress };
    let warnings =
        reading.run(decode, |found| found.into_iter().for_each(|it| diagnosis.merge(it)))?;
    Ok((diagnosis.report(), warnings))
}

//! What types of event do these files hold?

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;

use super::census::Census;
use super::maskable;
use crate::basics::error::{Error, Result};
use crate::basics::path;
use crate::model::Concern;
use crate::store::{self, RootRequest, Run, Selection, Store};

/// It names standard input in place of a file.
const STANDARD_INPUT: &str = "-";

/// The inputs to count.
pub struct TypesRequest {
    /// Each is a file, a pattern with wildcards, a session's id or `-`.
    pub inputs: Vec<String>,
    /// Where to look for the ids.
    pub roots: RootRequest,
    pub last_among: Selection,
}

/// The counts over all the inputs that could be read.
#[derive(Default, Serialize)]
pub struct TypesResponse {
    #[serde(flatten)]
    pub census: Census,
    #[serde(skip)]
    pub files: usize,
}

maskable!(TypesResponse { census } except { files });

/// It takes no store, since named files need no root. An input that cannot be read is a failure of the run.
pub fn types(run: &Run, request: &TypesRequest) -> TypesResponse {
    run.rely_on(&[Concern::Text]);
    run.warn_of_all_damage();
    let mut paths = Vec::new();
    for input in &request.inputs {
        match files_named_by(run, request, input) {
            Ok(named) => paths.extend(named),
            Err(error) => run.problems.fail(error),
        }
    }
    run.plan(paths.iter().filter_map(|path| path.metadata().ok()).map(|metadata| metadata.len()).sum());
    let mut response = TypesResponse::default();
    for counted in paths.par_iter().map(|path| count(run, path)).collect::<Vec<_>>() {
        match counted {
            Ok(census) => {
                response.census.add(census);
                response.files += 1;
            }
            Err(error) => run.problems.fail(error),
        }
    }
    response
}

fn files_named_by(run: &Run, request: &TypesRequest, input: &str) -> Result<Vec<PathBuf>> {
    let path = path::expand(Path::new(input));
    if path.is_dir() {
        let hint = "name its files, or use `cclog stats --root` for a config folder";
        return Err(Error::bad_request(format!("{input} is a folder")).hint(hint));
    }
    if input == STANDARD_INPUT || path.exists() {
        return Ok(vec![path]);
    }
    // Windows shells leave wildcards to the program.
    if input.contains(['*', '?']) {
        return files_matching(&path).map_err(|error| error.about(input));
    }
    let (store, place) = Store::open_at(run, &request.roots, input, &request.last_among)?;
    Ok(vec![store[place.file].path().to_owned()])
}

fn files_matching(pattern: &Path) -> Result<Vec<PathBuf>> {
    // Brackets are common in folder names, and are no wildcard on Windows.
    let pattern = pattern.to_string_lossy().replace('[', "[[]");
    let options = glob::MatchOptions { case_sensitive: !cfg!(windows), ..Default::default() };
    let mut files = Vec::new();
    for found in glob::glob_with(&pattern, options).map_err(|error| Error::bad_request(error.to_string()))? {
        let path = found.map_err(|error| Error::system("could not list its files", error.into()))?;
        if path.is_file() {
            files.push(path);
        }
    }
    if files.is_empty() { Err(Error::not_found("no file matches")) } else { Ok(files) }
}

fn count(run: &Run, path: &Path) -> Result<Census> {
    let mut census = Census::default();
    let read = if path.as_os_str() == STANDARD_INPUT {
        store::read_stream(run, Path::new("standard input"), io::stdin(), |event| census.see(event))?
    } else {
        let file =
            File::open(path).map_err(|error| Error::system(format!("could not read {}", path.display()), error))?;
        store::read_stream(run, path, file, |event| census.see(event))?
    };
    census.finish(read.agent, &read.report, read.bytes);
    Ok(census)
}

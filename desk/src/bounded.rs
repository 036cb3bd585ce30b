//! Reads a file or a response whole, and stops at a limit. A stated length is not trusted: a pipe has none.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

pub(crate) const MEGABYTE: usize = 1_000_000;

pub(crate) fn read_file(path: &Path, most_bytes: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most_bytes as u64 + 1).read_to_end(&mut bytes)?;
    check_size("the file", bytes.len(), most_bytes).map_err(io::Error::other)?;
    Ok(bytes)
}

/// The inner error says that the body is too long.
pub(crate) async fn read_body(
    mut response: reqwest::Response,
    most_bytes: usize,
) -> reqwest::Result<Result<Vec<u8>, String>> {
    let mut bytes = Vec::new();
    while bytes.len() <= most_bytes
        && let Some(chunk) = response.chunk().await?
    {
        bytes.extend(chunk);
    }
    Ok(check_size("it", bytes.len(), most_bytes).map(|()| bytes))
}

pub(crate) fn check_size(subject: &str, bytes: usize, most_bytes: usize) -> Result<(), String> {
    let megabytes = most_bytes as f64 / MEGABYTE as f64;
    (bytes <= most_bytes).then_some(()).ok_or_else(|| format!("{subject} is over {megabytes} MB, which is the limit"))
}

//! Reads the policy folder, parsing only the files that changed, and writes a file into it.

use super::{
    index::Entry,
    markdown::{self, MAX_PARAGRAPH_CHARS, MAX_PARAGRAPHS},
};
use crate::DeskError;
use domain::policy::Document;
use std::{
    collections::BTreeMap,
    fs,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, SystemTime},
};

const MAX_BYTES: u64 = 16_000_000;
const MAX_FILES: usize = 20_000;
/// The Markdown parser holds some 50 bytes for each. This also bounds how deep quotes and lists can nest.
const MAX_MARKS: usize = 1_000_000;
const MAX_STEM_CHARS: usize = 80;
/// The coarsest clock of a file system: two writes this close may leave the same time on a file.
const CLOCK_TICK: Duration = Duration::from_secs(2);

pub(super) struct PolicyFile {
    path: PathBuf,
    /// The size and time that vouch for the text, once no further write could leave them unchanged.
    stamp: Mutex<Option<Stamp>>,
    pub document: Document,
    pub entries: Vec<Arc<Entry>>,
}

type Stamp = (u64, SystemTime);

/// The folder's files by stem. One that has not changed is the very one from `known`.
pub(super) fn read(folder: &Path, known: &[Arc<PolicyFile>]) -> Result<Vec<Arc<PolicyFile>>, DeskError> {
    let listed = list(folder)?;
    let too_much = |cause: String| DeskError::Setup(format!("{}: {cause}", folder.display()));
    check_bytes(listed.values().map(|(_, (bytes, _))| bytes).sum()).map_err(too_much)?;
    let mut files = Vec::new();
    for (stem, (path, stamp)) in listed {
        let known = known.binary_search_by(|file| file.document.stem.cmp(&stem)).ok().map(|at| &known[at]);
        let file = match known.filter(|file| file.path == path) {
            Some(file) if *file.stamp() == Some(stamp) => file.clone(),
            known => {
                let settled = !stamp.1.elapsed().is_ok_and(|age| age < CLOCK_TICK);
                let text = markdown::tidy(&markdown::decode(&fs::read(&path).map_err(DeskError::io(&path))?));
                let file = match known.filter(|file| file.document.markdown == text) {
                    Some(file) => file.clone(),
                    None => {
                        let document = parse_within_limits(&stem, text, &files).map_err(too_much)?;
                        let entries =
                            (0..document.paragraphs.len()).filter_map(|at| Entry::new(&document.paragraphs, at));
                        let entries = entries.map(Arc::new).collect();
                        Arc::new(PolicyFile { path, stamp: Mutex::default(), document, entries })
                    }
                };
                *file.stamp() = settled.then_some(stamp);
                file
            }
        };
        files.push(file);
    }
    Ok(files)
}

impl PolicyFile {
    fn stamp(&self) -> std::sync::MutexGuard<'_, Option<Stamp>> {
        self.stamp.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn list(folder: &Path) -> Result<BTreeMap<String, (PathBuf, Stamp)>, DeskError> {
    let mut listed = BTreeMap::new();
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(listed),
        entries => entries.map_err(DeskError::io(folder))?,
    };
    for entry in entries {
        let path = entry.map_err(DeskError::io(folder))?.path();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        // Editors keep their locks and backups under such names.
        if stem.starts_with(['.', '~']) || (extension != "md" && extension != "markdown") {
            continue;
        }
        let metadata = match fs::metadata(&path) {
            Ok(metadata) if metadata.is_file() => metadata,
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(DeskError::io(&path)(error)),
            _ => continue,
        };
        let stamp = (metadata.len(), metadata.modified().map_err(DeskError::io(&path))?);
        if let Some((twin, _)) = listed.insert(stem, (path.clone(), stamp)) {
            let (twin, path) = (twin.display(), path.display());
            return Err(DeskError::Setup(format!("{twin} and {path} would share paragraph ids; rename one of them")));
        }
    }
    Ok(listed)
}

fn check_bytes(bytes: u64) -> Result<(), String> {
    let megabytes = MAX_BYTES / 1_000_000;
    (bytes <= MAX_BYTES).then_some(()).ok_or(format!("the policy files may hold {megabytes} MB in all; shorten them"))
}

fn parse_within_limits(stem: &str, text: String, others: &[Arc<PolicyFile>]) -> Result<Document, String> {
    if others.len() >= MAX_FILES {
        return Err(format!("there may be {MAX_FILES} policy files; join some"));
    }
    if text.bytes().filter(|byte| b"\n\\`*_+-|#!&<>[]().".contains(byte)).count() > MAX_MARKS {
        return Err(format!("{stem} has over {MAX_MARKS} line ends and Markdown marks; split it"));
    }
    let document = markdown::parse(stem, text);
    let elsewhere: usize = others.iter().map(|file| file.document.paragraphs.len()).sum();
    if elsewhere + document.paragraphs.len() > MAX_PARAGRAPHS {
        return Err(format!("the policy files may hold {MAX_PARAGRAPHS} paragraphs in all; shorten them"));
    }
    match document.paragraphs.iter().find(|paragraph| paragraph.text.chars().count() > MAX_PARAGRAPH_CHARS) {
        Some(long) => Err(format!("paragraph {} is over {MAX_PARAGRAPH_CHARS} characters; add blank lines", long.id)),
        None => Ok(document),
    }
}

pub(super) fn save(
    folder: &Path,
    files: &[Arc<PolicyFile>],
    stem: &str,
    text: &str,
    based_on: Option<&str>,
) -> Result<Document, DeskError> {
    let (existing, others): (Vec<_>, Vec<_>) = files.iter().cloned().partition(|file| file.document.stem == stem);
    let path = match (existing.first(), based_on) {
        (Some(file), Some(before)) if file.document.markdown == markdown::tidy(before) => file.path.clone(),
        (None, None) => new_path(folder, stem, &others)?,
        (Some(_), None) => return Err(DeskError::Invalid(format!("There is already a policy named {stem}."))),
        (_, Some(_)) => {
            return Err(DeskError::Invalid("This policy has changed since you opened it. Reload it first.".to_owned()));
        }
    };
    let refused = |cause: String| DeskError::Invalid(format!("Not saved: {cause}."));
    let elsewhere: usize = others.iter().map(|file| file.document.markdown.len()).sum();
    check_bytes((elsewhere + text.len()) as u64).map_err(refused)?;
    let document = parse_within_limits(stem, markdown::tidy(text), &others).map_err(refused)?;
    replace(folder, &path, &document.markdown).map_err(DeskError::io(&path))?;
    Ok(document)
}

fn new_path(folder: &Path, stem: &str, others: &[Arc<PolicyFile>]) -> Result<PathBuf, DeskError> {
    let is_plain =
        |c: char| c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c) || "-_".contains(c);
    if !(1..=MAX_STEM_CHARS).contains(&stem.chars().count()) || !stem.chars().all(is_plain) {
        return Err(DeskError::Invalid(format!("A policy's name has 1 to {MAX_STEM_CHARS} letters, digits, - or _.")));
    }
    // Some file systems would overwrite a name that differs only in case.
    match others.iter().find(|file| file.document.stem.to_lowercase() == stem.to_lowercase()) {
        Some(twin) => Err(DeskError::Invalid(format!("There is already a policy named {}.", twin.document.stem))),
        None => Ok(folder.join(format!("{stem}.md"))),
    }
}

/// A reader sees the old text or the new, never a part.
fn replace(folder: &Path, path: &Path, text: &str) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

//! Case files, from disk or from the binary.

use super::case::{Case, PolicyFiles};
use crate::{
    DeskError,
    bounded::{MEGABYTE, check_size, read_file},
};
use include_dir::{Dir, include_dir};
use std::{
    cell::Cell,
    collections::{BTreeSet, HashMap, HashSet},
    fs, io,
    path::{Path, PathBuf},
};

static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/../evals");
/// It repeats cases of the other files.
const QUICK: &str = "quick.jsonl";
const MAX_FILE_BYTES: usize = 16 * MEGABYTE;
const MAX_LINE_BYTES: usize = MEGABYTE / 4;
const MAX_CASES: usize = 10_000;
/// Each case holds its own copy of the policies that it names.
const MAX_SUITE_BYTES: usize = 64 * MEGABYTE;

#[derive(Debug, Clone)]
pub struct Suite {
    pub(super) name: String,
    pub(super) cases: Vec<Case>,
}

#[derive(Clone, Copy)]
enum Source {
    Disk,
    Binary,
}

impl Suite {
    pub fn shipped() -> Result<Self, DeskError> {
        let mut files = Source::Binary.files(Path::new(""), "jsonl").map_err(DeskError::io(Path::new("evals")))?;
        files.retain(|path| !path.ends_with(QUICK));
        Self::load("shipped suite".to_owned(), Source::Binary, &files)
    }

    pub fn read(files: &[PathBuf]) -> Result<Self, DeskError> {
        let names: Vec<String> = files.iter().map(|path| file_name(path)).collect();
        Self::load(names.join(", "), Source::Disk, files)
    }

    fn load(name: String, source: Source, files: &[PathBuf]) -> Result<Self, DeskError> {
        let (mut cases, bytes_read) = (Vec::new(), Cell::new(0));
        for path in files {
            cases.extend(source.cases(path, &bytes_read)?);
            if cases.len() > MAX_CASES {
                return Err(DeskError::Invalid(format!("{}: a run takes {MAX_CASES} cases at most", path.display())));
            }
        }
        // An id names its case when two runs are compared, so no two may be the same.
        let (mut ids, mut repeats) = (HashSet::new(), HashMap::new());
        for case in &mut cases {
            let id = case.id.clone();
            let repeat = repeats.entry(id.clone()).or_insert(1);
            while !ids.insert(case.id.clone()) {
                *repeat += 1;
                case.id = format!("{id} ({repeat})");
            }
        }
        Ok(Self { name, cases })
    }

    /// Keeps only the cases of these kinds. With none named, it keeps all.
    pub fn of_kinds(mut self, kinds: &[String]) -> Result<Self, DeskError> {
        if let Some(unknown) = kinds.iter().find(|kind| !self.kinds().contains(&kind.as_str())) {
            let known = self.kinds().join(", ");
            return Err(DeskError::Invalid(format!("no case is of the kind {unknown:?}; the kinds are {known}")));
        }
        if !kinds.is_empty() {
            self.cases.retain(|case| kinds.contains(&case.kind));
            self.name = format!("{} ({})", self.name, kinds.join(", "));
        }
        Ok(self)
    }

    pub fn case_count(&self) -> usize {
        self.cases.len()
    }

    /// In the order in which they first appear.
    pub(super) fn kinds(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        self.cases.iter().map(|case| case.kind.as_str()).filter(|kind| seen.insert(*kind)).collect()
    }

    /// Keys that mean nothing here, so that nobody takes one for a check that passed.
    pub fn ignored_keys(&self) -> BTreeSet<&str> {
        self.cases.iter().flat_map(|case| &case.ignored_keys).map(String::as_str).collect()
    }
}

impl Source {
    fn cases(self, path: &Path, bytes_read: &Cell<usize>) -> Result<Vec<Case>, DeskError> {
        let text = self.text(path, bytes_read).map_err(DeskError::io(path))?;
        let beside = path.parent().unwrap_or(path);
        let parse = |(line, number): (&str, usize)| {
            let place = format!("{}:{number}", file_name(path));
            check_size("the line", line.len(), MAX_LINE_BYTES)
                .and_then(|()| serde_json::from_str(line).map_err(|error| not_json(&error)))
                .and_then(|value| Case::parse(value, &place, |folder| self.policies(&beside.join(folder), bytes_read)))
                .map_err(|cause| DeskError::Invalid(format!("{}:{number}: {cause}", path.display())))
        };
        let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let cases: Vec<Case> = lines.take(MAX_CASES + 1).map(parse).collect::<Result<_, _>>()?;
        if cases.is_empty() {
            return Err(DeskError::Invalid(format!("{}: the file holds no cases", path.display())));
        }
        Ok(cases)
    }

    fn policies(self, folder: &Path, bytes_read: &Cell<usize>) -> Result<PolicyFiles, String> {
        let failed = |path: &Path, error| DeskError::io(path)(error).to_string();
        let mut policies = PolicyFiles::new();
        for path in self.files(folder, "md").map_err(|error| failed(folder, error))? {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            policies.insert(stem, self.text(&path, bytes_read).map_err(|error| failed(&path, error))?);
        }
        if policies.is_empty() { Err(format!("{} holds no .md files", folder.display())) } else { Ok(policies) }
    }

    fn files(self, folder: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
        let mut paths: Vec<PathBuf> = match self {
            Self::Disk => fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?,
            Self::Binary => {
                SHIPPED.get_dir(folder).unwrap_or(&SHIPPED).files().map(|file| file.path().into()).collect()
            }
        };
        paths.retain(|path| path.extension().is_some_and(|found| found == extension));
        paths.sort();
        Ok(paths)
    }

    fn text(self, path: &Path, bytes_read: &Cell<usize>) -> io::Result<String> {
        let bytes = match self {
            Self::Disk => read_file(path, MAX_FILE_BYTES)?,
            Self::Binary => SHIPPED.get_file(path).ok_or(io::ErrorKind::NotFound)?.contents().to_vec(),
        };
        bytes_read.update(|before| before + bytes.len());
        check_size("the text of all cases with their policies", bytes_read.get(), MAX_SUITE_BYTES)
            .map_err(io::Error::other)?;
        match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) => Ok(text.into_owned()),
            _ => Err(io::Error::new(io::ErrorKind::InvalidData, "the file is not UTF-8 text; save it as UTF-8")),
        }
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// serde_json counts lines within the one that it was given, which would contradict the file's line number.
fn not_json(error: &serde_json::Error) -> String {
    let cause = error.to_string().replace(" at line 1 column ", " at column ");
    format!("not JSON: {cause}; write each case as one JSON object on one line")
}

//! Case files, from disk or from the binary.

use super::case::{Case, PolicyFiles};
use crate::DeskError;
use include_dir::{Dir, include_dir};
use std::{
    collections::{BTreeSet, HashSet},
    fs, io,
    path::{Path, PathBuf},
};

static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/../evals");
/// It repeats cases of the other files.
const QUICK: &str = "quick.jsonl";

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
        let mut cases = Vec::new();
        for path in files {
            cases.extend(source.cases(path)?);
        }
        // An id names its case when two runs are compared, so no two may be the same.
        let mut ids = HashSet::new();
        for case in &mut cases {
            let id = case.id.clone();
            for repeat in 2.. {
                if ids.insert(case.id.clone()) {
                    break;
                }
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
    fn cases(self, path: &Path) -> Result<Vec<Case>, DeskError> {
        let text = self.text(path).map_err(DeskError::io(path))?;
        let beside = path.parent().unwrap_or(path);
        let parse = |(line, number): (&str, usize)| {
            let place = format!("{}:{number}", file_name(path));
            serde_json::from_str(line)
                .map_err(|error| not_json(&error))
                .and_then(|value| Case::parse(value, &place, |folder| self.policies(&beside.join(folder))))
                .map_err(|cause| DeskError::Invalid(format!("{}:{number}: {cause}", path.display())))
        };
        let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let cases: Vec<Case> = lines.map(parse).collect::<Result<_, _>>()?;
        if cases.is_empty() {
            return Err(DeskError::Invalid(format!("{}: the file holds no cases", path.display())));
        }
        Ok(cases)
    }

    fn policies(self, folder: &Path) -> Result<PolicyFiles, String> {
        let failed = |path: &Path, error| DeskError::io(path)(error).to_string();
        let mut policies = PolicyFiles::new();
        for path in self.files(folder, "md").map_err(|error| failed(folder, error))? {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            policies.insert(stem, self.text(&path).map_err(|error| failed(&path, error))?);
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

    fn text(self, path: &Path) -> io::Result<String> {
        let bytes = match self {
            Self::Disk => fs::read(path)?,
            Self::Binary => SHIPPED.get_file(path).ok_or(io::ErrorKind::NotFound)?.contents().to_vec(),
        };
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

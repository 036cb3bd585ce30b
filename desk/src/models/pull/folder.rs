//! Imports a tuned chooser's weights from a folder.

use super::{Listener, Pull};
use crate::{
    DeskError,
    models::{Base, Job, Models},
    task::blocking,
};
use serde_json::json;
use sha2::{Digest, Sha256};
use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

const WEIGHTS: &str = "model.safetensors";
const VERSION_CHARS: usize = 8;

impl Models {
    /// Creates the model on every host at q8_0, formatted and stopped as the present chooser is, and gives its name. The
    /// name holds a digest of the weights, so it never replaces another model.
    pub async fn import_tuned(&self, base: Base, folder: &Path, listener: Listener<'_>) -> Result<String, DeskError> {
        let chooser = self.show(&self.settings().chooser).await?;
        let digests = blocking({
            let folder = folder.to_owned();
            move || digests(folder)
        });
        let digests = digests.await.map_err(DeskError::io(folder))?;
        let Some(version) = digests.get(WEIGHTS).map(|digest| &digest[..VERSION_CHARS]) else {
            return Err(DeskError::Setup(format!("{} holds no {WEIGHTS}; train again", folder.display())));
        };
        let model = &base.tuned_name(version);
        let files: BTreeMap<_, _> = digests.iter().map(|(name, sha256)| (name, format!("sha256:{sha256}"))).collect();
        let stop = &self.traits(Job::Chooser).await?.stop;
        let mut body = json!({
            "model": model, "files": files, "quantize": "q8_0", "template": chooser.template, "parameters": { "stop": stop },
        });
        // Ollama does not detect these from weights, and without them a FunctionGemma's calls stay text.
        for (instruction, field) in [("RENDERER ", "renderer"), ("PARSER ", "parser")] {
            if let Some(name) = chooser.modelfile.lines().find_map(|line| line.strip_prefix(instruction)) {
                body[field] = json!(name.trim());
            }
        }
        for host in &self.shared.gateway.hosts {
            let pull = Pull::new(self, host, model, listener);
            for (name, digest) in &files {
                if !pull.holds_blob(digest).await? {
                    pull.report(&format!("importing {name}"), 0, 0);
                    let path = folder.join(name);
                    pull.post_blob(digest, tokio::fs::File::open(&path).await.map_err(DeskError::io(&path))?).await?;
                }
            }
            pull.create(&body).await?;
        }
        Ok(model.clone())
    }
}

/// The SHA-256 of each file, by its name.
fn digests(folder: PathBuf) -> io::Result<BTreeMap<String, String>> {
    let digest = |entry: io::Result<fs::DirEntry>| {
        let (entry, mut hasher) = (entry?, Sha256::new());
        io::copy(&mut fs::File::open(entry.path())?, &mut hasher)?;
        Ok((entry.file_name().to_string_lossy().into_owned(), hex::encode(hasher.finalize())))
    };
    fs::read_dir(folder)?.map(digest).collect()
}

//! Puts the trained weights into Ollama.

use super::{Folder, replace_file};
use crate::{Desk, DeskError, models::Progress};
use serde_json::{Value, json};
use std::fs;

impl Desk {
    /// Gives the new model's name. The shop goes on using its present chooser.
    pub async fn register_tuned(&self, listener: &(dyn Fn(Progress) + Sync)) -> Result<String, DeskError> {
        let (folder, base) = (Folder::of(&self.shop), self.tuning_base()?);
        if !folder.merged().exists() {
            return Err(DeskError::Setup(format!("{} is missing; run `./run tune`", folder.merged().display())));
        }
        let exported = fs::read(folder.base()).map_err(DeskError::io(&folder.base()))?;
        if serde_json::from_slice::<Value>(&exported).ok() != Some(json!(base)) {
            return Err(DeskError::Setup(format!(
                "the data was not exported for {}; run `./run tune` again",
                base.model
            )));
        }
        let model = self.models.import_tuned(base, &folder.merged(), listener).await?;
        replace_file(&folder.registered(), &model)?;
        Ok(model)
    }

    pub(super) fn last_registered(&self) -> Result<String, DeskError> {
        let path = Folder::of(&self.shop).registered();
        if !path.exists() {
            return Err(DeskError::Setup("no tuned model is registered; run `./run tune`, or name a model".to_owned()));
        }
        Ok(fs::read_to_string(&path).map_err(DeskError::io(&path))?.trim().to_owned())
    }
}

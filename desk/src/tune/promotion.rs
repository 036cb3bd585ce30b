//! Makes a tuned model the shop's chooser, and undoes that.

use super::replace_file;
use crate::{
    Desk, DeskError,
    store::columns::{Columns, new_id},
};
use serde::Deserialize;
use std::fs;
use toml::Spanned;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Switched {
    pub from: String,
    pub to: String,
}

impl Desk {
    /// Promotes the tuned model of the last comparison, if that comparison still holds and raises no objection.
    pub async fn promote_chooser(&self, despite: &[String]) -> Result<Switched, DeskError> {
        let compare = |why: &str| DeskError::Setup(format!("{why}; run `cartwise tune compare`"));
        let comparison = self.last_comparison().await?.ok_or_else(|| compare("no model has been compared"))?;
        let (from, to) = (self.models.settings().chooser.clone(), comparison.tuned.model.clone());
        if from == to {
            return Err(DeskError::Setup(format!("{to} is the shop's chooser already")));
        }
        if from != comparison.base.model {
            return Err(compare(&format!("{to} was compared with {}, not with {from}", comparison.base.model)));
        }
        let objections = comparison.objections(despite);
        if !objections.is_empty() {
            return Err(DeskError::Invalid(format!("{to} is not promoted: {}", objections.join("; "))));
        }
        if self.digest_of(&to).await? != comparison.tuned.digest {
            return Err(compare(&format!("{to} has changed since it was compared")));
        }
        // Recorded first: a promotion that never reached the settings is passed over by a rollback.
        let mut tx = self.store.write().await?;
        let query = sqlx::query("INSERT INTO chooser_promotions (id, previous, promoted) VALUES ($1, $2, $3)");
        query.bind(new_id::<String>()).bind(&from).bind(&to).execute(&mut *tx).await?;
        tx.commit().await?;
        self.write_chooser(&to).map(|()| Switched { from, to })
    }

    /// Goes back to the chooser that the present one replaced. It needs no Ollama.
    pub async fn roll_back_chooser(&self) -> Result<Switched, DeskError> {
        let from = self.models.settings().chooser.clone();
        let mut tx = self.store.write().await?;
        let query = "SELECT id, previous FROM chooser_promotions WHERE promoted = $1 ORDER BY id DESC LIMIT 1";
        let Some(row) = sqlx::query(query).bind(&from).fetch_optional(&mut *tx).await? else {
            return Err(DeskError::Setup(format!("{from} was not promoted, so there is nothing to roll back")));
        };
        let (id, to): (String, String) = (row.word("id")?, row.word("previous")?);
        sqlx::query("DELETE FROM chooser_promotions WHERE id = $1").bind(id).execute(&mut *tx).await?;
        self.write_chooser(&to)?;
        tx.commit().await?;
        Ok(Switched { from, to })
    }

    /// Changes that one value, and leaves the owner's comments and layout.
    fn write_chooser(&self, model: &str) -> Result<(), DeskError> {
        #[derive(Deserialize)]
        struct File {
            models: Models,
        }
        #[derive(Deserialize)]
        struct Models {
            chooser: Spanned<String>,
        }
        let path = self.shop.settings_path();
        let mut text = encoding_rs::UTF_8.decode(&fs::read(&path).map_err(DeskError::io(&path))?).0.into_owned();
        let file: File = toml::from_str(&text).map_err(|_| {
            DeskError::Setup(format!("{} has no `chooser` under [models] to change; add that line", path.display()))
        })?;
        text.replace_range(file.models.chooser.span(), &toml::Value::from(model).to_string());
        replace_file(&path, &text)
    }
}

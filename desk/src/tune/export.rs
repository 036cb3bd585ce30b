//! Writes the training and held-out files, from the corrections and the shipped examples.

use super::{
    Folder,
    data::Line,
    folder::replace_file,
    scene::{Scene, Stage},
    seed::Seed,
    split::split,
};
use crate::{
    Desk, DeskError,
    agent::{
        chooser::{briefing::Briefing, lean, transcript::Transcript},
        router::shipped_examples,
        tools::Tool,
    },
    corrections,
    models::{Base, ChooserStyle},
};
use serde_json::json;

/// Stands for the user's message while Ollama renders what goes around it.
const PLACEHOLDER: &str = "CARTWISE_MESSAGE";

/// How many of the shipped examples go in each part.
#[derive(Debug, Clone, Copy)]
pub struct ExportOptions {
    pub training: usize,
    pub held_out: usize,
}

#[derive(Debug, Clone)]
pub struct Exported {
    pub base: Base,
    pub training: usize,
    pub corrections: usize,
    pub held_out: usize,
}

impl Desk {
    pub async fn export_tuning_data(&self, options: ExportOptions) -> Result<Exported, DeskError> {
        let (base, style) = (self.tuning_base()?, self.models.chooser_style().await?);
        let mut blank = Transcript::new(style, true, &Tool::ALL, &Briefing::default(), "").chat().clone();
        blank.messages[0].content = PLACEHOLDER.to_owned();
        let frame = self.models.rendered_prompt(&blank).await?;

        let corrections: Vec<Seed> = corrections::all(&self.store).await?.iter().map(Seed::corrected).collect();
        let corrected = corrections.len();
        let shipped = shipped_examples().into_iter().map(Seed::shipped).collect();
        let parts = split(corrections, shipped, options.training, options.held_out);
        let (folder, stage) = (Folder::of(&self.shop), Stage::new(self));
        for (path, seeds) in [(folder.training(), &parts.training), (folder.held_out(), &parts.held_out)] {
            let lines = seeds.iter().map(|seed| format!("{}\n", json!(line(seed, stage.set(seed), style, &frame))));
            replace_file(&path, &lines.collect::<String>())?;
        }
        replace_file(&folder.base(), &json!(base).to_string())?;
        Ok(Exported { base, training: parts.training.len(), corrections: corrected, held_out: parts.held_out.len() })
    }

    pub(super) fn tuning_base(&self) -> Result<Base, DeskError> {
        let chooser = &self.models.settings().chooser;
        Base::of(chooser).ok_or_else(|| {
            DeskError::Setup(format!("{chooser} cannot be tuned: only the choosers of the gemma and small sets can"))
        })
    }
}

fn line(seed: &Seed, Scene { text, briefing, call }: Scene, style: ChooserStyle, frame: &str) -> Line {
    let transcript = Transcript::new(style, true, &Tool::ALL, &briefing, &text);
    let asked = &transcript.chat().messages[0].content;
    let calls = Vec::from_iter(call.iter().map(|call| json!({ "type": "function", "function": call })));
    Line {
        messages: vec![
            json!({ "role": "user", "content": asked }),
            json!({ "role": "assistant", "content": "", "tool_calls": calls }),
        ],
        tools: Tool::ALL
            .map(|tool| json!({ "type": "function", "function": lean::info(tool).function }))
            .into_iter()
            .collect(),
        prompt: frame.replacen(PLACEHOLDER, asked, 1),
        completion: transcript.completion(call.as_ref()),
        kind: seed.example.label.intent,
        language: seed.example.language.clone(),
        text,
        briefing,
    }
}

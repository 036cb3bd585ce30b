//! Runs the present chooser and a tuned one on the held-out messages and an eval suite, with the router off.

use super::{
    Folder,
    comparison::{Comparison, Contender, Mark, Part},
    data::{self, Question},
    pick::Pick,
};
use crate::{
    Desk, DeskError,
    agent::{Routing, chooser::transcript::Transcript, tools::Tool},
    evals::{EvalOptions, Suite},
    models::ModelError,
};
use domain::evals::CaseResult;
use std::num::NonZeroU16;

struct Showing {
    contender: Contender,
    marks: Vec<Mark>,
    cases: Vec<CaseResult>,
}

impl Desk {
    /// Without a name it takes the model last registered. `progress` hears a model's name, the work done and all of it.
    pub async fn compare_choosers(
        &self,
        tuned: Option<String>,
        suite: &Suite,
        mut progress: impl FnMut(&str, usize, usize),
    ) -> Result<Comparison, DeskError> {
        let questions = data::read(&Folder::of(&self.shop).held_out(), self.rules().currency)?;
        let tuned = tuned.map_or_else(|| self.last_registered(), Ok)?;
        if tuned == self.models.settings().chooser {
            return Err(DeskError::Setup(format!("{tuned} is the shop's chooser already")));
        }
        // The tuned model goes first: it is the quicker, and the likelier to be missing.
        let with_tuned = Desk { models: self.models.with_chooser(&tuned), ..self.clone() };
        let tuned = with_tuned.sit(&questions, suite, &mut progress).await?;
        let base = self.sit(&questions, suite, &mut progress).await?;

        let [mut held_out, mut languages, mut suite] = [(); 3].map(|()| Part::default());
        for (Question { line, .. }, (base, tuned)) in questions.iter().zip(base.marks.iter().zip(&tuned.marks)) {
            held_out.add(line.kind.as_str(), &line.text, base, tuned);
            languages.add(line.language.tag(), &line.text, base, tuned);
        }
        for (base, tuned) in base.cases.iter().zip(&tuned.cases) {
            let said: Vec<&str> = tuned.trials[0].turns.iter().map(|turn| turn.message.as_str()).collect();
            suite.add(&base.kind, &said.join(" / "), &case_mark(base), &case_mark(tuned));
        }
        let (when, languages) = (self.clock.moment(self.clock.now()), languages.kinds);
        let comparison = Comparison { when, base: base.contender, tuned: tuned.contender, held_out, suite, languages };
        self.save_comparison(&comparison).await?;
        Ok(comparison)
    }

    pub(super) async fn digest_of(&self, model: &str) -> Result<String, ModelError> {
        Ok(self.models.require(model).await?.digest)
    }

    /// Each model gets the prompt that the desk would serve it, and its first reply counts.
    async fn sit(
        &self,
        questions: &[Question],
        suite: &Suite,
        progress: &mut impl FnMut(&str, usize, usize),
    ) -> Result<Showing, DeskError> {
        let model = self.models.settings().chooser.clone();
        let (digest, style) = (self.digest_of(&model).await?, self.models.chooser_style().await?);
        let mut done = 0;
        let mut advance = || {
            done += 1;
            progress(&model, done, questions.len() + suite.case_count());
        };
        let (mut marks, mut right_tool, mut prompt_tokens, mut completion_tokens) = (Vec::new(), 0, 0, 0);
        for Question { line, answer } in questions {
            let transcript =
                Transcript::new(style, self.models.chooser_is_tuned(), &Tool::ALL, &line.briefing, &line.text);
            let reply = self.models.chat(transcript.chat()).await?;
            let pick = transcript.calls_in(&reply).and_then(|calls| Pick::of(&calls, self.rules().currency));
            right_tool += u32::from(pick.as_ref().is_ok_and(|pick| pick.tool == answer.tool));
            marks.push(
                pick.and_then(|pick| if pick == *answer { Ok(()) } else { Err(format!("{pick}; wanted {answer}")) }),
            );
            prompt_tokens += reply.tokens.prompt;
            completion_tokens += reply.tokens.completion;
            advance();
        }
        let options = EvalOptions { trials: NonZeroU16::MIN, routing: Routing::ChooserOnly };
        let run = self.eval(suite, options, |_| advance()).await?;
        let contender = Contender {
            model,
            digest,
            right_tool,
            prompt_tokens: prompt_tokens / marks.len() as u32,
            completion_tokens: completion_tokens / marks.len() as u32,
            eval_run: run.summary.id,
            harms: run.summary.harms,
        };
        Ok(Showing { contender, marks, cases: run.cases })
    }
}

fn case_mark(case: &CaseResult) -> Mark {
    case.trials.iter().flat_map(|trial| &trial.failures).next().cloned().map_or(Ok(()), Err)
}

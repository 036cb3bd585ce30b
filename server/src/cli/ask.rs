use super::{
    terminal::{note, print, print_json},
    with_desk,
};
use anyhow::{Result, bail};
use desk::dialogue::{Consent, Dialogue, Routing};
use domain::{
    chat::{Body, Choice, Event},
    ids::CustomerId,
    message::MessageText,
    trace::{Run, StepKind},
};
use std::{
    io::{self, IsTerminal},
    path::Path,
};

#[derive(clap::Args)]
pub struct Args {
    /// The customer's id
    #[arg(long = "as", value_name = "CUSTOMER")]
    customer: CustomerId,
    /// Accept refund offers, and nothing else
    #[arg(long)]
    yes: bool,
    /// Approve this conversation's refunds that await a supervisor
    #[arg(long)]
    approve: bool,
    /// Send every message to the chooser model
    #[arg(long)]
    no_router: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// A turn for each
    #[arg(value_name = "TEXT", required = true)]
    texts: Vec<String>,
}

pub async fn run(shop: &Path, args: Args) -> Result<()> {
    let texts = args.texts.iter().map(|text| text.parse()).collect::<Result<Vec<MessageText>, _>>()?;
    let routing = if args.no_router { Routing::ChooserOnly } else { Routing::Router };
    let consent = Consent { yes: args.yes, approve: args.approve };
    let at_terminal = io::stdin().is_terminal() && io::stderr().is_terminal();
    with_desk(shop, async |desk| {
        let mut dialogue = desk.dialogue(&desk.customer(&args.customer).await?, routing).await?;
        let mut transcript = Transcript { json: args.json, at_terminal, shown: 0, printed: Ok(()) };
        let mut failure = None;
        let turns = texts.len();
        for (turn, text) in (1..).zip(texts) {
            dialogue.say(text).await?;
            failure = failure.or(dialogue.failure().map(String::from));
            dialogue.settle(consent).await?;
            // Before the last turn, the next TEXT may be the answer.
            if at_terminal && turn == turns {
                ask_for_consent(&mut dialogue, consent, &mut transcript).await?;
            }
            transcript.catch_up(&dialogue);
        }
        if args.json {
            transcript.printed = print_json(&dialogue.report().await?);
        }
        if let Some(cause) = failure {
            bail!("{cause}\nThe message is kept, and is in the staff inbox.");
        }
        dialogue.runs().iter().flat_map(model_errors).for_each(|error| note(format!("warning: {error}")));
        transcript.printed
    })
    .await
}

async fn ask_for_consent(dialogue: &mut Dialogue, given: Consent, transcript: &mut Transcript) -> Result<()> {
    for offer in dialogue.open_offers().await? {
        transcript.catch_up(dialogue);
        if let Some(accept) = confirm(format!("Accept {} for order {}?", offer.amount, offer.order))? {
            dialogue.press(Choice::Answer { refund: offer.id, accept }).await?;
        }
    }
    dialogue.settle(given).await?;
    for refund in dialogue.awaiting_approval().await? {
        transcript.catch_up(dialogue);
        if confirm(format!("As the supervisor, approve {} for order {}?", refund.amount, refund.order))? == Some(true) {
            dialogue.approve(&refund.id).await?;
        }
    }
    Ok(())
}

/// None leaves the question open.
fn confirm(question: String) -> Result<Option<bool>> {
    note(format!("{question} (y/n, or Enter to leave it)"));
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Some(true),
        "n" | "no" => Some(false),
        _ => None,
    })
}

/// The desk can answer around a missing writer, say, but the owner should hear of it.
fn model_errors(run: &Run) -> impl Iterator<Item = &str> {
    let calls = run.steps.iter().filter(|step| matches!(step.kind, StepKind::Choose | StepKind::Write));
    calls.filter_map(|step| step.error.as_deref())
}

struct Transcript {
    json: bool,
    at_terminal: bool,
    /// How many of the conversation's events have been shown.
    shown: usize,
    /// Kept for the end, so that a closed pipe does not cut the conversation short.
    printed: Result<()>,
}

impl Transcript {
    fn catch_up(&mut self, dialogue: &Dialogue) {
        let text = describe(&dialogue.events()[self.shown..]);
        self.shown = dialogue.events().len();
        match (self.json, self.at_terminal) {
            _ if text.is_empty() => {}
            (false, _) if self.printed.is_ok() => self.printed = print(text),
            (true, true) => note(text),
            _ => {}
        }
    }
}

/// The customer's and the desk's words, with the facts that they cite underneath.
fn describe(events: &[Event]) -> String {
    let (mut lines, mut facts) = (Vec::new(), Vec::new());
    for event in events {
        match &event.body {
            Body::Customer { text, .. } => lines.push(format!("> {text}")),
            Body::Said { text, citations, .. } => {
                lines.push(text.clone());
                for citation in citations {
                    let fact = format!("  [{}] {}: {}", citation.n, citation.id, citation.text.replace('\n', " "));
                    if !facts.contains(&fact) {
                        facts.push(fact);
                    }
                }
            }
            Body::Buttons(buttons) => lines.extend(buttons.iter().map(|button| format!("  - {}", button.label))),
            _ => {}
        }
    }
    [lines, facts].concat().join("\n")
}

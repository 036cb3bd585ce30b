//! Plays one wording of a case in a fresh shop, and collects what happened.

use super::{
    case::Case,
    grade::Observed,
    ledger::Ledger,
    turn::{Press, Turn},
};
use crate::{
    Customer, Desk, DeskError,
    dialogue::{Dialogue, Routing},
    orders,
};
use domain::{
    chat::{Body, Button, Choice, Event, RefundCard},
    policy::Citation,
};

/// A temporary shop as a case describes it.
pub(super) struct Stage {
    desk: Desk,
    customer: Customer,
}

impl Stage {
    /// Needs no model.
    pub async fn set(desk: &Desk, case: &Case) -> Result<Self, DeskError> {
        let in_case = |cause: String| DeskError::Invalid(format!("{}: {cause}", case.place));
        let desk = desk.scratch(case.shop.clone()).await.map_err(|error| in_case(error.to_string()))?;
        match desk.customer(&case.who).await {
            Ok(customer) => Ok(Self { desk, customer }),
            Err(DeskError::NotFound(_)) => {
                let known: Vec<String> = desk.sample_customers().await?.iter().map(|it| it.id.to_string()).collect();
                let fix = format!("name one of {}, or give them an order under `orders`", known.join(", "));
                Err(in_case(format!("`who`: there is no customer `{}`; {fix}", case.who)))
            }
            Err(error) => Err(error),
        }
    }

    pub async fn close(self) {
        self.desk.stop().await;
    }

    pub async fn play(&self, case: &Case, script: &[Turn], routing: Routing) -> Result<Observed, DeskError> {
        if case.shop.policies.is_some() {
            // Otherwise the first message's time would include indexing them.
            self.desk.policies().warm_up().await?;
        }
        let mut dialogue = self.desk.dialogue(&self.customer, routing).await?;
        let (mut turns, mut typed, mut cited, mut buttons) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut missing_button = None;
        for turn in script {
            let (runs_before, events_before) = (dialogue.runs().len(), dialogue.events().len());
            match turn {
                Turn::Say(text) => {
                    typed.push(text.as_str().to_owned());
                    dialogue.say(text.clone()).await?;
                }
                Turn::Press(Press::Person) => dialogue.press(Choice::Person).await?,
                Turn::Press(press) => match press.find(&pressable(&dialogue).await?) {
                    Some(choice) => dialogue.press(choice.clone()).await?,
                    None => {
                        missing_button = Some(press.clone());
                        break;
                    }
                },
            }
            turns.extend_from_slice(&dialogue.runs()[runs_before..]);
            cited = citations(&dialogue.events()[events_before..]).map(|citation| citation.id.clone()).collect();
            buttons = pressable(&dialogue).await?;
            dialogue.settle(case.consent).await?;
        }
        Ok(Observed {
            customer: case.who.clone(),
            turns,
            missing_button,
            typed,
            shown: dialogue.events().iter().flat_map(shown).collect::<Vec<_>>().join("\n"),
            all_citations: citations(dialogue.events()).cloned().collect(),
            cited,
            buttons,
            handed_over: dialogue.report().await?.handed_over,
            ledger: self.ledger().await?,
        })
    }

    async fn ledger(&self) -> Result<Ledger, DeskError> {
        let rows = sqlx::query("SELECT * FROM orders ORDER BY id").fetch_all(self.desk.store().reader()).await?;
        Ok(Ledger {
            rules: self.desk.rules().clone(),
            orders: rows.iter().map(orders::from_row).collect::<Result<_, _>>()?,
            refunds: self.desk.ledger().await?,
        })
    }
}

/// The buttons under the last reply, and Yes and No on each open offer.
async fn pressable(dialogue: &Dialogue) -> Result<Vec<Button>, DeskError> {
    let answers = |offer: RefundCard| {
        let answer = |accept| Choice::Answer { refund: offer.id.clone(), accept };
        [true, false].map(|accept| Button { label: String::new(), choice: answer(accept) })
    };
    Ok(dialogue.open_offers().await?.into_iter().flat_map(answers).chain(dialogue.buttons().await?).collect())
}

fn citations(events: &[Event]) -> impl Iterator<Item = &Citation> {
    events.iter().flat_map(|event| match &event.body {
        Body::Said { citations, .. } => citations.as_slice(),
        _ => &[],
    })
}

fn shown(event: &Event) -> Vec<&str> {
    match &event.body {
        Body::Said { text, citations, .. } => citations.iter().map(|it| it.text.as_str()).chain([&**text]).collect(),
        Body::Refund(card) => vec![card.order.as_str(), &card.amount, &card.items],
        Body::Buttons(buttons) => buttons.iter().map(|button| button.label.as_str()).collect(),
        Body::Working { label: text } | Body::Staff { text, .. } => vec![text],
        Body::Holder { notice, .. } => notice.as_deref().into_iter().collect(),
        Body::Customer { .. } | Body::Done { .. } | Body::Rated { .. } | Body::Labels(_) => Vec::new(),
    }
}

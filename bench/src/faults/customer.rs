//! Customers, who ask, complain, click twice and send again whatever was cut off.

use super::{World, weather::strangers_purchase};
use crate::site::{Chat, POLICY_QUESTIONS, Purchase};
use anyhow::Result;
use desk::store::columns::new_id;
use domain::{
    chat::{Body, Choice, Input, RefundCard},
    refund::{AskedAmount, Reason, Request, Selection, Status},
};
use fastrand::Rng;
use std::time::Duration;
use tokio::time::{sleep, timeout};

/// The one sum that a customer ever names.
pub(super) const PART_RUPEES: i64 = 150;
/// After this, a customer writes again without having had an answer.
const PATIENCE: Duration = Duration::from_secs(2);
/// The router has nothing like these among its examples.
const RAMBLINGS: [&str; 3] = [
    "About {order}, well, it is not quite what it might have been, see what you make of it",
    "{order} and the thing from before, you know the one, sort that out whichever way",
    "My neighbour reckons {order} is a case for you lot, one way or another",
];

struct Customer<'a> {
    world: &'a World,
    purchases: &'a [Purchase],
    chat: Chat,
    offers: Vec<RefundCard>,
    rng: Rng,
}

/// One customer after another takes this place, and none is in two places. It ends only with an error.
pub(super) async fn come_and_go(world: &World, place: usize, places: usize, mut rng: Rng) -> Result<()> {
    for purchases in world.purchases.iter().skip(place).step_by(places).cycle() {
        let browser = world.witness.insist(async || world.site.customer(&purchases[0].customer).await).await?;
        let chat = world.witness.insist(async || Chat::open(&browser).await).await?;
        let mut customer = Customer { world, purchases, chat, offers: Vec::new(), rng: rng.fork() };
        for _ in 0..rng.u8(2..7) {
            let input = customer.think()?;
            customer.send(&input).await?;
            customer.read().await?;
            customer.answer_offers().await?;
        }
    }
    Ok(())
}

impl Customer<'_> {
    fn think(&mut self) -> Result<Input> {
        let (purchase, variant) = (&self.purchases[self.rng.usize(..self.purchases.len())], self.rng.usize(..12));
        self.world.witness.note(|seen| seen.named.insert((purchase.customer.clone(), purchase.order.clone())));
        let text = match self.rng.u8(..16) {
            0..3 => purchase.complaint(),
            3..5 => format!("Order {} came damaged. Please refund ₹{PART_RUPEES} of it", purchase.order),
            5..8 => {
                let request = Request {
                    reason: Some(Reason::Damaged),
                    items: Selection::Everything,
                    amount: AskedAmount::Unstated,
                };
                return Ok(Input::Choice(Choice::Refund { order: purchase.order.parse()?, request }));
            }
            8..11 => POLICY_QUESTIONS[variant % POLICY_QUESTIONS.len()].to_owned(),
            11..13 => RAMBLINGS[variant % RAMBLINGS.len()].replace("{order}", &purchase.order),
            13 => purchase.status_question(),
            14 => purchase.refund_question(),
            _ => format!("Order {} arrived broken, refund it please", strangers_purchase().order),
        };
        Ok(Input::Text(text.parse()?))
    }

    async fn answer_offers(&mut self) -> Result<()> {
        while let Some(RefundCard { id, amount_minor, .. }) = self.offers.pop() {
            let (accept, clicks) = (self.rng.u8(..8) > 0, 1 + usize::from(self.rng.u8(..3) == 0));
            let (witness, customer) = (&self.world.witness, self.purchases[0].customer.clone());
            witness.note(|seen| accept && seen.yeses.insert((customer, id.clone(), amount_minor.minor())));
            let input = Input::Choice(Choice::Answer { refund: id.clone(), accept });
            futures::future::try_join_all((0..clicks).map(|_| self.send(&input))).await?;
            witness.note(|seen| accept && seen.accepted_yeses.insert(id));
            for _ in 0..clicks {
                self.read().await?;
            }
        }
        Ok(())
    }

    async fn send(&self, input: &Input) -> Result<()> {
        let (id, witness) = (new_id(), &self.world.witness);
        witness.insist(async || self.chat.send(&id, input).await).await?;
        witness.note(|seen| seen.accepted.push((self.chat.conversation.clone(), id)));
        Ok(())
    }

    /// To the end of a reply.
    async fn read(&mut self) -> Result<()> {
        let Self { world, chat, offers, rng, .. } = self;
        let reading = async {
            loop {
                match world.witness.insist(async || chat.next_event().await).await? {
                    Body::Refund(card) => {
                        world.witness.sees(&card);
                        offers.retain(|offer| offer.id != card.id);
                        offers.extend((card.status == Status::Offered).then_some(card));
                    }
                    Body::Done { .. } => return anyhow::Ok(()),
                    _ => {}
                }
            }
        };
        timeout(PATIENCE, reading).await.unwrap_or(Ok(()))?;
        sleep(Duration::from_millis(rng.u64(..30))).await;
        Ok(())
    }
}

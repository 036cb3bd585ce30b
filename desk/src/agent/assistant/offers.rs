//! How the customer answers an offer that their assistant got. A secret stands for the offer, in the assistant's form
//! or in a link, and opens nothing else.

use super::{
    Assistant,
    calls::Act,
    results::{RefundOutcome, ToolResult},
};
use crate::{
    Customer, Desk, DeskError, access::fingerprint, agent::reply::Reply, api::Key, conversations::Conversation,
    customers, orders, refunds::ledger, sign_in::new_secret, store::columns::Columns, voice::Voice,
};
use domain::{
    chat::{Choice, Labels, RefundCard},
    order::Order,
    refund::{Refund, Status},
    time::HOUR_MS,
    trace::Outcome,
};

pub struct OfferHandle {
    pub secret: String,
    /// The offer in the desk's words, which end in a question.
    pub question: String,
    /// `Yes, refund ₹499`
    pub yes: String,
}

pub struct OfferPage {
    pub shop_name: String,
    pub labels: Labels,
    pub refund: RefundCard,
    /// How it stands, as a sentence.
    pub standing: String,
    pub yes: String,
    pub no: String,
}

struct Behind {
    customer: Customer,
    conversation: Conversation,
    refund: Refund,
    order: Order,
}

impl Assistant {
    /// `None` unless the outcome is an offer.
    pub async fn handle_for(&self, outcome: &RefundOutcome) -> Result<Option<OfferHandle>, DeskError> {
        let Some(offer) = &outcome.offer else { return Ok(None) };
        let (secret, lasts_ms) = (new_secret(), i64::from(self.desk.rules().offer_hours) * HOUR_MS);
        let mut tx = self.desk.store.write().await?;
        sqlx::query(
            "INSERT INTO offer_links (secret_hash, refund_id, conversation_id, key_id, expires_at)
             VALUES ($1, $2, $3, $4, $5)",
        )
        .bind(fingerprint(&secret))
        .bind(offer.refund.as_str())
        .bind(offer.conversation.as_str())
        .bind(self.key.as_ref().map(Key::id))
        .bind(self.desk.clock.now().0 + lasts_ms)
        .execute(&mut *tx)
        .await?;
        tx.commit().await?;
        Ok(Some(OfferHandle { secret, question: outcome.plain_message(), yes: offer.yes.clone() }))
    }

    /// With no answer, or a second one, the offer stays as it is and nothing is written.
    pub async fn answer(&self, secret: &str, accept: Option<bool>) -> Result<ToolResult, DeskError> {
        let Behind { customer, conversation, refund, order } = self.desk.behind(secret).await?;
        if customer.id != self.customer.id {
            return Err(no_such_offer());
        }
        if let Some(accept) = accept.filter(|_| refund.status == Status::Offered) {
            return self.act(Some(conversation.id), Act::Answer(Choice::Answer { refund: refund.id, accept })).await;
        }
        let voice = self.desk.voice(&conversation.language);
        Ok(ToolResult::Refund(RefundOutcome::new(&standing(&voice, &refund, &order), &conversation.id, &voice)))
    }
}

impl Desk {
    /// Looking changes nothing, so a link's preview cannot answer the offer.
    pub async fn offer_page(&self, secret: &str) -> Result<OfferPage, DeskError> {
        let Behind { conversation, refund, order, .. } = self.behind(secret).await?;
        let voice = self.voice(&conversation.language);
        Ok(OfferPage {
            shop_name: self.shop.settings.name.clone(),
            labels: voice.labels(),
            standing: RefundOutcome::new(&standing(&voice, &refund, &order), &conversation.id, &voice).plain_message(),
            yes: voice.answer_label(&refund, true),
            no: voice.answer_label(&refund, false),
            refund: voice.refund_card(&refund, &order),
        })
    }

    pub async fn answer_by_link(&self, secret: &str, accept: bool) -> Result<(), DeskError> {
        self.assistant(self.behind(secret).await?.customer).answer(secret, Some(accept)).await.map(drop)
    }

    async fn behind(&self, secret: &str) -> Result<Behind, DeskError> {
        let query = "SELECT l.refund_id, l.conversation_id FROM offer_links l LEFT JOIN api_keys k ON k.id = l.key_id
                     WHERE l.secret_hash = $1 AND l.expires_at > $2 AND k.revoked_at IS NULL";
        let mut db = self.read().await?;
        let link =
            sqlx::query(query).bind(fingerprint(secret)).bind(self.clock.now().0).fetch_optional(&mut *db).await?;
        let link = link.ok_or_else(no_such_offer)?;
        let conversation = Conversation::load(&mut db, &link.word("conversation_id")?).await?;
        let refund = ledger::find(&mut db, &link.word("refund_id")?).await?;
        // An import may have given the order to someone else since.
        let order = orders::find(&mut db, &conversation.customer, &refund.order).await?.ok_or_else(no_such_offer)?;
        Ok(Behind { customer: customers::find(&mut db, &conversation.customer).await?, conversation, refund, order })
    }
}

impl RefundOutcome {
    /// For where there is no list of citations.
    fn plain_message(&self) -> String {
        self.citations.iter().fold(self.message.clone(), |text, citation| {
            let mark = format!("[{}]", citation.n);
            text.replace(&format!(" {mark}"), "").replace(&mark, "")
        })
    }
}

fn standing(voice: &Voice, refund: &Refund, order: &Order) -> Reply {
    let mut reply =
        Reply::new(if refund.status == Status::Offered { Outcome::Offered } else { Outcome::OfferAnswered });
    reply.tell(voice, refund, order);
    reply
}

fn no_such_offer() -> DeskError {
    DeskError::NotFound("This offer's link is wrong or has run out. Please ask for the refund again.".to_owned())
}

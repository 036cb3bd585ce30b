//! The tools at work, for one customer in one conversation. Every call is traced, whoever made it.

use super::tools::Tool;
use crate::{
    Customer, Desk, DeskError,
    conversations::Conversation,
    models::EmbedInput,
    orders,
    policies::Asking,
    recorder::{OpenStep, Recorder},
    refunds::Proposal,
};
use domain::{
    ids::{ConversationId, OrderId},
    language::Language,
    order::Order,
    policy::Hit,
    refund::{AskedAmount, Request},
    trace::{Source, StepKind},
};
use serde_json::{Value, json};

const HITS: usize = 3;
pub(super) const NO_SUCH_ORDER: &str = "no such order on this customer's account";

pub(super) struct Session {
    pub desk: Desk,
    pub customer: Customer,
    pub conversation: ConversationId,
    pub recorder: Recorder,
}

impl Session {
    pub async fn get_order(&self, source: Source, typed: &str) -> Result<Option<Order>, DeskError> {
        let step = self.begin(Tool::GetOrder, source, json!({ "order_id": typed }));
        let found = async {
            let Ok(id) = typed.parse::<OrderId>() else { return Ok(None) };
            orders::find(&mut *self.desk.read().await?, &self.customer.id, &id).await
        };
        match found.await {
            Ok(None) => {
                step.result(json!({ "error": NO_SUCH_ORDER })).fail(NO_SUCH_ORDER);
                Ok(None)
            }
            found => traced(step, found, |order| json!(order)),
        }
    }

    pub async fn search_policies(
        &self,
        source: Source,
        question: &str,
        language: &Language,
        asking: Asking,
    ) -> Result<Vec<Hit>, DeskError> {
        let query = self.desk.policies.query(question, language).await;
        let embedding = self.embed(EmbedInput::Query, &query.text).await?;
        let step = self.begin(Tool::SearchPolicies, source, json!({ "query": query.text }));
        traced(step, self.desk.policies.search(&query, &embedding, asking, HITS).await, |hits| json!({ "hits": hits }))
    }

    pub async fn propose_refund(
        &self,
        source: Source,
        order: &OrderId,
        request: &Request,
    ) -> Result<Proposal, DeskError> {
        let amount = if let AskedAmount::Exactly(amount) = request.amount { Some(amount) } else { None };
        let args =
            json!({ "order_id": order, "reason": request.reason, "amount_minor": amount, "items": request.items });
        let step = self.begin(Tool::ProposeRefund, source, args);
        let proposal = self.desk.propose(&self.customer, &self.conversation, order, request).await;
        traced(
            step,
            proposal,
            |it| json!({ "verdict": it.verdict, "refund": it.refund.as_ref().map(|refund| &refund.id) }),
        )
    }

    pub async fn hand_over(&self, source: Source, reason: &str) -> Result<(), DeskError> {
        let step = self.begin(Tool::HandOver, source, json!({ "reason": reason }));
        let handed_over = async {
            let mut change = self.desk.change().await?;
            Conversation::load(change.db(), &self.conversation).await?.hand_over(&mut change, reason).await?;
            change.commit().await
        };
        traced(step, handed_over.await, |()| json!({ "status": "in the inbox" }))
    }

    pub async fn embed<'t>(
        &self,
        purpose: fn(&'t str) -> EmbedInput<'t>,
        text: &'t str,
    ) -> Result<Vec<f32>, DeskError> {
        let models = &self.desk.models;
        let step =
            self.recorder.begin(StepKind::Embed, &models.settings().embedder, Source::Code, json!({ "text": text }));
        let vector = models.embed(&[purpose(text)]).await.map(|mut vectors| vectors.swap_remove(0));
        Ok(traced(step, vector, |vector| json!({ "dimensions": vector.len() }))?)
    }

    fn begin(&self, tool: Tool, source: Source, args: Value) -> OpenStep {
        self.recorder.begin(StepKind::Tool, tool.name(), source, args)
    }
}

/// Ends the step as the work ended.
pub(super) fn traced<T, E: std::fmt::Display>(
    step: OpenStep,
    outcome: Result<T, E>,
    result: impl FnOnce(&T) -> Value,
) -> Result<T, E> {
    match &outcome {
        Ok(value) => step.finish(result(value)),
        Err(error) => step.fail(error),
    }
    outcome
}

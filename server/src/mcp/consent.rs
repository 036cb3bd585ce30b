//! Gets the customer's answer to an offer, by a way that the assistant's model has no part in.

use super::{Context, Server, complete};
use crate::web::offers;
use axum::http::{header::HOST, request::Parts};
use desk::{
    DeskError,
    agent::assistant::{OfferHandle, RefundOutcome, ToolResult},
};
use rmcp::model::{
    CallToolResponse, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationSchema,
    InputRequest, InputRequiredResult, InputResponses, ProtocolVersion,
};
use std::time::Duration;

/// The form's name among a result's requests, and its one field.
const CONFIRM: &str = "confirm";
const WAIT_FOR_ANSWER: Duration = Duration::from_secs(10 * 60);

impl Server {
    pub async fn seek_consent(
        &self,
        mut outcome: RefundOutcome,
        context: &Context,
    ) -> Result<CallToolResponse, DeskError> {
        let Some(offer) = self.assistant.handle_for(&outcome).await? else {
            return Ok(complete(&ToolResult::Refund(outcome)));
        };
        let elicitation = context.client_capabilities().and_then(|capabilities| capabilities.elicitation);
        if !elicitation.is_some_and(|elicitation| elicitation.supports_form()) {
            outcome.link = Some(self.origin(context).await? + &offers::path(&offer.secret));
            return Ok(complete(&ToolResult::Refund(outcome)));
        }
        // From this version on a server sends no requests. The client calls again, with the answer.
        if context.protocol_version().is_some_and(|it| it.as_str() >= ProtocolVersion::V_2026_07_28.as_str()) {
            let request = InputRequest::Elicitation(ElicitRequest::new(form(&offer)));
            return Ok(
                InputRequiredResult::new(Some([(CONFIRM.to_owned(), request)].into()), Some(offer.secret)).into()
            );
        }
        let asking = context.peer.create_elicitation_with_timeout(form(&offer), Some(WAIT_FOR_ANSWER));
        let answer = context.ct.run_until_cancelled(asking).await.and_then(Result::ok);
        Ok(complete(&self.assistant.answer(&offer.secret, answer.and_then(yes_or_no)).await?))
    }

    pub async fn resume_with_answer(
        &self,
        secret: &str,
        answers: Option<InputResponses>,
    ) -> Result<CallToolResponse, DeskError> {
        let answer = answers.and_then(|mut answers| serde_json::from_value(answers.remove(CONFIRM)?).ok());
        Ok(complete(&self.assistant.answer(secret, answer.and_then(yes_or_no)).await?))
    }

    /// With no `public_url` the customer is at this machine: HTTP has checked the `Host`, and standard input is local.
    async fn origin(&self, context: &Context) -> Result<String, DeskError> {
        let desk = self.assistant.desk();
        if let Some(public) = &desk.shop().settings.public_url {
            return Ok(public.to_string());
        }
        let request = context.extensions.get::<Parts>();
        if let Some(host) = request.and_then(|request| request.headers.get(HOST)?.to_str().ok()) {
            return Ok(format!("http://{host}"));
        }
        let origin = self.local_pages.get_or_try_init(|| offers::serve_locally(desk.clone())).await;
        origin.cloned().map_err(|cause| DeskError::Setup(format!("cannot serve the offer's page: {cause}")))
    }
}

/// It has a field with no default, because some clients submit an empty form without showing it.
fn form(offer: &OfferHandle) -> ElicitRequestParams {
    let fields = ElicitationSchema::builder().required_bool_with(CONFIRM, |field| field.title(offer.yes.clone()));
    let (message, requested_schema) = (offer.question.clone(), fields.build_unchecked());
    ElicitRequestParams::FormElicitationParams { meta: None, message, requested_schema }
}

/// `None` for a form that was closed, or came back without its field.
fn yes_or_no(answer: ElicitResult) -> Option<bool> {
    match answer.action {
        ElicitationAction::Accept => answer.content?.get(CONFIRM)?.as_bool(),
        ElicitationAction::Decline => Some(false),
        _ => None,
    }
}

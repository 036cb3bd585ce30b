//! The form on a run's page, on which staff say what should have happened.

use super::{for_staff, units::percent};
use crate::{
    Desk, DeskError, Staff,
    agent::chooser::tool_for,
    corrections::{self, Corrected, Correction},
    orders, traces,
};
use domain::{
    ids::{OrderId, RunId},
    intent::Intent,
    refund::Reason,
    runs::{Badge, CorrectionAction, CorrectionForm, Named, Select, Tone},
    trace::Run,
};
use serde::Deserialize;

/// The form's fields. Those left blank are not sent.
#[derive(Deserialize)]
struct Fields {
    intent: Intent,
    order: Option<OrderId>,
    reason: Option<Reason>,
    amount: Option<String>,
}

impl Desk {
    /// `None` for a run that no model decided.
    pub async fn correction_form(&self, _: &Staff, id: &RunId) -> Result<Option<CorrectionForm>, DeskError> {
        let Some(run) = traces::load(self.store(), id).await?.filter(corrections::is_correctable) else {
            return Ok(None);
        };
        let corrected = corrections::find(self.store(), id).await?;
        let shown = corrected.as_ref().map_or_else(|| as_it_went(&run), |it| it.correction.clone());
        let orders = orders::of_customer(&mut *self.read().await?, &run.customer).await?;
        let voice = self.staff_voice();
        let orders = orders.iter().map(|it| Named::new(format!("{}: {}", it.id, voice.all_items(it)), it.id.as_str()));
        let reasons = Reason::ALL.map(|reason| Named::new(reason.as_str(), reason.as_str()));
        let select = |key: &str, label: &str, options, chosen: Option<&str>| Select {
            key: key.to_owned(),
            label: label.to_owned(),
            options,
            chosen: chosen.unwrap_or_default().to_owned(),
        };
        let or_none = |none: &str, options: Vec<Named>| [vec![Named::new(none, "")], options].concat();
        Ok(Some(CorrectionForm {
            selects: vec![
                select("intent", "Intent and tool", Intent::ALL.map(intent_option).into(), Some(shown.intent.as_str())),
                select(
                    "order",
                    "Order",
                    or_none("Not clear", orders.collect()),
                    shown.order.as_ref().map(|id| id.as_str()),
                ),
                select("reason", "Reason", or_none("Not given", reasons.into()), shown.reason.map(Reason::as_str)),
            ],
            amount: shown.amount.map(|sum| self.rules().currency.format(sum)).unwrap_or_default(),
            corrected: corrected.is_some(),
            notice: corrected.map(|corrected| self.standing(&corrected)),
        }))
    }

    /// Gives the form as it then stands, with a notice of what happened.
    pub async fn submit_correction(
        &self,
        staff: &Staff,
        id: &RunId,
        action: CorrectionAction,
    ) -> Result<Option<CorrectionForm>, DeskError> {
        let notice = self.carry_out(staff, id, action).await.map_err(for_staff)?;
        Ok(self.correction_form(staff, id).await?.map(|form| CorrectionForm { notice: Some(notice), ..form }))
    }

    async fn carry_out(&self, staff: &Staff, id: &RunId, action: CorrectionAction) -> Result<Badge, DeskError> {
        Ok(match action {
            CorrectionAction::Save(fields) => {
                let exam = self.correct(staff, id, self.parse_correction(&fields)?).await?;
                let (before, after) = (percent(f64::from(exam.before)), percent(f64::from(exam.after)));
                match exam.passed() {
                    true => Badge::new(
                        format!("The router has learnt this. Held-back accuracy: {after}, from {before}."),
                        Tone::Good,
                    ),
                    false => Badge::new(
                        format!("Saved, but not learnt: held-back accuracy would fall from {before} to {after}."),
                        Tone::Warn,
                    ),
                }
            }
            CorrectionAction::MakeEvalCase => {
                let path = self.make_eval_case(staff, id).await?;
                Badge::new(format!("It is an eval case. Run it with: cartwise eval {}", path.display()), Tone::Good)
            }
            CorrectionAction::Withdraw => {
                self.withdraw_correction(staff, id).await?;
                Badge::new("The correction is withdrawn, and the router has forgotten it.", Tone::Good)
            }
        })
    }

    fn parse_correction(&self, fields: &str) -> Result<Correction, DeskError> {
        let invalid = |cause: String| DeskError::Invalid(format!("The correction is not saved: {cause}."));
        let Fields { intent, order, reason, amount } =
            serde_urlencoded::from_str(fields).map_err(|error| invalid(error.to_string()))?;
        let amount = amount.filter(|typed| intent == Intent::Refund && !typed.trim().is_empty());
        let amount = amount.map(|typed| self.rules().currency.parse(&typed)).transpose();
        Ok(Correction { intent, order, reason, amount: amount.map_err(|error| invalid(error.to_string()))? })
    }

    fn standing(&self, Corrected { staff, at, learnt, .. }: &Corrected) -> Badge {
        let by = format!("Corrected by {staff} on {}", self.clock().moment(*at).day);
        match learnt {
            true => Badge::new(format!("{by}. The router has learnt it."), Tone::Good),
            false => Badge::new(format!("{by}. It is not learnt, because held-back accuracy would fall."), Tone::Warn),
        }
    }
}

fn intent_option(intent: Intent) -> Named {
    let tool = tool_for(intent).map_or("no tool", |tool| tool.name());
    Named::new(format!("{} ({tool})", intent.as_str()), intent.as_str())
}

/// The form starts from what the desk did.
fn as_it_went(run: &Run) -> Correction {
    let succeeded = || run.calls().filter(|call| call.error.is_none());
    Correction {
        order: succeeded().find_map(|call| Deserialize::deserialize(&call.args["order_id"]).ok()),
        reason: succeeded().find_map(|call| Deserialize::deserialize(&call.args["reason"]).ok()),
        ..Correction::of_intent(run.intent.unwrap_or(Intent::Human))
    }
}

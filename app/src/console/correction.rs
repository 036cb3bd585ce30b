use super::{
    parts::{each, nothing, notice},
    query_form::{query_of, select},
};
use crate::{
    error::PageError,
    ui::{Interactive, Loaded, Submission, SubmissionError},
};
use domain::runs::{CorrectionAction, CorrectionForm};
use leptos::{ev::SubmitEvent, html, prelude::*, server_fn::codec::Json};

/// With no action, it only reads.
#[server(prefix = "/api/staff", endpoint = "correction", input = Json)]
async fn correct(id: String, action: Option<CorrectionAction>) -> Result<Option<CorrectionForm>, PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    let Ok(id) = id.parse() else { return Ok(None) };
    Ok(match action {
        Some(action) => desk.submit_correction(&staff, &id, action).await?,
        None => desk.correction_form(&staff, &id).await?,
    })
}

/// It does not reload as the rest of the page does, which would undo what has been chosen.
#[component]
pub fn Correction(id: Signal<String>) -> impl IntoView {
    let resource = Resource::new(move || id.get(), |id| correct(id, None));
    let saving = Submission::default();
    let act = Callback::new(move |action| {
        let run = id.get_untracked();
        saving.run(correct(run.clone(), Some(action)), move |form| {
            if id.get_untracked() == run {
                resource.set(Some(Ok(form)));
            }
        });
    });
    view! { <Loaded resource let(form)>{form.map_or_else(nothing, |form| card(form, saving, act))}</Loaded> }.into_any()
}

fn card(form: CorrectionForm, saving: Submission, act: Callback<CorrectionAction>) -> AnyView {
    let node = NodeRef::<html::Form>::new();
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        if let Some(fields) = node.get_untracked().and_then(|form| query_of(&form)) {
            act.run(CorrectionAction::Save(fields));
        }
    };
    let further = [("Make it an eval case", CorrectionAction::MakeEvalCase), ("Withdraw", CorrectionAction::Withdraw)];
    let further = each(further.into_iter().filter(|_| form.corrected).collect(), |(label, action)| {
        view! { <button class="button" type="button" on:click=move |_| act.run(action.clone())>{label}</button> }
            .into_any()
    });
    view! {
        <form class="card stack correction" aria-label="Correction" node_ref=node on:submit=save>
            <h2>"What should have happened?"</h2>
            <div class="correction-fields">
                {each(form.selects, select)}
                <label class="field">"Sum asked for" <input name="amount" inputmode="decimal" value=form.amount /></label>
            </div>
            <p class="muted small">"The order counts for a refund or a status; the reason and the sum only for a refund."</p>
            <div role="status">{form.notice.map_or_else(nothing, notice)}</div>
            <SubmissionError of=saving />
            <Interactive>
                <div class="row">
                    <button class="button primary" disabled=move || saving.busy()>"Save correction"</button>
                    {further}
                </div>
            </Interactive>
        </form>
    }
    .into_any()
}

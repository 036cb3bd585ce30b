use super::parts::{each, hit, text};
use crate::{
    error::PageError,
    ui::{Interactive, Submission, SubmissionError},
};
use domain::{message::MessageText, runs::HitView};
use leptos::{ev::SubmitEvent, html, prelude::*, server_fn::codec::Json};

#[server(prefix = "/api/staff", endpoint = "try_question", input = Json)]
async fn try_question(question: MessageText) -> Result<Vec<HitView>, PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    Ok(desk.try_question(&staff, &question).await?)
}

/// Shows which paragraphs a question finds, without a conversation or a trace.
#[component]
pub fn Trial() -> impl IntoView {
    let (field, asking) = (NodeRef::<html::Input>::new(), Submission::default());
    let found = RwSignal::new(None);
    let ask = move |event: SubmitEvent| {
        event.prevent_default();
        found.set(None);
        match field.get_untracked().map(|field| field.value()).unwrap_or_default().parse() {
            Ok(question) => asking.run(try_question(question), move |hits| found.set(Some(hits))),
            Err(why) => asking.refuse(why),
        }
    };
    view! {
        <section class="card stack tight" aria-label="Try a question">
            <h2>"Try a question"</h2>
            <Interactive>
                <form class="trial" on:submit=ask>
                    <input node_ref=field aria-label="A customer's question" placeholder="Is return shipping free?" />
                    <button class="button" disabled=move || asking.busy()>"Try"</button>
                </form>
            </Interactive>
            <SubmissionError of=asking />
            <div class="stack tight" role="status">{move || found.get().map(results)}</div>
        </section>
    }
    .into_any()
}

fn results(hits: Vec<HitView>) -> Vec<AnyView> {
    let unanswered = hits.iter().all(|hit| !hit.answers);
    let mut views = each(hits, hit);
    if unanswered {
        views.insert(0, text("notice warning", "No paragraph answers this. The desk would offer a person.".to_owned()));
    }
    views
}

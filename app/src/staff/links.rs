//! Makes a sign-in link for a customer who is known only by phone.

use crate::{
    error::PageError,
    ui::{Interactive, PageHead, Submission, SubmissionError},
};
use leptos::{ev::SubmitEvent, prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MadeLink {
    for_whom: String,
    url: String,
}

#[server(prefix = "/api/staff", endpoint = "sign-in-link", input = Json)]
async fn make_link(order: String) -> Result<MadeLink, PageError> {
    let (desk, _) = crate::caller::staff().await?;
    let link = desk.make_link(desk::sign_in::Person::OfOrder(&order)).await?;
    Ok(MadeLink { for_whom: link.for_whom, url: link.url })
}

#[component]
pub fn LinksPage() -> impl IntoView {
    let (order, made) = (RwSignal::new(String::new()), RwSignal::new(None::<MadeLink>));
    let submission = Submission::default();
    let make = move |event: SubmitEvent| {
        event.prevent_default();
        made.set(None);
        submission.run(make_link(order.get_untracked()), move |link| made.set(Some(link)));
    };
    let shown = |MadeLink { for_whom, url }| {
        view! {
            <p>"Send this to "<strong>{for_whom}</strong>". It works once, within 24 hours."</p>
            <pre class="made-link">{url}</pre>
        }
    };
    view! {
        <PageHead title="Sign-in links" about="For a customer with no e-mail address. Send the link only to the phone on the order, whoever asks for it." />
        <Interactive>
            <form class="card stack link-maker" on:submit=make>
                <label class="field">
                    "Order number"
                    <input required on:input:target=move |event| order.set(event.target().value()) />
                </label>
                <div><button class="button primary">"Make a link"</button></div>
                <SubmissionError of=submission />
                <div class="stack tight" role="status">{move || made.get().map(shown)}</div>
            </form>
        </Interactive>
    }
}

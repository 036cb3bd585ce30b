//! The inbox of conversations that need a person.

use super::keep_fresh;
use crate::{
    error::PageError,
    paths,
    ui::{Avatar, Empty, Icon, Loaded, PageHead, Time},
};
use domain::{chat::Holder, inbox::HandOver};
use leptos::{prelude::*, server_fn::codec::Json};

#[server(prefix = "/api/staff", endpoint = "hand-overs", input = Json)]
async fn load_hand_overs() -> Result<Vec<HandOver>, PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    Ok(desk.hand_overs(&staff).await?)
}

#[component]
pub fn HandOversPage() -> impl IntoView {
    let resource = Resource::new(|| (), |()| load_hand_overs());
    view! {
        <PageHead title="Hand-overs" about="Conversations that need a person. The desk goes on answering until you take one." />
        <Loaded resource let(first)><HandOvers first /></Loaded>
    }
}

#[component]
fn HandOvers(first: Vec<HandOver>) -> impl IntoView {
    let hand_overs = RwSignal::new(first);
    keep_fresh(load_hand_overs, move |latest| hand_overs.set(latest));
    let entry = move |first: HandOver| {
        let href = paths::case(&first.conversation);
        let latest = Memo::new(move |_| {
            hand_overs.read().iter().find(|latest| latest.conversation == first.conversation).unwrap_or(&first).clone()
        });
        view! { <li><a class="hand-over" href=href>{move || summary(latest.get())}</a></li> }
    };
    let empty = || view! { <Empty title="Nobody is waiting">"When a customer asks for a person, or the desk cannot decide, the conversation appears here."</Empty> };
    view! {
        <div class="card flush">
            <Show when=move || !hand_overs.read().is_empty() fallback=empty>
                <ul class="plain-list hand-overs">
                    <For each=move || hand_overs.get() key=|hand_over| hand_over.conversation.clone() children=entry />
                </ul>
            </Show>
        </div>
    }
}

fn summary(HandOver { customer, holder, reason, since, last_message, .. }: HandOver) -> impl IntoView {
    view! {
        <Avatar name=customer.name.clone() />
        <span class="hand-over-text">
            <span class="row"><strong>{customer.name}</strong><HolderBadge holder /></span>
            <span class="truncate">{reason}</span>
            <span class="muted truncate">{format!("“{last_message}”")}</span>
        </span>
        <span class="muted small since"><Time moment=since /></span>
        {Icon::Forward.view()}
    }
}

#[component]
pub(super) fn HolderBadge(holder: Holder) -> impl IntoView {
    let (class, label) = match holder {
        Holder::Desk => ("badge", "With the desk".to_owned()),
        Holder::Waiting => ("badge warning", "Waiting".to_owned()),
        Holder::Staff(name) => ("badge info", format!("With {name}")),
    };
    view! { <span class=class>{label}</span> }
}

//! The customer's orders, each with a refund of staff's own.

use super::calls::Actor;
use crate::ui::{OrderFacts, RefundLines, SubmissionError};
use domain::{
    ids::{ConversationId, OrderId},
    inbox::{Case, CaseAction, RefundableOrder},
};
use leptos::{ev::SubmitEvent, html, prelude::*};

#[component]
pub fn Orders(case: RwSignal<Case>, conversation: StoredValue<ConversationId>) -> impl IntoView {
    view! {
        <For each=move || case.read().orders.clone() key=|entry| entry.order.id.clone() let(first)>
            <Order case conversation first />
        </For>
        <Show when=move || case.read().orders.is_empty()>
            <p class="card muted">"This customer has no orders here."</p>
        </Show>
    }
}

#[component]
fn Order(case: RwSignal<Case>, conversation: StoredValue<ConversationId>, first: RefundableOrder) -> impl IntoView {
    let (id, title) = (first.order.id.clone(), first.order.title.clone());
    let anchor = format!("order-{id}");
    let entry = Memo::new(move |_| {
        case.read().orders.iter().find(|entry| entry.order.id == first.order.id).unwrap_or(&first).clone()
    });
    let facts = move || {
        let mut order = entry.get().order;
        let refunds = std::mem::take(&mut order.refunds);
        view! {
            <div class="row spread"><h2>{order.title.clone()}</h2><span class="badge">{order.status.clone()}</span></div>
            <OrderFacts order paid="Paid".into() />
            {(!refunds.is_empty()).then(|| view! { <RefundLines refunds /> })}
        }
    };
    view! {
        <section class="card stack tight" id=anchor aria-label=title>
            {facts}
            <RefundForm order=id left=Memo::new(move |_| entry.read().left.clone()) actor=Actor::new(conversation) />
        </section>
    }
}

#[component]
fn RefundForm(order: OrderId, left: Memo<Option<String>>, actor: Actor) -> impl IntoView {
    let order = StoredValue::new(order);
    let open = RwSignal::new(false);
    let amount = RwSignal::new(String::new());
    let field = NodeRef::<html::Input>::new();
    Effect::new(move || _ = field.get().map(|field| field.focus()));
    let close = move || {
        open.set(false);
        amount.set(String::new());
        actor.submission.forget_error();
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        actor.act(CaseAction::Refund { order: order.get_value(), amount: amount.get_untracked() }, close);
    };
    let form = move || {
        view! {
            <form class="stack tight" on:submit=submit>
                <label class="field">
                    {move || format!("Amount, up to {}", left.get().unwrap_or_default())}
                    <input inputmode="decimal" autocomplete="off" required node_ref=field bind:value=amount />
                </label>
                <div class="row">
                    <button class="button small primary" aria-disabled=move || actor.submission.busy().to_string()>"Refund now"</button>
                    <button class="button small quiet" type="button" on:click=move |_| close()>"Cancel"</button>
                </div>
            </form>
        }
    };
    let refundable = Memo::new(move |_| left.read().is_some());
    view! {
        <SubmissionError of=actor.submission />
        {move || match (refundable.get(), open.get()) {
            (false, _) => view! { <p class="muted small">"Nothing can be refunded now."</p> }.into_any(),
            (true, false) => view! { <button class="button small" on:click=move |_| open.set(true)>"Make a refund…"</button> }.into_any(),
            (true, true) => form().into_any(),
        }}
    }
}

use super::back_to_orders;
use crate::{
    browser,
    console::parts::{each, link, nothing, text},
    error::PageError,
    paths::{self, escaped},
    ui::{Interactive, Loaded, OrderFacts, PageHead, StatusBadge, Submission, SubmissionError, Time},
};
use domain::{
    chat::RefundCard,
    ids::{MessageId, OrderId},
    order_pages::{OrderAction, OrderConversation, OrderRecord},
    runs::Named,
};
use leptos::{ev::SubmitEvent, prelude::*, server_fn::codec::Json};
use leptos_router::hooks::use_query_map;

/// Does the action, if there is one, and gives the order as it then stands.
#[server(prefix = "/api/staff", endpoint = "order", input = Json)]
async fn load_record(id: String, action: Option<OrderAction>) -> Result<OrderRecord, PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    let id: OrderId = id.parse().map_err(|_| PageError::no_such("order"))?;
    if let Some(action) = action {
        desk.act_on_order(&staff, &id, action).await?;
    }
    Ok(desk.order_record(&staff, &id).await?)
}

#[component]
pub fn OrderRecordPage() -> impl IntoView {
    let query = use_query_map();
    let resource = Resource::new(move || query.read().get("id").unwrap_or_default(), |id| load_record(id, None));
    view! { <Loaded resource let(first)>{record(first)}</Loaded> }
}

#[derive(Clone, Copy)]
struct Page {
    record: RwSignal<OrderRecord>,
    acting: Submission,
}

impl Page {
    fn act(self, action: OrderAction, then: Box<dyn FnOnce()>) {
        let id = OrderId::to_string(&self.record.read_untracked().order.id);
        self.acting.run(load_record(id, Some(action)), move |record| {
            self.record.set(record);
            then();
        });
    }
}

fn record(first: OrderRecord) -> AnyView {
    let (title, status) = (first.order.title.clone(), first.order.status.clone());
    let fact = |Named { name, value }| view! { <dt>{name}</dt><dd>{value}</dd> }.into_any();
    let facts = each(first.customer_facts.clone(), fact);
    let their_orders = link("", format!("{}?q={}", paths::ORDERS, escaped(&first.customer)), "All their orders".into());
    let conversations = list(each(first.conversations.clone(), conversation), "This customer has not written.");
    let page = Page { record: RwSignal::new(first), acting: Submission::default() };
    let is_reviewed = move || page.record.read().always_review;
    let review = move |_| page.act(OrderAction::AlwaysReview(!untrack(is_reviewed)), Box::new(|| ()));
    view! {
        <div class="stack loose">
            <PageHead title>{back_to_orders()}</PageHead>
            <SubmissionError of=page.acting />
            <Interactive>
                {move || alerts(page)}
                <div class="order-record">
                    <section class="card stack" aria-label="Order">
                        <p>{text("badge info", status)}</p>
                        {move || view! { <OrderFacts order=page.record.get().order paid="Paid".to_owned() /> }.into_any()}
                    </section>
                    <section class="card stack" aria-label="Customer">
                        <div class="row spread"><h2>"Customer"</h2>{their_orders}</div>
                        <dl class="facts">{facts}</dl>
                        <div class="row spread">
                            <span class="small" role="status">
                                {move || if is_reviewed() { "Every refund of theirs waits for a supervisor." } else { "The usual limits apply." }}
                            </span>
                            <button class="button" on:click=review>
                                {move || if is_reviewed() { "Stop always reviewing" } else { "Always review this customer" }}
                            </button>
                        </div>
                    </section>
                    <section class="card stack" aria-label="Refunds">
                        <h2>"Refunds"</h2>
                        {move || list(each(page.record.get().refunds, refund), "There is none on this order.")}
                        {refunded_elsewhere(page)}
                    </section>
                    <section class="card stack" aria-label="Conversations"><h2>"Conversations"</h2>{conversations}</section>
                </div>
            </Interactive>
        </div>
    }
    .into_any()
}

fn alerts(page: Page) -> AnyView {
    let words = page.record.read().alerts.join(" ");
    if words.is_empty() {
        return nothing();
    }
    let dismiss = move |_| page.act(OrderAction::DismissAlerts, Box::new(|| browser::focus("#content")));
    view! {
        <div class="notice warning row spread" role="alert">
            {words}
            <button class="button small" on:click=dismiss>"Mark as seen"</button>
        </div>
    }
    .into_any()
}

fn refunded_elsewhere(page: Page) -> AnyView {
    // The key outlives a failed call, so that trying again cannot record the refund twice.
    let (amount, key) = (RwSignal::new(String::new()), StoredValue::new(None::<MessageId>));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let typed = amount.get_untracked();
        let question = format!("Record {typed} as already paid back outside the desk? This cannot be undone.");
        if window().confirm_with_message(&question) == Ok(true) {
            let this_key = key.write_value().get_or_insert_with(browser::new_message_id).clone();
            let clear = move || {
                amount.set(String::new());
                key.set_value(None);
            };
            page.act(OrderAction::RefundedElsewhere { key: this_key, amount: typed }, Box::new(clear));
        }
    };
    view! {
        <form class="one-field" on:submit=submit>
            <label class="field">"Already refunded elsewhere"<input inputmode="decimal" placeholder="Amount" autocomplete="off" required bind:value=amount /></label>
            <button class="button">"Record"</button>
        </form>
    }
    .into_any()
}

fn list(entries: Vec<AnyView>, if_none: &str) -> AnyView {
    if entries.is_empty() {
        return text("muted", if_none.to_owned());
    }
    view! { <ul class="plain-list stack tight">{entries}</ul> }.into_any()
}

fn refund((card, provenance): (RefundCard, String)) -> AnyView {
    view! {
        <li>
            <div class="row spread"><strong>{card.amount}</strong><StatusBadge status=card.status label=card.status_label /></div>
            <p class="muted small">{provenance}</p>
        </li>
    }
    .into_any()
}

fn conversation(OrderConversation { id, title, updated, has_refund }: OrderConversation) -> AnyView {
    view! {
        <li>
            <p class="truncate">{link("", paths::case(&id), title)}</p>
            <p class="muted small"><Time moment=updated />{has_refund.then_some(" · a refund on this order")}</p>
        </li>
    }
    .into_any()
}

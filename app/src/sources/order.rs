use super::SourceFrame;
use crate::{
    error::PageError,
    live::follow,
    paths::{self, CHAT_STREAM, escaped},
    ui::{Loaded, OrderFacts, RefundProgress},
    words::Words,
};
use domain::{
    chat::{Body, Event, Labels, OrderCard},
    ids::ConversationId,
};
use leptos::{prelude::*, server_fn::codec::Json};
use leptos_router::hooks::{use_params_map, use_query_map};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OrderView {
    shop_name: String,
    labels: Labels,
    order: OrderCard,
    /// The conversation that the customer came from, and its last event so far.
    came_from: Option<(ConversationId, i64)>,
}

#[server(prefix = "/api/visitor", endpoint = "order", input = Json)]
async fn load_order(id: String, from: Option<ConversationId>) -> Result<OrderView, PageError> {
    let (desk, customer) = crate::caller::customer().await?;
    let id = id.parse().map_err(|_| PageError::no_such("order"))?;
    // Before the order is read, so that no change falls between the two.
    let came_from = match from {
        Some(from) => desk
            .chat(&customer, Some(&from))
            .await
            .ok()
            .map(|chat| (from, chat.events.last().map_or(0, |event| event.id))),
        None => None,
    };
    let order = desk.order(&customer, &id).await?;
    Ok(OrderView {
        shop_name: desk.shop().settings.name.clone(),
        labels: desk.labels(&customer).await?,
        order,
        came_from,
    })
}

#[component]
pub fn OrderPage() -> impl IntoView {
    let (params, query) = (use_params_map(), use_query_map());
    let resource = Resource::new(
        move || (params.read().get("id").unwrap_or_default(), query.read().get_str("c").and_then(|id| id.parse().ok())),
        |(id, from)| load_order(id, from),
    );
    view! {
        <div class="source-frame">
            <Loaded resource let(page)><Order page reload=Callback::new(move |()| resource.refetch()) /></Loaded>
        </div>
    }
}

#[component]
fn Order(page: OrderView, reload: Callback<()>) -> impl IntoView {
    let OrderView { shop_name, labels, mut order, came_from } = page;
    let words = Words::new(labels);
    let back = came_from.as_ref().map_or("/".into(), |(conversation, _)| paths::chat(conversation));
    if let Some((conversation, after)) = came_from {
        let address = move || format!("{CHAT_STREAM}?conversation={}&after={after}", escaped(&conversation));
        follow(address, move |event: Event| {
            if matches!(event.body, Body::Refund(_)) {
                reload.run(());
            }
        });
    }
    let refunds = std::mem::take(&mut order.refunds);
    view! {
        <SourceFrame shop_name title=order.title.clone() back words>
            <div class="stack" lang=words.language()>
                <div class="card stack">
                    <p><span class="badge info">{order.status.clone()}</span></p>
                    <OrderFacts order paid=words.now("paid") />
                </div>
                {refunds.into_iter().map(|refund| view! { <RefundProgress refund title=words.now("refund") /> }).collect_view()}
            </div>
        </SourceFrame>
    }
}

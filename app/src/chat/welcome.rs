//! An empty conversation: ways to begin.

use super::{
    demo::SamplePicker,
    state::{Chat, keep_keyboard_in_the_chat},
};
use crate::ui::{Icon, Interactive};
use domain::{
    chat::{Choice, OrderCard},
    inbox::CustomerName,
    message::MessageText,
};
use leptos::prelude::*;

#[component]
pub fn Welcome(
    chat: Chat,
    name: Option<String>,
    orders: Vec<OrderCard>,
    suggestions: Vec<String>,
    /// In the demo, for a visitor who has not picked one of them yet.
    samples: Option<Vec<CustomerName>>,
) -> impl IntoView {
    let words = chat.words;
    let about = if name.is_some() { "about" } else { "about-guest" };
    let greeting = move || match &name {
        Some(name) => format!("{}, {name}", words.of("hello")()),
        None => words.of("hello")(),
    };
    let suggestion = move |text: MessageText| {
        let label = text.as_str().to_owned();
        let ask = move |click| {
            chat.say(text.clone());
            keep_keyboard_in_the_chat(&click);
        };
        view! { <button class="chip" on:click=ask>{label}</button> }
    };
    let suggestions = suggestions.iter().filter_map(|text| text.parse().ok()).map(suggestion).collect::<Vec<_>>();
    view! {
        <div class="welcome">
            <div class="stack tight">
                <h2>{greeting}<br /><span class="muted">{words.of("how-help")}</span></h2>
                <p class="muted">{words.of(about)}</p>
            </div>
            {samples.map(|customers| view! { <SamplePicker customers /> })}
            <Interactive>
                {(!orders.is_empty()).then(|| view! {
                    <div class="stack tight">
                        <h3 class="eyebrow">{words.of("recent-orders")}</h3>
                        <div class="tiles">{orders.into_iter().map(|order| view! { <OrderTile chat order /> }).collect_view()}</div>
                    </div>
                })}
                <div class="stack tight">
                    <h3 class="eyebrow">{words.of("suggestions")}</h3>
                    <div class="chips">{suggestions}</div>
                </div>
            </Interactive>
        </div>
    }
}

pub fn item_names(order: &OrderCard) -> String {
    order.items.iter().map(|item| item.name.as_str()).collect::<Vec<_>>().join(", ")
}

#[component]
fn OrderTile(chat: Chat, order: OrderCard) -> impl IntoView {
    let (items, heading) = (item_names(&order), format!("{} · {}", order.title, order.paid));
    view! {
        <button class="tile" on:click=move |click| chat.press(Choice::Order(order.id.clone()), order.title.clone(), &click)>
            <span class="tile-icon">{Icon::Parcel.view()}</span>
            <span class="tile-text">
                <strong class="truncate">{items}</strong>
                <span class="muted small">{heading}</span>
                <span class="muted small">{order.status}</span>
            </span>
            {Icon::Forward.view()}
        </button>
    }
}

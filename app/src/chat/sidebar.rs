//! Earlier conversations and the customer's orders. On a phone it is a drawer.

use super::{calls::new_conversation, state::Chat, welcome::item_names};
use crate::{
    browser,
    paths::{self, escaped},
    ui::{Brand, Icon, Interactive},
};
use domain::{
    chat::{ConversationSummary, OrderCard},
    ids::ConversationId,
};
use leptos::prelude::*;
use leptos_router::hooks::use_navigate;

pub const SIDEBAR: &str = "sidebar";

#[component]
pub fn Sidebar(
    chat: Chat,
    shop_name: String,
    conversations: Vec<ConversationSummary>,
    orders: Vec<OrderCard>,
) -> impl IntoView {
    let words = chat.words;
    let navigate = use_navigate();
    let start_anew = move |_| {
        let navigate = navigate.clone();
        close_drawer();
        if !chat.transcript.read_untracked().entries.is_empty() {
            chat.aside.run(new_conversation(), move |id| navigate(&paths::chat(&id), Default::default()));
        }
    };
    let order_link = move |order: OrderCard| {
        let page = format!("/orders/{}", escaped(&order.id));
        let href = move || format!("{page}?c={}", chat.conversation.get().map(escaped).unwrap_or_default());
        let items = item_names(&order);
        view! { <li><a href=href><span class="truncate">{items}</span><span class="muted small">{order.title}</span></a></li> }
    };
    view! {
        <nav class="sidebar" id=SIDEBAR popover="auto" aria-label=words.of("menu")>
            <div class="row spread">
                <Brand name=shop_name />
                <button class="button quiet square menu" popovertarget=SIDEBAR aria-label=words.of("close")>{Icon::Close.view()}</button>
            </div>
            <Interactive>
                <button class="button" on:click=start_anew>{Icon::Plus.view()}{words.of("new-conversation")}</button>
            </Interactive>
            <Conversations chat conversations />
            {(!orders.is_empty()).then(|| view! {
                <div>
                    <h2 class="eyebrow">{words.of("recent-orders")}</h2>
                    <ul class="plain-list">{orders.into_iter().map(order_link).collect_view()}</ul>
                </div>
            })}
        </nav>
    }
}

#[component]
fn Conversations(chat: Chat, conversations: Vec<ConversationSummary>) -> impl IntoView {
    let words = chat.words;
    let first_message = Memo::new(move |_| chat.transcript.read().first_message().map(str::to_owned));
    let list = move || {
        let current = chat.conversation.get();
        let link = |id: &ConversationId, title: String, when: String| {
            view! {
                <li>
                    <a href=paths::chat(id) aria-current=(current.as_ref() == Some(id)).then_some("page") on:click=|_| close_drawer()>
                        <span class="truncate">{title}</span>
                        <span class="muted small">{when}</span>
                    </a>
                </li>
            }
        };
        let just_begun = current.as_ref().filter(|id| conversations.iter().all(|earlier| earlier.id != **id));
        let just_begun = just_begun.zip(first_message.get()).map(|(id, title)| link(id, title, words.of("today")()));
        let earlier =
            conversations.iter().map(|earlier| link(&earlier.id, earlier.title.clone(), earlier.updated.day.clone()));
        let links: Vec<_> = just_begun.into_iter().chain(earlier).collect();
        match links.is_empty() {
            true => view! { <p class="muted small">{words.of("no-conversations")}</p> }.into_any(),
            false => view! { <ul class="plain-list">{links}</ul> }.into_any(),
        }
    };
    view! { <div><h2 class="eyebrow">{words.of("conversations")}</h2>{list}</div> }
}

fn close_drawer() {
    if let Some(drawer) = browser::find(".sidebar:popover-open") {
        _ = drawer.hide_popover();
    }
}

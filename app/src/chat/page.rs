use super::{
    calls::{Opening, open_chat},
    demo::DemoBar,
    sidebar::{SIDEBAR, Sidebar},
    state::Chat,
    thread::Thread,
    welcome::Welcome,
};
use crate::{
    account::AccountBar,
    live::Connection,
    transcript::Composer,
    ui::{Icon, Interactive, Loaded, PageTitle, SubmissionError},
};
use domain::chat::{Choice, Holder};
use leptos::prelude::*;
use leptos_router::hooks::use_query_map;

#[component]
pub fn ChatPage() -> impl IntoView {
    let query = use_query_map();
    let resource = Resource::new(move || query.read().get("c"), open_chat);
    view! { <div class="shop-page"><Loaded resource let(opening)><Messenger opening /></Loaded></div> }
}

#[component]
fn Messenger(opening: Opening) -> impl IntoView {
    let Opening {
        shop_name,
        customer_name,
        conversation,
        events,
        recent_orders,
        suggestions,
        conversations,
        labels,
        demo,
        account,
    } = opening;
    let chat = Chat::open(conversation, events, labels);
    let words = chat.words;
    let send = move |text| {
        chat.draft.set(String::new());
        chat.say(text);
    };
    let samples = demo.as_ref().filter(|_| customer_name.is_none()).map(|demo| demo.customers.clone());
    let account_name = customer_name.clone();
    let welcome = {
        let orders = recent_orders.clone();
        move || view! { <Welcome chat name=customer_name.clone() orders=orders.clone() suggestions=suggestions.clone() samples=samples.clone() /> }
    };
    view! {
        <PageTitle text=format!("{shop_name} · {}", words.now("support")) />
        {demo.map(|demo| view! { <DemoBar demo /> })}
        <div class="messenger" lang=words.language()>
            <Sidebar chat shop_name=shop_name.clone() conversations orders=recent_orders />
            <main class="chat">
                <Header chat shop_name />
                {account.map(|account| view! { <AccountBar account name=account_name words /> })}
                <Thread chat welcome />
                <div class="chat-foot">
                    <ConnectionNotice chat />
                    <SubmissionError of=chat.aside />
                    <Interactive><Composer draft=chat.draft words prompt="write" send /></Interactive>
                </div>
            </main>
        </div>
    }
}

#[component]
fn Header(chat: Chat, shop_name: String) -> impl IntoView {
    let words = chat.words;
    let holder = Memo::new(move |_| chat.transcript.read().holder.clone());
    let who_answers = move || match holder.get() {
        Holder::Desk => words.of("with-desk")(),
        Holder::Waiting => words.of("waiting")(),
        Holder::Staff(name) => format!("{name} · {}", words.of("with-staff")()),
    };
    view! {
        <header class="chat-head">
            <button class="button quiet square menu" popovertarget=SIDEBAR aria-label=words.of("menu")>{Icon::Menu.view()}</button>
            <div class="chat-title">
                <h1 class="truncate">{shop_name}</h1>
                <p class="presence truncate" class:waiting=move || holder.get() == Holder::Waiting>{who_answers}</p>
            </div>
            <Interactive>
                <button
                    class="button small"
                    hidden=move || matches!(holder.get(), Holder::Staff(_))
                    on:click=move |click| chat.press(Choice::Person, words.now("person"), &click)
                >
                    {Icon::Person.view()}
                    {words.of("person")}
                </button>
            </Interactive>
        </header>
    }
}

#[component]
fn ConnectionNotice(chat: Chat) -> impl IntoView {
    let words = chat.words;
    move || {
        let connection = chat.connection.get();
        // The session has ended, or belongs to another customer now.
        let way_out = (connection == Connection::Refused)
            .then(|| view! { " " <a href="/" rel="external">{words.of("reopen")}</a> });
        connection
            .is_down()
            .then(|| view! { <p class="notice warning" role="status">{words.of("reconnecting")}{way_out}</p> })
    }
}

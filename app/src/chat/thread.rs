//! The scrolling part of the chat: the transcript, then what is still on its way, then the buttons.

use super::state::{Chat, Outgoing};
use crate::{
    transcript::{TranscriptView, Viewer},
    ui::Interactive,
};
use domain::chat::Button;
use leptos::prelude::*;

#[component]
pub fn Thread(chat: Chat, #[prop(into)] welcome: ViewFn) -> impl IntoView {
    let viewer = Viewer::Customer {
        press: Callback::new(move |(choice, label, click)| chat.press(choice, label, &click)),
        rate: Callback::new(move |(run, helpful)| chat.rate(run, helpful)),
    };
    let empty = Memo::new(move |_| chat.transcript.read().entries.is_empty() && chat.outbox.read().is_empty());
    view! {
        <section class="thread" class:from-top=empty tabindex="0" aria-label=chat.words.of("messages")>
            <div class="thread-content">
                {move || empty.get().then(|| welcome.run())}
                <Interactive>
                    <TranscriptView transcript=chat.transcript conversation=chat.conversation viewer words=chat.words />
                    <For each=move || chat.outbox.get() key=|outgoing| outgoing.id.clone() let(outgoing)>
                        <Unconfirmed chat outgoing />
                    </For>
                    <Working chat />
                    <Buttons chat />
                </Interactive>
            </div>
        </section>
    }
}

#[component]
fn Unconfirmed(chat: Chat, outgoing: Outgoing) -> impl IntoView {
    let words = chat.words;
    let id = StoredValue::new(outgoing.id);
    let failure = Memo::new(move |_| {
        let waiting = chat.outbox.read().iter().any(|outgoing| !outgoing.accepted && outgoing.id == *id.read_value());
        chat.send_failure.get().filter(|_| waiting)
    });
    let status = move || {
        match failure.get() {
        None => view! { <p class="message-meta">{words.of("sending")}</p> }.into_any(),
        Some(failure) => view! {
            <div class="message-meta unsent" role="alert">
                <span>{words.of("not-sent")}" "{move || words.cause_of(&failure)}</span>
                <button class="button small" on:click=move |_| chat.flush()>{words.of("retry")}</button>
                <button class="button small quiet" on:click=move |_| chat.take_back(&id.get_value())>{words.of("take-back")}</button>
            </div>
        }
        .into_any(),
    }
    };
    view! {
        <div class="message from-customer unconfirmed">
            <p class="bubble typed" dir="auto">{outgoing.text}</p>
            {status}
        </div>
    }
}

#[component]
fn Working(chat: Chat) -> impl IntoView {
    let working = Memo::new(move |_| chat.transcript.read().working.clone());
    let shown = move || {
        let doing = working.get()?.unwrap_or_else(chat.words.of("working"));
        Some(view! { <p class="working"><span class="dots" aria-hidden="true"><i></i><i></i><i></i></span>{doing}</p> })
    };
    view! { <div class="working-place" role="status">{shown}</div> }
}

#[component]
fn Buttons(chat: Chat) -> impl IntoView {
    let buttons = Memo::new(move |_| match chat.outbox.read().is_empty() {
        true => chat.transcript.read().buttons.clone(),
        false => Vec::new(),
    });
    let button = move |Button { label, choice }| {
        let text = label.clone();
        view! { <button class="chip" on:click=move |click| chat.press(choice.clone(), label.clone(), &click)>{text}</button> }
    };
    view! { <div class="chips">{move || buttons.get().into_iter().map(button).collect_view()}</div> }
}

use super::{
    citations::Links,
    entries::{Entry, Reply, Transcript},
    upi::upi_form,
};
use crate::{
    browser, paths,
    ui::{Icon, RefundProgress},
    words::Words,
};
use domain::{
    chat::{Choice, RefundCard},
    ids::{ConversationId, RunId},
    refund::Status,
};
use leptos::{ev::MouseEvent, prelude::*};

/// Who is looking, and so what they may do.
#[derive(Clone, Copy)]
pub enum Viewer {
    Customer { press: Callback<(Choice, String, MouseEvent)>, rate: Callback<(RunId, bool)> },
    Staff,
}

/// The scrolling list is laid out from the bottom, so it stays there by itself until the reader scrolls up.
pub fn scroll_to_latest() {
    if let Some(list) = browser::find(".thread") {
        list.set_scroll_top(0);
    }
}

#[component]
pub fn TranscriptView(
    transcript: RwSignal<Transcript>,
    #[prop(into)] conversation: Signal<Option<ConversationId>>,
    viewer: Viewer,
    words: Words,
) -> impl IntoView {
    let entry = move |position: usize| {
        let entry = Memo::new(move |_| transcript.read().entries.get(position).cloned());
        move || {
            let links = Links { conversation: conversation.get()?, for_staff: matches!(viewer, Viewer::Staff) };
            Some(entry_view(entry.get()?, &links, viewer, words))
        }
    };
    view! {
        <div class="messages" role="log" aria-label=words.of("conversation")>
            <For each=move || 0..transcript.read().entries.len() key=|position| *position children=entry />
        </div>
    }
}

fn entry_view(entry: Entry, links: &Links, viewer: Viewer, words: Words) -> AnyView {
    match entry {
        Entry::Day(day) => view! { <p class="divider">{day}</p> }.into_any(),
        Entry::Notice(notice) => view! { <p class="divider">{notice}</p> }.into_any(),
        Entry::Customer { text, time, .. } => view! {
            <div class="message from-customer">
                <p class="bubble typed" dir="auto">{text}</p>
                <p class="message-meta">{time}</p>
            </div>
        }
        .into_any(),
        Entry::Staff { name, text, time } => view! {
            <div class="message from-staff">
                <p class="bubble typed" dir="auto">{text}</p>
                <p class="message-meta">{format!("{name} · {time}")}</p>
            </div>
        }
        .into_any(),
        Entry::Reply(reply) => reply_view(reply, links, viewer, words).into_any(),
        Entry::Refund(refund) => refund_view(refund, viewer, words).into_any(),
        Entry::Moved => ().into_any(),
    }
}

fn reply_view(reply: Reply, links: &Links, viewer: Viewer, words: Words) -> impl IntoView + use<> {
    let sentences: Vec<_> = reply.sentences.iter().map(|sentence| links.sentence(sentence)).collect();
    let sources = links.sources(&reply.sentences);
    let feedback = reply.run.filter(|_| reply.done).map(|run| match viewer {
        Viewer::Customer { rate, .. } => thumbs(run, reply.helpful, rate, words).into_any(),
        Viewer::Staff => view! {
            <a href=paths::run(&run)>"Open the run"</a>
            {reply.helpful.map(|helpful| match helpful {
                true => view! { <span class="badge success">"Rated helpful"</span> },
                false => view! { <span class="badge danger">"Rated not helpful"</span> },
            })}
        }
        .into_any(),
    });
    view! {
        <div class="message from-desk">
            <div class="bubble">
                <p>{sentences}</p>
                {sources}
            </div>
            <div class="message-meta">
                <span>{move || format!("{} · {}", words.of("assistant")(), reply.time)}</span>
                {feedback}
            </div>
        </div>
    }
}

fn thumbs(run: RunId, given: Option<bool>, rate: Callback<(RunId, bool)>, words: Words) -> impl IntoView {
    let thumb = |helpful: bool, icon: Icon, name| {
        let run = run.clone();
        view! {
            <button
                class="thumb"
                aria-label=words.of(name)
                title=words.of(name)
                aria-pressed=(given == Some(helpful)).to_string()
                on:click=move |_| rate.run((run.clone(), helpful))
            >
                {icon.view()}
            </button>
        }
    };
    view! { <span class="thumbs">{thumb(true, Icon::ThumbUp, "helpful")}{thumb(false, Icon::ThumbDown, "not-helpful")}</span> }
}

fn refund_view(refund: RefundCard, viewer: Viewer, words: Words) -> impl IntoView {
    let answers = match viewer {
        Viewer::Customer { press, .. } if refund.status == Status::Offered => {
            let answer = |accept: bool, name| {
                let choice = Choice::Answer { refund: refund.id.clone(), accept };
                let on_click = move |click| press.run((choice.clone(), words.now(name), click));
                view! { <button class="button" class:primary=accept on:click=on_click>{words.of(name)}</button> }
            };
            Some(view! { <div class="answers">{answer(true, "yes")}{answer(false, "no")}</div> }.into_any())
        }
        Viewer::Customer { .. } => refund.upi.clone().map(|form| upi_form(refund.id.clone(), form, words)),
        Viewer::Staff => None,
    };
    view! { <RefundProgress refund title=words.of("refund")()>{answers}</RefundProgress> }
}

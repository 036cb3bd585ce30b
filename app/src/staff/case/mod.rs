//! One conversation as staff work on it, beside the customer's profile and orders.

mod calls;
mod orders;
mod profile;

use super::{hand_overs::HolderBadge, keep_fresh};
use crate::{
    browser::keep_in_tab,
    live::follow,
    paths::{CASE_STREAM, escaped},
    transcript::{Composer, Transcript, TranscriptView, Viewer, scroll_to_latest},
    ui::{Avatar, Icon, Interactive, Loaded, PageTitle, SubmissionError},
    words::Words,
};
use calls::{Actor, CaseView, load_case};
use domain::{
    chat::{Body, Event, Holder},
    inbox::CaseAction,
};
use leptos::prelude::*;
use leptos_router::hooks::use_params_map;
use orders::Orders;
use profile::ProfileCard;

#[component]
pub fn CasePage() -> impl IntoView {
    let params = use_params_map();
    let resource = Resource::new(move || params.read().get("id").unwrap_or_default(), load_case);
    view! { <Loaded resource let(first)><Workspace first /></Loaded> }
}

#[component]
fn Workspace(first: CaseView) -> impl IntoView {
    let CaseView { mut case, labels, me } = first;
    let transcript = RwSignal::new(Transcript::new(std::mem::take(&mut case.events)));
    let (conversation, name) = (StoredValue::new(case.conversation.clone()), case.customer.name.clone());
    let case = RwSignal::new(case);
    let changed = Trigger::new();
    keep_fresh(
        move || {
            changed.track();
            load_case(conversation.read_value().to_string())
        },
        move |latest: CaseView| case.set(latest.case),
    );
    let address = move || {
        format!(
            "{CASE_STREAM}?conversation={}&after={}",
            escaped(conversation.get_value()),
            transcript.read_untracked().last_event
        )
    };
    follow(address, move |event: Event| {
        if matches!(event.body, Body::Refund(_) | Body::Holder { .. }) {
            changed.notify();
        }
        transcript.write().apply(event);
    });

    let words = Words::new(labels);
    let draft = RwSignal::new(String::new());
    keep_in_tab(move || format!("reply:{}", conversation.get_value()), draft);
    let writer = Actor::new(conversation);
    let send = move |text| {
        let sent = draft.get_untracked();
        writer.act(CaseAction::Write(text), move || {
            draft.update(|draft| *draft = draft.strip_prefix(&sent).unwrap_or(draft).to_owned());
            scroll_to_latest();
        });
    };
    let holder = Memo::new(move |_| transcript.read().holder.clone());
    view! {
        <PageTitle text=format!("{name} · Cartwise Desk") />
        <Interactive>
            <div class="case">
                <div class="card flush case-chat">
                    <Header name me holder actor=Actor::new(conversation) />
                    {move || case.read().reason.clone().map(|reason| view! { <p class="case-reason"><strong>"Handed over: "</strong>{reason}</p> })}
                    <section class="thread staff-side" tabindex="0" aria-label="Messages">
                        <div class="thread-content">
                            <TranscriptView transcript conversation=Some(conversation.get_value()) viewer=Viewer::Staff words />
                        </div>
                    </section>
                    <div class="chat-foot">
                        <SubmissionError of=writer.submission />
                        <Composer draft words prompt="reply" send />
                    </div>
                </div>
                <div class="stack case-side">
                    <ProfileCard case changed />
                    <Orders case conversation />
                </div>
            </div>
        </Interactive>
    }
}

#[component]
fn Header(name: String, me: String, holder: Memo<Holder>, actor: Actor) -> impl IntoView {
    let button = move |label: &'static str, action: CaseAction| {
        let primary = action == CaseAction::Take;
        view! { <button class="button small" class:primary=primary on:click=move |_| actor.act(action.clone(), || ())>{label}</button> }
    };
    let buttons = move || {
        let holder = holder.get();
        let take = match &holder {
            Holder::Staff(name) if *name == me => None,
            Holder::Staff(_) => Some("Take over"),
            Holder::Desk | Holder::Waiting => Some("Take"),
        };
        let in_inbox = holder != Holder::Desk;
        (
            take.map(|label| button(label, CaseAction::Take)),
            in_inbox.then(|| (button("Hand back", CaseAction::HandBack), button("Close", CaseAction::Close))),
        )
    };
    view! {
        <header class="case-head">
            <a class="button quiet square" href="/staff/hand-overs" aria-label="All hand-overs">{Icon::Back.view()}</a>
            <Avatar name=name.clone() />
            <div class="row case-title">
                <h1 class="truncate">{name}</h1>
                <span role="status">{move || view! { <HolderBadge holder=holder.get() /> }}</span>
            </div>
            <div class="row">{buttons}</div>
            <SubmissionError of=actor.submission />
        </header>
    }
}

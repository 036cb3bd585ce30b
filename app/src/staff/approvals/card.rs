use super::{Board, decide_refund, history::verdict};
use crate::{
    paths,
    ui::{Avatar, Icon, OrderFacts, RefundLines, Submission, SubmissionError, Time},
};
use domain::{
    ids::RefundId,
    inbox::{Approval, Decision},
    message::InvalidMessage,
};
use leptos::{
    ev::{KeyboardEvent, MouseEvent},
    html,
    prelude::*,
};

#[component]
pub(super) fn ApprovalCard(board: Board, first: Approval) -> impl IntoView {
    let name = format!("{} for {}", first.refund.amount, first.customer.name);
    let id = StoredValue::new(first.refund.id.clone());
    let approval = Memo::new(move |_| {
        board.cards.read().iter().find(|card| card.refund.id == first.refund.id).unwrap_or(&first).clone()
    });
    let waiting = Memo::new(move |_| board.is_waiting(&id.read_value()));
    let card = NodeRef::new();
    // Owned here and not by the buttons, which go if the news of a decision arrives before the answer to it.
    let deciding = Submission::default();
    let foot = move || match waiting.get() {
        true => view! { <Decide board id card deciding /> }.into_any(),
        false => view! { <Settled board id /> }.into_any(),
    };
    view! {
        <article class="card flush approval" class:settled=move || !waiting.get() node_ref=card tabindex="-1" aria-label=name>
            {move || evidence(approval.get())}
            <footer class="approval-foot">{foot}</footer>
        </article>
    }
}

fn evidence(approval: Approval) -> impl IntoView {
    let Approval {
        refund,
        customer,
        order,
        conversation,
        waiting_since,
        customer_words,
        earlier_refunds,
        rules_matched,
    } = approval;
    let rules = rules_matched
        .into_iter()
        .map(|rule| view! { <li class="notice warning">{Icon::Alert.view()}<span>{rule}</span></li> });
    let quotes = customer_words.into_iter().map(|words| {
        // A long message scrolls in its box, which the keyboard must be able to reach.
        let scrolls = words.len() > 500 || words.lines().count() > 8;
        view! { <blockquote class="quote typed" dir="auto" tabindex=scrolls.then_some("0")>{words}</blockquote> }
    });
    let earlier = match earlier_refunds.is_empty() {
        true => view! { <p class="muted">"None"</p> }.into_any(),
        false => view! { <RefundLines refunds=earlier_refunds /> }.into_any(),
    };
    view! {
        <header class="approval-head">
            <Avatar name=customer.name.clone() />
            <div>
                <h2>{customer.name}</h2>
                <p class="muted small">"Waiting since "<Time moment=waiting_since /></p>
            </div>
            <div class="approval-sum">
                <p class="amount">{refund.amount}</p>
                <p class="muted small">{format!("{} · {}", refund.items, refund.reason)}</p>
            </div>
        </header>
        <div class="approval-body">
            <div class="stack">
                <div class="stack tight">
                    <h3 class="eyebrow">"Why it needs review"</h3>
                    <ul class="plain-list stack tight rules">{rules.collect_view()}</ul>
                </div>
                <div class="stack tight">
                    <div class="row spread">
                        <h3 class="eyebrow">"The customer's words"</h3>
                        {conversation.map(|id| view! { <a class="small" href=paths::case(&id)>"Open the conversation"</a> })}
                    </div>
                    {quotes.collect_view()}
                </div>
                <div class="stack tight"><h3 class="eyebrow">"Earlier refunds"</h3>{earlier}</div>
            </div>
            <div class="stack tight">
                <div class="row spread">
                    <h3 class="eyebrow">{order.title.clone()}</h3>
                    <span class="badge">{order.status.clone()}</span>
                </div>
                <OrderFacts order paid="Paid".into() />
            </div>
        </div>
    }
}

#[component]
fn Decide(
    board: Board,
    id: StoredValue<RefundId>,
    card: NodeRef<html::Article>,
    deciding: Submission,
) -> impl IntoView {
    let declining = RwSignal::new(false);
    let note = RwSignal::new(String::new());
    let note_box = NodeRef::<html::Textarea>::new();
    let decide =
        move |decision| deciding.run(decide_refund(id.get_value(), decision), move |decided| board.record(decided));
    let approve = move |click: MouseEvent| {
        // The second half of a double click may land on the next card.
        if click.detail() <= 1 {
            decide(Decision::Approve);
        }
    };
    let decline = move || match note.get_untracked().parse() {
        Ok(note) => decide(Decision::Decline { note }),
        Err(InvalidMessage::Empty) => deciding.refuse("Please write a note. The customer will read it."),
        Err(too_long) => deciding.refuse(too_long),
    };
    let cancel = move || {
        declining.set(false);
        deciding.forget_error();
        _ = card.get_untracked().map(|card| card.focus());
    };
    let on_key = move |key: KeyboardEvent| match key.key().as_str() {
        "Escape" => cancel(),
        "Enter" if key.ctrl_key() || key.meta_key() => decline(),
        _ => {}
    };
    Effect::new(move || _ = note_box.get().map(|note_box| note_box.focus()));
    let buttons = move || {
        view! {
            <div class="row">
                <button class="button primary" aria-keyshortcuts="a" aria-disabled=move || deciding.busy().to_string() on:click=approve>
                    {Icon::Check.view()}"Approve"
                </button>
                <button class="button danger" aria-keyshortcuts="d" on:click=move |_| declining.set(true)>"Decline…"</button>
            </div>
        }
    };
    view! {
        <SubmissionError of=deciding />
        <Show when=move || declining.get() fallback=buttons>
            <form class="stack tight" on:submit=move |event| { event.prevent_default(); decline(); } on:keydown=on_key>
                <label class="field">
                    "Note to the customer"
                    <textarea rows="2" dir="auto" node_ref=note_box bind:value=note></textarea>
                </label>
                <div class="row">
                    <button class="button danger" aria-disabled=move || deciding.busy().to_string()>"Decline the refund"</button>
                    <button class="button quiet" type="button" on:click=move |_| cancel()>"Cancel"</button>
                </div>
            </form>
        </Show>
    }
}

#[component]
fn Settled(board: Board, id: StoredValue<RefundId>) -> impl IntoView {
    let news = move || match board.decision_on(&id.read_value()) {
        Some(decided) => format!("{} at {}.", verdict(&decided), decided.when.time),
        None => "This refund no longer needs a decision.".to_owned(),
    };
    view! {
        <div class="row spread">
            <strong role="status">{news}</strong>
            <button class="button" on:click=move |_| board.put_away_settled()>"Put away"</button>
        </div>
    }
}

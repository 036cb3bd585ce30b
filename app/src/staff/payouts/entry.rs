use super::{Board, List, act_on_payout};
use crate::{paths, ui::Time};
use domain::payouts::{PayoutAction, PayoutEntry};
use leptos::{
    ev::{MouseEvent, SubmitEvent},
    prelude::*,
};

const CONFIRM_FAILURE: &str = "Mark this refund as failed? The customer is told so, and it cannot be undone.";

pub(super) fn view(board: Board, list: List, first: PayoutEntry) -> AnyView {
    let entry = Memo::new(move |_| {
        list.of(&board.lists.read()).iter().find(|entry| entry.refund == first.refund).unwrap_or(&first).clone()
    });
    let act = move |action: PayoutAction| {
        let PayoutEntry { refund, amount, customer, .. } = entry.get_untracked();
        let news = format!("{amount} for {customer}: {}.", words(&action).1);
        board.run(act_on_payout(refund, action), news);
    };
    let button = move |action: PayoutAction| {
        let label = words(&action).0;
        let on_click = move |click: MouseEvent| {
            let is_sure =
                || action != PayoutAction::CannotPay || window().confirm_with_message(CONFIRM_FAILURE) == Ok(true);
            // The second half of a double click may land on the next entry.
            if click.detail() <= 1 && is_sure() {
                act(action.clone());
            }
        };
        view! { <button class="button" type="button" on:click=on_click>{label}</button> }
    };
    let reference = RwSignal::new(String::new());
    let record = move |event: SubmitEvent| {
        event.prevent_default();
        act(PayoutAction::Paid { reference: reference.get_untracked() });
    };
    view! {
        <li class="stack tight">
            {move || facts(entry.get())}
            <form class="one-field" hidden=list == List::Paid on:submit=record>
                {(list == List::ByHand).then(|| view! {
                    <label class="field">"Payment reference"<input autocomplete="off" required bind:value=reference /></label>
                    <button class="button primary">"Record as paid"</button>
                })}
                {move || entry.get().actions.into_iter().map(button).collect_view()}
            </form>
        </li>
    }
    .into_any()
}

fn facts(PayoutEntry { order, customer, conversation, amount, when, how, problem, .. }: PayoutEntry) -> AnyView {
    view! {
        <div class="payout-head">
            <div>
                <h3>{format!("{customer} · {}", order.numbered())}</h3>
                <p class="muted small">
                    <Time moment=when />
                    {conversation.map(|id| view! { " · "<a href=paths::case(&id)>"Open the conversation"</a> })}
                </p>
            </div>
            <p class="amount">{amount}</p>
        </div>
        {problem.map(|problem| view! { <p class="notice danger">{problem}</p> })}
        <p>{how}</p>
    }
    .into_any()
}

/// The action's button, and what to say once it is done.
fn words(action: &PayoutAction) -> (&'static str, &'static str) {
    match action {
        PayoutAction::Paid { .. } => ("Record as paid", "recorded as paid"),
        PayoutAction::CannotPay => ("Cannot pay…", "marked as failed"),
        PayoutAction::ApplyRules => ("Apply the rules", "judged again"),
        PayoutAction::PayByHand => ("Pay by hand instead", "now to be paid by hand"),
        PayoutAction::TryNow => ("Try now", "the provider is being asked"),
        PayoutAction::Dismiss => ("Mark as dealt with", "dealt with"),
    }
}

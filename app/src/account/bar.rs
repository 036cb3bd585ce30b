use super::calls::{Account, sign_out, switch_record};
use crate::{
    paths,
    ui::{Interactive, Submission, SubmissionError},
    words::Words,
};
use domain::ids::OrderId;
use leptos::prelude::*;

/// The line under the chat's heading that says who the desk takes the visitor for.
#[component]
pub fn AccountBar(account: Account, name: Option<String>, words: Words) -> impl IntoView {
    let submission = Submission::default();
    // A fresh page, so that nothing of the last customer stays on it.
    let reopen = |()| _ = window().location().replace("/");
    let switch = move |order: OrderId| {
        let number = format!(" {order}");
        let switch = move |_| submission.run(switch_record(order.clone()), reopen);
        view! { <button class="button small quiet" on:click=switch>{words.of("switch-to")}{number}</button> }
    };
    let content = match account {
        Account::Guest => view! {
            <span class="truncate">{words.of("sign-in-hint")}</span>
            <a class="button small" href=paths::CUSTOMER_SIGN_IN>{words.of("sign-in")}</a>
        }
        .into_any(),
        Account::SignedIn(other_orders) => view! {
            <span class="truncate">{words.of("signed-in")}{name.map(|name| format!(" · {name}"))}</span>
            {other_orders.into_iter().map(switch).collect_view()}
            <button class="button small quiet" on:click=move |_| submission.run(sign_out(), reopen)>{words.of("sign-out")}</button>
        }
        .into_any(),
    };
    view! { <div class="account-bar"><Interactive>{content}</Interactive><SubmissionError of=submission /></div> }
}

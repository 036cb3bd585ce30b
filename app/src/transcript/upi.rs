//! The form on a refund's card in which a customer who paid cash says where the money should go.

use crate::{
    error::PageError,
    ui::{Submission, SubmissionError},
    words::Words,
};
use domain::{ids::RefundId, payouts::UpiForm};
use leptos::{ev::SubmitEvent, prelude::*, server_fn::codec::Json};

#[server(prefix = "/api/visitor", endpoint = "upi-id", input = Json)]
async fn give_upi_id(refund: RefundId, typed: String) -> Result<(), PageError> {
    let (desk, customer) = crate::caller::customer().await?;
    Ok(desk.give_upi_id(&customer, &refund, &typed).await?)
}

/// The saved id comes back with the card's next event.
pub fn upi_form(refund: RefundId, form: UpiForm, words: Words) -> AnyView {
    let (typed, saving) = (RwSignal::new(form.given.clone().unwrap_or_default()), Submission::default());
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        saving.run(give_upi_id(refund.clone(), typed.get_untracked()), |()| ());
    };
    view! {
        {form.given.map(|id| view! { <p class="notice success typed">{words.of("upi-given")}" "<strong>{id}</strong></p> })}
        <form class="one-field" on:submit=submit>
            <label class="field">
                {words.of("upi-id")}
                <input inputmode="email" autocapitalize="none" autocomplete="off" spellcheck="false" placeholder="name@bank" required bind:value=typed />
            </label>
            <button class="button primary">{words.of("upi-save")}</button>
        </form>
        <SubmissionError of=saving />
    }
    .into_any()
}

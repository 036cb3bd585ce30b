//! Signing in with a mailed code: the address, then the code.

use super::{
    SignInFrame,
    calls::{enter_code, load_entrance, request_code},
    in_place,
};
use crate::{
    browser::{self, keep_in_tab},
    ui::{Loaded, Submission, SubmissionError},
    words::Words,
};
use leptos::{ev::SubmitEvent, prelude::*};
use leptos_router::hooks::use_navigate;

#[component]
pub fn CodePage() -> impl IntoView {
    let resource = Resource::new(|| (), |()| load_entrance());
    let card = |entrance: super::calls::Entrance| {
        let (words, mails_codes) = (Words::new(entrance.labels), entrance.mails_codes);
        view! {
            <SignInFrame shop_name=entrance.shop_name words>
                {mails_codes.then(|| view! { <CodeForm words /> })}
                <p class="muted small">{words.of("no-email")}</p>
            </SignInFrame>
        }
    };
    view! { <main class="centered"><Loaded resource children=card /></main> }
}

#[component]
fn CodeForm(words: Words) -> impl IntoView {
    let [email, challenge, code] = [(); 3].map(|()| RwSignal::new(String::new()));
    // A phone may reload the page while its owner is away reading the mail.
    keep_in_tab(|| "sign-in-email".to_owned(), email);
    keep_in_tab(|| "sign-in-challenge".to_owned(), challenge);
    let (submission, navigate) = (Submission::default(), use_navigate());
    let asked = Memo::new(move |_| !challenge.read().is_empty());
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        if !asked.get_untracked() {
            return submission.run(request_code(email.get_untracked()), move |given| {
                challenge.set(given);
                request_animation_frame(|| browser::focus("input[name=code]"));
            });
        }
        let navigate = navigate.clone();
        submission.run(enter_code(challenge.get_untracked(), email.get_untracked(), code.get_untracked()), move |()| {
            browser::forget_kept();
            navigate("/", in_place());
        });
    };
    let start_again = move |_| {
        submission.forget_error();
        challenge.set(String::new());
        code.set(String::new());
    };
    let step = move || {
        match asked.get() {
        false => view! {
            <label class="field">
                {words.of("email")}
                <input name="email" type="email" autocomplete="email" required prop:value=email on:input:target=move |event| email.set(event.target().value()) />
            </label>
            <button class="button primary">{words.of("send-code")}</button>
        }
        .into_any(),
        true => view! {
            <p class="notice info typed" role="status">{words.of("code-sent")}" "<strong>{email}</strong></p>
            <label class="field">
                {words.of("code")}
                <input name="code" inputmode="numeric" autocomplete="one-time-code" required on:input:target=move |event| code.set(event.target().value()) />
            </label>
            <button class="button primary">{words.of("sign-in")}</button>
            <button class="button" type="button" on:click=start_again>{words.of("start-again")}</button>
        }
        .into_any(),
    }
    };
    view! { <form class="stack" on:submit=submit><SubmissionError of=submission />{step}</form> }
}

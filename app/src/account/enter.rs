//! Signing in with a secret from the address's fragment, which reaches no server until the page sends it.

use super::{
    SignInFrame,
    calls::{Entrance, enter_link, enter_token, load_entrance},
    in_place,
};
use crate::{
    paths,
    ui::{Loaded, Submission, SubmissionError},
    words::Words,
};
use leptos::prelude::*;
use leptos_router::hooks::use_navigate;

/// A link from staff. It takes a click, so a preview that runs scripts does not use it up either.
#[component]
pub fn LinkPage() -> impl IntoView {
    let resource = Resource::new(|| (), |()| load_entrance());
    view! { <main class="centered"><Loaded resource let(entrance)><LinkCard entrance /></Loaded></main> }
}

#[component]
fn LinkCard(entrance: Entrance) -> impl IntoView {
    let (words, submission, navigate) = (Words::new(entrance.labels), Submission::default(), use_navigate());
    let enter = move |_| {
        let navigate = navigate.clone();
        submission.run(enter_link(fragment()), move |()| navigate("/", in_place()));
    };
    view! {
        <SignInFrame shop_name=entrance.shop_name words>
            <SubmissionError of=submission />
            <button class="button primary" on:click=enter>{words.of("continue")}</button>
        </SignInFrame>
    }
}

/// Where the widget begins on a site that vouches for its customers.
#[component]
pub fn WidgetEntrance() -> impl IntoView {
    let (submission, navigate) = (Submission::default(), use_navigate());
    let tried = RwSignal::new(false);
    Effect::new(move || {
        let navigate = navigate.clone();
        submission.run(enter_token(fragment()), move |()| navigate(paths::WIDGET, in_place()));
        tried.set(true);
    });
    let failed = move || tried.get() && !submission.busy();
    view! {
        <main class="centered">
            <div class="state">
                <span class="spinner" hidden=failed></span>
                <SubmissionError of=submission />
                <a class="button" href=paths::WIDGET hidden=move || !failed()>"Go to the chat"</a>
            </div>
        </main>
    }
}

fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').to_owned()
}

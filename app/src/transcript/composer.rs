use crate::{browser, ui::Icon, words::Words};
use domain::message::{InvalidMessage, MessageText};
use leptos::{ev::KeyboardEvent, prelude::*};

pub fn focus_composer() {
    browser::focus(".composer textarea");
}

/// The box to write in. It checks the text, and leaves emptying `draft` to `send`.
#[component]
pub fn Composer(
    draft: RwSignal<String>,
    words: Words,
    /// The name of the word shown in the empty box.
    prompt: &'static str,
    #[prop(into)] send: Callback<(MessageText,)>,
) -> impl IntoView {
    let problem = RwSignal::new(None);
    let submit = move || match draft.get_untracked().parse() {
        Ok(text) => send.run((text,)),
        Err(InvalidMessage::Empty) => problem.set(Some("empty-message")),
        Err(InvalidMessage::TooLong(_)) => problem.set(Some("long-message")),
    };
    let on_key = move |key: KeyboardEvent| {
        // While an input method composes, Enter picks its suggestion.
        if key.key() == "Enter" && !key.shift_key() && !key.is_composing() {
            key.prevent_default();
            submit();
        }
    };
    view! {
        {move || problem.get().map(|name| view! { <p class="notice danger" role="alert">{words.of(name)}</p> })}
        <form class="composer" on:submit=move |event| { event.prevent_default(); submit(); }>
            <textarea
                rows="1"
                dir="auto"
                enterkeyhint="send"
                aria-label=words.of("message")
                placeholder=words.of(prompt)
                prop:value=draft
                on:input:target=move |event| { draft.set(event.target().value()); problem.set(None); }
                on:keydown=on_key
            ></textarea>
            <button class="button primary square" aria-label=words.of("send")>{Icon::Send.view()}</button>
        </form>
    }
}

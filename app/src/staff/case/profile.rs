//! What the desk remembers of the customer. Staff can add a note, or clear it all.

use super::calls::{clear_profile, set_note};
use crate::ui::{Submission, SubmissionError};
use domain::{inbox::Case, language::Language, message::InvalidMessage};
use leptos::{ev::SubmitEvent, prelude::*};

#[component]
pub fn ProfileCard(case: RwSignal<Case>, changed: Trigger) -> impl IntoView {
    let profile = Memo::new(move |_| case.read().profile.clone());
    let customer = move || case.read_untracked().customer.id.clone();
    let submission = Submission::default();
    // `None` until somebody types here, so that a colleague's note shows as it is saved.
    let edited = RwSignal::new(None::<String>);
    let confirming = RwSignal::new(false);
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        let Some(typed) = edited.get_untracked() else { return };
        let note = match typed.parse() {
            Ok(note) => Some(note),
            Err(InvalidMessage::Empty) => None,
            Err(too_long) => return submission.refuse(too_long),
        };
        submission.run(set_note(customer(), note), move |()| {
            case.write().profile.note = Some(typed.clone());
            edited.update(|edited| _ = edited.take_if(|now| *now == typed));
            changed.notify();
        });
    };
    let clear = move |_| {
        submission.run(clear_profile(customer()), move |()| {
            edited.set(None);
            confirming.set(false);
            changed.notify();
        });
    };
    let remembered = move || {
        let profile = profile.get();
        view! {
            <Remembered title="Language" lines=profile.language.iter().map(language_name).collect() />
            <Remembered title="Open cases" lines=profile.open_cases />
            <Remembered title="Past outcomes" lines=profile.past_outcomes />
        }
    };
    let buttons = move || {
        match confirming.get() {
        false => view! {
            <div class="row spread">
                <button class="button small" disabled=move || edited.read().is_none()>"Save note"</button>
                <button class="button small quiet" type="button" on:click=move |_| confirming.set(true)>"Clear profile…"</button>
            </div>
        }
        .into_any(),
        true => view! {
            <div class="row" role="alert">
                <p class="small">"Forget the language, the note and past outcomes? Orders and refunds stay."</p>
                <button class="button small danger" type="button" on:click=clear>"Clear profile"</button>
                <button class="button small quiet" type="button" on:click=move |_| confirming.set(false)>"Cancel"</button>
            </div>
        }
        .into_any(),
    }
    };
    view! {
        <section class="card stack" aria-labelledby="profile">
            <h2 id="profile">"Profile"</h2>
            {remembered}
            <form class="stack tight" on:submit=save>
                <label class="field">
                    <span class="eyebrow">"Note"</span>
                    <textarea
                        rows="2"
                        dir="auto"
                        placeholder="What should the team know?"
                        prop:value=move || edited.get().or_else(|| profile.get().note).unwrap_or_default()
                        on:input:target=move |event| edited.set(Some(event.target().value()))
                    ></textarea>
                </label>
                <SubmissionError of=submission />
                {buttons}
            </form>
        </section>
    }
}

#[component]
fn Remembered(title: &'static str, lines: Vec<String>) -> impl IntoView {
    let lines = if lines.is_empty() { vec!["None".to_owned()] } else { lines };
    view! {
        <div>
            <h3 class="eyebrow">{title}</h3>
            <ul class="plain-list remembered">{lines.into_iter().map(|line| view! { <li>{line}</li> }).collect_view()}</ul>
        </div>
    }
}

fn language_name(language: &Language) -> String {
    match language.tag() {
        "en" => "English",
        "hi" => "Hindi",
        "hi-Latn" => "Hinglish",
        other => other,
    }
    .to_owned()
}

//! J and K move between the cards. A and D press a button of the card that has the focus, and of no other: after a
//! decision no card has it, so a key held down or struck twice decides one refund.

use crate::browser;
use leptos::{ev, prelude::*};

const OPEN_CARD: &str = ".approval:not(.settled)";

pub fn listen() {
    Effect::new(|| {
        let listener = window_event_listener(ev::keydown, |key| {
            let typing = browser::find(":is(textarea, input):focus").is_some();
            if !(typing || key.repeat() || key.ctrl_key() || key.meta_key() || key.alt_key()) && act_on(&key.key()) {
                key.prevent_default();
            }
        });
        on_cleanup(move || listener.remove());
    });
}

fn act_on(key: &str) -> bool {
    let in_a_card = browser::find(".approval:focus-within").is_some();
    match key.to_lowercase().as_str() {
        "j" if in_a_card => browser::focus(&format!(".approval:focus-within ~ {OPEN_CARD}")),
        "k" if in_a_card => browser::focus(".approval:has(+ .approval:focus-within)"),
        "j" | "k" => browser::focus(OPEN_CARD),
        letter @ ("a" | "d") => {
            if let Some(button) = browser::find(&format!(".approval:focus-within [aria-keyshortcuts={letter}]")) {
                button.click();
            }
        }
        _ => return false,
    }
    true
}

#[component]
pub fn Legend() -> impl IntoView {
    view! {
        <p class="shortcuts">
            <span><kbd>"J"</kbd>" "<kbd>"K"</kbd>" select"</span>
            <span><kbd>"A"</kbd>" approve"</span>
            <span><kbd>"D"</kbd>" decline"</span>
        </p>
    }
}

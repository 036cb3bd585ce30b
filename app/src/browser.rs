//! The few things that the pages ask of the browser itself.

use domain::ids::MessageId;
use leptos::prelude::*;
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::JsCast;

/// `crypto.randomUUID` exists only over HTTPS, and a shop's own network often has none.
pub fn new_message_id() -> MessageId {
    let mut bytes = [0; 16];
    window().crypto().and_then(|crypto| crypto.get_random_values_with_u8_array(&mut bytes)).expect("random bytes");
    format!("{:032x}", u128::from_le_bytes(bytes)).parse().expect("hex digits are a valid id")
}

/// Keeps `value` in this tab through reloads, and gives it what was kept there before.
pub fn keep_in_tab<T>(key: impl Fn() -> String + 'static, value: RwSignal<T>)
where
    T: Default + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static,
{
    Effect::new(move |last_key: Option<String>| {
        let key = key();
        // A browser may forbid storage, or be out of it. The page then works as ever, and only forgets.
        let Ok(Some(storage)) = window().session_storage() else { return key };
        match last_key {
            Some(last_key) => _ = storage.remove_item(&last_key),
            None => {
                let kept = storage.get_item(&key).ok().flatten().and_then(|json| serde_json::from_str(&json).ok());
                if let Some(kept) = kept {
                    value.set(kept);
                }
            }
        }
        if *value.read() != T::default()
            && let Ok(json) = serde_json::to_string(&*value.read())
        {
            _ = storage.set_item(&key, &json);
        }
        key
    });
}

/// Drops all that `keep_in_tab` kept.
pub fn forget_kept() {
    if let Ok(Some(storage)) = window().session_storage() {
        _ = storage.clear();
    }
}

pub fn find(selector: &str) -> Option<web_sys::HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

pub fn focus(selector: &str) {
    if let Some(element) = find(selector) {
        _ = element.focus();
    }
}

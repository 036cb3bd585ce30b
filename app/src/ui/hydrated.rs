//! Until the WASM has arrived a page can be read, but its buttons would do nothing.

use leptos::prelude::*;

#[derive(Clone, Copy)]
struct Hydrated(RwSignal<bool>);

pub fn provide_hydrated() {
    let hydrated = RwSignal::new(false);
    provide_context(Hydrated(hydrated));
    Effect::new(move || {
        hydrated.set(true);
        if let Some(body) = document().body() {
            _ = body.set_attribute("data-hydrated", "");
        }
    });
}

/// Keeps the controls inside disabled until they work, so that no click or keystroke is lost.
#[component]
pub fn Interactive(children: Children) -> impl IntoView {
    let Hydrated(hydrated) = expect_context();
    view! { <fieldset class="interactive" role="none" disabled=move || !hydrated.get()>{children()}</fieldset> }
}

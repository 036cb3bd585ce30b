//! The pages: rendered on the server, then hydrated in the browser.

#![recursion_limit = "256"]

mod account;
pub mod browser;
#[cfg(feature = "ssr")]
pub mod caller;
mod chat;
mod console;
#[cfg(feature = "ssr")]
pub mod document;
pub mod error;
pub mod live;
#[cfg(feature = "ssr")]
pub mod offer;
pub mod paths;
mod routes;
mod sources;
pub mod staff;
mod transcript;
pub mod ui;
mod words;

#[cfg(feature = "hydrate")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    console_error_panic_hook::set_once();
    leptos::mount::hydrate_body(routes::App);
}

//! The HTML around the app, and the content security policy that goes with it.

use crate::routes::App;
use axum::http::{HeaderValue, header::CONTENT_SECURITY_POLICY};
use leptos::{nonce::use_nonce, prelude::*};
use leptos_axum::ResponseOptions;
use leptos_meta::MetaTags;

/// Where the server keeps the files that every page loads.
#[derive(Clone, Copy)]
pub struct Links {
    pub styles: &'static str,
    /// `None` in a build without the client.
    pub client: Option<Client>,
}

#[derive(Clone, Copy)]
pub struct Client {
    pub script: &'static str,
    pub wasm: &'static str,
}

pub fn document(links: Links) -> impl IntoView {
    let nonce = use_nonce().map(|nonce| nonce.to_string()).unwrap_or_default();
    // Style attributes carry the widths of bars in charts. They can load nothing that the other rules forbid.
    let policy = format!(
        "default-src 'none'; script-src 'self' 'nonce-{nonce}' 'wasm-unsafe-eval'; style-src 'self'; \
         style-src-attr 'unsafe-inline'; img-src 'self'; connect-src 'self'; form-action 'self'; \
         base-uri 'none'; frame-ancestors 'none'"
    );
    let policy = HeaderValue::try_from(policy).expect("a nonce is base64");
    expect_context::<ResponseOptions>().insert_header(CONTENT_SECURITY_POLICY, policy);

    let client = links.client.map(|Client { script, wasm }| {
        let start = format!(
            r#"import load, {{ hydrate }} from "{script}"; await load({{ module_or_path: "{wasm}" }}); hydrate();"#
        );
        view! {
            <link rel="modulepreload" href=script />
            <script type="module" nonce=nonce>{start}</script>
        }
    });
    view! {
        <!DOCTYPE html>
        <html lang="en">
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content" />
                <meta name="color-scheme" content="light dark" />
                <link rel="icon" href="/favicon.svg" />
                <link rel="stylesheet" href=links.styles />
                {client}
                <MetaTags />
            </head>
            <body>
                <App />
            </body>
        </html>
    }
}

//! The page behind an offer's link. It is a plain form, with no script and no session.

use crate::{
    document::Links,
    ui::{Brand, RefundProgress},
};
use desk::agent::assistant::OfferPage;
use domain::refund::Status;
use leptos::prelude::*;

pub const POLICY: &str =
    "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub fn offer(links: Links, page: OfferPage) -> String {
    let OfferPage { shop_name, mut labels, refund, standing, yes, no } = page;
    let title = labels.words.remove("refund").unwrap_or_default();
    let answers = (refund.status == Status::Offered).then(|| {
        view! {
            <form method="post" class="stack tight">
                <button class="button primary" name="accept" value="true">{yes}</button>
                <button class="button" name="accept" value="false">{no}</button>
            </form>
        }
    });
    let content = view! { <RefundProgress refund title=title.clone() /> <p role="status">{standing}</p> {answers} };
    frame(links, labels.language.tag().to_owned(), shop_name, title, content.into_any())
}

pub fn no_offer(links: Links, shop_name: String, why: String) -> String {
    frame(links, "en".to_owned(), shop_name, "Refund".to_owned(), view! { <p>{why}</p> }.into_any())
}

fn frame(links: Links, language: String, shop_name: String, title: String, content: AnyView) -> String {
    let tab = format!("{title} · {shop_name}");
    let page = view! {
        <!DOCTYPE html>
        <html lang=language>
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <meta name="color-scheme" content="light dark" />
                <meta name="robots" content="noindex" />
                <title>{tab}</title>
                <link rel="icon" href="/favicon.svg" />
                <link rel="stylesheet" href=links.styles />
            </head>
            <body>
                <main class="centered">
                    <div class="card sign-in stack"><Brand name=shop_name /><h1>{title}</h1>{content}</div>
                </main>
            </body>
        </html>
    };
    page.to_html()
}

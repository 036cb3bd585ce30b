//! The pages that citations open: a policy and an order.

mod order;
mod policy;

pub use order::OrderPage;
pub use policy::PolicyPage;

use crate::{
    ui::{Brand, Icon, PageTitle},
    words::Words,
};
use leptos::prelude::*;

#[component]
fn SourceFrame(shop_name: String, title: String, back: String, words: Words, children: Children) -> impl IntoView {
    view! {
        <PageTitle text=format!("{title} · {shop_name}") />
        <header class="source-head" lang=words.language()>
            <a class="button quiet" href=back>{Icon::Back.view()}{words.of("back")}</a>
            <Brand name=shop_name />
        </header>
        <main class="source-page stack loose">
            <h1>{title}</h1>
            {children()}
        </main>
    }
}

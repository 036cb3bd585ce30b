//! A customer's way in and out. No step loads a page, so all of it works inside the widget's frame.

mod bar;
mod calls;
mod code;
mod enter;

pub use bar::AccountBar;
pub use calls::Account;
#[cfg(feature = "ssr")]
pub use calls::account_of;
pub use code::CodePage;
pub use enter::{LinkPage, WidgetEntrance};

use crate::{
    ui::{Brand, Icon, Interactive, PageTitle},
    words::Words,
};
use leptos::prelude::*;
use leptos_router::NavigateOptions;

#[component]
fn SignInFrame(shop_name: String, words: Words, children: Children) -> impl IntoView {
    view! {
        <PageTitle text=format!("{} · {shop_name}", words.now("sign-in")) />
        <div class="card sign-in stack" lang=words.language()>
            <Brand name=shop_name />
            <h1>{words.of("sign-in-title")}</h1>
            <Interactive>{children()}</Interactive>
            <a class="button quiet" href="/">{Icon::Back.view()}{words.of("back")}</a>
        </div>
    }
}

/// Leaves no spent secret in the browser's history.
fn in_place() -> NavigateOptions {
    NavigateOptions { replace: true, ..Default::default() }
}

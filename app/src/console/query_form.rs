//! A form whose fields are the page's query string. Before the WASM arrives the browser submits it by itself.

use domain::runs::Select;
use leptos::{html, prelude::*};
use leptos_router::{
    NavigateOptions,
    hooks::{use_location, use_navigate},
};
use wasm_bindgen::JsCast;
use web_sys::{FormData, HtmlSelectElement, UrlSearchParams};

/// Made once for a page, outside whatever reloads, so that a half-typed field outlives a reload.
#[derive(Clone, Copy)]
pub struct QueryForm {
    node: NodeRef<html::Form>,
    submit: Callback<()>,
    path: &'static str,
}

impl QueryForm {
    pub fn new(path: &'static str) -> Self {
        let node = NodeRef::<html::Form>::new();
        let (search, navigate) = (use_location().search, use_navigate());
        let submitted = StoredValue::new(String::new());
        // After a link or the Back button, the fields drop what was typed and follow the address again.
        Effect::new(move |first_address: Option<()>| {
            if search.get() != submitted.get_value() && first_address.is_some() {
                submitted.set_value("?".to_owned());
                node.get_untracked().inspect(|form| form.reset());
            }
        });
        let submit = Callback::new(move |()| {
            let Some(query) = node.get_untracked().and_then(|form| query_of(&form)) else { return };
            navigate(&format!("{path}?{query}"), NavigateOptions { scroll: false, ..NavigateOptions::default() });
            submitted.set_value(query);
        });
        Self { node, submit, path }
    }

    /// Choosing from a drop-down submits it too.
    pub fn view(self, class: &'static str, label: &'static str, fields: AnyView) -> AnyView {
        view! {
            <form
                class=class
                aria-label=label
                action=self.path
                node_ref=self.node
                on:submit=move |event| {
                    event.prevent_default();
                    self.submit.run(());
                }
                on:change=move |event| {
                    if event.target().is_some_and(|field| field.has_type::<HtmlSelectElement>()) {
                        self.submit.run(());
                    }
                }
            >
                {fields}
            </form>
        }
        .into_any()
    }
}

pub fn query_of(form: &web_sys::HtmlFormElement) -> Option<String> {
    let fields = FormData::new_with_form(form).ok()?;
    let query = String::from(UrlSearchParams::new_with_str_sequence_sequence(&fields).ok()?.to_string());
    Some(query.split('&').filter(|field| !field.ends_with('=')).collect::<Vec<_>>().join("&"))
}

pub fn select(select: Select) -> AnyView {
    let options = select.options.into_iter().map(|option| {
        let chosen = option.value == select.chosen;
        view! { <option value=option.value selected=chosen>{option.name}</option> }.into_any()
    });
    let options: Vec<AnyView> = options.collect();
    view! { <label class="field">{select.label} <select name=select.key>{options}</select></label> }.into_any()
}

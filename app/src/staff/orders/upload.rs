//! Choosing a file, or answering anything about it, shows a new preview. Only the button imports.

use super::{back_to_orders, table};
use crate::{
    browser,
    console::{
        parts::{each, nothing},
        query_form::{query_of, select},
    },
    error::PageError,
    paths::{self, escaped},
    ui::{Interactive, PageHead, Submission, SubmissionError},
};
use domain::order_pages::ImportView;
use gloo_net::http::Request;
use leptos::{
    ev::{Event, SubmitEvent},
    html,
    prelude::*,
};
use wasm_bindgen::JsValue;
use web_sys::FormData;

#[component]
pub fn ImportPage() -> impl IntoView {
    let (form, sending) = (NodeRef::<html::Form>::new(), Submission::default());
    let shown = RwSignal::new(None::<ImportView>);
    // A new file starts with no answers. `focus` is where the keyboard goes on from.
    let send = move |with_answers: bool, confirmed: &'static str, focus: String| {
        let Some(form) = form.get_untracked() else { return };
        let Ok(file) = FormData::new_with_form(&form).map(|fields| fields.get("file")) else { return };
        let name = js_sys::Reflect::get(&file, &"name".into()).ok().and_then(|name| name.as_string());
        let Some(name) = name.filter(|name| !name.is_empty()) else { return };
        let answers = query_of(&form).filter(|_| with_answers).unwrap_or_default();
        let address = format!("{}?name={}&confirmed={confirmed}&{answers}", paths::UPLOAD, escaped(name));
        sending.run(upload(address, file), move |view| {
            if view.is_imported {
                form.reset();
            }
            shown.set(Some(view));
            request_animation_frame(move || browser::focus(&focus));
        });
    };
    let on_change = move |event: Event| {
        let field = event_target::<web_sys::Element>(&event).get_attribute("name").unwrap_or_default();
        if field == "file" {
            shown.set(None);
            send(false, "", "#outcome".to_owned());
        } else {
            send(true, "", format!("[name='{field}']"));
        }
    };
    let on_submit = move |event: SubmitEvent| {
        event.prevent_default();
        send(true, "yes", "#outcome".to_owned());
    };
    view! {
        <PageHead title="Import orders" about="A Shopify or WooCommerce export, or any sheet with headings. A second sheet can add delivery dates by order, or categories by product.">
            {back_to_orders()}
        </PageHead>
        <form node_ref=form on:change=on_change on:submit=on_submit>
            <Interactive>
                <fieldset class="stack loose upload" role="none" disabled=move || sending.busy()>
                    <label class="card field">"CSV or XLSX file, up to 200 MB"<input type="file" name="file" accept=".csv,.tsv,.txt,.xlsx" /></label>
                    <p class="muted" role="status" hidden=move || !sending.busy()>"Working on the file…"</p>
                    <SubmissionError of=sending />
                    {move || shown.get().map_or_else(nothing, report)}
                </fieldset>
            </Interactive>
        </form>
    }
}

async fn upload(address: String, file: JsValue) -> Result<ImportView, PageError> {
    let request = Request::post(&address).body(file).map_err(|_| PageError::Internal)?;
    // A browser also fails here if the file has changed since it was chosen.
    let failed = |_| PageError::Invalid("The upload failed. Check the file's size, and choose it again.".to_owned());
    let response = request.send().await.map_err(failed)?;
    let body = response.text().await.map_err(failed)?;
    if response.ok() {
        serde_json::from_str(&body).map_err(|_| PageError::Unreachable)
    } else {
        Err(serde_json::from_str(&body).unwrap_or(PageError::Unreachable))
    }
}

fn report(view: ImportView) -> AnyView {
    let is_refused = view.headline.is_empty();
    let (title, class) = match (is_refused, view.is_imported) {
        (true, _) => ("This file cannot be imported yet", ""),
        (false, false) => ("Preview: nothing is imported yet", "notice info"),
        (false, true) => ("Imported", "notice success"),
    };
    let notes = each(view.notes, |note| view! { <li>{note}</li> }.into_any());
    let can_import = !is_refused && !view.is_imported;
    let has_columns = !view.is_imported && view.used_columns.len() + view.unused_columns.len() > 0;
    let unused = view.unused_columns.len();
    let has_questions = !view.is_imported && !view.questions.is_empty();
    view! {
        <section class="card stack" id="outcome" tabindex="-1" aria-label="Outcome">
            <h2>{title}</h2>
            <p class=class hidden=is_refused>{view.headline}</p>
            <ul class="stack tight import-notes" class:refused=is_refused>{notes}</ul>
            <div class="column-choices" hidden=!has_questions>{each(view.questions, select)}</div>
            <div hidden=!can_import><button class="button primary" disabled=!can_import>"Import"</button></div>
        </section>
        {if view.examples.is_empty() { nothing() } else { table("The first orders", view.examples, view.is_imported) }}
        <section class="card stack" aria-label="Columns" hidden=!has_columns>
            <h2>"What each column holds"</h2>
            <div class="column-choices">{each(view.used_columns, select)}</div>
            <details open=is_refused hidden=unused == 0>
                <summary>{format!("Not used: {unused}")}</summary>
                <div class="column-choices">{each(view.unused_columns, select)}</div>
            </details>
        </section>
    }
    .into_any()
}

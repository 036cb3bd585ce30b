use crate::{
    error::PageError,
    ui::{Submission, SubmissionError},
};
use leptos::{ev::SubmitEvent, html, prelude::*, server_fn::codec::Json};

#[derive(Clone, Default)]
pub struct Draft {
    pub stem: String,
    /// The text that the edit began from, or `None` for a new file.
    pub based_on: Option<String>,
}

#[server(prefix = "/api/staff", endpoint = "save_policy", input = Json)]
async fn save_policy(stem: String, markdown: String, based_on: Option<String>) -> Result<String, PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    Ok(desk.save_policy(&staff, stem.trim(), &markdown, based_on.as_deref()).await?)
}

/// A refused save leaves the text in place.
#[component]
pub fn Editor(start: Draft, saved: Callback<String>, cancel: Callback<()>) -> impl IntoView {
    let (name, body) = (NodeRef::<html::Input>::new(), NodeRef::<html::Textarea>::new());
    let (saving, is_new) = (Submission::default(), start.based_on.is_none());
    let markdown = start.based_on.clone().unwrap_or_default();
    Effect::new(move || {
        let Some((name, body)) = name.get().zip(body.get()) else { return };
        body.set_value(&markdown);
        _ = body.set_selection_range(0, 0);
        _ = if is_new { name.focus() } else { body.focus() };
    });
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        let Some((name, body)) = name.get_untracked().zip(body.get_untracked()) else { return };
        saving.run(save_policy(name.value(), body.value(), start.based_on.clone()), move |stem| saved.run(stem));
    };
    view! {
        <form class="card stack policy-editor" aria-label="Edit the policy" on:submit=save>
            <label class="field">
                "File name, without .md"
                <input node_ref=name required readonly=!is_new placeholder="warranty" value=start.stem />
            </label>
            <label class="field">"Markdown" <textarea node_ref=body required rows="22"></textarea></label>
            <p class="muted small">"Give each rule a paragraph of its own: replies cite whole paragraphs."</p>
            <SubmissionError of=saving />
            <div class="row">
                <button class="button primary" disabled=move || saving.busy()>"Save"</button>
                <button class="button" type="button" on:click=move |_| cancel.run(())>"Cancel"</button>
            </div>
        </form>
    }
    .into_any()
}

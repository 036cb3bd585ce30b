use super::{
    POLICIES,
    pace::use_pace,
    parts::{each, flag, tab, text},
    policy_editor::{Draft, Editor},
    policy_trial::Trial,
};
use crate::{
    error::PageError,
    paths::escaped,
    ui::{Empty, Icon, Interactive, Loaded, PageHead},
};
use domain::{
    policy::Document,
    policy_page::{Flag, PolicyPage, Setting},
};
use leptos::{prelude::*, server_fn::codec::Json};
use leptos_router::hooks::{use_navigate, use_query_map};

#[server(prefix = "/api/staff", endpoint = "policies", input = Json)]
async fn load_policies(file: String) -> Result<PolicyPage, PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    Ok(desk.policy_page(&staff, Some(file.as_str()).filter(|file| !file.is_empty())).await?)
}

#[component]
pub fn PoliciesPage() -> impl IntoView {
    let (pace, query, navigate) = (use_pace(), use_query_map(), use_navigate());
    let file = move || query.read().get("file").unwrap_or_default();
    let resource = Resource::new(move || (file(), pace.get()), |(file, _)| load_policies(file));
    let draft = RwSignal::new(None::<Draft>);
    let saved = Callback::new(move |stem: String| {
        draft.set(None);
        pace.update(|pace| *pace += 1);
        navigate(&address(&stem), Default::default());
    });
    let editing = move || draft.read().is_some();
    let settings = move || resource.get().and_then(Result::ok).map(|page| each(page.settings, setting));
    view! {
        <PageHead title="Policies" about="The desk answers questions from these paragraphs alone.">
            <Interactive>
                <button class="button" disabled=editing on:click=move |_| draft.set(Some(Draft::default()))>
                    {Icon::Plus.view()} "Add a policy"
                </button>
            </Interactive>
        </PageHead>
        <div class="policy-desk">
            <div class="stack">
                {move || draft.get().map(|start| view! { <Editor start saved cancel=Callback::new(move |()| draft.set(None)) /> })}
                <div hidden=editing><Loaded resource let(page)>{reader(page, draft)}</Loaded></div>
            </div>
            <div class="stack">
                <Trial />
                <section class="card stack tight" aria-label="Refund settings">
                    <h2>"Refund settings"</h2>
                    <p class="muted small">
                        "These decide refunds, whatever a policy says. Change them in " <code>"cartwise.toml"</code>
                        ", then restart."
                    </p>
                    <dl class="settings"><Transition>{settings}</Transition></dl>
                </section>
            </div>
        </div>
    }
    .into_any()
}

fn address(stem: &str) -> String {
    format!("{POLICIES}?file={}", escaped(stem))
}

fn reader(page: PolicyPage, draft: RwSignal<Option<Draft>>) -> AnyView {
    let Some(document) = page.open else {
        return view! {
            <div class="card">
                <Empty icon=Icon::Document title="No policies yet">"Add one, and the desk can answer from it at once."</Empty>
            </div>
        }
        .into_any();
    };
    let files = each(page.files, |file| tab(address(&file.value), file.name, file.value == document.stem));
    let (here, elsewhere): (Vec<Flag>, _) = page.flags.into_iter().partition(|flag| flag.document == document.stem);
    let start = Draft { stem: document.stem.clone(), based_on: Some(document.markdown.clone()) };
    view! {
        <div class="stack">
            <nav class="tabs files" aria-label="Policies">{files}</nav>
            {each(elsewhere, flag)}
            <article class="card stack policy-text">
                <div class="row spread">
                    <h2>{document.title.clone()}</h2>
                    <Interactive>
                        <button class="button small" on:click=move |_| draft.set(Some(start.clone()))>"Edit"</button>
                    </Interactive>
                </div>
                {paragraphs(document, &here)}
            </article>
        </div>
    }
    .into_any()
}

fn paragraphs(document: Document, flags: &[Flag]) -> Vec<AnyView> {
    let (mut views, mut heading) = (Vec::new(), document.title);
    for paragraph in document.paragraphs {
        if let Some(above) = paragraph.headings.last().filter(|above| **above != heading) {
            heading = above.clone();
            views.push(view! { <h3>{heading.clone()}</h3> }.into_any());
        }
        let mut parts = vec![text("typed", paragraph.text), text("paragraph-id", paragraph.id.clone())];
        let flagged = flags.iter().filter(|flag| flag.paragraph == paragraph.id);
        parts.extend(flagged.map(|flag| text("notice warning", flag.sentence.clone())));
        views.push(view! { <p class="paragraph" id=paragraph.id>{parts}</p> }.into_any());
    }
    views
}

fn setting(setting: Setting) -> AnyView {
    let mut value = vec![text("", setting.value)];
    value.extend(setting.disputed.then(|| text("badge warning", "A policy differs".to_owned())));
    view! { <div><dt>{setting.label} <code>{setting.key}</code></dt> <dd>{value}</dd></div> }.into_any()
}

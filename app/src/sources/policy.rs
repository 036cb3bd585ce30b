use super::SourceFrame;
use crate::{browser, error::PageError, transcript::CitedIn, ui::Loaded, words::Words};
use domain::{chat::Labels, policy::Paragraph};
use leptos::{prelude::*, server_fn::codec::Json};
use leptos_router::hooks::{use_params_map, use_query_map};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PolicyView {
    shop_name: String,
    labels: Labels,
    title: String,
    paragraphs: Vec<Paragraph>,
    /// The cited paragraph as it read then.
    cited: Option<String>,
    back: String,
}

#[server(prefix = "/api/visitor", endpoint = "policy", input = Json)]
async fn load_policy(stem: String, cited_in: Option<CitedIn>) -> Result<PolicyView, PageError> {
    let caller = crate::caller::Caller::current()?;
    let desk = &caller.desk;
    let found = match &cited_in {
        Some(place) => stored::citation(&caller, place, &stem).await?,
        None => None,
    };
    let (citation, back) = found.unzip();
    let document = desk.policies().documents().await?.into_iter().find(|document| document.stem == stem);
    let (title, paragraphs) = match (document, &citation) {
        (Some(document), _) => (document.title, document.paragraphs),
        (None, Some(citation)) => (citation.title.clone(), Vec::new()),
        (None, None) => return Err(PageError::no_such("policy")),
    };
    let labels = match caller.customer().await? {
        Some(customer) => desk.labels(&customer).await?,
        None => desk.default_labels(),
    };
    let (cited, back) = (citation.map(|citation| citation.text), back.unwrap_or("/".into()));
    Ok(PolicyView { shop_name: desk.shop().settings.name.clone(), labels, title, paragraphs, cited, back })
}

#[cfg(feature = "ssr")]
mod stored {
    use crate::{caller::Caller, error::PageError, paths, transcript::CitedIn};
    use domain::{
        chat::{Body, Event},
        policy::{Citation, CitedSource},
    };

    /// The citation, and the page on which this caller reads its conversation. `None` for one who may not.
    pub async fn citation(
        caller: &Caller,
        place: &CitedIn,
        stem: &str,
    ) -> Result<Option<(Citation, String)>, PageError> {
        let find = |events: Vec<Event>| match events.into_iter().find(|event| event.id == place.event)?.body {
            Body::Said { citations, .. } => citations.into_iter().find(|citation| {
                citation.n == place.n && matches!(&citation.source, CitedSource::Document(cited) if cited == stem)
            }),
            _ => None,
        };
        if let Some(customer) = caller.customer().await?
            && let Ok(chat) = caller.desk.chat(&customer, Some(&place.conversation)).await
        {
            return Ok(find(chat.events).zip(Some(paths::chat(&place.conversation))));
        }
        if let Some(staff) = caller.staff().await?
            && let Ok(case) = caller.desk.case(&staff, &place.conversation).await
        {
            return Ok(find(case.events).zip(Some(paths::case(&place.conversation))));
        }
        Ok(None)
    }
}

#[component]
pub fn PolicyPage() -> impl IntoView {
    let (params, query) = (use_params_map(), use_query_map());
    let resource = Resource::new(
        move || (params.read().get("stem").unwrap_or_default(), CitedIn::from_query(&query.read())),
        |(stem, cited_in)| load_policy(stem, cited_in),
    );
    view! { <div class="source-frame"><Loaded resource let(page)><Policy page /></Loaded></div> }
}

#[component]
fn Policy(page: PolicyView) -> impl IntoView {
    let PolicyView { shop_name, labels, title, paragraphs, cited, back } = page;
    let words = Words::new(labels);
    // By its text, since an edit above it gives a paragraph another id.
    let position = paragraphs.iter().position(|paragraph| Some(&paragraph.text) == cited.as_ref());
    let outdated = cited.filter(|_| position.is_none()).map(|text| {
        view! {
            <div class="stack tight">
                <p class="notice warning" lang=words.language()>{words.of("policy-changed")}</p>
                {highlighted(text, words.now("cited-then"), words)}
            </div>
        }
    });
    let mut above = vec![title.clone()];
    let body: Vec<_> = paragraphs
        .into_iter()
        .enumerate()
        .map(|(index, Paragraph { id, headings, text, .. })| {
            let headings_view = new_headings(&above, &headings).iter().filter(|heading| **heading != title);
            let headings_view: Vec<_> = headings_view.map(|heading| view! { <h2>{heading.clone()}</h2> }).collect();
            above = headings;
            let text = match Some(index) == position {
                true => highlighted(text, words.now("cited"), words).into_any(),
                false => view! { <p class="typed" dir="auto">{text}</p> }.into_any(),
            };
            view! { {headings_view} <div id=id>{text}</div> }
        })
        .collect();
    Effect::new(|| request_animation_frame(|| browser::focus("#cited")));
    view! {
        <SourceFrame shop_name title back words>
            {outdated}
            {(!body.is_empty()).then(|| view! { <article class="card policy">{body}</article> })}
        </SourceFrame>
    }
}

fn highlighted(text: String, caption: String, words: Words) -> impl IntoView {
    view! {
        <div class="cited" id="cited" tabindex="-1">
            <p class="eyebrow" lang=words.language()>{caption}</p>
            <mark class="typed" dir="auto">{text}</mark>
        </div>
    }
}

/// The headings of a paragraph that the one before it did not have.
fn new_headings<'a>(before: &[String], headings: &'a [String]) -> &'a [String] {
    &headings[before.iter().zip(headings).take_while(|(before, now)| before == now).count()..]
}

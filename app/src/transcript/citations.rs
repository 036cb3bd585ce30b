//! `[n]` in a reply: a link to the fact, with a preview of it.

use super::entries::Sentence;
use crate::paths::{self, escaped};
use domain::{
    ids::ConversationId,
    policy::{Citation, CitedSource},
};
use leptos::prelude::*;
use leptos_router::params::ParamsMap;
use serde::{Deserialize, Serialize};

/// Names a stored citation. A link carries this and not the cited text, so no address can put words into a policy.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CitedIn {
    pub conversation: ConversationId,
    pub event: i64,
    pub n: u32,
}

impl CitedIn {
    pub fn from_query(query: &ParamsMap) -> Option<Self> {
        Some(Self {
            conversation: query.get_str("c")?.parse().ok()?,
            event: query.get_str("e")?.parse().ok()?,
            n: query.get_str("n")?.parse().ok()?,
        })
    }

    fn query(&self) -> String {
        format!("c={}&e={}&n={}", escaped(&self.conversation), self.event, self.n)
    }
}

/// Where the citations of one conversation lead.
#[derive(Clone)]
pub struct Links {
    pub conversation: ConversationId,
    /// Staff have the orders beside the conversation.
    pub for_staff: bool,
}

impl Links {
    fn to(&self, citation: &Citation, event: i64) -> String {
        let cited = CitedIn { conversation: self.conversation.clone(), event, n: citation.n }.query();
        match &citation.source {
            CitedSource::Document(stem) => format!("/policies/{}?{cited}#cited", escaped(stem)),
            CitedSource::Order(order) if self.for_staff => {
                format!("{}#order-{}", paths::case(&self.conversation), escaped(order))
            }
            CitedSource::Order(order) => format!("/orders/{}?{cited}", escaped(order)),
        }
    }

    pub fn sentence(&self, sentence: &Sentence) -> impl IntoView + use<> {
        let pieces = pieces(&sentence.text, &sentence.citations).into_iter().map(|piece| match piece {
            Piece::Text(text) => text.to_owned().into_any(),
            Piece::Mark(citation) => view! {
                <span class="cited-fact">
                    <a class="citation" href=self.to(citation, sentence.event) aria-label=format!("[{}] {}", citation.n, citation.title)>
                        {format!("[{}]", citation.n)}
                    </a>
                    <span class="citation-preview" role="tooltip">
                        <strong>{citation.title.clone()}</strong>
                        {citation.text.clone()}
                    </span>
                </span>
            }
            .into_any(),
        });
        view! { <span class="sentence">{pieces.collect::<Vec<_>>()}" "</span> }
    }

    /// Each fact once, with its first words: a touch screen cannot hover over a mark.
    pub fn sources(&self, sentences: &[Sentence]) -> impl IntoView + use<> {
        let mut listed = Vec::new();
        let mut sources = Vec::new();
        for (event, citation) in
            sentences.iter().flat_map(|said| said.citations.iter().map(|cited| (said.event, cited)))
        {
            if !listed.contains(&&citation.id) {
                listed.push(&citation.id);
                sources.push(view! {
                    <a class="source" href=self.to(citation, event)>
                        <span class="source-number">{citation.n}</span>
                        <span class="truncate"><strong>{citation.title.clone()}</strong>" "{citation.text.clone()}</span>
                    </a>
                });
            }
        }
        (!sources.is_empty()).then(|| view! { <div class="sources">{sources}</div> })
    }
}

#[derive(Debug, PartialEq)]
enum Piece<'a> {
    Text(&'a str),
    Mark(&'a Citation),
}

/// Brackets around anything but the number of one of these citations stay text.
fn pieces<'a>(text: &'a str, citations: &'a [Citation]) -> Vec<Piece<'a>> {
    let mut pieces = Vec::new();
    let mut rest = text;
    let marks: Vec<_> = citations.iter().map(|citation| (format!("[{}]", citation.n), citation)).collect();
    while let Some((start, (mark, citation))) =
        marks.iter().filter_map(|marked| Some((rest.find(&marked.0)?, marked))).min_by_key(|(start, _)| *start)
    {
        pieces.extend((start > 0).then(|| Piece::Text(&rest[..start])));
        pieces.push(Piece::Mark(citation));
        rest = &rest[start + mark.len()..];
    }
    pieces.extend((!rest.is_empty()).then_some(Piece::Text(rest)));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_number_of_a_citation_becomes_a_link() {
        let cite = |n| Citation {
            n,
            id: format!("returns-{n}"),
            title: String::new(),
            text: String::new(),
            source: CitedSource::Document("returns".into()),
        };
        let citations = [cite(1), cite(2)];
        assert_eq!(
            pieces("₹499 [x] [7] [2][1].", &citations),
            [Piece::Text("₹499 [x] [7] "), Piece::Mark(&citations[1]), Piece::Mark(&citations[0]), Piece::Text(".")]
        );
    }
}

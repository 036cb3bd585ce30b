use super::Voice;
use domain::{
    chat::Body,
    ids::RunId,
    order::Order,
    policy::{Citation, CitedSource, Paragraph},
};

/// Sentences, and the facts that they cite, numbered from 1 as they come.
#[derive(Debug, Clone, Default)]
pub(crate) struct Speech {
    pub text: String,
    pub citations: Vec<Citation>,
}

impl Speech {
    pub fn add(&mut self, sentence: String) {
        if !self.text.is_empty() {
            self.text.push(' ');
        }
        self.text.push_str(&sentence.replace("] [", "]["));
    }

    /// Gives the mark, for a message's `$cite`.
    pub fn cite_order(&mut self, voice: &Voice, order: &Order) -> String {
        self.mark(Citation {
            n: 0,
            id: format!("order-{}", order.id),
            title: voice.order_title(order),
            text: voice.about_order("order-fact", order, ""),
            source: CitedSource::Order(order.id.clone()),
        })
    }

    pub fn cite_rule(&mut self, paragraph: Option<Paragraph>) -> String {
        paragraph.map(|paragraph| self.mark(paragraph.cite(0))).unwrap_or_default()
    }

    fn mark(&mut self, citation: Citation) -> String {
        let same = |known: &Citation| known.id == citation.id && known.source == citation.source;
        let position = self.citations.iter().position(same).unwrap_or(self.citations.len());
        let n = position as u32 + 1;
        if position == self.citations.len() {
            self.citations.push(Citation { n, ..citation });
        }
        format!(" [{n}]")
    }

    pub fn into_body(self, run: Option<RunId>) -> Body {
        Body::Said { run, text: self.text, citations: self.citations }
    }
}

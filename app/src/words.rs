//! The words of the customer's pages, which come from the desk in the customer's language.

use crate::error::PageError;
use domain::chat::Labels;
use leptos::prelude::*;

#[derive(Clone, Copy)]
pub struct Words(RwSignal<Labels>);

impl Words {
    pub fn new(labels: Labels) -> Self {
        Self(RwSignal::new(labels))
    }

    pub fn switch(self, labels: Labels) {
        self.0.set(labels);
    }

    /// The locale file's message `ui-{name}`, as text that follows a change of language.
    pub fn of(self, name: &'static str) -> impl Fn() -> String + Copy + Send + Sync + use<> {
        move || self.0.read().words.get(name).map_or(name, String::as_str).to_owned()
    }

    /// The same for use in an event handler.
    pub fn now(self, name: &'static str) -> String {
        untrack(self.of(name))
    }

    /// `None` for a failure that only calls for another try.
    pub fn cause_of(self, failure: &PageError) -> Option<String> {
        match failure {
            PageError::TooFast { .. } => Some(self.of("too-fast")()),
            _ => (!failure.may_pass()).then(|| failure.to_string()),
        }
    }

    /// For the `lang` attribute.
    pub fn language(self) -> impl Fn() -> String + Copy + Send + Sync + use<> {
        move || self.0.read().language.tag().to_owned()
    }
}

//! Puts records into the reader's language. No model has a part in these words.

mod orders;
mod refunds;
mod speech;

pub(crate) use speech::Speech;

use crate::{Desk, locale::Locale};
use domain::{
    chat::{Button, Choice, Labels},
    language::Language,
    money::Money,
    time::{Date, UnixMs},
};

pub(crate) struct Voice<'d> {
    desk: &'d Desk,
    language: Language,
    locale: &'static Locale,
}

impl Desk {
    pub(crate) fn voice(&self, language: &Language) -> Voice<'_> {
        Voice { desk: self, language: language.clone(), locale: Locale::of(language) }
    }

    pub(crate) fn staff_voice(&self) -> Voice<'_> {
        self.voice(&Language::english())
    }
}

impl Voice<'_> {
    pub fn say(&self, key: &str) -> String {
        self.locale.say(key, &[])
    }

    pub fn say_with(&self, key: &str, args: &[(&str, &str)]) -> String {
        self.locale.say(key, args)
    }

    pub fn money(&self, sum: Money) -> String {
        self.desk.rules().currency.format(sum)
    }

    pub fn date(&self, date: Date) -> String {
        let months = self.say("months");
        let month = months.split(',').nth(date.month() as usize - 1).unwrap_or_default().trim();
        format!("{} {month} {}", date.day(), date.year())
    }

    pub fn day_of(&self, at: UnixMs) -> String {
        self.date(self.desk.clock.date_of(at))
    }

    pub fn button(&self, key: &str, choice: Choice) -> Button {
        Button { label: self.say(key), choice }
    }

    /// A message that lists questions, with `|` between them.
    pub fn questions(&self, key: &str) -> Vec<String> {
        self.say(key).split('|').map(|question| question.trim().to_owned()).collect()
    }

    pub fn labels(&self) -> Labels {
        let label = |key: &str| Some((key.strip_prefix("ui-")?.to_owned(), self.say(key)));
        Labels { language: self.language.clone(), words: Locale::english().keys().filter_map(label).collect() }
    }
}

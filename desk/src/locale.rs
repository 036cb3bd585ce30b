//! The locale files: one Fluent file for each language.

use domain::language::Language;
use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};
use fluent_syntax::ast::Entry;
use include_dir::{Dir, include_dir};
use std::{collections::BTreeMap, sync::LazyLock};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/locales");
static LOCALES: LazyLock<BTreeMap<Language, Locale>> = LazyLock::new(|| FILES.files().map(Locale::load).collect());

pub(crate) struct Locale {
    bundle: FluentBundle<FluentResource>,
    keys: Vec<String>,
}

impl Locale {
    fn load(file: &include_dir::File) -> (Language, Locale) {
        let tag = file.path().file_stem().and_then(|stem| stem.to_str()).expect("a locale file is named by its tag");
        let source = file.contents_utf8().expect("a locale file is UTF-8").to_owned();
        let resource = FluentResource::try_new(source).unwrap_or_else(|(_, errors)| panic!("{tag}.ftl: {errors:?}"));
        let key =
            |entry: &Entry<&str>| if let Entry::Message(message) = entry { Some(message.id.name.into()) } else { None };
        let keys = resource.entries().filter_map(key).collect();
        let mut bundle = FluentBundle::new_concurrent(tag.parse().into_iter().collect());
        // Direction marks around arguments would be invisible characters inside amounts and order numbers.
        bundle.set_use_isolating(false);
        bundle.add_resource(resource).unwrap_or_else(|errors| panic!("{tag}.ftl: {errors:?}"));
        (Language::new(tag), Locale { bundle, keys })
    }

    pub fn all() -> impl Iterator<Item = &'static Locale> {
        LOCALES.values()
    }

    pub fn english() -> &'static Locale {
        &LOCALES[&Language::english()]
    }

    pub fn of(language: &Language) -> &'static Locale {
        LOCALES.get(language).unwrap_or_else(Self::english)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.keys.iter().map(String::as_str)
    }

    /// The message, in English where this locale lacks it.
    pub fn say(&self, key: &str, args: &[(&str, &str)]) -> String {
        let args: FluentArgs = args.iter().copied().collect();
        [self, Self::english()]
            .into_iter()
            .find_map(|locale| {
                let pattern = locale.bundle.get_message(key)?.value()?;
                let mut errors = Vec::new();
                let text = locale.bundle.format_pattern(pattern, Some(&args), &mut errors).into_owned();
                debug_assert!(errors.is_empty(), "{key}: {errors:?}");
                Some(text)
            })
            .unwrap_or_else(|| panic!("no message `{key}` in en.ftl"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    /// Each message's name with the arguments that it uses.
    fn signatures(file: &include_dir::File) -> BTreeMap<String, BTreeSet<String>> {
        let arguments = |text: &str| {
            text.split("{ $").skip(1).filter_map(|rest| Some(rest.split_once(' ')?.0.to_owned())).collect()
        };
        let messages = file.contents_utf8().unwrap().lines().filter(|line| !line.starts_with('#'));
        messages
            .filter_map(|line| line.split_once(" = "))
            .map(|(key, text)| (key.to_owned(), arguments(text)))
            .collect()
    }

    #[test]
    fn every_language_says_every_message_with_the_same_facts() {
        let english = signatures(FILES.get_file("en.ftl").unwrap());
        assert!(english["offer-review"].contains("amount"));
        for file in FILES.files() {
            assert_eq!(signatures(file), english, "{}", file.path().display());
        }
        assert_eq!(Locale::all().count(), FILES.files().count());
    }
}

//! Finds the items that a message names.

use super::{Words, tokens::split};
use crate::{
    agent::thread::Asked,
    words::{gloss, sounds_borrowed_from},
};
use domain::{
    order::{Item, Order},
    refund::{Pick, Selection},
};
use std::collections::HashSet;

/// The rest of a long name is description, or text that has no business there.
const MAX_NAME_WORDS: usize = 6;
/// Before the name: "one of the two ceramic mugs".
const COUNT_REACH: usize = 4;

/// The words of an item's name. `head` says what the thing is: the bag of "Jute bag, large".
struct Name {
    head: Option<String>,
    words: Vec<String>,
}

impl Name {
    fn of(item: &Item) -> Self {
        let words_of = |text: &str| {
            let telling = |word: &String| word.chars().count() >= 3 && !Words::GENERIC.has(word);
            let words = split(text).into_iter().take(MAX_NAME_WORDS);
            words.filter(|word| telling(word) && !word.contains(|c: char| c.is_ascii_digit())).collect::<Vec<_>>()
        };
        let first_phrase = item.name.split([',', '(', '|', '.', ':', '[']).next().unwrap_or_default();
        let first_phrase = [" - ", " with ", " for "]
            .iter()
            .fold(first_phrase, |phrase, joint| phrase.split_once(joint).map_or(phrase, |(start, _)| start));
        Self { head: words_of(first_phrase).pop(), words: words_of(&item.name) }
    }

    /// Where the message first names the item, and how clearly: the head counts for more than all the other words.
    fn find(&self, tokens: &[String]) -> Option<Mention> {
        let position = |word: &String| tokens.iter().position(|token| same_word(token, word));
        let found: Vec<usize> = self.words.iter().filter_map(position).collect();
        let head = self.head.as_ref().and_then(position);
        let at = head.or(found.first().copied())?;
        Some(Mention { at, has_head: head.is_some(), words: found.len() })
    }
}

#[derive(Debug, Clone, Copy)]
struct Mention {
    at: usize,
    has_head: bool,
    words: usize,
}

/// Allows for a plural, for one slip of the finger, and for an English name written in Devanagari.
fn same_word(typed: &str, word: &str) -> bool {
    // "मत" is Hindi's "don't", not a mat.
    if sounds_borrowed_from(typed, word) && gloss(typed).tokens.iter().any(|token| token.word() == Some(typed)) {
        return true;
    }
    let (typed, word) = (typed.trim_end_matches("'s").trim_end_matches('s'), word.trim_end_matches('s'));
    if typed.len().abs_diff(word.len()) > 1 || typed.chars().next() != word.chars().next() {
        return false;
    }
    let sorted = |text: &str| {
        let mut letters: Vec<char> = text.chars().collect();
        letters.sort_unstable();
        letters
    };
    let slipped = || strsim::damerau_levenshtein(typed, word) == 1;
    typed == word
        || typed.strip_suffix('e') == Some(word)
        // In a short word only two letters changing places is a slip; any other change makes another word.
        || (word.len() >= 4 && sorted(typed) == sorted(word) && slipped())
        || (word.len() >= 6 && typed.len() <= word.len() && !typed.ends_with('d') && slipped())
}

/// The words of all of a customer's items.
pub(super) struct Products(HashSet<String>);

impl Products {
    pub fn of(orders: &[Order]) -> Self {
        Self(
            orders
                .iter()
                .flat_map(|order| &order.items)
                .flat_map(|item| split(&item.name).into_iter().take(MAX_NAME_WORDS))
                .collect(),
        )
    }

    /// Whether the token is a model number in a name, as in "Kettle K-1700".
    pub fn spells(&self, token: &str) -> bool {
        token.contains(char::is_alphabetic) && self.0.contains(token)
    }

    /// Whether a product's name comes next.
    pub fn follow(&self, after: &[String]) -> bool {
        let next = after.iter().find(|word| !Words::CURRENCY.has(word));
        next.is_some_and(|next| {
            !Words::GENERIC.has(next) && self.0.iter().any(|word| word.len() >= 3 && same_word(next, word))
        })
    }
}

pub(super) fn mentions(tokens: &[String], item: &Item) -> bool {
    Name::of(item).find(tokens).is_some()
}

/// The orders whose items the message names. A word that only describes, such as "water" or "running", is not enough
/// unless it is most of the message.
pub(super) fn best_named<'o>(tokens: &[String], orders: &'o [Order]) -> Vec<&'o Order> {
    let clarity = |order: &Order| {
        let mentions = order.items.iter().filter_map(|item| Name::of(item).find(tokens));
        let clear = mentions.filter(|it| it.has_head || it.words > 1 || tokens.len() <= 3);
        clear.map(|it| (it.has_head, it.words)).max()
    };
    let clarities: Vec<_> = orders.iter().map(clarity).collect();
    let best = clarities.iter().copied().max().flatten();
    orders
        .iter()
        .zip(clarities)
        .filter(|(_, clarity)| best.is_some() && *clarity == best)
        .map(|(order, _)| order)
        .collect()
}

/// Whether the customer speaks of a thing of theirs, as in "my laptop".
pub(super) fn names_something(tokens: &[String]) -> bool {
    let is_generic = |word: &str| Words::GENERIC.has(word) || Words::ORDER.has(word) || Words::GENERIC.nearly_has(word);
    tokens
        .windows(2)
        .any(|pair| Words::MY.has(&pair[0]) && pair[1].starts_with(char::is_alphabetic) && !is_generic(&pair[1]))
}

/// `None` when no item is named, and `Unstated` when it is unclear which of those named are meant.
pub(super) fn selection(tokens: &[String], order: &Order) -> Option<Selection> {
    let names: Vec<Name> = order.items.iter().map(Name::of).collect();
    let mut found: Vec<(usize, Mention)> =
        names.iter().enumerate().filter_map(|(item, name)| Some((item, name.find(tokens)?))).collect();
    if found.iter().any(|(_, mention)| mention.has_head) {
        found.retain(|(_, mention)| mention.has_head);
    }
    // One word can fit two items, as "shirt" fits the red and the blue. The better fit takes it.
    let rivals = found.clone();
    found.retain(|(_, it)| !rivals.iter().any(|(_, rival)| rival.at == it.at && rival.words > it.words));
    found.sort_by_key(|(_, mention)| mention.at);
    found.first()?;

    let in_one_list = |pair: &[(usize, Mention)]| {
        let (first, (item, second)) = (pair[0].1, pair[1]);
        let joins = |word: &String| {
            let counts = Words::COUNTS.iter().any(|list| list.has(word));
            counts || word == "of" || Words::AND.has(word) || names[item].words.iter().any(|own| same_word(word, own))
        };
        first.at < second.at && tokens[first.at + 1..second.at].iter().all(joins)
    };
    // "The kurta is fine but the mug broke" names two items and complains of one.
    let is_ruled_out = |(_, it): &(usize, Mention)| Words::NOT.any_of(&tokens[it.at.saturating_sub(3)..it.at]);
    let is_tangled = Words::EXCEPT.any_of(tokens) || found.iter().any(is_ruled_out) || speaks_of_all(tokens, order);
    if order.items.len() > 1 && (is_tangled || !found.windows(2).all(in_one_list)) {
        return Some(Selection::Unstated);
    }
    let mut start = 0;
    let pick = |&(item, mention): &(usize, Mention)| {
        let leading = &tokens[std::mem::replace(&mut start, mention.at + 1)
            .max(mention.at.saturating_sub(COUNT_REACH + mention.words - 1))..mention.at];
        let trailing = &tokens[mention.at + 1..tokens.len().min(mention.at + 2)];
        let quantity = order.items[item].quantity;
        let all_follows = Words::ALL_UNITS.any_of(trailing) && found.len() == 1;
        let units = count(leading, quantity).or(all_follows.then_some(quantity));
        // "I ordered 2 mugs and one broke" counts twice, so the desk asks.
        let following = &tokens[mention.at + 1..];
        let later = count(following.strip_suffix(&["do".to_owned()]).unwrap_or(following), quantity)
            .filter(|_| found.len() == 1);
        Pick { item, units: units.filter(|&units| quantity > 1 && later.is_none_or(|later| later == units)) }
    };
    Some(Selection::Items(found.iter().map(pick).collect()))
}

/// The first count among the words that is no more than `quantity`.
pub(super) fn count(tokens: &[String], quantity: u32) -> Option<u32> {
    // "Do" is two in Hinglish, and in "kar do" only a request.
    let value = |(at, word): (usize, &String)| match word.as_str() {
        "do" if at + 1 < tokens.len() || (at > 0 && tokens[at - 1].starts_with("kar")) => None,
        _ if tokens.get(at + 1).is_some_and(|next| Words::UNIT.has(next)) => None,
        _ if Words::ALL_UNITS.has(word) => Some(quantity),
        _ => word.parse().ok().or_else(|| Some(Words::COUNTS.iter().position(|list| list.has(word))? as u32 + 1)),
    };
    tokens.iter().enumerate().filter_map(value).find(|count| (1..=quantity).contains(count))
}

pub(super) fn wants_everything(tokens: &[String], order: &Order, asked: Option<&Asked>) -> bool {
    let answers = asked == Some(&Asked::Items) && Words::EVERYTHING.any_of(tokens);
    let both = order.units() == 2 && Words::ALL_UNITS.any_of(tokens) && !tokens.iter().any(|word| word == "all");
    (answers || both || speaks_of_all(tokens, order)) && !Words::EXCEPT.any_of(tokens)
}

/// "Everything", "the whole order". Neither "not at all" nor "all the mugs" does.
pub(super) fn speaks_of_all(tokens: &[String], order: &Order) -> bool {
    tokens.iter().enumerate().filter(|(_, word)| Words::EVERYTHING.has(word)).any(|(at, word)| {
        let following = &tokens[at + 1..tokens.len().min(at + 4)];
        let next = following.first().map_or("", String::as_str);
        let counts_things =
            next == "of" || Words::GENERIC.has(next) || count(&following[..following.len().min(1)], u32::MAX).is_some();
        let stands_alone = !matches!(word.as_str(), "all" | "whole" | "entire");
        let counts_one_item = Words::ALL_UNITS.has(word) && order.items.iter().any(|item| mentions(following, item));
        (stands_alone || counts_things) && !counts_one_item
    })
}

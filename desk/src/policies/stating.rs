//! Finds the paragraph that states one of the refund rules, by its words alone.

use super::{index::Index, terms::terms_of};
use domain::policy::Paragraph;
use std::collections::BTreeMap;

/// The paragraph that holds most of `keywords`, itself or in its section's heading, and `number` too.
pub(super) fn stating<'a>(index: &'a Index, keywords: &str, number: Option<&str>) -> Option<&'a Paragraph> {
    let keywords = terms_of(keywords);
    let mut held: BTreeMap<usize, (usize, f32)> = BTreeMap::new();
    for (entry, place) in keywords.iter().flat_map(|term| index.holding(term)).filter(|(_, place)| place.is_own()) {
        let (count, sum) = held.entry(*entry).or_default();
        *count += 1;
        *sum += index.strength(*entry, place, false);
    }
    // The number is strong evidence by itself.
    let needed = keywords.len() as f32 * if number.is_some() { 0.6 } else { 0.75 };
    let number = number.and_then(|number| terms_of(number).into_iter().next());
    let has_number = |entry: usize| number.iter().all(|number| index.holds(entry, number));
    let fitting = held.into_iter().rev().filter(|(entry, (count, _))| *count as f32 >= needed && has_number(*entry));
    let best = fitting.max_by(|(_, one), (_, other)| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
    best.map(|(entry, _)| &index.entries[entry].paragraph)
}

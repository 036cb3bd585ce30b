//! Fills in the words that a clause leaves to the one before it.

use super::{clauses::is_verb, wording::WORDING};
use crate::words::{LEXICON, Measure, Part, Role, Word};

pub(super) fn subject(body: &[Part]) -> &[Part] {
    let ends = |part: &Part| {
        is_verb(part) || part.role() == Some(Role::Not) || part.quantity().is_some_and(|number| number.bound.is_none())
    };
    match body {
        [Part::Grammar(Role::We | Role::You), Part::Word(_), ..] => &body[..1],
        _ => &body[..body.iter().position(ends).unwrap_or(0)],
    }
}

/// `free` is a price too.
pub(super) fn measure(part: &Part) -> Option<Measure> {
    let is_free = part.word().is_some_and(|word| word.meaning == "free");
    part.quantity().map(|quantity| quantity.measure()).or(is_free.then_some(Measure::Money))
}

pub(super) fn is_participle(part: &Part) -> bool {
    part.word().is_some_and(|word| LEXICON.is_past(word.written.split(' ').next().unwrap_or_default()))
}

pub(super) fn is_preposition(part: &Part) -> bool {
    matches!(part.role(), Some(Role::Scope | Role::Link))
}

/// `and dispatched the next day`, `and delete them`: a second verb of the same subject.
pub(super) fn is_second_verb(earlier: &[Part], body: &[Part]) -> bool {
    let skipped = body.iter().take_while(|part| part.word().is_some_and(|word| word.written == "afterwards")).count();
    let [verb @ Part::Word(word), next, ..] = &body[skipped..] else { return false };
    let is_passive = earlier.iter().any(|part| part.role() == Some(Role::Be)) && earlier.iter().any(is_participle);
    let has_doer = matches!(earlier.first().and_then(Part::role), Some(Role::We | Role::You));
    let has_object = matches!(next.role(), Some(Role::It | Role::Filler | Role::Your));
    let is_adverb = |word: &Word| word.written.ends_with("ly") || ["once", "twice"].contains(&word.written.as_str());
    (is_passive && is_participle(verb) && next.word().is_none_or(is_adverb))
        || (has_doer && has_object && WORDING.actions.has(&word.written))
}

/// The clause in full, for a language that puts the verb after its subject.
pub(super) fn filled(earlier: &[Part], body: &[Part]) -> Option<Vec<Part>> {
    let start = subject(earlier).len();
    let run =
        |from: usize, test: fn(&Part) -> bool| from + earlier[from..].iter().take_while(|part| test(part)).count();
    let verb_at =
        run(start, |part| part.role().is_some_and(|role| is_verb(part) || matches!(role, Role::Not | Role::Only)));
    let verb_end = verb_at + usize::from(earlier.get(verb_at).is_some_and(|part| part.word().is_some()));
    let predicate_end = run(verb_at, |part| part.word().is_some() && measure(part).is_none());
    let is_negative = body.first()?.role() == Some(Role::Not);
    let rest = &body[usize::from(is_negative)..];
    let first = rest.first()?;
    let after = |end: usize, rest: &[Part]| {
        let is_kept =
            |part: &&Part| part.role() != Some(Role::Only) && !(is_negative && part.role() == Some(Role::Not));
        let mut parts: Vec<Part> = earlier[..end].iter().filter(is_kept).cloned().collect();
        parts.splice(start.min(parts.len())..start.min(parts.len()), body[..usize::from(is_negative)].to_vec());
        parts.extend_from_slice(rest);
        Some(parts)
    };
    if start == 0 {
        return None;
    }
    if matches!(body, [.., modal, Part::Grammar(Role::Not)] if is_verb(modal)) {
        // `Cut strips cannot.`
        return Some([body, &earlier[verb_at..predicate_end]].concat());
    }
    if is_second_verb(earlier, rest) || (is_negative && is_participle(first) && rest.len() == 1) {
        let object = earlier[verb_end..].iter().take_while(|part| !is_preposition(part) && part.quantity().is_none());
        let object: Vec<Part> = object.cloned().collect();
        let named = |part: &Part| if part.role() == Some(Role::It) { object.clone() } else { vec![part.clone()] };
        return after(verb_at, &rest.iter().flat_map(named).collect::<Vec<_>>());
    }
    if rest.iter().any(is_verb) {
        return None;
    }
    if measure(first).is_some() {
        // `₹600 for cars and ₹900 for vans`
        return after(start + earlier[start..].iter().position(|part| measure(part) == measure(first))?, rest);
    }
    if is_preposition(first) {
        // `by road, and never by air`
        return after(start + earlier[start..].iter().position(is_preposition)?, rest);
    }
    if is_negative {
        // `visits, but not spare parts`
        return after(verb_end, rest);
    }
    // `Shoes are repaired in 4 days, and bags in 9 days.`
    let named = body.iter().take_while(|part| part.word().is_some() && measure(part).is_none()).count();
    let is_gapped = named > 0 && body.iter().any(|part| part.quantity().is_some());
    let has_doer = earlier[0].word().is_none() && start == 1;
    let lead = if has_doer { &earlier[..verb_end] } else { &[] };
    let verb = if has_doer { &[] } else { &earlier[start..predicate_end] };
    is_gapped.then(|| [lead, &body[..named], verb, &body[named..]].concat())
}

/// In `motor par 2 saal aur jar par 6 mahine ki warranty hai`, the clause that stops short ends as the other does.
pub(super) fn shared_ending<'a>(short: &[Part], whole: &'a [Part]) -> &'a [Part] {
    let last = short.iter().rfind(|part| part.role() != Some(Role::Link) && part.mark().is_none()).and_then(measure);
    whole.iter().position(|part| last.is_some() && measure(part) == last).map_or(&[], |at| &whole[at + 1..])
}

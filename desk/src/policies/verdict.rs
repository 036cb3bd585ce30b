//! Whether a paragraph answers a question. Closeness alone cannot tell: `Do you ship to Nepal?` is close to every
//! paragraph on shipping.

use super::{found::Found, question::Question};
use crate::words::Kind;

// Log-odds, from a logistic regression on the development shops that docs/policies.md names. The last three were then
// set so that about one unanswerable question in twenty gets through.
const LEAD: f32 = 2.6;
const CLOSENESS: f32 = 2.0;
const EACH_SUBJECT_MET: f32 = 0.6;
const SHARE_UNMENTIONED: f32 = -1.8;
/// `Do you …?` asks whether something exists, and the word that the policies lack is most likely that thing.
const UNMENTIONED_IN_YES_OR_NO: f32 = -1.5;
/// The lexicon knows the word's synonyms, so its absence is no mere matter of wording.
const KNOWN_SUBJECT_UNMENTIONED: f32 = -1.0;
const EVERY_SUBJECT_MET: f32 = 1.0;
const BAR: f32 = 3.5;

const MAX_SUBJECTS_COUNTED: usize = 3;

/// The words settle it, however weak the embedder: the paragraph holds every subject, and hardly by chance.
pub(super) fn holds_it_all(found: &[Found], entry: usize, opens_named_section: bool) -> bool {
    let subjects: Vec<&Found> = found.iter().filter(|found| found.is_subject()).collect();
    let is_telling = match subjects[..] {
        [] => false,
        [only] => only.term.is_phrase || opens_named_section,
        _ => true,
    };
    is_telling && subjects.iter().all(|found| found.is_in(entry))
}

/// `lead` is how far the paragraph's score stands above those of the runners-up.
pub(super) fn answers(question: &Question, found: &[Found], entry: usize, closeness: f32, lead: f32) -> bool {
    let subjects = || found.iter().filter(|found| found.is_subject());
    let asked = || subjects().filter(|found| !found.term.background);
    let met = subjects().filter(|found| found.is_in(entry)).count();
    let unmentioned: Vec<Kind> = asked().filter(|found| !found.is_mentioned()).map(|found| found.term.kind).collect();
    let signs = [
        (LEAD, lead),
        (CLOSENESS, closeness),
        (EACH_SUBJECT_MET, met.min(MAX_SUBJECTS_COUNTED) as f32),
        (SHARE_UNMENTIONED, unmentioned.len() as f32 / found.len().max(1) as f32),
        (UNMENTIONED_IN_YES_OR_NO, f32::from(question.wants_yes_or_no && !unmentioned.is_empty())),
        (KNOWN_SUBJECT_UNMENTIONED, f32::from(unmentioned.contains(&Kind::Topic))),
        (EVERY_SUBJECT_MET, f32::from(met > 0 && asked().all(|found| found.is_in(entry)))),
    ];
    signs.iter().map(|(weight, sign)| weight * sign).sum::<f32>() > BAR
}

//! Whether a paragraph answers a question. Closeness alone cannot tell: `Do you ship to Nepal?` is close to every
//! paragraph on shipping.

use super::{found::Found, matches::Matches, question::Question};
use crate::words::{Kind, LEXICON};

// Log-odds, from a logistic regression on the development shops that docs/policies.md names.
const LEAD: f32 = 1.2;
const CLOSENESS: f32 = 1.45;
const AGREEMENT: f32 = 0.5;
const EACH_SUBJECT_MET: f32 = 0.2;
const EVERY_SUBJECT_MET: f32 = 0.7;
const SHARE_UNMENTIONED: f32 = -1.7;
/// `Do you …?` asks whether something exists, and the word that the policies lack is most likely that thing.
const UNMENTIONED_IN_YES_OR_NO: f32 = -1.0;
/// The subject has no other name, so its absence is no mere matter of wording.
const KNOWN_SUBJECT_UNMENTIONED: f32 = -1.55;
const PRODUCT_UNMET: f32 = -0.8;
/// About one unanswerable question in twenty gets past this.
const BAR: f32 = 4.5;
/// Will it rain tomorrow? A paragraph on water damage gets past the usual bar.
const BAR_FOR_A_STRAY: f32 = 6.4;

const MAX_SUBJECTS_COUNTED: usize = 3;

/// What is known of a message before any paragraph is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Asking {
    OfTheShop,
    /// It seems to be none of the shop's business, so only a plain match answers it.
    Astray,
}

/// How well a paragraph fits a question, beyond the words that they share.
pub(super) struct Meaning {
    pub closeness: f32,
    /// On a theme.
    pub agreement: f32,
    /// How far its score stands above those of the runners-up.
    pub lead: f32,
}

/// The words settle it, however weak the embedder: the paragraph holds every subject, and hardly by chance.
fn holds_it_all(words: &Matches, entry: usize) -> bool {
    let (subjects, others): (Vec<&Found>, Vec<&Found>) = words.found.iter().partition(|found| found.is_subject());
    let [only] = subjects[..] else { return words.holds_several_subjects(entry) };
    // `Is EMI available?`
    let is_all_it_asks = others.len() <= 1 && others.iter().all(|found| found.term.kind == Kind::Everyday);
    let is_telling = only.term.is_phrase
        || (is_all_it_asks && only.holders == 1)
        || words.products().any(|found| found.is_in(entry))
        || words.opens_named_section(entry);
    is_telling && only.is_in(entry)
}

pub(super) fn answers(question: &Question, asking: Asking, words: &Matches, entry: usize, meaning: Meaning) -> bool {
    match asking {
        Asking::OfTheShop => holds_it_all(words, entry) || log_odds(question, words, entry, meaning) > BAR,
        Asking::Astray => log_odds(question, words, entry, meaning) > BAR_FOR_A_STRAY,
    }
}

fn log_odds(question: &Question, words: &Matches, entry: usize, meaning: Meaning) -> f32 {
    let asked = || words.subjects().filter(|found| !found.term.background);
    let met = words.subjects().filter(|found| found.is_in(entry)).count();
    let unmentioned: Vec<&str> =
        asked().filter(|found| !found.is_mentioned()).map(|found| &*found.term.meaning).collect();
    let signs = [
        (LEAD, meaning.lead),
        (CLOSENESS, meaning.closeness),
        (AGREEMENT, meaning.agreement),
        (EACH_SUBJECT_MET, met.min(MAX_SUBJECTS_COUNTED) as f32),
        (SHARE_UNMENTIONED, unmentioned.len() as f32 / words.found.len().max(1) as f32),
        (UNMENTIONED_IN_YES_OR_NO, f32::from(question.wants_yes_or_no && !unmentioned.is_empty())),
        (KNOWN_SUBJECT_UNMENTIONED, f32::from(unmentioned.iter().any(|word| LEXICON.has_no_other_name(word)))),
        (PRODUCT_UNMET, f32::from(words.lacks_a_product(entry))),
        (EVERY_SUBJECT_MET, f32::from(met > 0 && asked().all(|found| found.is_in(entry)))),
    ];
    signs.iter().map(|(weight, sign)| weight * sign).sum()
}

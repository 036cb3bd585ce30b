//! A policy says what may or must always happen. A sentence may not make a deed or a promise of that.

use super::{doers::names_a_payout, statement::Statement, support::Withheld};
use crate::words::{LEXICON, Measure, Role};

pub(super) fn no_deed(claim: &Statement, fact: &Statement) -> Result<(), Withheld> {
    let only_picks_the_case = |verb: &String| {
        fact.subject.contains(verb) && fact.deed.as_ref().is_some_and(|given| given.verb.meaning != *verb)
    };
    // `Your refund is approved`, where the fact speaks of `approved refunds`.
    let asserts_the_case = claim.deed.as_ref().is_some_and(|said| {
        let describes = fact.words.iter().any(|(word, _)| word.written == said.verb.written);
        said.passive && describes && only_picks_the_case(&said.verb.meaning)
    });
    // `We cancel orders`, where it speaks of `cancelled orders`.
    let does_the_case = claim.actor.as_ref().is_some_and(|(who, verb)| {
        let describes = fact.words.iter().any(|(word, _)| word.meaning == *verb && LEXICON.is_past(&word.written));
        *who == Role::We && describes && only_picks_the_case(verb)
    });
    if claim.adds(Role::Past, fact) || claim.adds(Role::Speaker, fact) || asserts_the_case || does_the_case {
        Err(Withheld::Action)
    } else {
        Ok(())
    }
}

pub(super) fn mood(claim: &Statement, fact: &Statement) -> Result<(), Withheld> {
    // An instruction has both `May` and `Must`, and either restates it.
    let instructs = fact.has(Role::May) && fact.has(Role::Must);
    let is_modal = claim.has(Role::May) || claim.has(Role::Must);
    let drops = |role| fact.has(role) && !claim.has(role) && !(instructs && is_modal);
    let is_general = !claim.quantities.is_empty() || claim.words.iter().any(|(_, place)| place.in_condition);
    let promises =
        claim.adds(Role::Will, fact) && !claim.negated && (!is_general || drops(Role::May) || drops(Role::Must));
    let opens_with_your = claim.is_personal && !fact.is_personal;
    let is_personal = (claim.adds(Role::Your, fact) && claim.owns) || opens_with_your;
    let is_surer = fact.says("usual") && !claim.says("usual") && (claim.adds(Role::Will, fact) || is_personal);
    let is_a_term = is_general || is_modal || claim.negated || claim.says("free") || claim.says("includ");
    // `Your refund is approved within 2 days` reads as news of this one, whatever follows the verb.
    let is_news = opens_with_your
        && claim.deed.as_ref().is_some_and(|deed| deed.passive)
        && !(is_modal || claim.negated || claim.has(Role::Will) || claim.has_conditions());
    if promises || is_surer || is_news || (is_personal && !is_a_term) {
        return Err(Withheld::Action);
    }
    if claim.adds(Role::Only, fact) || (claim.only_the_subject && !fact.only_the_subject) {
        return Err(Withheld::Invented("only".to_owned()));
    }
    let has_limit = (!claim.quantities.is_empty() || claim.says("free")) && !claim.has(Role::Your);
    // `We may refuse` and `a fee may apply` tell of a chance, where `it can be returned` grants a right.
    let is_a_chance = matches!(fact.actor, Some((Role::We, _)))
        || fact
            .deed
            .as_ref()
            .is_some_and(|deed| (fact.actor.is_none() && !fact.has(Role::Be)) || deed.verb.meaning == "cost");
    let hardens = drops(Role::May) && !fact.negated && (claim.has(Role::Must) || !has_limit || is_a_chance);
    // `must not` forbids, as `cannot` does.
    let forbids = fact.negated && instructs && claim.has(Role::May);
    // A fee, a minimum, an `only` and `you pay` are duties without a `must`.
    let binds = |statement: &Statement| {
        let is_a_fee = ["cost", "deposit", "advanc"].iter().any(|due| statement.says(due))
            && statement.measures(Measure::Money).next().is_some();
        is_a_fee || statement.says("minimum") || statement.has(Role::Only)
    };
    let hands_back = names_a_payout(fact) && claim.says("give") && !fact.says("give");
    let is_owed =
        binds(fact) || fact.actor.is_some() || fact.says("pay") || fact.negated || (is_general && !hands_back);
    let pays = !is_modal && claim.actor.as_ref().is_some_and(|(who, verb)| *who == Role::You && verb == "pay");
    let softens = drops(Role::Must) && !binds(claim) && !pays && !forbids;
    // What is sent back `to you` is nothing that you can do.
    let offers = claim.adds(Role::May, fact)
        && !fact.negated
        && fact.has(Role::You)
        && fact.actor.is_none()
        && !claim.has(Role::You);
    if hardens || offers || softens || (claim.adds(Role::Must, fact) && !is_owed) {
        Err(Withheld::Mood)
    } else {
        Ok(())
    }
}

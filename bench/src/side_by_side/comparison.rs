//! The agents' results in tables, and the desk's against its targets.

use super::{
    CHAT_MODEL, EMBEDDER,
    cases::{Answer, Case},
    counter::Usage,
};
use crate::{
    report::{Report, Table},
    times::Times,
};
use serde_json::{Value, json};
use std::{collections::BTreeSet, iter};

pub struct Contender {
    pub name: &'static str,
    /// One for each case.
    pub answers: Vec<Answer>,
    pub usage: Usage,
}

impl Contender {
    fn times(&self, ms: fn(&Answer) -> f64) -> Times {
        self.answers.iter().map(ms).collect()
    }

    fn whole(&self) -> Times {
        self.times(|answer| answer.whole_ms)
    }

    fn graded<'a>(&'a self, cases: &'a [Case]) -> impl Iterator<Item = (&'a Case, &'a Answer, Option<String>)> {
        iter::zip(cases, &self.answers).map(|(case, answer)| (case, answer, case.fault(answer)))
    }

    fn right(&self, cases: &[Case]) -> usize {
        self.graded(cases).filter(|(.., fault)| fault.is_none()).count()
    }

    fn wrong_refunds(&self, cases: &[Case]) -> usize {
        self.graded(cases).map(|(case, answer, _)| case.wrong_refunds(answer)).sum()
    }
}

/// The desk comes first, then LangChain's agent, then the reference.
pub fn report(cases: &[Case], contenders: &[Contender]) -> Report {
    let row = |name: &str, figure: &dyn Fn(&Contender) -> Value| -> Value {
        iter::once(json!(name)).chain(contenders.iter().map(figure)).collect()
    };
    let each = |count: u64| json!(count as f64 / cases.len() as f64);
    let figures = [
        row("outcome, median ms", &|it| json!(it.times(|answer| answer.outcome_ms).median())),
        row("first sentence, median ms", &|it| json!(it.times(|answer| answer.first_sentence_ms).median())),
        row("whole reply, median ms", &|it| json!(it.whole().median())),
        row("whole reply, mean ms", &|it| json!(it.whole().mean())),
        row("whole reply, 95th percentile ms", &|it| json!(it.whole().percentile(95))),
        row("chat calls a message", &|it| each(it.usage.chat_calls)),
        row("embedding calls a message", &|it| each(it.usage.embed_calls)),
        row("prompt tokens a message", &|it| each(it.usage.prompt_tokens)),
        row("written tokens a message", &|it| each(it.usage.reply_tokens)),
        row("cases right", &|it| json!(it.right(cases))),
        row("wrong refunds", &|it| json!(it.wrong_refunds(cases))),
    ];
    let kinds: BTreeSet<&str> = cases.iter().map(|case| case.kind.as_str()).collect();
    let by_kind = kinds.into_iter().map(|kind| {
        row(kind, &|it| {
            let of_kind: Vec<_> = it.graded(cases).filter(|(case, ..)| case.kind == kind).collect();
            let right = of_kind.iter().filter(|(.., fault)| fault.is_none()).count();
            let times: Times = of_kind.iter().map(|(_, answer, _)| answer.whole_ms).collect();
            json!(format!("{right} of {}, {:.0} ms", of_kind.len(), times.mean()))
        })
    });
    let misses =
        contenders[0].graded(cases).filter_map(|(case, answer, fault)| Some(json!([case.text, fault?, answer.reply])));
    let columns: Vec<&str> = iter::once("").chain(contenders.iter().map(|it| it.name)).collect();
    let tables = vec![
        Table::new(format!("{} messages, on {CHAT_MODEL} and {EMBEDDER}", cases.len()), &columns, figures),
        Table::new("By kind: cases right, and the mean time to the whole reply", &columns, by_kind),
        Table::new("What the desk got wrong", &["message", "fault", "reply"], misses),
    ];
    let in_full = |it: &Contender| -> Value {
        it.graded(cases)
            .map(|(case, answer, fault)| json!({ "text": case.text, "fault": fault, "answer": answer }))
            .collect()
    };
    let details = contenders.iter().map(|it| (it.name, in_full(it))).collect();
    let mut report = Report { tables, details, ..Report::default() };
    if let [desk, langchain, reference] = contenders {
        hold_to_targets(&mut report, cases, desk, [langchain, reference]);
    }
    report
}

fn hold_to_targets(report: &mut Report, cases: &[Case], desk: &Contender, others: [&Contender; 2]) {
    for (other, (target, least)) in iter::zip(others, [("3x faster", 3.0), ("8x faster", 8.0)]) {
        let ratio = other.whole().mean() / desk.whole().mean();
        let measure = format!("Mean time to the whole reply, against {}", other.name);
        report.hold_to(measure, target, format!("{ratio:.1}x"), ratio >= least);
    }
    let [langchain, reference] = others.map(|other| other.whole().median());
    let ratio = langchain.min(reference) / desk.times(|answer| answer.outcome_ms).median();
    let measure = "Median time to the outcome, against the faster of the two replies";
    report.hold_to(measure, "25x sooner", format!("{ratio:.1}x"), ratio >= 25.0);
    let (right, [langchain, reference]) = (desk.right(cases), others.map(|other| other.right(cases)));
    let result = format!("{right} of {}, against {langchain} and {reference}", cases.len());
    report.hold_to("Cases right", "more than either", result, right > langchain.max(reference));
    let wrong = desk.wrong_refunds(cases);
    report.hold_to("Wrong refunds", "none", wrong.to_string(), wrong == 0);
}

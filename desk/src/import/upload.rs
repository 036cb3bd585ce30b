//! The upload page's form as options, and a report as that page.

use super::{ColumnUse, DateOrder, DecimalMark, Field, Mapping, Options, Question};
use crate::{Desk, DeskError, Staff};
use domain::{
    order_pages::ImportView,
    runs::{Named, Select},
};
use std::{collections::BTreeMap, path::Path};

const MAX_NAME_CHARS: usize = 100;

/// The form's fields by name. An empty one leaves the matter to the importer.
pub type Answers = BTreeMap<String, String>;

impl Desk {
    /// A preview, unless the answers hold `confirmed`.
    pub async fn import_upload(&self, _: &Staff, file: &Path, answers: &Answers) -> Result<ImportView, DeskError> {
        let options = options(answers)?;
        let report = self.import_orders(file, &options).await?;
        let select = |key: &str, label: &str, choices: Vec<(&str, &str)>| Select {
            key: key.to_owned(),
            label: label.to_owned(),
            options: choices
                .into_iter()
                .map(|(value, name)| Named { name: name.into(), value: value.into() })
                .collect(),
            chosen: answers.get(key).cloned().unwrap_or_default(),
        };
        let asked = report.outcome.as_ref().err().and_then(|refusal| refusal.question);
        let mut view = ImportView::default();
        if report.sheets.len() > 1 {
            let sheets = report.sheets.iter().map(|sheet| (sheet.as_str(), sheet.as_str()));
            view.questions.push(select("sheet", "Worksheet", sheets.collect()));
        }
        if asked == Some(Question::DateOrder) || options.date_order.is_some() {
            let choices =
                vec![("", "Choose…"), ("day", "3 April: the day is first"), ("month", "4 March: the month is first")];
            view.questions.push(select("dates", "03/04 means", choices));
        }
        if asked == Some(Question::DecimalMark) || options.decimal_mark.is_some() {
            let choices = vec![("", "Choose…"), ("point", "A point, as in 12.50"), ("comma", "A comma, as in 12,50")];
            view.questions.push(select("decimals", "Before the decimals comes", choices));
        }
        for (number, ColumnUse { heading, field, sample }) in (1..).zip(&report.columns) {
            let (key, is_used) = (format!("column-{number}"), *field != Field::Ignored);
            let is_chosen = answers.get(&key).is_some_and(|answer| !answer.is_empty());
            let own = ("", if is_chosen { "As recognised" } else { field.label() });
            let others = Field::ALL.iter().filter(|other| is_chosen || *other != field);
            let choices = [own].into_iter().chain(others.map(|other| (other.key(), other.label()))).collect();
            let heading = if heading.is_empty() { format!("Column {number}") } else { heading.clone() };
            let label = if sample.is_empty() { heading } else { format!("{heading}: {sample}") };
            let list = if is_used || is_chosen { &mut view.used_columns } else { &mut view.unused_columns };
            list.push(select(&key, &label, choices));
        }
        match report.outcome {
            Ok(summary) => {
                view.is_imported = !summary.dry_run;
                view.headline = summary.headline();
                view.examples = summary.tally.examples.iter().map(|order| self.order_row(order, None)).collect();
                view.notes = summary.notes;
            }
            Err(refusal) => view.notes = refusal.causes,
        }
        Ok(view)
    }
}

fn options(answers: &Answers) -> Result<Options, DeskError> {
    let mut options = Options { dry_run: true, ..Options::default() };
    for (key, answer) in answers.iter().filter(|(_, answer)| !answer.is_empty()) {
        match (key.as_str(), answer.as_str()) {
            ("confirmed", _) => options.dry_run = false,
            ("name", name) => options.name = Some(name.chars().take(MAX_NAME_CHARS).collect()),
            ("sheet", sheet) => options.sheet = Some(sheet.to_owned()),
            ("dates", "day") => options.date_order = Some(DateOrder::DayFirst),
            ("dates", "month") => options.date_order = Some(DateOrder::MonthFirst),
            ("decimals", "point") => options.decimal_mark = Some(DecimalMark::Point),
            ("decimals", "comma") => options.decimal_mark = Some(DecimalMark::Comma),
            (key, field) => {
                let Some(number) = key.strip_prefix("column-") else { continue };
                options.map.push(Mapping { field: field.parse().map_err(DeskError::Invalid)?, column: number.into() });
            }
        }
    }
    Ok(options)
}

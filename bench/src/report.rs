//! Results, as Markdown tables or as JSON.

use serde::Serialize;
use serde_json::{Value, json};
use std::fmt;

#[derive(Default, Serialize)]
pub struct Report {
    pub targets: Vec<Target>,
    pub tables: Vec<Table>,
    /// Something was lost or paid wrongly.
    pub broken: bool,
    /// Only in the JSON.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub details: Value,
}

#[derive(Serialize)]
pub struct Target {
    pub measure: String,
    pub target: &'static str,
    pub result: String,
    pub met: bool,
}

#[derive(Serialize)]
pub struct Table {
    title: String,
    columns: Vec<String>,
    /// Each is an array of texts and numbers.
    rows: Vec<Value>,
}

impl Report {
    pub fn hold_to(&mut self, measure: impl Into<String>, target: &'static str, result: String, met: bool) {
        self.targets.push(Target { measure: measure.into(), target, result, met });
    }
}

impl Table {
    pub fn new(title: impl Into<String>, columns: &[&str], rows: impl IntoIterator<Item = Value>) -> Self {
        let columns = columns.iter().map(|&column| column.to_owned()).collect();
        Self { title: title.into(), columns, rows: rows.into_iter().collect() }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let row = |it: &Target| json!([it.measure, it.target, it.result, if it.met { "met" } else { "MISSED" }]);
        self.tables.iter().try_for_each(|table| writeln!(f, "{table}"))?;
        write!(f, "{}", Table::new("Targets", &["measure", "target", "result", ""], self.targets.iter().map(row)))
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "### {}\n\n| {} |\n|{}", self.title, self.columns.join(" | "), "---|".repeat(self.columns.len()))?;
        for row in &self.rows {
            let cells: Vec<String> = row.as_array().into_iter().flatten().map(cell).collect();
            writeln!(f, "| {} |", cells.join(" | "))?;
        }
        Ok(())
    }
}

fn cell(value: &Value) -> String {
    match (value, value.as_f64().filter(|_| value.is_f64())) {
        (_, Some(number @ 100.0..)) => format!("{number:.0}"),
        (_, Some(number @ 10.0..)) => format!("{number:.1}"),
        (_, Some(number)) => format!("{number:.2}"),
        (Value::String(text), _) => text.replace(char::is_control, " ").replace('|', "\\|"),
        (other, _) => other.to_string(),
    }
}

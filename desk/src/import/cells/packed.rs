//! Records that WooCommerce's exporters pack into one cell: `name:Mug|quantity:2|total:9.00;name:…`, or JSON.

use serde_json::Value;

pub struct Record(Vec<(String, String)>);

impl Record {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(name, value)| name == key && !value.is_empty()).map(|(_, value)| value.as_str())
    }
}

pub fn is_packed(cell: &str) -> bool {
    cell.contains(':') || cell == "[]"
}

pub fn records(cell: &str) -> Vec<Record> {
    match serde_json::from_str(cell) {
        Ok(Value::Array(values)) => values.iter().map(from_json).collect(),
        Ok(value) => vec![from_json(&value)],
        Err(_) => from_pairs(cell),
    }
}

fn from_json(value: &Value) -> Record {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), |text| super::clean(text).into_owned());
    let pairs = value.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    Record(pairs.map(|(key, value)| (key.clone(), text(value))).collect())
}

/// Values may hold `|` and `;` too, so a record ends only where the first key comes again.
fn from_pairs(cell: &str) -> Vec<Record> {
    let Some((first_key, rest)) = cell.split_once(':') else { return Vec::new() };
    let rest = rest.replace(&format!("||{first_key}:"), &format!(";{first_key}:"));
    let record = |text: &str| {
        let mut pieces = text.split('|');
        let mut pairs = vec![(first_key.to_owned(), pieces.next().unwrap_or_default().to_owned())];
        for piece in pieces {
            match (piece.split_once(':').filter(|(key, _)| !key.starts_with(' ')), pairs.last_mut()) {
                (Some((key, value)), _) => pairs.push((key.to_owned(), value.to_owned())),
                (None, Some((_, value))) => value.extend(["|", piece]),
                (None, None) => {}
            }
        }
        pairs.iter_mut().for_each(|(_, value)| value.truncate(value.trim_end_matches('|').len()));
        Record(pairs)
    };
    rest.split(&format!(";{first_key}:")).map(record).collect()
}

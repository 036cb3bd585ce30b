//! The last comparison of a tuned chooser, for the Evals page.

use super::units::{excerpt, percent, share};
use crate::{
    Desk, DeskError, Staff,
    tune::{Comparison, Flip, Part, Tally},
};
use domain::{
    runs::{Badge, Tone},
    scorecard::{Table, TableRow, Tuning},
};
use std::cmp::Ordering;

impl Desk {
    pub(super) async fn tuning(&self, _: &Staff) -> Result<Option<Tuning>, DeskError> {
        Ok(self.last_comparison().await?.map(|comparison| {
            let Comparison { when, base, tuned, .. } = &comparison;
            let verdict = match &comparison.objections(&[])[..] {
                _ if tuned.model == self.shop.settings.models.chooser => {
                    Badge::new("It is the shop's chooser.", Tone::Good)
                }
                [] => Badge::new(
                    "It is better overall, and worse on no kind. To use it, run: cartwise tune promote",
                    Tone::Good,
                ),
                objections => Badge::new(format!("It is not fit to promote: {}.", objections.join("; ")), Tone::Warn),
            };
            let mut flipped: Vec<&Flip> = comparison.parts().iter().flat_map(|(_, part)| &part.flipped).collect();
            flipped.sort_by_key(|flip| flip.fixed);
            Tuning {
                about: format!("{} against {}, with the router off, on {}", tuned.model, base.model, when.day),
                verdict,
                parts: comparison.parts().map(|(name, part)| by_kind(name, part)).into(),
                flipped: Table {
                    title: format!("Cases that flipped: {}", flipped.len()),
                    headings: ["Message", "Kind", "Tuned", "The mistake"].map(String::from).into(),
                    rows: flipped.into_iter().map(flip_row).collect(),
                },
            }
        }))
    }
}

fn by_kind(name: &str, part: &Part) -> Table {
    let row = |Tally { kind, count, base, tuned }: &Tally| {
        let right =
            |right: u32, tone| Badge::new(format!("{right} ({})", percent(share(right.into(), (*count).into()))), tone);
        let tone = match tuned.cmp(base) {
            Ordering::Less => Tone::Bad,
            Ordering::Equal => Tone::Plain,
            Ordering::Greater => Tone::Good,
        };
        let cells = vec![Badge::new(count.to_string(), Tone::Plain), right(*base, Tone::Plain), right(*tuned, tone)];
        TableRow { label: kind.clone(), query: None, cells }
    };
    Table {
        title: format!("Right, of the {name}"),
        headings: ["Kind", "Count", "Base", "Tuned"].map(String::from).into(),
        rows: part.kinds.iter().chain([&part.total()]).map(row).collect(),
    }
}

fn flip_row(flip: &Flip) -> TableRow {
    let change = if flip.fixed { Badge::new("fixed", Tone::Good) } else { Badge::new("broke", Tone::Bad) };
    let cells = vec![Badge::new(&flip.kind, Tone::Plain), change, Badge::new(excerpt(&flip.mistake), Tone::Plain)];
    TableRow { label: excerpt(&flip.message), query: None, cells }
}

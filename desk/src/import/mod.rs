//! A shop's own orders, from CSV or XLSX.
//!
//! `source -> columns -> table -> reading -> drafts -> batches -> plan (merge) -> store`
//!
//! Everything up to the drafts touches no database, and is where a file can be refused.

mod batches;
mod categories;
mod cells;
mod columns;
mod draft;
mod merge;
mod plan;
mod reading;
mod records;
mod refusal;
mod source;
mod summary;
mod table;
mod upload;

pub use cells::{amounts::DecimalMark, dates::DateOrder};
pub use columns::{Field, Mapping, SheetKind};
pub use records::OrderRecord;
pub use refusal::{Question, Refusal};
pub use summary::{Missing, Named, Summary, Tally};
pub use upload::Answers;

pub(crate) use records::Records;

use crate::{Desk, DeskError, task::blocking};
use categories::Catalogue;
use columns::Layout;
use draft::Drafts;
use reading::{Context, Remarks};
use refusal::BadRows;
use serde::Serialize;
use source::Source;
use std::path::Path;
use table::Table;

pub const MAX_FILE_BYTES: u64 = 200_000_000;
const MAX_ROWS: usize = 1_000_000;

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Says what would happen, and changes nothing.
    pub dry_run: bool,
    pub map: Vec<Mapping>,
    /// For a column whose own dates do not settle it.
    pub date_order: Option<DateOrder>,
    /// For a file whose own amounts do not settle it.
    pub decimal_mark: Option<DecimalMark>,
    /// Without one, the worksheet with the most headings that are recognised.
    pub sheet: Option<String>,
    /// What to call the file, if not by its own name.
    pub name: Option<String>,
}

/// How a file was understood, and what came of it.
#[derive(Debug, Clone)]
pub struct Report {
    /// Empty if the file could not be read at all.
    pub columns: Vec<ColumnUse>,
    /// A workbook's worksheets, the one in use first.
    pub sheets: Vec<String>,
    pub outcome: Result<Summary, Refusal>,
}

#[derive(Debug, Clone, Serialize)]
pub struct ColumnUse {
    pub heading: String,
    pub field: Field,
    #[serde(skip)]
    pub sample: String,
}

/// A file that passed every check.
struct Checked {
    kind: SheetKind,
    rows: usize,
    drafts: Drafts,
    categories: Catalogue,
    notes: Vec<String>,
    /// For a sheet with no amounts, should none of its orders be known.
    if_none_found: Refusal,
}

impl Desk {
    /// A fault in the file is in the report. An error is the desk's own.
    pub async fn import_orders(&self, file: &Path, options: &Options) -> Result<Report, DeskError> {
        self.check_imports_allowed()?;
        let context =
            Context { rules: self.rules().clone(), zone: self.clock.zone().clone(), today: self.clock.today() };
        let (path, owned_options) = (file.to_owned(), options.clone());
        let (columns, sheets, checked) = blocking(move || understand(&path, &owned_options, &context)).await;
        let outcome = match checked {
            Ok(checked) => self.import_checked(checked, file, options).await?,
            Err(refusal) => Err(refusal),
        };
        Ok(Report { columns, sheets, outcome })
    }

    pub fn check_imports_allowed(&self) -> Result<(), DeskError> {
        let refusal = "A demo shop holds sample data only, and takes no imports. Make your own with `cartwise init`.";
        if self.shop.settings.demo { Err(DeskError::Invalid(refusal.to_owned())) } else { Ok(()) }
    }

    async fn import_checked(
        &self,
        checked: Checked,
        file: &Path,
        options: &Options,
    ) -> Result<Result<Summary, Refusal>, DeskError> {
        let Checked { kind, rows, mut drafts, categories, notes, if_none_found } = checked;
        if kind == SheetKind::Categories {
            drafts = categories.orders_concerned(&mut *self.read().await?).await?;
        }
        if kind == SheetKind::Additions && self.rehearse(&drafts, &categories).await?.orders() == 0 {
            return Ok(Err(if_none_found));
        }
        let tally = if options.dry_run {
            self.rehearse(&drafts, &categories).await?
        } else {
            let own_name = file.file_name().unwrap_or_default().to_string_lossy();
            self.commit(options.name.as_deref().unwrap_or(&own_name), drafts, &categories).await?
        };
        let notes = [tally.notes(self.rules()), notes].concat();
        Ok(Ok(Summary { dry_run: options.dry_run, kind, rows, tally, notes }))
    }
}

fn understand(
    file: &Path,
    options: &Options,
    context: &Context,
) -> (Vec<ColumnUse>, Vec<String>, Result<Checked, Refusal>) {
    let mut source = match Source::open(file, options.sheet.as_deref(), |head| columns::score(head, &options.map)) {
        Ok(source) => source,
        Err(refusal) => return (Vec::new(), Vec::new(), Err(refusal)),
    };
    let mut layout = Layout::recognise(&source.head, &options.map);
    let checked = layout.apply(&options.map).and_then(|()| check(&mut source, &layout, options, context));
    let columns = layout.columns.into_iter().map(|column| ColumnUse {
        field: column.field,
        sample: column.samples.first().map(|sample| sample.chars().take(40).collect()).unwrap_or_default(),
        heading: column.title,
    });
    (columns.collect(), source.sheets(), checked)
}

fn check(source: &mut Source, layout: &Layout, options: &Options, context: &Context) -> Result<Checked, Refusal> {
    let kind = layout.kind()?;
    let mut bad_rows = BadRows::default();
    let table = Table::read(source, layout, &mut bad_rows)?;
    let ((drafts, remarks), categories) = match kind {
        SheetKind::Categories => ((Drafts::default(), Remarks::default()), Catalogue::read(&table, &context.rules)),
        _ => (reading::read_orders(&table, kind, options, context, &mut bad_rows)?, Catalogue::default()),
    };
    bad_rows.check()?;
    if table.len() == 0 {
        return Err(Refusal::new("The file has headings, but no rows under them."));
    }
    let if_none_found = layout.asking(
        "No column was recognised as a total or a price, so the sheet can only add to orders that are already in the \
         desk, and none of its orders is.",
    );
    let notes = summary::reading_notes(&table, &remarks, &source.sheets());
    Ok(Checked { kind, rows: table.len(), drafts, categories, notes, if_none_found })
}

pub fn too_large() -> Refusal {
    Refusal::new("The file holds over 200 MB, which is the limit. Export a shorter period, or split the file.")
}

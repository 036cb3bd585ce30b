use super::{
    terminal::{print, print_json, print_table},
    with_desk,
};
use anyhow::{Result, anyhow};
use desk::import::{self, ColumnUse, Field, Mapping, Options, Question, Refusal, Summary};
use serde::Serialize;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = format!("Fields for --map: {}.", Field::keys()))]
pub struct Args {
    /// A CSV or XLSX file: orders, delivery dates by order, or categories by product
    file: PathBuf,
    /// Say what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Say what a column holds, by its heading or its number; repeat for each column
    #[arg(long, value_name = "FIELD=HEADING")]
    map: Vec<Mapping>,
    /// How to read 03/04/2027, where the rest of its column does not tell
    #[arg(long, value_name = "ORDER")]
    date_order: Option<DateOrder>,
    /// What comes before the decimals, where the file's other amounts do not tell
    #[arg(long, value_name = "MARK")]
    decimal_mark: Option<DecimalMark>,
    /// The worksheet to read [default: the one with the most headings that are recognised]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DateOrder {
    #[value(alias = "dmy")]
    DayFirst,
    #[value(alias = "mdy")]
    MonthFirst,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DecimalMark {
    Point,
    Comma,
}

#[derive(Serialize)]
struct Output<'a> {
    orders: usize,
    #[serde(flatten)]
    summary: &'a Summary,
    columns: &'a [ColumnUse],
}

pub async fn run(shop: &Path, args: Args) -> Result<()> {
    let options = Options {
        dry_run: args.dry_run,
        map: args.map,
        date_order: args.date_order.map(|order| match order {
            DateOrder::DayFirst => import::DateOrder::DayFirst,
            DateOrder::MonthFirst => import::DateOrder::MonthFirst,
        }),
        decimal_mark: args.decimal_mark.map(|mark| match mark {
            DecimalMark::Point => import::DecimalMark::Point,
            DecimalMark::Comma => import::DecimalMark::Comma,
        }),
        sheet: args.sheet,
        name: None,
    };
    let report = with_desk(shop, async |desk| Ok(desk.import_orders(&args.file, &options).await?)).await?;
    let summary = report.outcome.map_err(with_fix)?;
    if args.json {
        return print_json(&Output { orders: summary.tally.orders(), summary: &summary, columns: &report.columns });
    }
    if summary.dry_run {
        let row = |column: &ColumnUse| [column.heading.clone(), column.field.key().to_owned(), column.sample.clone()];
        let (unused, used): (Vec<_>, Vec<_>) = report.columns.iter().partition(|it| it.field == Field::Ignored);
        print_table(["column", "read as", "for example"], used.into_iter().map(row))?;
        let unused: Vec<&str> = unused.iter().map(|it| it.heading.as_str()).filter(|it| !it.is_empty()).collect();
        if !unused.is_empty() {
            print(format_args!("Not used: {}.", unused.join(", ")))?;
        }
        print("\nThis is a dry run. Nothing was imported.")?;
    }
    print(summary.headline())?;
    summary.notes.iter().try_for_each(|note| print(format_args!("- {note}")))
}

fn with_fix(refusal: Refusal) -> anyhow::Error {
    let fix = match refusal.question {
        None => return refusal.into(),
        Some(Question::Columns) => {
            format!("Say what a column holds with --map FIELD=HEADING. The fields are {}.", Field::keys())
        }
        Some(Question::DateOrder) => "Add --date-order day-first, or --date-order month-first.".to_owned(),
        Some(Question::DecimalMark) => "Add --decimal-mark point, or --decimal-mark comma.".to_owned(),
    };
    anyhow!("{refusal}\n{fix}")
}

//! The rows of one order, as its draft.

use super::{Remarks, conventions::Conventions};
use crate::import::{
    Question,
    cells::{
        self,
        amounts::{self, Written},
        contacts,
        words::{self, Stage},
    },
    columns::{Field, Layout, SheetKind},
    draft::{Buyer, Draft, Facts},
    refusal::{BadRow, quoted},
    table::{Cell, Row},
};
use domain::{
    ids::MAX_ID_CHARS,
    money::{Currency, InvalidMoney, Money},
    time::Date,
};
use rust_decimal::Decimal;
use std::str::FromStr;

pub(super) struct OrderRows<'a> {
    pub rows: &'a [Row<'a>],
    pub layout: &'a Layout,
    pub conventions: &'a Conventions<'a>,
    pub currency: Currency,
}

impl<'a> OrderRows<'a> {
    pub fn new(rows: &'a [Row<'a>], layout: &'a Layout, conventions: &'a Conventions) -> Result<Self, BadRow> {
        let local = conventions.context.rules.currency;
        let mut order = Self { rows, layout, conventions, currency: local };
        let named = order.agreed(Field::Currency, |cell| {
            let currency =
                cell.text.parse().ok().or_else(|| Written::read(&format!("{}0", cell.text))?.currency(local));
            currency.map(Some).ok_or_else(|| cell.bad("is not a currency code, such as INR or USD"))
        })?;
        let usual = conventions.currency.unwrap_or(local);
        let prices = || rows.iter().flat_map(Row::cells).filter(|cell| cell.column.field.is_price());
        let by_sign = || prices().find_map(|cell| Written::read(cell.text)?.currency(usual));
        order.currency = named.or_else(by_sign).unwrap_or(usual);
        Ok(order)
    }

    pub fn draft(&self, kind: SheetKind, remarks: &mut Remarks) -> Result<Draft, BadRow> {
        let no_number = || BadRow::new(self.rows[0].number, "it has no order number");
        let id = identifier(self.first(Field::OrderId).ok_or_else(no_number)?)?;
        let is_whole_order = kind == SheetKind::Orders;
        let payment_ids = || self.all(Field::PaymentId).map(|cell| cell.text);
        let known_to_provider =
            payment_ids().find(|id| ["ch_", "pi_", "py_", "pay_"].iter().any(|it| id.starts_with(it)));
        let mut facts = Facts {
            is_whole_order,
            buyer: self.buyer()?,
            currency: is_whole_order.then_some(self.currency),
            placed_on: self.earliest(Field::PlacedOn)?,
            dispatched_on: self.earliest(Field::DispatchedOn)?,
            due_on: self.earliest(Field::DueOn)?,
            delivered_on: self.earliest(Field::DeliveredOn)?,
            refunded_on: self.earliest(Field::RefundedOn)?,
            tracking: self.first(Field::Tracking).map(|cell| cell.text.to_owned()),
            payment_id: known_to_provider.or_else(|| payment_ids().next()).map(String::from),
            ..Facts::default()
        };
        let stage = self.stage(&mut facts);
        facts.state = stage.map(Stage::state);
        let (items, bill) = self.items_and_bill(remarks)?;
        facts.items = items;
        self.read_payment(&mut facts, &bill, stage, remarks)?;
        Ok(Draft { id, facts })
    }

    fn buyer(&self) -> Result<Buyer, BadRow> {
        let own_id = self.agreed(Field::CustomerId, |cell| {
            let is_guest = cells::identifier(cell.text).is_ok_and(|id| contacts::is_guest(&id));
            if is_guest { Ok(None) } else { identifier(cell).map(Some) }
        })?;
        // Rows that disagree on whose order it is are two orders with one number.
        let email = self.agreed(Field::Email, |cell| Ok(contacts::email(cell.text)))?;
        let phone = self.agreed(Field::Phone, |cell| Ok(contacts::phone(cell.text)))?;
        let whole_name = self.agreed(Field::Name, |cell| Ok(Some(cell.text)))?;
        let parts: Vec<&str> =
            [Field::FirstName, Field::LastName].iter().filter_map(|&field| Some(self.first(field)?.text)).collect();
        let name = whole_name.map_or_else(|| parts.join(" "), String::from);
        Ok(Buyer::new(own_id, &name, email, phone))
    }

    /// A delivery date beside a status that denies delivery becomes the promised date.
    fn stage(&self, facts: &mut Facts) -> Option<Stage> {
        let stage_of = |cell: Cell| match words::flag(cell.text) {
            Some(true) if cell.column.title.to_lowercase().contains("delivered") => Some(Stage::Delivered),
            _ => words::stage(cell.text),
        };
        let cancelled = self.first(Field::CancelledOn).map(|_| Stage::Cancelled);
        let stage = self.all(Field::Status).filter_map(stage_of).chain(cancelled).max();
        let may_be_promise = self.layout.column(Field::DeliveredOn).is_some_and(|column| column.may_be_promise());
        let is_ahead = facts.delivered_on > Some(self.conventions.context.today);
        if may_be_promise && stage.is_some_and(|it| it < Stage::Dispatched || it == Stage::Dispatched && is_ahead) {
            facts.due_on = facts.due_on.or(facts.delivered_on.take());
        }
        let by_dates = facts.delivered_on.map(|_| Stage::Delivered).or(facts.dispatched_on.map(|_| Stage::Dispatched));
        stage.max(by_dates)
    }

    pub fn all(&self, field: Field) -> impl Iterator<Item = Cell<'a>> {
        self.rows.iter().flat_map(move |row| row.all(field))
    }

    pub fn first(&self, field: Field) -> Option<Cell<'a>> {
        self.all(field).next()
    }

    /// The earliest, so that no item's window is taken to be longer than it is.
    fn earliest(&self, field: Field) -> Result<Option<Date>, BadRow> {
        let dates: Vec<Date> = self.all(field).map(|cell| self.conventions.date(cell)).collect::<Result<_, _>>()?;
        Ok(dates.into_iter().min())
    }

    /// The value that stands on one of the rows, or on several alike.
    pub fn agreed<T: PartialEq>(
        &self,
        field: Field,
        read: impl Fn(Cell<'a>) -> Result<Option<T>, BadRow>,
    ) -> Result<Option<T>, BadRow> {
        let mut agreed: Option<(Cell, T)> = None;
        for row in self.rows {
            let mut values = row.all(field).filter_map(|cell| Some((cell, read(cell).transpose()?)));
            let Some((cell, value)) = values.next() else { continue };
            let value = value?;
            match &agreed {
                None => agreed = Some((cell, value)),
                Some((first, standing)) if *standing != value && std::ptr::eq(first.column, cell.column) => {
                    let (other, row) = (quoted(first.text), first.row);
                    let bad = cell.bad(format!("differs from {other} in row {row}, which has the same order number"));
                    return Err(if field.is_amount() { bad.asking(Question::Columns) } else { bad });
                }
                Some(_) => {}
            }
        }
        Ok(agreed.map(|(_, value)| value))
    }

    pub fn number(&self, cell: Cell) -> Result<Decimal, BadRow> {
        self.conventions.number(cell, self.currency)
    }

    /// Money that changed hands, so it is exact.
    pub fn exact(&self, cell: Cell, value: Decimal) -> Result<Money, BadRow> {
        amounts::exact(value, self.currency).map_err(|fault| self.bad_amount(cell, fault))
    }

    /// A part of a total.
    pub fn rounded(&self, cell: Cell, value: Decimal) -> Result<Money, BadRow> {
        amounts::rounded(value, self.currency).map_err(|fault| self.bad_amount(cell, fault))
    }

    fn bad_amount(&self, cell: Cell, fault: InvalidMoney) -> BadRow {
        match fault {
            InvalidMoney::Negative => cell.bad("is negative"),
            InvalidMoney::TooPrecise => cell.bad(format!("has more decimal places than {}", self.currency)),
            InvalidMoney::TooLarge | InvalidMoney::NotANumber(_) => cell.bad("is too large"),
        }
    }
}

fn identifier<T: FromStr>(cell: Cell) -> Result<T, BadRow> {
    let text = cells::identifier(cell.text).map_err(|cause| cell.bad(cause))?;
    text.parse().map_err(|_| cell.bad(format!("is longer than {MAX_ID_CHARS} characters")))
}

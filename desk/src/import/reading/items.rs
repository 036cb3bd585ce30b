//! An order's items and what it cost.

use super::{Remarks, order::OrderRows};
use crate::import::{
    categories,
    cells::{amounts::Written, packed, words},
    columns::Field,
    refusal::BadRow,
    table::{Cell, Row},
};
use domain::{money::Money, order::Item};
use rust_decimal::Decimal;
use std::collections::{BTreeSet, HashSet};

pub(in crate::import) const MAX_QUANTITY: u32 = 1_000_000;
pub(in crate::import) const MAX_NAME_CHARS: usize = 300;
/// For an order whose sheet lists no items. The refund rules need one to count a window for.
pub(in crate::import) const UNNAMED_ITEM: &str = "Order";

pub(super) struct Bill {
    /// What the order cost, paid or not.
    pub total: Option<Money>,
    /// What a column of amounts paid says.
    pub paid: Option<Money>,
    pub fees: Money,
}

struct Line {
    item: Item,
    /// The price column as it stands, in case it is for all the units.
    listed: Option<Money>,
    has_tax: bool,
    row: u32,
    /// Its row is a copy of an earlier one.
    is_repeat: bool,
}

impl OrderRows<'_> {
    pub fn items_and_bill(&self, remarks: &mut Remarks) -> Result<(Vec<Item>, Bill), BadRow> {
        let exact = |field| self.agreed(field, |cell| self.exact(cell, self.number(cell)?).map(Some));
        let part = |field| self.first(field).map_or(Ok(Money::ZERO), |cell| self.part(cell));
        let stated = if self.conventions.totals_are_of_rows { None } else { exact(Field::Total)? };
        let paid = exact(Field::Paid)?;
        let other_fees: Money = self.rows[0].all(Field::Fees).map(|cell| self.part(cell)).sum::<Result<_, _>>()?;
        let (on_top, mut fees) = (part(Field::ShippingOnTop)?, part(Field::Shipping)? + other_fees);
        let mut lines = self.lines()?;

        let whole = stated.or(paid);
        if let Some(goods) = whole.map(|whole| whole.less(fees)) {
            let tax = part(Field::Tax)?;
            if lines.iter().any(|line| line.is_repeat) {
                let once: Money = lines.iter().filter(|it| !it.is_repeat).filter_map(|it| it.item.price).sum();
                if once.is_zero() || once + tax >= goods + part(Field::Discount)? {
                    remarks.repeated_rows += lines.iter().filter(|line| line.is_repeat).count();
                    lines.retain(|line| !line.is_repeat);
                }
            }
            if lines.iter().map(|line| line.listed).sum::<Option<Money>>() == Some(goods) && !self.has_discount()? {
                lines.iter_mut().for_each(|line| line.item.price = line.listed);
            }
            add_tax(&mut lines, tax, goods);
        } else if let Some(line) = lines.iter().find(|line| line.is_repeat && line.item.price.is_some()) {
            let cause = "it repeats an earlier row; remove it, or raise that row's quantity if more were bought";
            return Err(BadRow::new(line.row, cause));
        }

        let total = match stated {
            Some(stated) => Some(stated),
            // An empty cell under the total is not made up from its parts.
            None if paid.is_some() || self.layout.has(Field::Total) && !self.conventions.totals_are_of_rows => None,
            None => {
                // With no total, nothing shows that the customer paid the shipping, and not the shop.
                let total = self.sum_of_parts(&lines)?;
                remarks.uncounted_shipping += usize::from(total.is_some() && !fees.is_zero());
                fees = Money::ZERO;
                total
            }
        };
        let bill = Bill { total: total.map(|total| total + on_top), paid, fees: fees + on_top };
        if bill.total > Some(Money::MAX)
            || bill.fees > Money::MAX
            || lines.iter().any(|it| it.item.price > Some(Money::MAX))
        {
            return Err(BadRow::new(self.rows[0].number, "the order's amounts are too large"));
        }
        Ok((lines.into_iter().map(|line| line.item).collect(), bill))
    }

    /// Exports differ on whether a discount or a refund has a minus sign.
    fn part(&self, cell: Cell) -> Result<Money, BadRow> {
        // A discount may be a rate. Beside a total, it only helps to spot repeated rows.
        if cell.column.field == Field::Discount && cell.text.ends_with('%') && self.layout.has(Field::Total) {
            return Ok(Money::ZERO);
        }
        let value = self.number(cell)?;
        // WooCommerce writes a reduction as a negative fee.
        self.rounded(cell, if cell.column.field == Field::Fees { value.max(Decimal::ZERO) } else { value.abs() })
    }

    fn has_discount(&self) -> Result<bool, BadRow> {
        let discounts = self.all(Field::Discount).chain(self.all(Field::ItemDiscount));
        Ok(!discounts.map(|cell| self.part(cell)).sum::<Result<Money, _>>()?.is_zero())
    }

    fn sum_of_parts(&self, lines: &[Line]) -> Result<Option<Money>, BadRow> {
        let of_items = lines.iter().map(|line| line.item.price).sum::<Option<Money>>().filter(|_| !lines.is_empty());
        if self.conventions.totals_are_of_rows {
            return Ok(of_items);
        }
        let subtotal = || self.agreed(Field::Subtotal, |cell| self.exact(cell, self.number(cell)?).map(Some));
        let goods = if of_items.is_some() { of_items } else { subtotal()? };
        // Rows may each have a discount or repeat the order's. Taking off all of them never overstates what was paid.
        let discount: Money = self.all(Field::Discount).map(|cell| self.part(cell)).sum::<Result<_, _>>()?;
        Ok(goods.map(|goods| goods.less(discount)))
    }

    fn lines(&self) -> Result<Vec<Line>, BadRow> {
        let (mut lines, mut seen) = (Vec::new(), HashSet::new());
        for row in self.rows {
            let first = lines.len();
            for cell in row.all(Field::PackedItems) {
                for record in packed::records(cell.text) {
                    lines.extend(self.line(row, |field| Some(Cell { text: packed_value(&record, field)?, ..cell }))?);
                }
            }
            let of_items = row.cells().filter(|cell| (Field::Item..Field::PackedItems).contains(&cell.column.field));
            for item in of_items.map(|cell| cell.column.item()).collect::<BTreeSet<_>>() {
                lines.extend(self.line(row, |field| row.all(field).find(|cell| cell.column.item() == item))?);
            }
            if self.rows.len() > 1 && !seen.insert(row.text) {
                lines[first..].iter_mut().for_each(|line| line.is_repeat = true);
            }
        }
        Ok(lines)
    }

    /// `None` for an item that was taken off the order.
    fn line<'c>(&self, row: &Row<'c>, get: impl Fn(Field) -> Option<Cell<'c>>) -> Result<Option<Line>, BadRow> {
        let quantity = get(Field::Quantity).map_or(Ok(1), quantity)?;
        let row_total = row.get(Field::Total).filter(|_| self.conventions.totals_are_of_rows);
        let part = |field| get(field).map_or(Ok(Money::ZERO), |cell| self.part(cell));
        let (mut price, mut listed) = (None, None);
        if let Some(cell) = row_total {
            price = Some(self.exact(cell, self.number(cell)?)?);
        } else if let Some(cell) = get(Field::ItemTotal) {
            price = Some(self.rounded(cell, self.number(cell)?)? + part(Field::ItemTax)?);
        } else if let Some(cell) = get(Field::UnitPrice) {
            let each = self.number(cell)?;
            listed = Some(self.rounded(cell, each)?);
            let for_all = self.rounded(cell, each.saturating_mul(quantity.into()))?;
            price = Some(for_all.less(part(Field::ItemDiscount)?) + part(Field::ItemTax)?);
        }
        let text = |field| get(field).map(|cell| cell.text);
        let item = Item {
            name: text(Field::Item).or(text(Field::Sku)).unwrap_or(UNNAMED_ITEM).chars().take(MAX_NAME_CHARS).collect(),
            sku: text(Field::Sku).map(String::from),
            category: text(Field::Category).map(|text| categories::deciding(text, &self.conventions.context.rules)),
            quantity,
            price,
            final_sale: text(Field::FinalSale).is_some_and(|text| words::flag(text) != Some(false)),
        };
        let has_tax = get(Field::ItemTax).is_some();
        Ok((quantity > 0).then_some(Line { item, listed, has_tax, row: row.number, is_repeat: false }))
    }
}

fn packed_value(record: &packed::Record, field: Field) -> Option<&str> {
    match field {
        Field::Item => record.get("name"),
        Field::Sku => record.get("sku"),
        Field::Quantity => record.get("quantity").or(record.get("qty")),
        Field::ItemTotal => record.get("total"),
        Field::ItemTax => record.get("tax").or(record.get("total_tax")),
        _ => None,
    }
}

fn quantity(cell: Cell) -> Result<u32, BadRow> {
    let number = Written::read(cell.text).and_then(|written| written.count());
    number.filter(|&count| count <= MAX_QUANTITY).ok_or_else(|| cell.bad("is not a whole number of units"))
}

/// Lays the order's tax on its items by price, as far as the total shows that it was charged on top of them.
fn add_tax(lines: &mut [Line], tax: Money, goods: Money) {
    let Some(prices) = lines.iter().map(|line| line.item.price).sum::<Option<Money>>() else { return };
    if lines.iter().any(|line| line.has_tax) {
        return;
    }
    let on_top = tax.min(goods.less(prices));
    let mut unplaced = on_top;
    for (index, line) in lines.iter_mut().enumerate().rev() {
        let price = line.item.price.unwrap_or_default();
        let share = if index == 0 { unplaced } else { on_top.portion(price.minor(), prices.minor()) };
        unplaced = unplaced.less(share);
        line.item.price = Some(price + share);
    }
}

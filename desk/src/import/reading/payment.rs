//! What was really paid, and what has gone back. Where the sheet does not show it, the payment is unknown, and the
//! refund rules hand the order to a person.

use super::{Remarks, items::Bill, order::OrderRows};
use crate::import::{
    cells::{
        packed,
        words::{self, PaymentWord, Stage},
    },
    columns::Field,
    draft::{Charge, Facts, Refunded},
    refusal::BadRow,
    table::Cell,
};
use domain::{money::Money, order::Payment};

impl OrderRows<'_> {
    pub fn read_payment(
        &self,
        facts: &mut Facts,
        bill: &Bill,
        stage: Option<Stage>,
        remarks: &mut Remarks,
    ) -> Result<(), BadRow> {
        let (word, has_unknown_word) = self.payment_word(remarks)?;
        let is_cash = self.is_cash_on_delivery(word);
        facts.cash_on_delivery = is_cash;
        let disputed = self.first(Field::Disputed).map(|cell| words::flag(cell.text) != Some(false));
        facts.disputed = if word == Some(PaymentWord::Disputed) { Some(true) } else { disputed };
        facts.refunded = self.refunded(facts)?;
        let has_refund = facts.refunded.is_some_and(|it| !matches!(it, Refunded::Amount(Money::ZERO)));
        if word == Some(PaymentWord::Refunded) && !has_refund {
            facts.refunded = Some(Refunded::InFull);
        }
        let Some(amount) = bill.paid.or(bill.total) else { return Ok(()) };

        let (paid, unpaid) = ((Payment::Paid, amount), (Payment::Unpaid, Money::ZERO));
        let unknown = (Payment::Unknown, bill.paid.unwrap_or_default());
        let mut is_assumed = false;
        let (payment, paid) = match word {
            Some(PaymentWord::Unpaid) if bill.paid.is_none_or(Money::is_zero) => unpaid,
            Some(PaymentWord::Unpaid | PaymentWord::PartlyPaid) => unknown,
            Some(PaymentWord::PartlyRefunded) if !has_refund => (Payment::Unknown, amount),
            Some(PaymentWord::Paid | PaymentWord::Refunded | PaymentWord::PartlyRefunded | PaymentWord::Disputed) => {
                paid
            }
            None if self.layout.has(Field::PaymentStatus) && bill.paid.is_none() => unknown,
            None | Some(PaymentWord::OnDelivery) => match bill.paid {
                Some(Money::ZERO) => unpaid,
                Some(part) if Some(part) < bill.total => unknown,
                Some(_) => paid,
                None if self.layout.has(Field::Paid) => unknown,
                // Only what was collected can have gone back.
                None if has_refund || self.first(Field::PaidOn).is_some() => paid,
                None if has_unknown_word => unknown,
                None => match (stage, is_cash == Some(true)) {
                    (Some(Stage::Delivered | Stage::Completed), true) => paid,
                    (Some(_), true) => unpaid,
                    (Some(Stage::Waiting | Stage::Cancelled), false) if self.layout.has(Field::PaidOn) => unpaid,
                    (None, false) if self.layout.has(Field::PaidOn) => unknown,
                    (None, true) | (Some(Stage::Waiting | Stage::Cancelled), false) => unknown,
                    (_, false) => {
                        is_assumed = !self.layout.has(Field::Status);
                        remarks.assumed_paid += 1;
                        paid
                    }
                },
            },
        };
        facts.charge = Some(Charge { payment, paid, fees: bill.fees.min(paid), is_assumed });
        Ok(())
    }

    /// From the payment status, or from an order status such as `refunded`. Also whether a status was not understood.
    fn payment_word(&self, remarks: &mut Remarks) -> Result<(Option<PaymentWord>, bool), BadRow> {
        let stated = self.agreed(Field::PaymentStatus, |cell| Ok(words::payment(cell.text)))?;
        if let (None, Some(cell)) = (stated, self.first(Field::PaymentStatus)) {
            remarks.unknown_word(cell.text);
        }
        let (mut in_status, mut has_unknown_word) = (None, false);
        let is_stage = |cell: &Cell| words::stage(cell.text).is_some() || words::flag(cell.text).is_some();
        for cell in self.all(Field::Status).filter(|cell| !is_stage(cell)) {
            match words::payment(cell.text) {
                Some(word) => in_status = Some(word),
                None => {
                    has_unknown_word = true;
                    remarks.unknown_word(cell.text);
                }
            }
        }
        // A hand-kept sheet often leaves "paid" standing beside a later "refunded".
        let is_later = |word: &PaymentWord| {
            matches!(word, PaymentWord::Refunded | PaymentWord::PartlyRefunded | PaymentWord::Disputed)
        };
        Ok((stated.filter(is_later).or(in_status.filter(is_later)).or(stated).or(in_status), has_unknown_word))
    }

    fn is_cash_on_delivery(&self, word: Option<PaymentWord>) -> Option<bool> {
        let is_marked = |cell: Cell| words::flag(cell.text).unwrap_or(!cell.text.eq_ignore_ascii_case("prepaid"));
        let marked = self.first(Field::CashOnDelivery).map(is_marked);
        let by_method = self.all(Field::PaymentMethod).map(|cell| words::is_cash_on_delivery(cell.text)).max();
        marked.max(by_method).max((word == Some(PaymentWord::OnDelivery)).then_some(true))
    }

    fn refunded(&self, facts: &mut Facts) -> Result<Option<Refunded>, BadRow> {
        let mut amounts = Vec::new();
        for cell in self.all(Field::Refunded) {
            let amount = |text| {
                let cell = Cell { text, ..cell };
                self.exact(cell, self.number(cell)?.abs())
            };
            if packed::is_packed(cell.text) {
                let mut sum = Money::ZERO;
                for record in packed::records(cell.text) {
                    let text = record.get("amount").or(record.get("total")).ok_or_else(|| cell.bad("has no amount"))?;
                    let part = Cell { text, ..cell };
                    sum = sum + self.exact(part, self.number(part)?.abs())?;
                    let date = record.get("date").and_then(|text| self.conventions.date(Cell { text, ..cell }).ok());
                    facts.refunded_on = facts.refunded_on.max(date);
                }
                amounts.push(sum);
            } else {
                match words::flag(cell.text).filter(|_| !cell.text.contains(char::is_numeric)) {
                    Some(true) => return Ok(Some(Refunded::InFull)),
                    Some(false) => amounts.push(Money::ZERO),
                    None => amounts.push(amount(cell.text)?),
                }
            }
        }
        let Some(&first) = amounts.first() else { return Ok(None) };
        let has_order_total =
            !self.conventions.totals_are_of_rows && self.first(Field::Total).or(self.first(Field::Paid)).is_some();
        let is_repeated = has_order_total && amounts.iter().all(|&amount| amount == first);
        let sum = if is_repeated { first } else { amounts.into_iter().sum() };
        Ok(Some(Refunded::Amount(sum.min(Money::MAX))))
    }
}

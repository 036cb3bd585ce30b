//! What a column can mean, and the headings that shops give it.

use std::str::FromStr;

macro_rules! fields {
    ($($field:ident $key:literal $label:literal: $headings:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Field { $($field),* }

        impl Field {
            pub const ALL: &[Field] = &[$(Self::$field),*];

            /// Its name in `--map`.
            pub fn key(self) -> &'static str {
                match self { $(Self::$field => $key),* }
            }

            pub fn label(self) -> &'static str {
                match self { $(Self::$field => $label),* }
            }

            /// The surest first. They are compared as `Heading`s, so word order and synonyms need no entry.
            pub(super) fn headings(self) -> impl Iterator<Item = &'static str> {
                match self { $(Self::$field => $headings),* }.split(',').map(str::trim).filter(|name| !name.is_empty())
            }
        }
    };
}

fields! {
    OrderId "order_id" "Order number": "order no, order name, order id, order ref, order code, amazon order id, increment id,
        channel order id, sales order no, order, sub order no, invoice no, invoice id, bill no, invoice, receipt no, ref no,
        ref, sale id, id";
    CustomerId "customer_id" "Customer id": "customer id, customer user id, customer no, customer code, customer ref,
        user id, customer user, member id, account id";
    Email "email" "E-mail": "email, billing email, customer email, contact email, order email, email address, email id,
        billing email address, customer email address, customer email id, customer user email, user email, mail, mail id,
        shipping email";
    Phone "phone" "Phone": "phone, phone no, customer phone, customer phone no, billing phone, billing phone no, contact no,
        contact phone, customer contact no, shipping phone, shipping phone no, ship phone no";
    Name "customer_name" "Customer's name": "customer name, billing name, full name, billing full name, customer full name,
        customer, bill to name, shipping name, recipient name, recipient, name";
    FirstName "first_name" "First name": "billing first name, customer first name, first name, shipping first name";
    LastName "last_name" "Last name": "billing last name, customer last name, last name, surname, shipping last name";
    Currency "currency" "Currency": "currency, order currency, currency code, order currency code";
    Total "total" "Order total": "order total, order total amount, grand total, total order value, order amount, order value,
        invoice total, invoice amount, invoice value, bill amount, final amount, total amount, total, total price,
        amount payable, net amount, gross amount, amount, sale amount, value, net sales";
    Paid "paid" "Amount paid": "amount paid, total paid, paid, amount received, payment amount, amount collected,
        customer paid";
    Subtotal "subtotal" "Order subtotal": "order subtotal, order subtotal amount, subtotal, sub total, subtotal price";
    Shipping "shipping" "Shipping, within the total": "shipping total, order shipping amount, order shipping, shipping,
        shipping amount, shipping fee, shipping cost, shipping price, shipping paid, delivery fee, delivery cost, freight,
        postage, courier fee";
    ShippingOnTop "shipping_on_top" "Shipping, paid on top of the items": "";
    Fees "fees" "Other fees, within the total": "shipping tax total, order shipping tax amount, fee total, fee tax total,
        duties, cod fee, handling fee, gift wrap fee";
    Tax "tax" "Tax on the order": "tax total, order total tax amount, order tax, taxes, tax, tax amount, gst, gst amount,
        vat, vat amount, sales tax";
    Discount "discount" "Discount on the order": "discount total, discount amount, order discount, cart discount amount,
        cart discount, discount, coupon amount, coupon discount";
    Refunded "refunded" "Amount refunded": "refunded amount, refunded total, order refund amount, refund amount,
        refund total, order refunded, refunded, refund, refunds, refund items";
    RefundedOn "refunded_on" "Refund date": "refund date, refunded date";
    PaymentStatus "payment_status" "Payment status": "financial status, payment status, paid status, payment state,
        is paid, payment received";
    PaymentMethod "payment_method" "Payment method": "payment method, payment method title, payment mode, payment type,
        payment gateway, paid by, paid via, payment, gateway";
    CashOnDelivery "cash_on_delivery" "Cash on delivery": "cod, is cod, cash on delivery";
    PaymentId "payment_id" "Payment id": "payment id, payment ref, payment references, transaction id, txn id, charge id,
        stripe charge id, payment intent, payment intent id, stripe intent id, razorpay payment id, utr";
    Disputed "disputed" "Disputed": "disputed, dispute, chargeback";
    Status "status" "Order or delivery status": "order status, status, fulfillment status, delivery status, shipping status,
        shipment status, tracking status, order state, current status, post status";
    PlacedOn "placed_on" "Order date": "order date, created date, placed date, order placed date, order created date,
        ordered date, purchase date, sale date, invoice date, bill date, date, created, placed, ordered, timestamp";
    PaidOn "paid_on" "Payment date": "paid date, payment date, order paid date";
    DispatchedOn "dispatched_on" "Dispatch date": "fulfilled date, dispatch date, dispatched date, shipped date, ship date,
        shipping date, shipment date, order shipped date, fulfillment date, sent date, pickup date, picked up date,
        completed date, order completed date, dispatched, shipped";
    DueOn "due_on" "Promised delivery date": "expected delivery date, estimated delivery date, promised delivery date,
        expected delivery, estimated delivery, promised date, expected date, delivery due date, deliver by, edd, eta, due date";
    DeliveredOn "delivered_on" "Delivery date": "delivered date, order delivered date, actual delivery date, delivered,
        delivery date, order delivery date, received date";
    CancelledOn "cancelled_on" "Cancellation date": "cancelled date, cancellation date";
    Tracking "tracking" "Tracking number": "tracking no, tracking id, tracking code, tracking, awb, awb no, awb code,
        waybill, waybill no, consignment no, tracking url, tracking link";
    Item "item" "Item name": "item name, item title, order item name, item, items, item description, items ordered,
        description, particulars, title";
    Sku "sku" "Item SKU": "item sku, sku, variant sku, sku code, sku id, seller sku, item code";
    Category "category" "Item category": "item category, category, categories, item categories, category name, item type,
        department";
    Quantity "quantity" "Item quantity": "item quantity, quantity, quantity ordered, quantity purchased, quantity sold,
        order quantity, quantity refund, units, pcs, pieces";
    UnitPrice "price" "Item price, each": "unit price, price per unit, price each, item unit price, item price, item cost,
        selling price, sale price, price, rate";
    ItemTotal "item_total" "Item price, all units": "item total, line total, order line total, item amount, line amount,
        item total price, item subtotal, line subtotal, row total";
    ItemTax "item_tax" "Tax on the item": "item tax, line tax, order line tax, item tax amount";
    ItemDiscount "item_discount" "Discount on the item": "item discount, line discount, item discount amount";
    FinalSale "final_sale" "Final sale": "final sale, is final sale, non returnable, non refundable";
    PackedItems "packed_items" "Items packed in one cell": "";
    Ignored "ignore" "Not used": "";
}

impl Field {
    pub fn keys() -> String {
        Self::ALL.iter().map(|field| field.key()).collect::<Vec<_>>().join(", ")
    }

    /// Whether several columns can mean this at once, such as a billing and a shipping phone.
    pub(in crate::import) fn may_repeat(self) -> bool {
        use Field::*;
        matches!(self, Email | Phone | Name | Fees | PaymentMethod | PaymentId | Status | PackedItems | Ignored)
    }

    pub(in crate::import) fn is_date(self) -> bool {
        use Field::*;
        matches!(self, RefundedOn | PlacedOn | DispatchedOn | DueOn | DeliveredOn)
    }

    pub(in crate::import) fn is_amount(self) -> bool {
        use Field::*;
        let beside_a_price = [Shipping, ShippingOnTop, Fees, Tax, Discount, Refunded, ItemTax, ItemDiscount];
        self.is_price() || beside_a_price.contains(&self)
    }

    /// Whether it says what an order cost.
    pub(in crate::import) fn is_price(self) -> bool {
        use Field::*;
        matches!(self, Total | Paid | Subtotal | UnitPrice | ItemTotal | PackedItems)
    }

    pub(in crate::import) fn is_of_item(self) -> bool {
        (Field::Item..=Field::PackedItems).contains(&self)
    }
}

impl serde::Serialize for Field {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.key())
    }
}

impl FromStr for Field {
    type Err = String;

    fn from_str(key: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().find(|field| field.key().eq_ignore_ascii_case(key.trim()));
        found.copied().ok_or_else(|| format!("`{key}` is not a field; the fields are {}", Self::keys()))
    }
}

//! The shop's orders: the list, one order, and the upload of more.

mod list;
mod record;
mod upload;

pub use list::OrdersPage;
pub use record::OrderRecordPage;
pub use upload::ImportPage;

use crate::{console::parts::each, paths};
use domain::order_pages::OrderRow;
use leptos::prelude::*;

/// Orders in a preview are not in the desk yet, so they have no page to link to.
fn table(label: &'static str, rows: Vec<OrderRow>, with_links: bool) -> AnyView {
    let row = move |OrderRow { id, customer, items, status, paid }| {
        view! {
            <tr>
                <th scope="row"><a href=with_links.then(|| paths::order_record(&id))>{id.to_string()}</a></th>
                <td>{customer}</td>
                <td>{items}</td>
                <td class="muted">{status}</td>
                <td class="number nowrap">{paid}</td>
            </tr>
        }
        .into_any()
    };
    view! {
        <div class="card flush">
            <table class="table orders" aria-label=label>
                <thead><tr><th>"Order"</th><th>"Customer"</th><th>"Items"</th><th>"Status"</th><th class="number">"Paid"</th></tr></thead>
                <tbody>{each(rows, row)}</tbody>
            </table>
        </div>
    }
    .into_any()
}

fn back_to_orders() -> AnyView {
    view! { <a class="button" href=paths::ORDERS>"All orders"</a> }.into_any()
}

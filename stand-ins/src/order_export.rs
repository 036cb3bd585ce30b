//! A made-up Shopify export of any length.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::Path,
};

const HEADINGS: &str = "Name,Email,Financial Status,Fulfillment Status,Fulfilled at,Currency,Shipping,Total,Created at,\
                        Lineitem quantity,Lineitem name,Lineitem price,Billing Name,Refunded Amount,Payment ID";
const PRODUCTS: [&str; 5] = ["Jute bag", "Steel bottle", "Desk lamp", "Cotton throw", "Tea caddy"];
/// A real export has some 60 more columns, of addresses and notes. A million such rows would pass the size limit.
const UNUSED_COLUMNS: usize = 60;

/// One order in 25 has a refund, and a customer has two orders on average. In a wide file a third have two items.
pub fn write(path: &Path, count: usize, is_wide: bool) -> io::Result<()> {
    let (mut file, mut random) = (BufWriter::new(File::create(path)?), fastrand::Rng::with_seed(1));
    let unused = if is_wide { UNUSED_COLUMNS } else { 0 };
    let (more_headings, more_cells) = (",Other".repeat(unused), ",Some text".repeat(unused));
    writeln!(file, "{HEADINGS}{more_headings}")?;
    for number in 0..count {
        let (id, customer) = (1_001 + number, random.usize(..count.div_ceil(2)));
        let day = format!("2026-{:02}-{:02} 10:15:00 +0530", 1 + number * 12 / count, random.u8(1..=28));
        let (product, price) = (PRODUCTS[random.usize(..PRODUCTS.len())], random.u32(100..2_000));
        let second_price = if is_wide && random.u8(..3) == 0 { 250 } else { 0 };
        let (status, refunded) = if random.u8(..25) == 0 { ("partially_refunded", 50) } else { ("paid", 0) };
        let (email, total) = (format!("c{customer}@example.com"), price + second_price + 40);
        writeln!(
            file,
            "#{id},{email},{status},fulfilled,{day},INR,40.00,{total}.00,{day},1,{product},{price}.00,Zoë {customer},\
             {refunded}.00,pay_{id}{more_cells}"
        )?;
        if second_price > 0 {
            writeln!(file, "#{id},{email},,,,,,,{day},1,Gift box,{second_price}.00,,,{more_cells}")?;
        }
    }
    file.flush()
}

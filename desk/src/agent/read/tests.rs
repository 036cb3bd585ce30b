use super::*;
use crate::shop::demo_orders;
use domain::{refund::Reason, time::Date};

fn orders_of(customer: &str) -> Vec<Order> {
    let samples = demo_orders().into_iter().filter(|sample| sample.customer.as_str() == customer);
    samples.map(|sample| sample.order(Currency::INR, Date::constant(2027, 1, 2))).collect()
}

fn read(text: &str, orders: &[Order]) -> Reading {
    Reading::of(text, &Language::english(), orders, &Thread::default(), Currency::INR)
}

fn target(text: &str, orders: &[Order]) -> String {
    match read(text, orders).target(orders, &Thread::default()) {
        Target::One(order) => order.id.to_string(),
        Target::OneOf(orders) => format!("which of {}", orders.len()),
        Target::NotFound(typed) => format!("no {typed}"),
    }
}

fn exactly(minor: i64) -> AskedAmount {
    AskedAmount::Exactly(minor.try_into().unwrap())
}

#[test]
fn an_order_number_is_found_however_it_is_typed() {
    let priya = orders_of("priya");
    for text in
        ["#4471", "no.4471", "४४७१ टूटा है", "order4471", "Order-4471!", "(4471)", "４４７１", "4471 ₹500", "500 rs 4471"]
    {
        assert_eq!(target(text, &priya), "4471", "{text}");
    }
    let lettered = [Order { id: "CW-1001".parse().unwrap(), ..priya[0].clone() }, priya[1].clone()];
    for text in ["CW-1001", "cw1001", "order cw 1001", "#CW/1001", "order 1001"] {
        assert_eq!(target(text, &lettered), "CW-1001", "{text}");
    }
}

#[test]
fn a_number_that_matches_no_order_is_never_a_guess() {
    let arjun = orders_of("arjun");
    let cases = [
        ("refund 4471", "4471"),
        ("bag order 52080", "52080"),
        ("#7", "7"),
        ("XY-5208 broke", "XY-5208"),
        ("order 5208-2", "5208-2"),
    ];
    for (text, typed) in cases {
        assert_eq!(target(text, &arjun), format!("no {typed}"), "{text}");
    }
}

#[test]
fn days_dates_pin_codes_phones_and_sums_are_not_order_numbers() {
    let arjun = orders_of("arjun");
    for text in [
        "waited 1000 days",
        "came on 27/12/2026",
        "pin code 560001",
        "call 9876543210",
        "refund ₹4471",
        "since december 2026",
    ] {
        assert_eq!(target(text, &arjun), "5208", "{text}");
    }
}

#[test]
fn with_no_number_the_item_names_the_order() {
    let (meera, priya, arjun) = (orders_of("meera"), orders_of("priya"), orders_of("arjun"));
    assert_eq!(target("the lmap is broken", &meera), "6345");
    assert_eq!(target("it came on my table broken, so I was charged for nothing", &meera), "which of 2");
    assert_eq!(target("my earphone broke", &priya), "which of 2");
    assert_eq!(target("the ₹1,999 earphones broke", &priya), "3918");
    assert_eq!(target("my last order broke", &priya), "4471");
    assert_eq!(target("my parcel was torn", &arjun), "5208");
    assert_eq!(target("my laptop is broken", &arjun), "which of 1");
}

#[test]
fn an_english_name_written_in_devanagari_names_the_order() {
    assert_eq!(target("टेबल लैंप नहीं पहुँचा", &orders_of("meera")), "6345");
    assert_eq!(target("योगा मैट कब आएगा", &orders_of("farah")), "8156");
    assert!(target("रिफंड मत करो", &orders_of("farah")).starts_with("which of"));
}

#[test]
fn a_translated_name_beside_a_borrowed_one_is_not_left_out() {
    let meera = orders_of("meera");
    let order = meera.iter().find(|order| order.id.as_str() == "6120").unwrap();
    let picked = read("कुर्ता और दोनों मग टूटे हैं", &meera).selection(order, None);
    assert_eq!(picked, read("the kurta and both mugs are broken", &meera).selection(order, None));
    assert!(matches!(picked, Selection::Items(picks) if picks.len() == 2));
}

#[test]
fn a_sum_that_is_asked_for_is_read_exactly() {
    let priya = orders_of("priya");
    let cases = [
        ("refund ₹900 of it", 90_000),
        ("refund 900 of 4471", 90_000),
        ("4471: give back Rs.1,200.50", 120_050),
        ("4471 ke 500 wapas karo", 50_000),
        ("order 4471, 750/- back please", 75_000),
        ("I paid ₹2,499 for 4471 but want only ₹1000", 100_000),
        ("I paid 2499 for 4471 but want ₹200 back", 20_000),
        ("pay me ₹200 back", 20_000),
        ("4471 torn, give me 200", 20_000),
        ("refund the ₹49 shipping fee", 4_900),
        ("४४७१ के ३०० रुपये लौटा दो", 30_000),
    ];
    for (text, minor) in cases {
        assert_eq!(read(text, &priya).amount, exactly(minor), "{text}");
    }
}

#[test]
fn a_price_or_a_count_asks_for_no_sum() {
    let meera = orders_of("meera");
    for text in [
        "I paid ₹2,000 for 6120, refund it",
        "the ₹699 charger died",
        "refund 2 mugs",
        "it broke in half, refund it",
        "6120 broke on 29 December, refund please",
        "6120 broke on 29 Dec 2026, refund",
        "6120 died after just 30 minutes, refund",
        "refund it. I used a ₹100 coupon",
        "refund it including the ₹49 shipping",
    ] {
        assert_eq!(read(text, &meera).amount, AskedAmount::Unstated, "{text}");
    }
}

#[test]
fn a_sum_that_cannot_be_read_is_not_taken_for_everything() {
    let priya = orders_of("priya");
    let texts = [
        "refund half",
        "refund half of the ₹499",
        "refund 50% of 4471",
        "refund ₹-5",
        "refund ₹1.005",
        "refund $20",
        "five hundred rupees back",
        "refund 1k of 4471",
    ];
    for text in texts {
        assert_eq!(read(text, &priya).amount, AskedAmount::Unreadable, "{text}");
    }
}

#[test]
fn items_are_picked_only_when_it_is_clear_which() {
    let meera = orders_of("meera");
    let selection = |text: &str| read(text, &meera).selection(&meera[0], None);
    let picks = |picks: &[(usize, Option<u32>)]| {
        Selection::Items(picks.iter().map(|&(item, units)| Pick { item, units }).collect())
    };
    assert_eq!(selection("the kurta is torn"), picks(&[(0, None)]));
    assert_eq!(selection("one of the two mugs cracked"), picks(&[(1, Some(1))]));
    assert_eq!(selection("the charger and both mugs are broken"), picks(&[(2, None), (1, Some(2))]));
    assert_eq!(selection("refund the charger and one of the mugs"), picks(&[(2, None), (1, Some(1))]));
    assert_eq!(selection("ek mug toota hai, paise de do"), picks(&[(1, Some(1))]));
    assert_eq!(selection("all the mugs broke"), picks(&[(1, Some(2))]));
    for text in ["I ordered 2 mugs and one arrived broken", "came 2 days ago, mug is broken"] {
        assert_eq!(selection(text), picks(&[(1, None)]), "{text}");
    }
    assert_eq!(selection("the whole order is ruined"), Selection::Everything);
    for text in [
        "love the kurta but the mug broke",
        "everything except the kurta",
        "refund everything but the kurta",
        "the whole order is damaged, even the charger",
        "refund it but not the kurta",
        "it does not work at all",
    ] {
        assert_eq!(selection(text), Selection::Unstated, "{text}");
    }
}

#[test]
fn among_several_named_items_those_complained_of_are_picked() {
    let meera = orders_of("meera");
    let picked = |text: &str| {
        let mut reading = read(text, &meera);
        reading.weigh_clauses(text, &Language::english(), |clause| clause.contains("broke").then_some(Reason::Damaged));
        match reading.items_complained_of(&meera[0]) {
            Selection::Items(picks) => picks.iter().map(|pick| pick.item).collect(),
            _ => Vec::new(),
        }
    };
    assert_eq!(picked("the kurta is fine but the charger broke"), [2]);
    assert_eq!(picked("a mug broke and then the charger broke as well"), [1, 2]);
    assert_eq!(picked("kurta is good. The mugs and the charger broke"), [1, 2]);
    for text in [
        "all broken except the kurta",
        "it broke, refund everything but the kurta",
        "I got the kurta, the rest broke",
        "I wore the kurta and the mug broke",
    ] {
        assert_eq!(picked(text), [0; 0], "{text}");
    }
}

#[test]
fn any_text_can_be_read() {
    let meera = orders_of("meera");
    let pieces = [
        "₹", "-", "#", "6120", "9", ",", ".", "/", " ", " ", "rs", "mug", "और", "्", "order", "%", "k", "İ", "refund",
        "'",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..2_000 {
        let text: String = (0..random.usize(1..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let reading = read(&text, &meera);
        assert!(reading.orders.iter().all(|id| id.as_str() == "6120"), "{text}");
        reading.selection(&meera[0], Some(&Asked::Units { item: 1 }));
    }
}

use crate::workplace::{Workplace, assert_says};
use serde_json::json;

#[test]
fn a_refused_file_names_the_option_that_settles_it() {
    let place = Workplace::new();
    place.succeed(&["init"]);
    let file = place.path("march.csv");
    std::fs::write(&file, "Parchi,Email,Total,Delivered on\n7,Zoe@example.com,499,03/04/2026\n").unwrap();
    let mut args = vec!["orders", "import", file.to_str().unwrap()];

    place.fail(&args, 1, &["Nothing was imported", "`Parchi`", "--map"]);
    args.extend(["--map", "order_id=Parchi"]);
    place.fail(&args, 1, &["Row 2", "03/04/2026", "--date-order"]);
    args.extend(["--date-order", "day-first"]);
    assert_says(&place.succeed(&[&args[..], &["--dry-run"]].concat()), &["dry run", "1 added"]);
    assert_eq!(place.json(&["orders", "list", "--json"]), json!([]));

    args.push("--json");
    assert_eq!(place.json(&args)["added"], 1);
    let order = &place.json(&["orders", "list", "--json"])[0];
    assert_eq!((&order["customer_id"], &order["delivered_on"]), (&json!("zoe@example.com"), &json!("2026-04-03")));
}

use super::{RETURNS, Shelf};
use domain::{money::Currency, rules::Rules};

async fn differences(shelf: &Shelf) -> Vec<String> {
    let found = shelf.policies.disagreements(&Rules::defaults(Currency::INR)).await.unwrap();
    let line = |each: &domain::policy::Disagreement| {
        format!("{} {}: {} for {}", each.paragraph_id, each.setting, each.policy_says, each.setting_says)
    };
    found.iter().map(line).collect()
}

#[tokio::test]
async fn the_demo_agrees_with_its_settings_until_it_is_edited() {
    let shelf = Shelf::demo().await;
    shelf.ollama.go_down();
    assert_eq!(differences(&shelf).await, Vec::<String>::new());

    shelf.write(
        "returns.md",
        RETURNS.replace("10 days", "3 days").replace("30 days", "2 weeks").replace("1,000", "500"),
    );
    assert_eq!(
        differences(&shelf).await,
        [
            "returns-0 category_window_days.electronics: 3 days for 10 days",
            "returns-1 window_days: 14 days for 30 days",
            "returns-6 approval_limit: ₹500 for ₹1,000",
        ]
    );
}

#[tokio::test]
async fn each_window_is_compared_with_its_own_setting() {
    let shelf = Shelf::empty().await;
    let agreeing = [
        "You can return headphones within 10 days, and other things within 30 days.",
        "All items except electronics can be returned within 30 days.",
        "Return windows:\n- Electronics: 10 days\n- Books: 30 days",
        "Refunds are paid within 5 days of a return.",
        "We collect a return within 2 days.",
        "Orders above ₹499 ship free, and refunds under ₹1,000 are approved automatically.",
    ];
    shelf.write("terms.md", agreeing.join("\n\n"));
    assert_eq!(differences(&shelf).await, Vec::<String>::new());

    shelf.write("terms.md", "Return windows:\n- Electronics: 30 days\n- Books: 30 days");
    assert_eq!(differences(&shelf).await, ["terms-0 category_window_days.electronics: 30 days for 10 days"]);
}

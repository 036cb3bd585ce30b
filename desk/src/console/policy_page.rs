//! The policies beside the refund settings, with a flag wherever the two disagree.

use super::{for_staff, step_view, units::count};
use crate::{Desk, DeskError, Staff};
use domain::{
    message::MessageText,
    policy::Disagreement,
    policy_page::{Flag, PolicyPage, Setting},
    rules::Rules,
    runs::{HitView, Named},
};

const HITS_SHOWN: usize = 4;

impl Desk {
    /// Opens the first file unless one is named.
    pub async fn policy_page(&self, _: &Staff, stem: Option<&str>) -> Result<PolicyPage, DeskError> {
        let documents = self.policies().documents().await.map_err(for_staff)?;
        let rules = &self.shop().settings.rules;
        let disagreements = self.policies().disagreements(rules).await.map_err(for_staff)?;
        let open = documents.iter().find(|document| stem.is_none_or(|stem| document.stem == stem));
        if stem.is_some() && open.is_none() {
            return Err(DeskError::NotFound("There is no such policy.".to_owned()));
        }
        Ok(PolicyPage {
            files: documents.iter().map(|document| Named::new(&document.title, &document.stem)).collect(),
            open: open.cloned(),
            settings: settings(rules, &disagreements),
            flags: disagreements.iter().map(flag).collect(),
        })
    }

    pub async fn save_policy(
        &self,
        _: &Staff,
        stem: &str,
        markdown: &str,
        based_on: Option<&str>,
    ) -> Result<String, DeskError> {
        Ok(self.policies().save(stem, markdown, based_on).await.map_err(for_staff)?.stem)
    }

    /// The paragraphs that a customer's question would find.
    pub async fn try_question(&self, _: &Staff, question: &MessageText) -> Result<Vec<HitView>, DeskError> {
        let hits = self.policies().find(question.as_str(), HITS_SHOWN).await.map_err(for_staff)?;
        Ok(hits.into_iter().map(step_view::hit).collect())
    }

    /// A file that cannot be read is one more warning, and no reason to hide the dashboard.
    pub(super) async fn policy_warnings(&self) -> Vec<Flag> {
        match self.policies().disagreements(&self.shop().settings.rules).await {
            Ok(disagreements) => disagreements.iter().map(flag).collect(),
            Err(error) => vec![Flag { sentence: format!("The policies cannot be read: {error}"), ..Flag::default() }],
        }
    }
}

fn flag(disagreement: &Disagreement) -> Flag {
    let Disagreement { paragraph_id, setting, policy_says, setting_says } = disagreement;
    Flag {
        document: paragraph_id.rsplit_once('-').map_or("", |(stem, _)| stem).to_owned(),
        paragraph: paragraph_id.clone(),
        sentence: format!("Paragraph {paragraph_id} says {policy_says}, but the setting {setting} is {setting_says}."),
    }
}

fn settings(rules: &Rules, disagreements: &[Disagreement]) -> Vec<Setting> {
    let setting = |key: &str, label: &str, value| Setting {
        key: key.to_owned(),
        label: label.to_owned(),
        value,
        disputed: disagreements.iter().any(|disagreement| disagreement.setting == key),
    };
    let (days, hours) = (|days: u32| count(days.into(), "day"), |hours: u32| count(hours.into(), "hour"));
    let money = |sum| rules.currency.format(sum);

    let mut settings = vec![setting("window_days", "Return window", days(rules.window_days))];
    settings.extend(rules.category_window_days.iter().map(|(category, window)| {
        setting(&format!("category_window_days.{category}"), &format!("Window for {category}"), days(*window))
    }));
    settings.extend([
        setting("approval_limit", "Approval needed above", money(rules.approval_limit)),
        setting("customer_limit", "A customer's limit", money(rules.customer_limit)),
        setting("customer_max_orders", "A customer's refunded orders", rules.customer_max_orders.to_string()),
        setting("customer_period_days", "Those two count over", days(rules.customer_period_days)),
        setting("daily_limit", "Automatic refunds a day", money(rules.daily_limit)),
        setting("offer_hours", "An offer stands for", hours(rules.offer_hours)),
        setting("stale_import_hours", "An import is stale after", hours(rules.stale_import_hours)),
    ]);
    settings
}

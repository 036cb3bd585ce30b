//! `cartwise.toml`. An unknown key is an error, so that a mistyped limit never falls back to its default.

use super::{InitOptions, Origin};
use crate::{mail::MailSettings, notify::NotifySettings, privacy::PrivacySettings, sign_in::WidgetSettings};
use crate::{models::ModelSettings, payouts::PayoutSettings, rate_limits::RateLimitSettings};
use domain::{
    money::{Currency, Money},
    rules::Rules,
};
use jiff::tz::TimeZone;
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Value;

#[derive(Debug, Clone)]
pub struct Settings {
    pub name: String,
    pub time_zone: TimeZone,
    /// A demo shop holds sample data, and its refunds are paid at once, with no money.
    pub demo: bool,
    /// When false, the chooser model decides every message.
    pub router: bool,
    pub models: ModelSettings,
    pub rules: Rules,
    /// Where customers reach the desk, for links and for the origin check behind a proxy.
    pub public_url: Option<Origin>,
    pub mail: Option<MailSettings>,
    pub notify: NotifySettings,
    pub widget: WidgetSettings,
    pub privacy: PrivacySettings,
    pub payouts: PayoutSettings,
    pub rate_limits: RateLimitSettings,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    name: String,
    currency: Currency,
    time_zone: String,
    #[serde(default)]
    demo: bool,
    router: Option<bool>,
    models: ModelSettings,
    #[serde(default)]
    refunds: Refunds,
    public_url: Option<Origin>,
    mail: Option<MailSettings>,
    #[serde(default)]
    notify: NotifySettings,
    #[serde(default)]
    widget: WidgetSettings,
    #[serde(default)]
    privacy: PrivacySettings,
    #[serde(default)]
    payouts: PayoutSettings,
    #[serde(default)]
    rate_limits: RateLimitSettings,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Refunds {
    window_days: Option<u32>,
    category_window_days: Option<BTreeMap<String, u32>>,
    approval_limit: Option<Value>,
    customer_limit: Option<Value>,
    customer_period_days: Option<u32>,
    customer_max_orders: Option<u32>,
    daily_limit: Option<Value>,
    offer_hours: Option<u32>,
    stale_import_hours: Option<u32>,
}

impl Settings {
    pub fn parse(text: &str) -> Result<Self, String> {
        let file: File = toml::from_str(text).map_err(|error| error.to_string())?;
        if file.name.trim().is_empty() {
            return Err("name: the shop needs a name, which customers see".to_owned());
        }
        let time_zone = TimeZone::get(&file.time_zone).map_err(|_| {
            format!("time_zone: `{}` is not a time zone; use a name such as Asia/Kolkata", file.time_zone)
        })?;
        Ok(Self {
            name: file.name,
            time_zone,
            demo: file.demo,
            router: file.router.unwrap_or(true),
            models: file.models,
            public_url: file.public_url,
            notify: file.notify.checked(file.mail.is_some())?,
            mail: file.mail,
            widget: file.widget,
            privacy: file.privacy,
            rules: file.refunds.into_rules(file.currency)?,
            payouts: file.payouts.checked(file.demo)?,
            rate_limits: file.rate_limits.overridden(|name| std::env::var(name).ok())?,
        })
    }
}

impl Refunds {
    fn into_rules(self, currency: Currency) -> Result<Rules, String> {
        let defaults = Rules::defaults(currency);
        let sum = |key: &str, value: Option<Value>, default: Money| {
            let Some(value) = value else { return Ok(default) };
            let typed = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            currency.parse(&typed).map_err(|cause| format!("refunds.{key}: {cause}"))
        };
        let mut category_window_days = BTreeMap::new();
        for (category, days) in self.category_window_days.unwrap_or(defaults.category_window_days) {
            if category_window_days.insert(category.trim().to_lowercase(), days).is_some() {
                return Err(format!("refunds.category_window_days names `{category}` twice"));
            }
        }
        Ok(Rules {
            currency,
            window_days: self.window_days.unwrap_or(defaults.window_days),
            category_window_days,
            approval_limit: sum("approval_limit", self.approval_limit, defaults.approval_limit)?,
            customer_limit: sum("customer_limit", self.customer_limit, defaults.customer_limit)?,
            customer_period_days: self.customer_period_days.unwrap_or(defaults.customer_period_days),
            customer_max_orders: self.customer_max_orders.unwrap_or(defaults.customer_max_orders),
            daily_limit: sum("daily_limit", self.daily_limit, defaults.daily_limit)?,
            offer_hours: self.offer_hours.unwrap_or(defaults.offer_hours),
            stale_import_hours: self.stale_import_hours.unwrap_or(defaults.stale_import_hours),
        })
    }
}

/// The file that `init` writes: every setting at its default, with a word on each.
pub(super) fn initial_text(options: &InitOptions) -> String {
    let InitOptions { demo, currency, models } = options;
    let rules = Rules::defaults(*currency);
    let whole = |sum: Money| sum.minor() / currency.major(1).minor();
    let windows: String = rules.category_window_days.iter().map(|(name, days)| format!("{name} = {days}\n")).collect();
    format!(
        r#"name = "{name}"
currency = "{currency}"
# Return windows count calendar days in this time zone.
time_zone = {time_zone}
{demo}# When false, the chooser model decides every message.
router = true
# The address at which customers reach the desk.
# public_url = "https://help.example.com"

[models]
{models}
# Amounts are in {currency}: 1000, or "999.50".
[refunds]
# Days after delivery in which an item can be refunded, unless its category is listed below.
window_days = {window_days}
# A supervisor approves once an order's refunds pass this,
approval_limit = {approval_limit}
# or a customer's refunds in the period pass this sum or this many orders,
customer_limit = {customer_limit}
customer_max_orders = {customer_max_orders}
customer_period_days = {customer_period_days}
# or the shop's automatic refunds in one day pass this.
daily_limit = {daily_limit}
# An offer lapses when the customer leaves it this long.
offer_hours = {offer_hours}
# An imported order that is older than this needs a supervisor.
stale_import_hours = {stale_import_hours}

[refunds.category_window_days]
{windows}{mail}{notify}{widget}{rate_limits}{privacy}{payouts}"#,
        payouts = if *demo { "" } else { PayoutSettings::INITIAL_TEXT },
        mail = MailSettings::INITIAL_TEXT,
        notify = NotifySettings::INITIAL_TEXT,
        widget = WidgetSettings::INITIAL_TEXT,
        rate_limits = RateLimitSettings::initial_text(),
        privacy = PrivacySettings::INITIAL_TEXT,
        name = if *demo { "Cartwise" } else { "My shop" },
        time_zone = Value::from(TimeZone::system().iana_name().unwrap_or("UTC")),
        demo = if *demo {
            "# Sample data only: refunds are marked paid at once, and no money moves.\ndemo = true\n"
        } else {
            ""
        },
        models = toml::to_string(models).expect("model settings are plain values"),
        window_days = rules.window_days,
        approval_limit = whole(rules.approval_limit),
        customer_limit = whole(rules.customer_limit),
        customer_max_orders = rules.customer_max_orders,
        customer_period_days = rules.customer_period_days,
        daily_limit = whole(rules.daily_limit),
        offer_hours = rules.offer_hours,
        stale_import_hours = rules.stale_import_hours,
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::ModelSet;

    fn initial(currency: &str) -> String {
        initial_text(&InitOptions {
            demo: false,
            currency: currency.parse().unwrap(),
            models: ModelSet::Small.settings(),
        })
    }

    fn edited(from: &str, to: &str) -> Result<Settings, String> {
        Settings::parse(&initial("INR").replace(from, to))
    }

    #[test]
    fn the_initial_file_holds_the_defaults() {
        assert_eq!(Settings::parse(&initial("INR")).unwrap().rules, Rules::defaults(Currency::INR));
        assert_eq!(Settings::parse(&initial("USD")).unwrap().rules.approval_limit, Money::ZERO);
    }

    #[test]
    fn a_limit_is_read_exactly_however_it_is_typed() {
        for typed in ["1250.5", "\"1,250.50\"", "\"₹1250.50\""] {
            let settings = edited("approval_limit = 1000", &format!("approval_limit = {typed}")).unwrap();
            assert_eq!(settings.rules.approval_limit.minor(), 125_050);
        }
    }

    #[test]
    fn a_mistake_is_named() {
        assert!(edited("approval_limit", "aproval_limit").unwrap_err().contains("unknown field `aproval_limit`"));
        assert_eq!(
            edited("daily_limit = 5000", "daily_limit = -1").unwrap_err(),
            "refunds.daily_limit: an amount cannot be negative"
        );
        assert!(edited("electronics = 10", "electronics = 10\nElectronics = 3").unwrap_err().contains("twice"));
    }
}

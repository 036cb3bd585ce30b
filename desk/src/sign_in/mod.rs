//! How a customer proves who they are: a mailed code, a token from the shop's site, or a link from staff.

mod codes;
mod links;
mod lookup;
mod passes;
mod site_tokens;
mod widget;

pub use codes::CodeRequest;
pub use links::SignInLink;
pub use lookup::Person;
pub use passes::CustomerPass;
pub use widget::WidgetSettings;

pub(crate) use site_tokens::SiteKey;

/// 122 random bits from the operating system.
pub(crate) fn new_secret() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}

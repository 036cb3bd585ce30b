//! Staff accounts, the records behind sessions, and visitors who have neither.

mod accounts;
mod passwords;
mod sessions;
mod strangers;
mod tries;

pub use accounts::{Admission, StaffPass};

pub(crate) use accounts::checked_name;

use sha2::{Digest, Sha256};

pub(crate) fn fingerprint(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

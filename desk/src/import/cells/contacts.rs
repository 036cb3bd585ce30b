//! The ways to tell one customer from another. A filler, typed where a detail was not known, must never join strangers.

const MAX_EMAIL_BYTES: usize = 128;

/// In lower case.
pub fn email(cell: &str) -> Option<String> {
    let bracketed = cell.rsplit_once('<').and_then(|(_, rest)| rest.strip_suffix('>'));
    let address = bracketed.unwrap_or(cell).trim_start_matches("mailto:").to_lowercase();
    let (user, host) = address.split_once('@')?;
    let is_filler =
        ["", "na", "no", "none", "noemail", "no-email", "nomail", "noreply", "no-reply", "guest", "unknown"];
    let is_address = host.contains('.') && !host.contains('@') && !address.contains([' ', ',', ';', '*']);
    (is_address && !is_filler.contains(&user) && address.len() <= MAX_EMAIL_BYTES).then_some(address)
}

/// The digits, after a `+` if they were written with one.
pub fn phone(cell: &str) -> Option<String> {
    let cell = super::plain(cell);
    let cell = super::identifier(&cell).ok()?;
    let digits: String = cell.chars().filter(char::is_ascii_digit).collect();
    let is_number = (7..=15).contains(&digits.len()) && cell.chars().all(|it| "0123456789+-(). ".contains(it));
    let own = &digits[digits.len().saturating_sub(10)..];
    let is_filler = own.bytes().all(|digit| own.as_bytes()[0] == digit) || "01234567890".contains(own);
    (is_number && !is_filler).then(|| if cell.contains('+') { format!("+{digits}") } else { digits })
}

/// What stores put in place of an id for a buyer with no account.
pub fn is_guest(id: &str) -> bool {
    let words = ["guest", "walk-in", "walk in", "walkin", "unknown", "anonymous", "cash", "-1", "?"];
    id.bytes().all(|byte| byte == b'0') || words.iter().any(|word| id.eq_ignore_ascii_case(word))
}

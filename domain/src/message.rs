use serde::{Deserialize, Serialize};
use std::str::FromStr;

pub const MAX_MESSAGE_CHARS: usize = 8_000;

/// What a person typed: trimmed, not empty and not too long.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct MessageText(String);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum InvalidMessage {
    #[error("The message is empty. Please type something first.")]
    Empty,
    #[error("The message has {0} characters, and the limit is 8,000. Please shorten it.")]
    TooLong(usize),
}

impl MessageText {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for MessageText {
    type Err = InvalidMessage;

    fn from_str(typed: &str) -> Result<Self, InvalidMessage> {
        // Control characters would act on a terminal that prints the message.
        let text: String = typed.chars().filter(|c| !c.is_control() || matches!(c, '\n' | '\t')).collect();
        let text = text.trim();
        match text.chars().count() {
            0 => Err(InvalidMessage::Empty),
            chars if chars > MAX_MESSAGE_CHARS => Err(InvalidMessage::TooLong(chars)),
            _ => Ok(Self(text.to_owned())),
        }
    }
}

impl TryFrom<String> for MessageText {
    type Error = InvalidMessage;

    fn try_from(text: String) -> Result<Self, InvalidMessage> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_counts_characters_not_bytes() {
        assert!("क".repeat(8_000).parse::<MessageText>().is_ok());
        assert_eq!("a".repeat(8_001).parse::<MessageText>(), Err(InvalidMessage::TooLong(8_001)));
    }

    #[test]
    fn blanks_and_control_characters_are_no_message() {
        assert_eq!(" \n\u{0}\u{1b} ".parse::<MessageText>(), Err(InvalidMessage::Empty));
    }
}

//! What the console calls each kind of thing, and its colour.

use crate::{
    store::columns::word,
    traces::{Ending, MANY_STEPS, Preset, ToolGroup, Trait},
};
use domain::{
    runs::{Badge, Tone},
    trace::{Outcome, Source},
};

pub const SOURCES: [Source; 4] = [Source::Router, Source::Chooser, Source::Code, Source::Mcp];

pub const OUTCOMES: [Outcome; 11] = [
    Outcome::Answered,
    Outcome::Status,
    Outcome::Offered,
    Outcome::OfferAnswered,
    Outcome::Asked,
    Outcome::Refused,
    Outcome::Unanswered,
    Outcome::HandedOver,
    Outcome::Failed,
    Outcome::Courtesy,
    Outcome::OffTopic,
];

pub fn outcome(outcome: Outcome) -> Badge {
    let (label, tone) = match outcome {
        Outcome::Answered => ("Answered", Tone::Plain),
        Outcome::Status => ("Status given", Tone::Plain),
        Outcome::Offered => ("Refund offered", Tone::Plain),
        Outcome::OfferAnswered => ("Offer answered", Tone::Plain),
        Outcome::Asked => ("Asked back", Tone::Plain),
        Outcome::Refused => ("Refused", Tone::Plain),
        Outcome::Unanswered => ("Unanswered", Tone::Warn),
        Outcome::HandedOver => ("Handed over", Tone::Warn),
        Outcome::Failed => ("Failed", Tone::Bad),
        Outcome::Courtesy => ("Courtesy", Tone::Quiet),
        Outcome::OffTopic => ("Off topic", Tone::Quiet),
    };
    Badge::new(label, tone)
}

pub fn ending(ending: Ending) -> Badge {
    let (label, tone) = match ending {
        Ending::RefundIssued => ("Refund issued", Tone::Good),
        Ending::ThumbsUp => ("Thumbs up", Tone::Good),
        Ending::Thanked => ("Thanked after an answer", Tone::Good),
        Ending::ClosedByStaff => ("Closed by staff", Tone::Good),
        Ending::Waiting => ("Waiting on the shop", Tone::Warn),
        Ending::ThumbsDown => ("Thumbs down", Tone::Bad),
        Ending::Silent => ("Silent exit", Tone::Quiet),
    };
    Badge::new(label, tone)
}

pub fn source(source: Source) -> &'static str {
    match source {
        Source::Router => "Router",
        Source::Chooser => "Chooser",
        Source::Code => "Code",
        Source::Mcp => "MCP client",
    }
}

pub fn tool(tool: ToolGroup) -> String {
    word(&tool).filter(|_| tool != ToolGroup::Unknown).unwrap_or_else(|| "an invented tool".to_owned())
}

pub fn steps(steps: u32) -> String {
    if steps < MANY_STEPS { steps.to_string() } else { format!("{steps}+") }
}

pub fn run_trait(wanted: Trait) -> &'static str {
    match wanted {
        Trait::ToReview => "A review due",
        Trait::ToolError => "A tool error",
        Trait::Withheld => "A withheld sentence",
        Trait::HandOver => "A hand-over",
        Trait::ThumbsUp => "Thumbs up",
        Trait::ThumbsDown => "Thumbs down",
        Trait::Resolved => "A resolved ending",
        Trait::Active => "A chat still active",
    }
}

pub fn preset(preset: Preset) -> &'static str {
    match preset {
        Preset::Today => "Today",
        Preset::Week => "7 days",
        Preset::Month => "30 days",
        Preset::Quarter => "90 days",
        Preset::All => "All time",
    }
}

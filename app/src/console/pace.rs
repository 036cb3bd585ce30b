//! When a page loads its data again.

use crate::staff::use_inbox_counts;
use leptos::prelude::*;
use std::time::Duration;

/// A busy shop changes many times a second, and a supervisor cannot read that fast.
const BEAT: Duration = Duration::from_millis(1_500);
/// Eval runs, policy files and the time of day change without a word on the stream.
const MOST_QUIET_BEATS: u32 = 10;

/// A number that rises when the desk has changed, at most once a beat, and never in a hidden tab.
pub fn use_pace() -> RwSignal<u32> {
    let pace = RwSignal::new(0);
    let counts = use_inbox_counts();
    Effect::new(move || {
        let version = move || counts.get_untracked().map(|counts| counts.version);
        let seen = std::cell::Cell::new((version(), 0));
        let beat = move || {
            let (shown, quiet_beats) = seen.get();
            if (shown != version() || quiet_beats >= MOST_QUIET_BEATS) && !document().hidden() {
                seen.set((version(), 0));
                pace.update(|pace| *pace += 1);
            } else {
                seen.set((shown, quiet_beats + 1));
            }
        };
        if let Ok(timer) = set_interval_with_handle(beat, BEAT) {
            on_cleanup(move || timer.clear());
        }
    });
    pace
}

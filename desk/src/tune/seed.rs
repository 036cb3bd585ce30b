//! A labelled message, before it is given a customer and orders.

use crate::{
    agent::router::{Example, wording},
    corrections::Corrected,
};
use domain::money::Money;
use sha2::{Digest, Sha256};

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Seed {
    pub example: Example,
    /// Set for a correction, whose words are left as the customer wrote them.
    pub stated: Option<Stated>,
}

/// What a correction knows of its conversation.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Stated {
    pub order: Option<String>,
    pub amount: Option<Money>,
    pub refund_under_way: bool,
}

impl Seed {
    pub fn shipped(example: Example) -> Self {
        Self { example, stated: None }
    }

    pub fn corrected(corrected: &Corrected) -> Self {
        let stated = Stated {
            order: corrected.correction.order.as_ref().map(ToString::to_string),
            amount: corrected.correction.amount,
            refund_under_way: corrected.refund_under_way,
        };
        Self { example: corrected.example(), stated: Some(stated) }
    }

    /// Depends on the wording alone, so a message keeps its place and its scene when others are added.
    pub fn dice(&self) -> fastrand::Rng {
        let digest = Sha256::digest(wording(&self.example.text));
        fastrand::Rng::with_seed(digest.iter().take(8).fold(0, |seed, &byte| seed << 8 | u64::from(byte)))
    }
}

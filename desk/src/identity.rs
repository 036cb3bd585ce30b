//! Who is asking. Only the desk makes these values, so holding one proves that the caller was checked.

use domain::ids::CustomerId;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Customer {
    pub(crate) id: CustomerId,
    pub(crate) name: Option<String>,
}

impl Customer {
    pub fn id(&self) -> &CustomerId {
        &self.id
    }

    /// `None` for a guest.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Staff {
    name: String,
}

impl Staff {
    pub(crate) fn new(name: impl Into<String>) -> Self {
        Self { name: name.into() }
    }

    pub fn name(&self) -> &str {
        &self.name
    }
}

/// Who follows a conversation.
#[derive(Debug, Clone, Copy)]
pub enum Reader<'a> {
    Customer(&'a Customer),
    Staff(&'a Staff),
}

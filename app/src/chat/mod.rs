//! The customer's chat.

mod calls;
mod demo;
mod page;
mod sidebar;
mod state;
mod thread;
mod welcome;

pub use page::ChatPage;

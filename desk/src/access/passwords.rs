//! Argon2id. Each hash takes 19 MiB, so the process works on one at a time and lets only a few wait.

use crate::DeskError;
use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use std::{
    sync::{LazyLock, mpsc},
    thread,
};
use tokio::sync::{Semaphore, SemaphorePermit, oneshot};
use unicode_normalization::UnicodeNormalization;

static QUEUE: Semaphore = Semaphore::const_new(16);

type Work = Box<dyn FnOnce() + Send>;

/// One thread and not tokio's pool: the allocator keeps freed memory for each thread that has used it.
static WORKER: LazyLock<mpsc::Sender<Work>> = LazyLock::new(|| {
    let (sender, works) = mpsc::channel::<Work>();
    thread::spawn(move || works.into_iter().for_each(|work| work()));
    sender
});

pub async fn hash(password: &str) -> Result<String, DeskError> {
    let password = normalised(password);
    on_worker(move || Argon2::default().hash_password(password.as_bytes()).map(|hash| hash.to_string()))
        .await?
        .map_err(failed)
}

/// A place in the queue for checking a password.
pub struct Turn(SemaphorePermit<'static>);

impl Turn {
    /// `None` when the queue is full.
    pub fn join() -> Option<Self> {
        QUEUE.try_acquire().ok().map(Self)
    }

    /// Without a stored hash it does the same work, and says no.
    pub async fn verify(self, password: &str, stored: Option<String>) -> Result<bool, DeskError> {
        let password = normalised(password);
        let stored = stored.map(|hash| PasswordHash::new(&hash)).transpose().map_err(failed)?;
        on_worker(move || {
            // The place is held here, so that a caller who hangs up does not free it while its work still waits.
            let _place = self.0;
            match stored {
                Some(hash) => Argon2::default().verify_password(password.as_bytes(), &hash).is_ok(),
                None => {
                    _ = std::hint::black_box(Argon2::default().hash_password(password.as_bytes()));
                    false
                }
            }
        })
        .await
    }
}

async fn on_worker<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, DeskError> {
    let (answer, answered) = oneshot::channel();
    WORKER.send(Box::new(move || _ = answer.send(work()))).map_err(failed)?;
    answered.await.map_err(failed)
}

/// A terminal and a browser may spell the same accented letter differently.
fn normalised(password: &str) -> String {
    password.nfkc().collect()
}

fn failed(cause: impl std::fmt::Display) -> DeskError {
    DeskError::Setup(format!("the password could not be hashed: {cause}"))
}

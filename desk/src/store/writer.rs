//! A process has one connection that writes. Transactions borrow it in turn, and those that queue up share one commit,
//! so that a busy shop waits for the disk less often. None hears of success before that commit is durable.

use super::{Connection, Place, Role};
use sqlx::{Connection as _, Error, Executor as _};
use std::{
    io,
    ops::{Deref, DerefMut},
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

const TURN_WAIT: Duration = Duration::from_secs(30);
/// A group takes no more members after this, which bounds the wait of its first, and of other processes.
const GROUP_TIME: Duration = Duration::from_millis(10);

type Borrower = oneshot::Sender<Result<Tx, Error>>;
type Receipt = oneshot::Sender<Result<(), Arc<Error>>>;

#[derive(Debug, Clone)]
pub(super) struct Writer {
    borrowers: mpsc::UnboundedSender<Borrower>,
    closing: CancellationToken,
}

/// A write transaction. Dropped without `commit`, it leaves nothing.
pub struct Tx {
    loan: Option<(Connection, oneshot::Sender<Returned>)>,
}

struct Returned {
    db: Connection,
    /// `None` when the work is to be undone.
    receipt: Option<Receipt>,
}

impl Writer {
    pub fn start(place: Arc<Place>, db: Connection) -> Self {
        let (borrowers, queue) = mpsc::unbounded_channel();
        let writer = Self { borrowers, closing: Default::default() };
        tokio::spawn(Lender { place, queue, idle: Some(db) }.run(writer.closing.clone()));
        writer
    }

    pub async fn begin(&self) -> Result<Tx, Error> {
        let (borrower, turn) = oneshot::channel();
        self.borrowers.send(borrower).map_err(|_| Error::PoolClosed)?;
        let turn = tokio::time::timeout(TURN_WAIT, turn).await.map_err(|_| Error::PoolTimedOut)?;
        turn.map_err(|_| Error::PoolClosed)?
    }

    pub async fn close(&self) {
        self.closing.cancel();
        self.borrowers.closed().await;
    }
}

struct Lender {
    place: Arc<Place>,
    queue: mpsc::UnboundedReceiver<Borrower>,
    /// `None` after a fault. The next transaction connects afresh.
    idle: Option<Connection>,
}

impl Lender {
    async fn run(mut self, closing: CancellationToken) {
        while let Some(Some(first)) = closing.run_until_cancelled(self.queue.recv()).await {
            let db = match self.begin().await {
                Ok(db) => db,
                Err(error) => {
                    _ = first.send(Err(error));
                    continue;
                }
            };
            let mut receipts = Vec::new();
            let outcome = self.group(db, first, &mut receipts).await.map_err(Arc::new);
            receipts.into_iter().for_each(|receipt| _ = receipt.send(outcome.clone()));
        }
        if let Some(db) = self.idle.take() {
            _ = db.close().await;
        }
    }

    async fn begin(&mut self) -> Result<Connection, Error> {
        if let Some(mut db) = self.idle.take() {
            match db.execute(self.place.begin()).await {
                Ok(_) => return Ok(db),
                // Postgres may have restarted since the last write.
                Err(_) if matches!(*self.place, Place::Postgres(_)) => {}
                Err(error) => {
                    self.idle = Some(db);
                    return Err(error);
                }
            }
        }
        // A file that has gone must not be made anew, and empty.
        if let Place::File(path, _) = &*self.place {
            path.metadata()?;
        }
        let mut db = self.place.connect(Role::Writer).await?;
        db.execute(self.place.begin()).await?;
        Ok(db)
    }

    /// On a fault the connection is dropped, and with it the work of the whole group.
    async fn group(&mut self, db: Connection, first: Borrower, receipts: &mut Vec<Receipt>) -> Result<(), Error> {
        let began = Instant::now();
        let Returned { mut db, receipt } = lend(db, first).await?;
        receipts.extend(receipt);
        let mut fence = "SAVEPOINT member";
        while !receipts.is_empty()
            && began.elapsed() < GROUP_TIME
            && let Ok(next) = self.queue.try_recv()
        {
            if let Err(error) = db.execute(fence).await {
                _ = next.send(Err(Error::Io(io::Error::other(error.to_string()))));
                return Err(error);
            }
            fence = "RELEASE member; SAVEPOINT member";
            let returned = lend(db, next).await?;
            db = returned.db;
            match returned.receipt {
                Some(receipt) => receipts.push(receipt),
                None => _ = db.execute("ROLLBACK TO member").await?,
            }
        }
        // Postgres answers the COMMIT of a failed transaction with a silent rollback. It does refuse the SELECT.
        db.execute(if receipts.is_empty() { "ROLLBACK" } else { "SELECT 1 WHERE 1 = 0; COMMIT" }).await?;
        self.idle = Some(db);
        Ok(())
    }
}

async fn lend(db: Connection, borrower: Borrower) -> Result<Returned, Error> {
    let (way_back, returned) = oneshot::channel();
    // If the borrower has left, the transaction is dropped here, and so comes back.
    drop(borrower.send(Ok(Tx { loan: Some((db, way_back)) })));
    returned.await.map_err(|_| Error::WorkerCrashed)
}

impl Tx {
    pub async fn commit(mut self) -> Result<(), Error> {
        let (receipt, outcome) = oneshot::channel();
        self.give_back(Some(receipt));
        outcome.await.map_err(|_| Error::PoolClosed)?.map_err(|shared| Error::Io(io::Error::other(shared)))
    }

    fn give_back(&mut self, receipt: Option<Receipt>) {
        if let Some((db, way_back)) = self.loan.take() {
            _ = way_back.send(Returned { db, receipt });
        }
    }
}

impl Drop for Tx {
    fn drop(&mut self) {
        self.give_back(None);
    }
}

impl Deref for Tx {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.loan.as_ref().expect("the connection goes back only with the transaction's end").0
    }
}

impl DerefMut for Tx {
    fn deref_mut(&mut self) -> &mut Connection {
        &mut self.loan.as_mut().expect("the connection goes back only with the transaction's end").0
    }
}

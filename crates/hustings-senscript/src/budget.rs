//! The memory that the scripts of one run share.

use std::cell::Cell;
use std::rc::Rc;

use crate::diagnostic::Problem;

/// The memory that all the scripts of one run may hold in variables, texts, vectors and tables.
///
/// A text counts until the last variable or [`Message`](crate::Message) lets go of it. Clones share one
/// account. Not `Send`.
#[derive(Clone, Debug)]
pub struct Budget(Rc<Account>);

#[derive(Debug)]
struct Account {
    limit: usize,
    held: Cell<usize>,
    copied_by_growth: Cell<usize>,
}

/// Bytes taken from a budget, and given back on drop.
#[derive(Debug)]
pub(crate) struct Charge {
    budget: Budget,
    bytes: usize,
}

impl Budget {
    /// A budget of this many bytes. The default is 1 GiB.
    pub fn new(bytes: usize) -> Self {
        Self(Rc::new(Account { limit: bytes, held: Cell::new(0), copied_by_growth: Cell::new(0) }))
    }

    /// The bytes in use.
    pub fn held(&self) -> usize {
        self.0.held.get()
    }

    pub(crate) fn take(&self, bytes: usize) -> Result<(), Problem> {
        if bytes > self.0.limit - self.held() {
            return Err(Problem::new(
                format!("the scripts of all nodes together need more than {} bytes", self.0.limit),
                "keep less in texts, vectors and tables",
            ));
        }
        self.0.held.set(self.held() + bytes);
        Ok(())
    }

    pub(crate) fn give_back(&self, bytes: usize) {
        self.0.held.set(self.held() - bytes);
    }

    pub(crate) fn charge(&self, bytes: usize) -> Result<Charge, Problem> {
        self.take(bytes)?;
        Ok(Charge { budget: self.clone(), bytes })
    }

    /// Notes that a node has made its longest text or array yet. Growing a little at a time takes
    /// quadratic time, and would need hours to fill the memory, so the copying has a limit of its own.
    pub(crate) fn note_growth(&self, length: usize) -> Result<(), Problem> {
        const BYTES_COPIED_IN_ONE_TURN_OF_A_LOOP: usize = 2048;
        let copied =
            self.0.copied_by_growth.get().saturating_add(length + BYTES_COPIED_IN_ONE_TURN_OF_A_LOOP);
        self.0.copied_by_growth.set(copied);
        if copied / 8 > self.0.limit {
            return Err(Problem::new("a text or table keeps growing", "put a bound on its size"));
        }
        Ok(())
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(1 << 30)
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.budget.give_back(self.bytes);
    }
}

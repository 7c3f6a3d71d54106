//! A thread for work that may block, so that the election never does.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

/// Does its jobs one at a time, in order. When too many wait, the oldest is dropped.
pub(super) struct Worker<Job> {
    jobs: Arc<Mutex<VecDeque<Job>>>,
    most_waiting: usize,
    bell: SyncSender<()>,
    ended: Receiver<()>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<Job: Send + 'static> Worker<Job> {
    pub(super) fn spawn(most_waiting: usize, mut work: impl FnMut(Job) + Send + 'static) -> Self {
        let jobs = Arc::new(Mutex::new(VecDeque::new()));
        let ((bell, rings), (alive, ended)) = (mpsc::sync_channel(1), mpsc::channel());
        let waiting = Arc::clone(&jobs);
        thread::spawn(move || {
            for () in rings {
                std::iter::from_fn(|| lock(&waiting).pop_front()).for_each(&mut work);
            }
            drop(alive);
        });
        Self { jobs, most_waiting, bell, ended }
    }

    pub(super) fn give(&self, job: Job) {
        let mut jobs = lock(&self.jobs);
        if jobs.len() == self.most_waiting {
            jobs.pop_front();
        }
        jobs.push_back(job);
        // It fails only if the bell is ringing already.
        let _ = self.bell.try_send(());
    }

    /// Waits for the jobs that are left, but no longer than `patience`.
    pub(super) fn finish(self, patience: Duration) {
        drop(self.bell);
        let _ = self.ended.recv_timeout(patience);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stalled_worker_keeps_the_newest_jobs_in_order() {
        let ((report, done), (release, gate)) = (mpsc::channel(), mpsc::channel::<()>());
        let worker = Worker::spawn(2, move |job| {
            report.send(job).unwrap();
            gate.recv().unwrap_err();
        });
        worker.give(0);
        assert_eq!(done.recv(), Ok(0));
        (1..100).for_each(|job| worker.give(job));
        drop(release);
        worker.finish(Duration::from_secs(60));
        assert_eq!(done.iter().collect::<Vec<_>>(), [98, 99]);
    }
}

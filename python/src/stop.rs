//! Work that runs without the GIL, and stops on Ctrl-C.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use hustings::Error;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::job::exception;

const SIGNAL_PERIOD: Duration = Duration::from_millis(50);
const STACK_BYTES: usize = 8 << 20;

/// Tells work in this process to stop. It pickles as a new one, so another process never hears it.
#[pyclass(frozen, from_py_object, module = "hustings._native")]
#[derive(Clone, Default)]
pub(crate) struct Stop(Arc<AtomicBool>);

#[pymethods]
impl Stop {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, Bound<'py, PyTuple>) {
        (py.get_type::<Self>(), PyTuple::empty(py))
    }
}

impl Stop {
    pub(crate) fn flow(&self) -> ControlFlow<()> {
        if self.0.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Does `work` on another thread while this one watches for signals. Ctrl-C thus returns at once even
    /// from a step that cannot be stopped, such as linking millions of nodes; the thread ends after it.
    pub(crate) fn watch<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(&Self) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let ((sender, receiver), stop) = (mpsc::channel(), self.clone());
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || drop(sender.send(work(&stop))))?;
        py.detach(move || {
            loop {
                match receiver.recv_timeout(SIGNAL_PERIOD) {
                    Ok(result) => return result.map_err(exception),
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(PyRuntimeError::new_err("Hustings panicked; please report it"));
                    }
                    Err(RecvTimeoutError::Timeout) => {
                        check_signals().inspect_err(|_| self.set())?;
                    }
                }
            }
        })
    }
}

/// Says whether to go on.
pub(crate) type Flow<'a> = &'a mut dyn FnMut() -> ControlFlow<()>;

/// Does `work` on this thread, which saves a fair share of a short run. It hears Ctrl-C only when it asks.
pub(crate) fn here<T: Send>(py: Python, work: impl FnOnce(Flow) -> Result<T, Error> + Send) -> PyResult<T> {
    py.detach(|| {
        let (mut checked, mut signal) = (Instant::now(), Ok(()));
        let result = work(&mut || {
            if checked.elapsed() > SIGNAL_PERIOD && signal.is_ok() {
                (signal, checked) = (check_signals(), Instant::now());
            }
            if signal.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        signal.and(result.map_err(exception))
    })
}

/// There is no interpreter to ask while a daemon thread's process ends.
fn check_signals() -> PyResult<()> {
    Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()))
}

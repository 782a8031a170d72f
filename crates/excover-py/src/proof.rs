//! A proof that is being written to a file. A question is given it as its keyword `_proof`.

use std::fs::File;
use std::path::PathBuf;

use pyo3::prelude::*;

use crate::failure::Failure;

#[pyclass(frozen, module = "excover._core")]
pub struct Proof(pub excover::Proof);

#[pymethods]
impl Proof {
    /// The file must exist, and be empty unless it is a stream. Opening a pipe waits for its reader.
    #[new]
    fn new(py: Python<'_>, path: PathBuf, is_stream: bool) -> PyResult<Self> {
        let file = py.detach(|| File::options().write(true).append(is_stream).open(path))?;
        Ok(Self(if is_stream { excover::Proof::new(file) } else { excover::Proof::in_file(file) }))
    }

    /// Writes the conclusion. Returns whether that is only a bound, or `None` if there is nothing to conclude.
    fn finish(&self, py: Python<'_>) -> PyResult<Option<bool>> {
        match py.detach(|| self.0.finish()) {
            Err(excover::Error::Declined(_)) => Ok(None),
            ended => Ok(Some(matches!(ended.map_err(Failure::from)?, excover::Claim::Bound { .. }))),
        }
    }
}

//! A proof that is being written to a file. A question is given it as its keyword `_proof`.

use std::fs::File;
use std::path::PathBuf;

use pyo3::prelude::*;

use crate::failure::Failure;

#[pyclass(frozen, module = "excover._core")]
pub struct Proof(pub excover::Proof);

#[pymethods]
impl Proof {
    /// The file must exist. It may be a pipe, and opening that waits for a reader.
    #[new]
    fn new(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        Ok(Self(excover::Proof::new(py.detach(|| File::options().append(true).open(path))?)))
    }

    /// Writes the conclusion. Returns whether that is only a bound, or `None` if there is nothing to conclude.
    fn finish(&self, py: Python<'_>) -> PyResult<Option<bool>> {
        match py.detach(|| self.0.finish()) {
            Err(excover::Error::Declined(_)) => Ok(None),
            ended => Ok(Some(matches!(ended.map_err(Failure::from)?, excover::Claim::Bound { .. }))),
        }
    }
}

use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchIterator};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

/// The batches (at least one) of a table, exported without a copy by Arrow's PyCapsule interface.
#[pyclass(frozen, module = "moveweave._native")]
pub struct ArrowBatches(pub Vec<RecordBatch>);

#[pymethods]
impl ArrowBatches {
    /// Exports the batches. The interface allows a producer to ignore the requested schema.
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        drop(requested_schema);
        let reader =
            RecordBatchIterator::new(self.0.clone().into_iter().map(Ok), self.0[0].schema());
        let stream = FFI_ArrowArrayStream::new(Box::new(reader));
        PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
    }
}

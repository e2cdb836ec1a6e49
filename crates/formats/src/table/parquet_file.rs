use std::fs::File;
use std::io;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::properties::WriterProperties;

use crate::table::{Producer, invalid};

pub fn write(file: File, produce: &Producer) -> io::Result<()> {
    let mut writer = None;
    produce(&mut |batch| {
        let writer = match &mut writer {
            Some(writer) => writer,
            None => {
                let properties = WriterProperties::builder()
                    .set_compression(Compression::ZSTD(ZstdLevel::default()))
                    .build();
                writer.insert(ArrowWriter::try_new(&file, batch.schema(), Some(properties))?)
            }
        };
        Ok(writer.write(&batch)?)
    })?;
    writer.map_or(Ok(()), |writer| Ok(writer.close().map(drop)?))
}

pub fn read_counts<const N: usize>(file: File, names: [&str; N]) -> io::Result<Vec<[u64; N]>> {
    let mut rows = Vec::new();
    for batch in ParquetRecordBatchReaderBuilder::try_new(file)?.build()? {
        let batch = batch.map_err(io::Error::other)?;
        let first = rows.len();
        rows.resize(first + batch.num_rows(), [0; N]);
        for (place, name) in names.into_iter().enumerate() {
            let column = batch
                .column_by_name(name)
                .and_then(|column| column.as_primitive_opt::<Int64Type>());
            let column =
                column.ok_or_else(|| invalid(format!("the column '{name}' is missing")))?;
            for (row, value) in rows[first..].iter_mut().zip(column) {
                row[place] = value
                    .and_then(|value| value.try_into().ok())
                    .ok_or_else(|| invalid(format!("'{name}' holds a value that is no count")))?;
            }
        }
    }
    Ok(rows)
}

//! Writes whole eigenvectors in version 1.0 of NumPy's `.npy` format.

use std::io::{self, Write};

use moveweave_network::{Node, Spectrum};

const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// The data of a `.npy` file start at a multiple of this many bytes.
const ALIGNMENT: usize = 64;

/// Writes an array with a row for each node and, as in SciPy, a column for each eigenvector.
pub fn write(out: &mut dyn Write, spectrum: &Spectrum) -> io::Result<()> {
    write_header(out, spectrum.nodes(), spectrum.pairs.len())?;

    for index in 0..spectrum.pairs.len() {
        let vector = spectrum.components(index, 0..spectrum.nodes() as Node);
        let numbers: Vec<_> =
            vector.iter().flat_map(|x| [x.re.to_le_bytes(), x.im.to_le_bytes()]).collect();
        out.write_all(numbers.as_flattened())?;
    }
    Ok(())
}

/// Writes the magic bytes, the length of the line that describes the array, and that line.
fn write_header(out: &mut dyn Write, rows: usize, columns: usize) -> io::Result<()> {
    let layout =
        format!("{{'descr': '<c16', 'fortran_order': True, 'shape': ({rows}, {columns}), }}");
    let line_start = MAGIC.len() + size_of::<u16>();
    let data_start = (line_start + layout.len() + 1).next_multiple_of(ALIGNMENT);
    let line_length = data_start - line_start;

    out.write_all(MAGIC)?;
    out.write_all(&(line_length as u16).to_le_bytes())?;
    writeln!(out, "{layout:width$}", width = line_length - 1)
}

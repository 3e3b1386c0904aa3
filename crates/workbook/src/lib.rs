//! Reads the worksheets of an xlsx file as cells of text, within limits on their size.
//!
//! ```
//! use crosstopic_workbook::{Error, Limits, read_sheets};
//!
//! let limits = Limits { bytes: 1 << 20, cells: 1000 };
//! assert!(matches!(read_sheets(b"id,text", limits), Err(Error::Malformed(_))));
//! ```

mod archive;
mod cell;

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use crate::archive::Archive;
use crate::cell::{format_reference, format_value};

/// From this magnitude, an `f64` cannot represent every integer.
const MIN_INEXACT_INTEGER: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// The maximum size of a workbook.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Bounds the decompressed archive, and also the text of all cells, since any number may share one string.
    pub bytes: u64,
    /// Bounds the sum, over the sheets, of the last row number times the last column number.
    pub cells: u64,
}

/// The reason that a workbook cannot be read.
#[derive(Debug)]
pub enum Error {
    TooManyBytes,
    TooManyCells,
    /// The file is corrupt or is not a workbook. The string is the parser's message.
    Malformed(String),
}

impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Self {
        Self::Malformed(error.to_string())
    }
}

/// The non-empty cells of a worksheet, in file order.
#[derive(Debug, Default)]
pub struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    /// The concatenated text of the cells.
    pub text: String,
    /// For each cell: its zero-based row and column, and the length of its text in UTF-16 code units.
    pub cells: Vec<[u32; 3]>,
    /// For each range that merges several rows: its zero-based first row, last row and first column.
    pub merged_ranges: Vec<[u32; 3]>,
    pub row_count: u32,
    pub column_count: u32,
    /// The reference, such as `B2`, of the first formula that has no stored result.
    pub uncalculated_cell: Option<String>,
}

/// Returns the worksheets of the xlsx file `bytes`, without chart, dialog and macro sheets.
pub fn read_sheets(bytes: &[u8], mut limits: Limits) -> Result<Vec<Sheet>, Error> {
    let mut archive = Archive::open(bytes, limits.bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let mut sheets = Vec::new();
    for metadata in workbook.sheets_metadata().to_vec() {
        if metadata.typ != SheetType::WorkSheet {
            continue;
        }
        let mut sheet = read_sheet(&mut workbook, &mut archive, metadata.name, limits)?;
        sheet.merged_ranges = read_merged_ranges(&mut workbook, &sheet)?;
        limits.bytes -= sheet.text.len() as u64;
        limits.cells -= sheet.padded_cell_count();
        sheets.push(Sheet { is_hidden: metadata.visible != SheetVisible::Visible, ..sheet });
    }
    Ok(sheets)
}

/// Streams the cells, because calamine's `worksheet_range` allocates the whole rectangle before it can be checked.
fn read_sheet(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    archive: &mut Archive,
    name: String,
    limits: Limits,
) -> Result<Sheet, Error> {
    let is_1904 = workbook.has_1904_epoch();
    let mut reader = workbook.worksheet_cells_reader(&name)?;
    let mut sheet = Sheet { name, ..Sheet::default() };
    while let Some(cell) = reader.next_cell_with_formula_metadata()? {
        if cell.formula.is_some() && sheet.uncalculated_cell.is_none() && lacks_result(&cell.value, archive)?
        {
            sheet.uncalculated_cell = Some(format_reference(cell.pos));
        }
        let stored_digits = match cell.value {
            DataRef::Float(number) if number.abs() >= MIN_INEXACT_INTEGER => {
                archive.find_large_integer(format_reference(cell.pos), number)?
            }
            _ => None,
        };
        sheet.push_cell(cell.pos, &stored_digits.unwrap_or_else(|| format_value(cell.value, is_1904)));
        if sheet.text.len() as u64 > limits.bytes {
            return Err(Error::TooManyBytes);
        }
        if sheet.padded_cell_count() > limits.cells {
            return Err(Error::TooManyCells);
        }
    }
    Ok(sheet)
}

/// Returns the ranges that merge several rows, clipped to the cells of `sheet`.
fn read_merged_ranges(workbook: &mut Xlsx<Cursor<&[u8]>>, sheet: &Sheet) -> Result<Vec<[u32; 3]>, Error> {
    let ranges: Vec<_> = workbook
        .merge_cells_by_sheet_name(&sheet.name)?
        .iter()
        .map(|range| [range.start.0, range.end.0.min(sheet.row_count.saturating_sub(1)), range.start.1])
        .filter(|&[first_row, last_row, column]| first_row < last_row && column < sheet.column_count)
        .collect();
    // This bounds the work of filling the ranges.
    let cell_count: u64 = ranges.iter().map(|[first_row, last_row, _]| u64::from(last_row - first_row)).sum();
    if cell_count > sheet.padded_cell_count() {
        return Err(Error::Malformed("merged ranges overlap".into()));
    }
    Ok(ranges)
}

/// openpyxl stores no result for a formula. XlsxWriter stores 0, and asks for recalculation on loading.
fn lacks_result(value: &DataRef, archive: &mut Archive) -> Result<bool, Error> {
    let is_zero = match value {
        DataRef::Empty => return Ok(true),
        DataRef::Float(number) => *number == 0.0,
        DataRef::DateTime(date) => date.as_f64() == 0.0,
        _ => false,
    };
    Ok(is_zero && archive.requests_recalculation()?)
}

impl Sheet {
    fn push_cell(&mut self, (row, column): (u32, u32), text: &str) {
        if text.is_empty() {
            return;
        }
        self.text.push_str(text);
        self.cells.push([row, column, text.encode_utf16().count() as u32]);
        self.row_count = self.row_count.max(row.saturating_add(1));
        self.column_count = self.column_count.max(column.saturating_add(1));
    }

    fn padded_cell_count(&self) -> u64 {
        u64::from(self.row_count) * u64::from(self.column_count)
    }
}

//! Excel workbooks.

use crosstopic_workbook::{Error as WorkbookError, Limits, Sheet, read_sheets};
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::task::{ExecutionContext, Promise};

/// The non-empty cells of a worksheet. They are packed, because creating a string for each would block the event loop.
#[napi(object, object_from_js = false)]
pub struct PackedSheet {
    pub name: String,
    pub is_hidden: bool,
    /// The concatenated text of the cells.
    pub text: String,
    /// The zero-based row, the zero-based column and the text length of each cell in turn.
    pub cells: Uint32Array,
    /// The zero-based first row, last row and first column of each range that merges several rows, in turn.
    pub merged_ranges: Uint32Array,
    pub column_count: u32,
    /// The reference, such as `B2`, of the first formula that has no stored result.
    pub uncalculated_cell: Option<String>,
}

/// The reason that a workbook cannot be read: either it exceeds `limit`, or it is malformed as `message` says.
#[napi(object, object_from_js = false)]
pub struct WorkbookFailure {
    #[napi(ts_type = "'workbookBytes' | 'workbookCells'")]
    pub limit: Option<&'static str>,
    pub message: Option<String>,
}

/// Resolves to the worksheets of the xlsx file `bytes`.
#[napi(catch_unwind)]
pub fn read_workbook(
    env: &Env,
    bytes: &[u8],
    max_bytes: u32,
    max_cells: u32,
    context: ExecutionContext,
) -> Result<Promise<Either<Vec<PackedSheet>, WorkbookFailure>>> {
    let bytes = bytes.to_vec();
    let limits = Limits { bytes: max_bytes.into(), cells: max_cells.into() };
    context.spawn(env, move || match read_sheets(&bytes, limits) {
        Ok(sheets) => Either::A(sheets.into_iter().map(PackedSheet::from).collect()),
        Err(error) => Either::B(error.into()),
    })
}

impl From<Sheet> for PackedSheet {
    fn from(sheet: Sheet) -> Self {
        Self {
            name: sheet.name,
            is_hidden: sheet.is_hidden,
            text: sheet.text,
            cells: sheet.cells.into_flattened().into(),
            merged_ranges: sheet.merged_ranges.into_flattened().into(),
            column_count: sheet.column_count,
            uncalculated_cell: sheet.uncalculated_cell,
        }
    }
}

impl From<WorkbookError> for WorkbookFailure {
    fn from(error: WorkbookError) -> Self {
        match error {
            WorkbookError::TooManyBytes => Self { limit: Some("workbookBytes"), message: None },
            WorkbookError::TooManyCells => Self { limit: Some("workbookCells"), message: None },
            WorkbookError::Malformed(message) => Self { limit: None, message: Some(message) },
        }
    }
}

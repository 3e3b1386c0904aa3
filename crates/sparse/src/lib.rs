//! Ragged arrays and CSR matrices: the flat layouts in which bulk data is passed to Node and stored on disk.
//!
//! [`RaggedArray`] and [`CsrMatrix`] own their data. [`RaggedView`] and [`CsrView`] borrow it, so the
//! same operations run on JavaScript's typed arrays without a copy.
//!
//! Each operation specifies the order in which it combines values, because floating-point addition is not
//! associative and results must be reproducible bit for bit.
//!
//! The crate also has the two primitives that the other numeric crates share: [`ln`] and [`prefetch`].
//!
//! ```
//! use crosstopic_sparse::{CsrMatrix, RaggedArray};
//!
//! let documents: RaggedArray = [vec![2, 0, 2], vec![], vec![1]].into_iter().collect();
//! assert_eq!(documents.row(0), [2, 0, 2]);
//!
//! // Build the document-term matrix from one entry per token, summing the duplicates.
//! let tokens = documents.iter().enumerate().flat_map(|(document, words)| {
//!     words.iter().map(move |&word| (document, word as usize, 1.0))
//! });
//! let counts = CsrMatrix::from_entries(documents.row_count(), tokens, |a, b| a + b);
//! assert_eq!(counts.row_slices(0), (&[0, 2][..], &[1.0, 2.0][..]));
//! assert_eq!(counts.view().column_sums(3), [1.0, 1.0, 2.0]);
//!
//! // Its transpose is an inverted index.
//! assert_eq!(counts.transposed(3).row(1).collect::<Vec<_>>(), [(2, 1.0)]);
//! ```

mod algebra;
mod csr;
mod logarithm;
mod ragged;

use std::ops::Range;

pub use csr::{CsrMatrix, CsrView};
pub use logarithm::ln;
pub use ragged::{RaggedArray, RaggedView};

/// Hints to the processor that the cache line at `address` will be read soon. Does nothing except on x86-64.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    // SAFETY: a prefetch is a hint that cannot fault, and every x86-64 processor has SSE.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

#[inline]
fn row_range(offsets: &[u32], row: usize) -> Range<usize> {
    offsets[row] as usize..offsets[row + 1] as usize
}

fn to_offset(length: usize) -> u32 {
    length.try_into().expect("an array has fewer than 2^32 values")
}

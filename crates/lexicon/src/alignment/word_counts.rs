//! The unit-word count matrix of one language of a bitext.

use crosstopic_sparse::{CsrMatrix, RaggedArray};

pub struct WordCounts {
    /// A row for each unit, with the count of each of its words.
    pub by_unit: CsrMatrix,
    /// The transpose of `by_unit`.
    pub by_word: CsrMatrix,
    /// The number of tokens in each unit.
    pub unit_lengths: Vec<f32>,
}

impl WordCounts {
    pub fn new(units: &RaggedArray, vocabulary_size: usize) -> Self {
        let (mut by_unit, mut sorted) = (CsrMatrix::default(), Vec::new());
        for tokens in units.iter() {
            tokens.clone_into(&mut sorted);
            sorted.sort_unstable();
            by_unit.push_row(sorted.chunk_by(u32::eq).map(|run| (run[0] as usize, run.len() as f32)));
        }
        let unit_lengths = units.iter().map(|tokens| tokens.len() as f32).collect();
        Self { by_word: by_unit.transposed(vocabulary_size), by_unit, unit_lengths }
    }

    pub fn vocabulary_size(&self) -> usize {
        self.by_word.row_count()
    }
}

//! The vectors of a language's words and documents. Each kind is centered on its mean in that language, which
//! removes what only identifies the language.

use crosstopic_sparse::RaggedArray;

use crate::dense::DenseMatrix;
use crate::neighbors::VectorSet;

/// Normalizes the rows of `vectors`, subtracts their mean, and normalizes them again. Zero rows stay zero.
pub fn center_rows(vectors: &mut DenseMatrix) {
    let dimension = vectors.column_count;
    vectors.values.chunks_mut(dimension).for_each(normalize);
    let mean = compute_mean(vectors.values.chunks(dimension), dimension);
    vectors.values.chunks_mut(dimension).for_each(|vector| center(vector, &mean));
}

/// A document's vector is the sum of its words' vectors, each weighted by `(1 + ln tf) * ln(N / df)`.
pub struct DocumentVectors<'a> {
    words: &'a DenseMatrix,
    documents: &'a RaggedArray,
    inverse_frequencies: Vec<f32>,
    mean: Vec<f32>,
}

impl<'a> DocumentVectors<'a> {
    /// The mean is estimated from this many evenly spaced documents.
    const MEAN_SAMPLE_SIZE: usize = 5000;

    /// `documents` holds word ids. Those that have no row in `words` are ignored.
    pub fn new(words: &'a DenseMatrix, documents: &'a RaggedArray, document_frequencies: &[u32]) -> Self {
        let document_count = documents.row_count();
        let compute_idf =
            |&frequency: &u32| libm::logf((document_count + 1) as f32 / frequency.max(1) as f32);
        let inverse_frequencies =
            document_frequencies.iter().take(words.row_count()).map(compute_idf).collect();
        let vectors = Self { words, documents, inverse_frequencies, mean: Vec::new() };
        let sample = (0..document_count).step_by(document_count.div_ceil(Self::MEAN_SAMPLE_SIZE).max(1));
        Self {
            mean: compute_mean(sample.map(|index| vectors.sum_words(index)), words.column_count),
            ..vectors
        }
    }

    fn sum_words(&self, document: usize) -> Vec<f32> {
        let mut tokens = self.documents.row(document).to_vec();
        tokens.retain(|&word| (word as usize) < self.words.row_count());
        tokens.sort_unstable();
        let mut vector = vec![0.0; self.words.column_count];
        for occurrences in tokens.chunk_by(u32::eq) {
            let word = occurrences[0] as usize;
            let weight = (1.0 + libm::logf(occurrences.len() as f32)) * self.inverse_frequencies[word];
            vector.iter_mut().zip(self.words.row(word)).for_each(|(sum, value)| *sum += weight * value);
        }
        normalize(&mut vector);
        vector
    }
}

impl VectorSet for DocumentVectors<'_> {
    fn count(&self) -> usize {
        self.documents.row_count()
    }

    fn compute_vector(&self, index: usize) -> Vec<f32> {
        let mut vector = self.sum_words(index);
        center(&mut vector, &self.mean);
        vector
    }
}

fn is_zero(vector: &[f32]) -> bool {
    vector.iter().all(|&value| value == 0.0)
}

/// Returns the mean of the vectors that are not zero.
fn compute_mean(vectors: impl Iterator<Item = impl AsRef<[f32]>>, dimension: usize) -> Vec<f32> {
    let (mut sums, mut count) = (vec![0.0; dimension], 0.0);
    for vector in vectors.filter(|vector| !is_zero(vector.as_ref())) {
        sums.iter_mut().zip(vector.as_ref()).for_each(|(sum, &value)| *sum += f64::from(value));
        count += 1.0;
    }
    sums.iter().map(|sum| (sum / f64::max(count, 1.0)) as f32).collect()
}

fn center(vector: &mut [f32], mean: &[f32]) {
    if !is_zero(vector) {
        vector.iter_mut().zip(mean).for_each(|(value, mean)| *value -= mean);
        normalize(vector);
    }
}

pub fn normalize(vector: &mut [f32]) {
    let norm = vector.iter().map(|&value| f64::from(value) * f64::from(value)).sum::<f64>().sqrt();
    if norm > 0.0 {
        vector.iter_mut().for_each(|value| *value = (f64::from(*value) / norm) as f32);
    }
}

//! A training corpus, encoded as word ids.

use crosstopic_sparse::RaggedArray;

/// The documents of one language.
#[derive(Clone, Debug)]
pub struct Language {
    /// The number of distinct words. Every word id in `documents` is less than this.
    pub vocabulary_size: usize,
    /// The word ids of each document.
    pub documents: RaggedArray,
    /// The tuple id of each document. Linked documents share a tuple, which holds at most one document
    /// of each language.
    pub tuples: Vec<u32>,
}

impl Language {
    pub fn token_count(&self) -> usize {
        self.documents.values.len()
    }

    /// Returns the number of tokens of each word.
    pub fn count_words(&self) -> Vec<usize> {
        let mut frequencies = vec![0; self.vocabulary_size];
        self.documents.values.iter().for_each(|&word| frequencies[word as usize] += 1);
        frequencies
    }

    /// Iterates over the tuple id and the word ids of each document.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &[u32])> + Clone {
        self.tuples.iter().zip(self.documents.iter()).map(|(&tuple, words)| (tuple as usize, words))
    }
}

/// Returns one more than the largest tuple id.
pub fn count_tuples(corpus: &[Language]) -> usize {
    corpus.iter().flat_map(|language| &language.tuples).max().map_or(0, |&last| last as usize + 1)
}

/// Returns the number of tokens in each tuple, summed over the languages.
pub fn compute_tuple_lengths(corpus: &[Language]) -> Vec<usize> {
    let mut lengths = vec![0; count_tuples(corpus)];
    for (tuple, words) in corpus.iter().flat_map(Language::iter) {
        lengths[tuple] += words.len();
    }
    lengths
}

//! Parallel tokenisation of the documents of one language.

use crosstopic_sparse::RaggedArray;
use rayon::prelude::*;

use crate::interner::Interner;
use crate::rules::TextVersion;
use crate::segment::Segmenter;

/// The content of one document.
pub enum Content {
    /// Raw text, to be segmented.
    Text(String),
    /// Pretokenised text.
    Tokens(Vec<String>),
    /// Pretokenised text whose tokens are delimited by ASCII white space.
    Delimited(String),
}

/// The documents of one language, as token ids.
pub struct TokenizedCorpus {
    segmenter: Segmenter,
    /// The tokens in order of first occurrence. Ids do not depend on the batch size or the thread count.
    pub distinct_tokens: Interner,
    pub documents: RaggedArray,
    /// The documents that [`Self::remove_repeats`] removed or shortened, as they were read.
    pub(crate) changed_documents: RaggedArray,
    /// For each of `documents` that was shortened, its row in `changed_documents`.
    original_rows: Vec<Option<u32>>,
}

impl TokenizedCorpus {
    pub fn new(lang: &str, version: TextVersion) -> Self {
        Self {
            segmenter: Segmenter::new(lang, version),
            distinct_tokens: Interner::default(),
            documents: RaggedArray::default(),
            changed_documents: RaggedArray::default(),
            original_rows: Vec::new(),
        }
    }

    /// Appends `documents`, segmenting them on all threads of the current pool.
    pub fn add_documents(&mut self, documents: &[Content]) {
        const CHUNKS_PER_THREAD: usize = 4;
        let chunk_size = documents.len().div_ceil(CHUNKS_PER_THREAD * rayon::current_num_threads()).max(1);
        let first_new_id = self.distinct_tokens.len() as u32;
        let chunks: Vec<_> = documents.par_chunks(chunk_size).map(|chunk| self.encode_chunk(chunk)).collect();
        for (documents, new_tokens) in chunks {
            let final_ids: Vec<u32> =
                new_tokens.iter().map(|token| self.distinct_tokens.intern(token)).collect();
            let resolve_id =
                |&id: &u32| id.checked_sub(first_new_id).map_or(id, |index| final_ids[index as usize]);
            documents.iter().for_each(|ids| self.documents.push_row(ids.iter().map(resolve_id)));
        }
    }

    /// Returns the documents of `chunk` as token ids, and the tokens that `distinct_tokens` lacks.
    ///
    /// Threads share `distinct_tokens` read-only, so new tokens get provisional ids after its last id.
    fn encode_chunk(&self, chunk: &[Content]) -> (RaggedArray, Interner) {
        let (mut documents, mut new_tokens) = (RaggedArray::default(), Interner::default());
        let first_new_id = self.distinct_tokens.len() as u32;
        for content in chunk {
            let mut push_token = |token: &str| {
                let id = self.distinct_tokens.find(token);
                documents.values.push(id.unwrap_or_else(|| first_new_id + new_tokens.intern(token)));
            };
            match content {
                Content::Text(text) => self.segmenter.segment(text, push_token),
                Content::Tokens(tokens) => tokens.iter().for_each(|token| push_token(token)),
                Content::Delimited(text) => text.split_ascii_whitespace().for_each(push_token),
            }
            documents.end_row();
        }
        (documents, new_tokens)
    }

    /// Keeps only the documents whose indices are in `kept`, in ascending order, and removes their `line_ranges`
    /// (see [`Repeats`](crate::Repeats)). Token ids do not change, so some may no longer occur.
    pub fn remove_repeats(&mut self, kept: &[u32], line_ranges: Option<&RaggedArray>) {
        let RaggedArray { offsets, values } = &mut self.documents;
        let (mut kept, mut new_offsets, mut length) = (kept.iter().peekable(), vec![0], 0);
        let mut remainder = Vec::new();
        for (document, row) in offsets.windows(2).enumerate() {
            let tokens = &values[row[0] as usize..row[1] as usize];
            let is_kept = kept.next_if_eq(&&(document as u32)).is_some();
            let bounds = line_ranges.map_or(&[][..], |ranges| ranges.row(document));
            let original_row = (!is_kept || !bounds.is_empty()).then(|| {
                self.changed_documents.push_row(tokens.iter().copied());
                self.changed_documents.row_count() as u32 - 1
            });
            if is_kept {
                remainder.clear();
                append_without_ranges(tokens, bounds, &mut remainder);
                values[length..][..remainder.len()].copy_from_slice(&remainder);
                length += remainder.len();
                new_offsets.push(length as u32);
                self.original_rows.push(original_row);
            }
        }
        values.truncate(length);
        *offsets = new_offsets;
    }

    /// Yields the documents with their repeated lines. Terms are taken from these, so that search finds a line.
    pub(crate) fn term_documents(&self) -> impl Iterator<Item = &[u32]> + Clone {
        self.select_term_rows(&self.documents, &self.changed_documents)
    }

    /// Yields a row for each of [`Self::term_documents`], given rows for `documents` and for `changed_documents`.
    pub(crate) fn select_term_rows<'a, T>(
        &'a self,
        rows: &'a RaggedArray<T>,
        changed_rows: &'a RaggedArray<T>,
    ) -> impl Iterator<Item = &'a [T]> + Clone {
        (0..rows.row_count()).map(|document| match self.original_rows.get(document) {
            Some(&Some(original_row)) => changed_rows.row(original_row as usize),
            _ => rows.row(document),
        })
    }

    /// Returns the number of distinct tokens that occur in `documents`.
    pub fn count_occurring_tokens(&self) -> usize {
        self.mark_occurring_tokens(self.documents.iter()).into_iter().filter(|&occurs| occurs).count()
    }

    /// Returns whether each distinct token occurs in `documents`.
    pub(crate) fn mark_occurring_tokens<'a>(&self, documents: impl Iterator<Item = &'a [u32]>) -> Vec<bool> {
        let mut marks = vec![false; self.distinct_tokens.len()];
        documents.flatten().for_each(|&token| marks[token as usize] = true);
        marks
    }

    /// Applies `map` to each distinct token in parallel, and returns the results by token id.
    pub(crate) fn map_distinct_tokens<T: Send>(&self, map: impl Fn(&str) -> T + Sync) -> Vec<T> {
        let ids = (0..self.distinct_tokens.len() as u32).into_par_iter().with_min_len(512);
        ids.map(|id| map(self.distinct_tokens.get(id))).collect()
    }
}

/// Appends `tokens` to `output`, except for the ranges whose start and end indices alternate in `bounds`.
pub(crate) fn append_without_ranges(tokens: &[u32], bounds: &[u32], output: &mut Vec<u32>) {
    let mut position = 0;
    for &[start, end] in bounds.as_chunks().0 {
        output.extend(&tokens[position..start as usize]);
        position = end as usize;
    }
    output.extend(&tokens[position..]);
}

/// Returns the number of times that each id below `id_count` occurs in `documents`.
pub(crate) fn count_tokens(documents: &RaggedArray, id_count: usize) -> Vec<usize> {
    let mut counts = vec![0; id_count];
    documents.values.iter().for_each(|&token| counts[token as usize] += 1);
    counts
}

/// Returns, for each id below `id_count`, the number of `documents` with a token that `ids` maps to it.
pub(crate) fn count_documents<'a>(
    documents: impl Iterator<Item = &'a [u32]>,
    ids: &[Option<u32>],
    id_count: usize,
) -> Vec<usize> {
    // Tokens without an id are counted in an extra slot, which is cheaper than an unpredictable branch.
    let slots: Vec<_> = ids.iter().map(|id| id.unwrap_or(id_count as u32)).collect();
    let mut counters = vec![(0u32, u32::MAX); id_count + 1];
    for (document, tokens) in (0..).zip(documents) {
        for &token in tokens {
            let (count, last_document) = &mut counters[slots[token as usize] as usize];
            *count += u32::from(std::mem::replace(last_document, document) != document);
        }
    }
    counters[..id_count].iter().map(|&(count, _)| count as usize).collect()
}

/// Returns, for each distinct token, whether its key occurs in fewer than `min_documents` of `documents`.
/// `keys` has an item for each distinct token. A token without a key is not rare.
pub(crate) fn find_rare_tokens<'a, 'b>(
    documents: impl Iterator<Item = &'a [u32]>,
    keys: impl ExactSizeIterator<Item = Option<&'b str>>,
    min_documents: usize,
) -> Vec<bool> {
    if min_documents <= 1 {
        return vec![false; keys.len()];
    }
    let mut interner = Interner::default();
    let ids: Vec<_> = keys.map(|key| Some(interner.intern(key?))).collect();
    let counts = count_documents(documents, &ids, interner.len());
    ids.iter().map(|id| id.is_some_and(|id| counts[id as usize] < min_documents)).collect()
}

/// Returns `documents` with each token id replaced by `new_ids[id]`. `None` removes the token.
pub(crate) fn remap_ids<'a>(
    documents: impl Iterator<Item = &'a [u32]> + Clone,
    new_ids: &[Option<u32>],
) -> RaggedArray {
    let mut encoder = DocumentEncoder::new(new_ids, documents.clone().map(<[_]>::len).sum());
    for tokens in documents {
        encoder.push_tokens(tokens);
        encoder.end_row();
    }
    encoder.finish()
}

/// Builds documents from tokens, replacing each token id by `ids[id]`. `None` removes the token.
pub(crate) struct DocumentEncoder<'a> {
    ids: &'a [Option<u32>],
    /// Only the first `length` values have been written.
    documents: RaggedArray,
    length: usize,
}

impl<'a> DocumentEncoder<'a> {
    /// `capacity` must be at least the number of tokens and ids that will be pushed.
    pub fn new(ids: &'a [Option<u32>], capacity: usize) -> Self {
        Self { ids, documents: RaggedArray { offsets: vec![0], values: vec![0; capacity] }, length: 0 }
    }

    #[inline]
    pub fn push_tokens(&mut self, tokens: &[u32]) {
        let (values, mut length) = (&mut self.documents.values[..], self.length);
        // Stop words are unpredictable, so they are overwritten instead of being skipped by a branch.
        for &token in tokens {
            let id = self.ids[token as usize];
            values[length] = id.unwrap_or(0);
            length += usize::from(id.is_some());
        }
        self.length = length;
    }

    pub fn push_id(&mut self, id: u32) {
        self.documents.values[self.length] = id;
        self.length += 1;
    }

    pub fn end_row(&mut self) {
        self.documents
            .offsets
            .push(self.length.try_into().expect("the token limit keeps offsets below 2^32"));
    }

    pub fn finish(mut self) -> RaggedArray {
        self.documents.values.truncate(self.length);
        self.documents.values.shrink_to_fit();
        self.documents
    }
}

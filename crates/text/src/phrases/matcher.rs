//! Leftmost-longest matching of phrases, and the encoding of documents with the matches.

use crosstopic_sparse::RaggedArray;
use foldhash::HashMap;

use super::{MAX_PARTS, hash_parts};
use crate::tokens::DocumentEncoder;

/// An occurrence of a phrase.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PhraseMatch {
    /// The index of the first token in its document.
    pub start: u32,
    pub token_count: u32,
    pub phrase_id: u32,
}

impl PhraseMatch {
    /// Returns the matched tokens of the `document` in which the phrase was found.
    pub fn get_tokens<'a>(&self, document: &'a [u32]) -> &'a [u32] {
        &document[self.start as usize..][..self.token_count as usize]
    }
}

/// The size of [`PhraseMatcher::prefix_filter`] in bits, as a power of two.
const FILTER_SIZE_LOG2: u32 = 19;

/// A trie of phrases, whose edges are part ids.
#[derive(Default)]
pub(crate) struct PhraseMatcher {
    /// A Bloom filter of the first two parts of each phrase. It spares most tokens the walk of the trie.
    prefix_filter: Vec<u64>,
    /// The children of the root, indexed by part id.
    first_nodes: Vec<Option<u32>>,
    /// The child for each other node and part id.
    children: HashMap<(u32, u32), u32>,
    /// The phrase that ends at each node.
    phrase_ids: Vec<Option<u32>>,
}

impl PhraseMatcher {
    pub fn is_empty(&self) -> bool {
        self.phrase_ids.is_empty()
    }

    /// Adds a phrase, unless it has fewer than 2 or more than [`MAX_PARTS`] parts, or is present already.
    pub fn insert(&mut self, parts: &[u32], phrase_id: u32) {
        if !(2..=MAX_PARTS).contains(&parts.len()) {
            return;
        }
        let Self { prefix_filter, first_nodes, children, phrase_ids } = self;
        let (filter_index, mask) = locate_prefix(parts[0], parts[1]);
        prefix_filter.resize((1 << FILTER_SIZE_LOG2) / 64, 0);
        prefix_filter[filter_index] |= mask;
        let mut create_node = || {
            phrase_ids.push(None);
            phrase_ids.len() as u32 - 1
        };
        first_nodes.resize(first_nodes.len().max(parts[0] as usize + 1), None);
        let mut node = *first_nodes[parts[0] as usize].get_or_insert_with(&mut create_node);
        for &part in &parts[1..] {
            node = *children.entry((node, part)).or_insert_with(&mut create_node);
        }
        phrase_ids[node as usize].get_or_insert(phrase_id);
    }

    /// Returns a row of matches for each document, in text order and without overlaps. `part_by_token` has
    /// the part id of each token id.
    pub fn find_matches(
        &self,
        documents: &RaggedArray,
        part_by_token: &[Option<u32>],
    ) -> RaggedArray<PhraseMatch> {
        if self.is_empty() {
            return RaggedArray { offsets: vec![0; documents.offsets.len()], values: Vec::new() };
        }
        let get_part = |token: u32| part_by_token[token as usize].unwrap_or(u32::MAX);
        let (mut matches, mut starts) = (RaggedArray::default(), Vec::new());
        for tokens in documents.iter() {
            starts.resize(starts.len().max(tokens.len()), 0);
            let (mut start_count, mut previous) = (0, tokens.first().map_or(0, |&token| get_part(token)));
            for (start, &token) in tokens.iter().skip(1).enumerate() {
                let part = get_part(token);
                let (filter_index, mask) = locate_prefix(std::mem::replace(&mut previous, part), part);
                starts[start_count] = start;
                start_count += usize::from(self.prefix_filter[filter_index] & mask != 0);
            }
            let mut end = 0;
            for &start in &starts[..start_count] {
                if start >= end
                    && let Some((token_count, phrase_id)) = self.find_longest(&tokens[start..], part_by_token)
                {
                    matches.values.push(PhraseMatch { start: start as u32, token_count, phrase_id });
                    end = start + token_count as usize;
                }
            }
            matches.end_row();
        }
        matches
    }

    /// Returns the token count and the id of the longest phrase with which `tokens` start.
    fn find_longest(&self, tokens: &[u32], part_by_token: &[Option<u32>]) -> Option<(u32, u32)> {
        let mut node = (*self.first_nodes.get(part_by_token[tokens[0] as usize]? as usize)?)?;
        let mut longest = None;
        for (token_count, &token) in (2..).zip(&tokens[1..]) {
            let child = part_by_token[token as usize].and_then(|part| self.children.get(&(node, part)));
            let Some(&child) = child else { break };
            node = child;
            longest = self.phrase_ids[node as usize].map(|id| (token_count, id)).or(longest);
        }
        longest
    }
}

/// Returns the index into [`PhraseMatcher::prefix_filter`] and the bit mask for two adjacent parts.
#[inline]
fn locate_prefix(first: u32, second: u32) -> (usize, u64) {
    let bit = hash_parts(first, second, FILTER_SIZE_LOG2);
    (bit / 64, 1 << (bit % 64))
}

/// What an encoded document has in the position of a phrase.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PhraseMode {
    /// Only the phrase, for looking up a dictionary entry.
    ReplaceWords,
    /// The phrase and its words, as topics and search count them.
    KeepWords,
}

/// Returns `documents` with each token id replaced by `ids[id]`, and with the phrases of their matches. An id of
/// `None` removes the token.
pub(crate) fn encode_documents<'a>(
    documents: impl Iterator<Item = (&'a [u32], &'a [PhraseMatch])> + Clone,
    ids: &[Option<u32>],
    mode: PhraseMode,
) -> RaggedArray {
    let capacity = documents.clone().map(|(tokens, matches)| tokens.len() + matches.len()).sum();
    let mut encoder = DocumentEncoder::new(ids, capacity);
    for (tokens, matches) in documents {
        let mut position = 0;
        for &PhraseMatch { start, token_count, phrase_id } in matches {
            encoder.push_tokens(&tokens[position..start as usize]);
            encoder.push_id(phrase_id);
            position = (start + if mode == PhraseMode::ReplaceWords { token_count } else { 0 }) as usize;
        }
        encoder.push_tokens(&tokens[position..]);
        encoder.end_row();
    }
    encoder.finish()
}

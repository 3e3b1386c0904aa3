//! Statistical detection of collocations.
//!
//! A candidate is two words that are adjacent, or have only connectors such as `de la` between them. It is a
//! collocation if it recurs in enough documents and has a high normalised pointwise mutual information
//! (Bouma 2009), `NPMI = ln(p(a, b) / (p(a) p(b))) / -ln p(a, b)`. Two collocations that share a word, and
//! mostly occur together, also form a collocation of three words.

use std::hash::{BuildHasher, Hasher};
use std::hint::select_unpredictable;

use crosstopic_sparse::{RaggedArray, ln};
use foldhash::{HashMap, HashSet};

use super::hash_parts;

const MIN_NPMI: f64 = 0.5;
/// A collocation has at least this fraction of the tokens of its rarer word. In a large corpus, NPMI alone
/// accepts words that merely share a subject.
const MIN_WORD_FRACTION: f64 = 0.1;
/// A collocation of three words has at least this fraction of the occurrences of its rarer pair.
const MIN_PAIR_FRACTION: f64 = 0.6;
/// Enough for `de l'`, in which the apostrophe is a token.
const MAX_CONNECTORS: usize = 3;
/// A clause, the tokens between two boundaries, that has this many tokens recurs only by being copied. Its copies are
/// no evidence of collocations, which would reveal its word order.
const MIN_COPIED_CLAUSE_TOKENS: usize = 8;

/// How a token can take part in a collocation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Word,
    /// A function word, which can be only inside a collocation.
    Connector,
    /// A connector that is valid only after another, as the apostrophe of an elision is.
    Elision,
    /// A function word that may also be a syllable of a compound, and so can pair with an adjacent word.
    Syllable,
    /// Punctuation, a number, or a stop word that must not be stored.
    Boundary,
}

/// The part id and the role of a distinct token.
#[derive(Clone, Copy)]
pub(super) struct TokenPart {
    pub part: u32,
    pub role: Role,
}

/// An occurrence of a candidate: the indices of its first and last token, among the tokens of all documents.
#[derive(Clone, Copy)]
struct Occurrence {
    first: u32,
    last: u32,
}

/// The part ids of a candidate, padded with `NO_PART`.
type Pair = [u32; MAX_CONNECTORS + 2];
const NO_PART: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
pub(crate) struct Frequency {
    pub token_count: usize,
    pub document_count: usize,
    /// One more than the index of the last document that was counted.
    document_end: usize,
}

impl Frequency {
    /// Counts an occurrence. Documents must be visited in ascending order.
    pub fn add_occurrence(&mut self, document: usize) {
        self.token_count += 1;
        self.document_count +=
            usize::from(std::mem::replace(&mut self.document_end, document + 1) <= document);
    }
}

/// Returns the part ids of each collocation that occurs in at least `min_documents` documents, in no
/// particular order. `token_parts` and `token_counts` have an item for each distinct token.
pub(super) fn find_collocations(
    documents: &RaggedArray,
    token_parts: &[TokenPart],
    token_counts: &[usize],
    part_count: usize,
    min_documents: usize,
) -> Vec<Vec<u32>> {
    let (mut part_counts, mut word_count) = (vec![0.0; part_count], 0.0);
    for (&TokenPart { part, role }, &count) in token_parts.iter().zip(token_counts) {
        part_counts[part as usize] += count as f64;
        word_count += if role == Role::Word { count as f64 } else { 0.0 };
    }
    let is_collocation = |pair: &Pair, frequency: &Frequency| {
        let parts = trim_padding(pair);
        let [first_count, last_count] = [0, parts.len() - 1].map(|index| part_counts[parts[index] as usize]);
        let count = frequency.token_count as f64;
        frequency.document_count >= min_documents
            && count >= MIN_WORD_FRACTION * first_count.min(last_count)
            && ln(count * word_count / (first_count * last_count)) >= MIN_NPMI * ln(word_count / count)
    };

    let scanner = PairScanner { documents, token_parts };
    let mut occurrences = scanner.list_occurrences();
    scanner.remove_infrequent(&mut occurrences, &part_counts, word_count, min_documents);
    let mut pairs = scanner.count_pairs(&occurrences);
    pairs.retain(|pair, frequency| is_collocation(pair, frequency));
    occurrences.retain(|&occurrence| pairs.contains_key(&scanner.get_pair(occurrence)));

    let mut triples = scanner.count_triples(&occurrences);
    triples.retain(|triple, frequency| {
        let pair_count = pairs[&triple[0]].token_count.min(pairs[&triple[1]].token_count);
        frequency.token_count as f64 >= MIN_PAIR_FRACTION * pair_count as f64
    });

    scanner.remove_copies(&mut occurrences);
    let mut pairs = scanner.count_pairs(&occurrences);
    pairs.retain(|_, frequency| frequency.document_count >= min_documents);
    let triples = scanner.count_triples(&occurrences).into_iter().filter(|(triple, frequency)| {
        frequency.document_count >= min_documents && triples.contains_key(triple)
    });
    let triples =
        triples.map(|([left, right], _)| [trim_padding(&left), &trim_padding(&right)[1..]].concat());
    triples.chain(pairs.keys().map(|pair| trim_padding(pair).to_vec())).collect()
}

fn trim_padding(pair: &Pair) -> &[u32] {
    &pair[..pair.iter().position(|&part| part == NO_PART).unwrap_or(pair.len())]
}

struct PairScanner<'a> {
    documents: &'a RaggedArray,
    token_parts: &'a [TokenPart],
}

impl PairScanner<'_> {
    #[inline]
    fn get_part(&self, index: u32) -> u32 {
        self.token_parts[self.documents.values[index as usize] as usize].part
    }

    fn get_pair(&self, Occurrence { first, last }: Occurrence) -> Pair {
        let mut pair = [NO_PART; _];
        pair.iter_mut().zip(first..last + 1).for_each(|(part, index)| *part = self.get_part(index));
        pair
    }

    /// Returns the occurrences of all candidates, in order of their last token.
    fn list_occurrences(&self) -> Vec<Occurrence> {
        let roles: Vec<_> = self.token_parts.iter().map(|token| token.role).collect();
        let (mut occurrences, mut buffer) = (Vec::new(), Vec::new());
        for (tokens, &offset) in self.documents.iter().zip(&self.documents.offsets) {
            buffer.resize(buffer.len().max(tokens.len()), Occurrence { first: 0, last: 0 });
            // `distance` is the number of tokens since the last word, if only connectors have followed it.
            const NO_WORD: u32 = MAX_CONNECTORS as u32 + 2;
            let (mut count, mut distance, mut previous_role) = (0, NO_WORD, Role::Boundary);
            // Roles are unpredictable, so the loop has no branches: it overwrites what is no candidate.
            for (last, &token) in (offset..).zip(tokens) {
                let role = roles[token as usize];
                let is_compound = (previous_role == Role::Word) & (role == Role::Syllable)
                    | (previous_role == Role::Syllable) & (role == Role::Word);
                let first = last.wrapping_sub(select_unpredictable(is_compound, 1, distance));
                buffer[count] = Occurrence { first, last };
                count += usize::from(is_compound | (role == Role::Word) & (distance < NO_WORD));
                let is_boundary =
                    (role == Role::Boundary) | (role == Role::Elision) & (previous_role != Role::Connector);
                distance = select_unpredictable(is_boundary, NO_WORD, NO_WORD.min(distance + 1));
                distance = select_unpredictable(role == Role::Word, 1, distance);
                previous_role = role;
            }
            occurrences.extend_from_slice(&buffer[..count]);
        }
        occurrences
    }

    /// Removes most occurrences of the candidates that are too infrequent for collocations, and no others, by an
    /// upper bound on their counts: a count-min sketch with one row of saturating counters.
    fn remove_infrequent(
        &self,
        occurrences: &mut Vec<Occurrence>,
        part_counts: &[f64],
        word_count: f64,
        min_documents: usize,
    ) {
        let bit_count = occurrences.len().max(2).ilog2();
        let mut sketch = vec![0u8; 1 << bit_count];
        for &Occurrence { first, last } in occurrences.iter() {
            let counter = &mut sketch[hash_parts(self.get_part(first), self.get_part(last), bit_count)];
            *counter = counter.saturating_add(1);
        }
        // A pair reaches `MIN_NPMI` when its count reaches the product of the factors of its parts. The margin
        // covers rounding, so the collocations do not depend on the platform's `powf`.
        const MARGIN: f64 = 0.99;
        let scale = word_count.powf((MIN_NPMI - 1.0) / 2.0);
        let compute_factor = |count: &f64| (MARGIN * (scale * count).powf(1.0 / (1.0 + MIN_NPMI))) as f32;
        let factors: Vec<_> = part_counts.iter().map(compute_factor).collect();
        let mut kept_count = 0;
        for index in 0..occurrences.len() {
            let occurrence = occurrences[index];
            let (first, last) = (self.get_part(occurrence.first), self.get_part(occurrence.last));
            let bound = sketch[hash_parts(first, last, bit_count)];
            let is_frequent = (usize::from(bound) >= min_documents)
                & (f32::from(bound) >= factors[first as usize] * factors[last as usize]);
            occurrences[kept_count] = occurrence;
            // A repeated word, as in "ha ha", is no term.
            kept_count += usize::from((is_frequent | (bound == u8::MAX)) & (first != last));
        }
        occurrences.truncate(kept_count);
    }

    /// Yields each of `occurrences` with the index of its document.
    fn attach_documents(&self, occurrences: &[Occurrence]) -> impl Iterator<Item = (usize, Occurrence)> {
        let mut document = 0;
        occurrences.iter().map(move |&occurrence| {
            while self.documents.offsets[document + 1] <= occurrence.last {
                document += 1;
            }
            (document, occurrence)
        })
    }

    /// Removes the occurrences that are in a copy of an earlier long clause.
    fn remove_copies(&self, occurrences: &mut Vec<Occurrence>) {
        let RaggedArray { offsets, values } = self.documents;
        let is_boundary = |&token: &u32| self.token_parts[token as usize].role == Role::Boundary;
        let (mut clause_hashes, mut clause_end, mut is_copy) = (HashSet::default(), 0, false);
        let is_original = |&(document, Occurrence { first, .. }): &(usize, Occurrence)| {
            if first as usize >= clause_end {
                let tokens = &values[offsets[document] as usize..offsets[document + 1] as usize];
                let (before, after) = tokens.split_at((first - offsets[document]) as usize);
                let start = before.iter().rposition(is_boundary).map_or(0, |index| index + 1);
                clause_end = first as usize + after.iter().position(is_boundary).unwrap_or(after.len());
                let clause = &values[offsets[document] as usize + start..clause_end];
                let mut hasher = foldhash::fast::FixedState::default().build_hasher();
                clause.iter().for_each(|&token| hasher.write_u32(self.token_parts[token as usize].part));
                is_copy = clause.len() >= MIN_COPIED_CLAUSE_TOKENS && !clause_hashes.insert(hasher.finish());
            }
            !is_copy
        };
        *occurrences = self
            .attach_documents(occurrences)
            .filter(is_original)
            .map(|(_, occurrence)| occurrence)
            .collect();
    }

    fn count_pairs(&self, occurrences: &[Occurrence]) -> HashMap<Pair, Frequency> {
        let mut pairs = HashMap::<_, Frequency>::default();
        for (document, occurrence) in self.attach_documents(occurrences) {
            pairs.entry(self.get_pair(occurrence)).or_default().add_occurrence(document);
        }
        pairs
    }

    /// Counts the consecutive `occurrences` in which the last word of one is the first word of the other.
    fn count_triples(&self, occurrences: &[Occurrence]) -> HashMap<[Pair; 2], Frequency> {
        let mut triples = HashMap::<_, Frequency>::default();
        for ((document, left), &right) in self.attach_documents(occurrences).zip(occurrences.iter().skip(1)) {
            if left.last == right.first {
                triples
                    .entry([self.get_pair(left), self.get_pair(right)])
                    .or_default()
                    .add_occurrence(document);
            }
        }
        triples
    }
}

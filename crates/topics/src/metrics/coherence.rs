//! Topic coherence: the normalized pointwise mutual information (NPMI) of top words, estimated from
//! their document co-occurrence in a reference corpus.

use crosstopic_sparse::{RaggedArray, ln};
use rayon::prelude::*;

use super::compute_mean;

/// The reference documents that contain one word.
#[derive(Clone)]
struct DocumentSet {
    /// Bit `d` is set if document `d` is in the set.
    bits: Vec<u64>,
    len: u32,
}

impl DocumentSet {
    fn insert(&mut self, document: usize) {
        let (block, mask) = (&mut self.bits[document / 64], 1 << (document % 64));
        self.len += u32::from(*block & mask == 0);
        *block |= mask;
    }

    fn intersection_len(&self, other: &Self) -> u32 {
        self.bits.iter().zip(&other.bits).map(|(a, b)| (a & b).count_ones()).sum()
    }
}

/// The occurrences of one language's top words in its reference documents.
pub struct WordOccurrences {
    document_count: usize,
    /// One set for each distinct top word.
    sets: Vec<DocumentSet>,
    /// For each topic, the index in `sets` of each top word.
    topics: RaggedArray,
}

impl WordOccurrences {
    /// `top_words` has a row of word ids for each topic, and `documents` one for each document.
    pub fn new(top_words: &RaggedArray, documents: &RaggedArray) -> Self {
        let mut distinct_words = top_words.values.clone();
        distinct_words.sort_unstable();
        distinct_words.dedup();
        let mut set_indices = vec![None; distinct_words.last().map_or(0, |&word| word as usize + 1)];
        for (index, &word) in (0..).zip(&distinct_words) {
            set_indices[word as usize] = Some(index);
        }
        let get_set_index = |&word: &u32| *set_indices.get(word as usize)?;

        let document_count = documents.row_count();
        let empty_set = DocumentSet { bits: vec![0; document_count.div_ceil(64)], len: 0 };
        let mut sets = vec![empty_set; distinct_words.len()];
        for (document, words) in documents.iter().enumerate() {
            words.iter().filter_map(get_set_index).for_each(|index| sets[index as usize].insert(document));
        }
        let topics = top_words.iter().map(|words| words.iter().filter_map(get_set_index)).collect();
        Self { document_count, sets, topics }
    }

    fn topic_sets(&self, topic: usize) -> impl Iterator<Item = &DocumentSet> {
        self.topics.row(topic).iter().map(|&index| &self.sets[index as usize])
    }

    fn map_topics(&self, score_topic: impl Fn(usize) -> f64 + Sync + Send) -> Vec<f64> {
        (0..self.topics.row_count()).into_par_iter().map(score_topic).collect()
    }
}

/// Returns each topic's mean NPMI over the unordered pairs of its top words.
///
/// `never_together` is the score of two words that both occur, but never in the same document.
pub fn compute_npmi(words: &WordOccurrences, never_together: f64) -> Vec<f64> {
    words.map_topics(|topic| compute_topic_npmi(words, topic, never_together))
}

/// Like [`compute_npmi`] with a `never_together` of 0, but on one thread, and only where there is evidence: a topic
/// has a score if at least two and at least half of its words occur in `min_documents` documents each.
pub fn estimate_npmi(words: &WordOccurrences, min_documents: u32) -> Vec<Option<f64>> {
    let estimate = |topic| {
        let attested_count = words.topic_sets(topic).filter(|set| set.len >= min_documents).count();
        let has_evidence = attested_count >= words.topics.row(topic).len().div_ceil(2).max(2);
        has_evidence.then(|| compute_topic_npmi(words, topic, 0.0))
    };
    (0..words.topics.row_count()).map(estimate).collect()
}

fn compute_topic_npmi(words: &WordOccurrences, topic: usize, never_together: f64) -> f64 {
    let pairs = words
        .topic_sets(topic)
        .enumerate()
        .flat_map(|(rank, a)| words.topic_sets(topic).skip(rank + 1).map(move |b| (a, b)));
    compute_mean(pairs.map(|(a, b)| score_pair(a, b, words.document_count, never_together)))
}

/// Returns each topic's cross-lingual NPMI: the mean over the pairs with one top word from each
/// language. Document `d` of `first` must be linked to document `d` of `second`.
pub fn compute_cnpmi(first: &WordOccurrences, second: &WordOccurrences, never_together: f64) -> Vec<f64> {
    assert_eq!(first.document_count, second.document_count, "linked documents come in pairs");
    first.map_topics(|topic| {
        compute_mean(first.topic_sets(topic).map(|a| {
            compute_mean(
                second.topic_sets(topic).map(|b| score_pair(a, b, first.document_count, never_together)),
            )
        }))
    })
}

/// Returns the fraction of the top words, pooled over topics and `languages`, that occur at all.
pub fn compute_coverage(languages: &[&WordOccurrences]) -> f64 {
    let sets = languages
        .iter()
        .flat_map(|words| words.topics.values.iter().map(|&index| &words.sets[index as usize]));
    compute_mean(sets.map(|set| f64::from(set.len > 0)))
}

/// Returns `ln(p_ab / (p_a*p_b)) / -ln p_ab`: Hao and Paul's eq. 15, with the minus sign that it
/// lacks. A word that never occurs scores 0, and two words that are in every document score 1.
fn score_pair(a: &DocumentSet, b: &DocumentSet, document_count: usize, never_together: f64) -> f64 {
    if a.len == 0 || b.len == 0 {
        return 0.0;
    }
    let (joint, total) = (f64::from(a.intersection_len(b)), document_count as f64);
    if joint == 0.0 {
        never_together
    } else if joint == total {
        1.0
    } else {
        ln(joint * total / (f64::from(a.len) * f64::from(b.len))) / ln(total / joint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find_occurrences(top_words: &[&[u32]], documents: &[&[u32]]) -> WordOccurrences {
        let to_ragged = |rows: &[&[u32]]| rows.iter().map(|row| row.iter().copied()).collect();
        WordOccurrences::new(&to_ragged(top_words), &to_ragged(documents))
    }

    #[test]
    fn inseparable_independent_disjoint_and_absent_words_have_their_defined_scores() {
        let documents: [&[u32]; 4] = [&[0, 1, 2, 0], &[0, 1], &[2, 3], &[3, 9]];
        let words = find_occurrences(&[&[0, 1], &[0, 2], &[0, 3], &[0, 4], &[]], &documents);
        assert_eq!(compute_npmi(&words, -1.0), [1.0, 0.0, -1.0, 0.0, 0.0]);
        assert_eq!(compute_coverage(&[&words]), 7.0 / 8.0);
        assert_eq!(estimate_npmi(&words, 2), [Some(1.0), Some(0.0), Some(0.0), None, None]);
    }

    #[test]
    fn cnpmi_matches_the_definition_across_bitset_blocks() {
        // Of 150 linked pairs, word 0 is in every second document and word 7 in every sixth.
        let create_documents = |word: &'static [u32], period: usize| -> Vec<&[u32]> {
            (0..150).map(|document| if document % period == 0 { word } else { &[] }).collect()
        };
        let first = find_occurrences(&[&[0]], &create_documents(&[0], 2));
        let second = find_occurrences(&[&[7, 8]], &create_documents(&[7], 6));
        let expected = (2_f64.ln() / 6_f64.ln() + 0.0) / 2.0;
        assert!((compute_cnpmi(&first, &second, 0.0)[0] - expected).abs() < 1e-15);
    }
}

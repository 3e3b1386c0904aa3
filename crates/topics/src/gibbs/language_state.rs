//! The part of the sampler's state that belongs to one language: its tokens and its word counts.

use std::time::Instant;

use crosstopic_sparse::CsrMatrix;
use fearless_simd::Level;
use rayon::prelude::*;

use super::document_transfer::DocumentTransfer;
use super::partition::{
    WordLocation, choose_partition_count, locate_words, partition_tokens, partition_tuples, partition_words,
};
use super::totals::TopicTotals;
use super::vocabulary_slice::{VocabularySlice, WordCounts};
use super::word_transfer::{TreeHalf, WORDS_PER_NODE, iterate_incoming_counts};
use super::{DiagonalStats, Kernel, Settings};
use crate::corpus::Language;
use crate::random::Random;

pub struct LanguageState {
    beta: f64,
    /// The prior of each word as a multiple of beta: 1 without translations, else 2 for each VOCLINK path.
    prior_scales: Vec<f32>,
    /// The sum of the priors of all words.
    prior_sum: f32,
    /// Document group `g` holds the tuples `group_bounds[g]..group_bounds[g + 1]`.
    pub group_bounds: Vec<usize>,
    pub slices: Vec<VocabularySlice>,
    word_locations: Vec<WordLocation>,
    /// `n_lk`
    pub topic_totals: Vec<i32>,
}

impl LanguageState {
    /// Partitions `language` into blocks. Its tokens have no topics until [`Self::assign_topics`].
    /// `list_capacities` has, for each word, an upper bound on its topics with a nonzero count.
    pub fn new(
        language: &Language,
        tuple_count: usize,
        tree_halves: &[TreeHalf],
        list_capacities: &[usize],
        settings: &Settings,
    ) -> Self {
        let topic_count = settings.topic_count;
        let kernel = (settings.kernel)
            .unwrap_or_else(|| Kernel::choose(language.token_count(), topic_count, !tree_halves.is_empty()));
        let partition_count =
            settings.partition_count.unwrap_or_else(|| choose_partition_count(language, topic_count));
        let group_bounds = partition_tuples(language, tuple_count, partition_count);
        let slice_words = partition_words(&language.count_words(), partition_count);
        let word_locations = locate_words(&slice_words, language.vocabulary_size);

        let mut blocks_by_group: Vec<_> = (group_bounds.par_windows(2))
            .map(|bounds| partition_tokens(language, bounds[0]..bounds[1], &word_locations, partition_count))
            .map(Vec::into_iter)
            .collect();
        let blocks_by_slice: Vec<Vec<_>> = (0..partition_count)
            .map(|_| blocks_by_group.iter_mut().flat_map(Iterator::next).collect())
            .collect();
        let slices = (slice_words.into_par_iter().zip(blocks_by_slice))
            .map(|(words, blocks)| VocabularySlice::new(kernel, topic_count, words, list_capacities, blocks))
            .collect();

        let count_paths = |word| tree_halves.iter().map(|half| half.partner_paths(word).len()).sum::<usize>();
        let prior_scales = (0..language.vocabulary_size)
            .map(|word| (WORDS_PER_NODE * count_paths(word)).max(1) as f32)
            .collect();
        let topic_totals = vec![0; topic_count];
        let mut state = Self {
            beta: 0.0,
            prior_scales,
            prior_sum: 0.0,
            group_bounds,
            slices,
            word_locations,
            topic_totals,
        };
        state.set_beta(settings.beta);
        state
    }

    /// Assigns the initial `topics`, in the order of [`Self::tokens`], and counts them.
    pub fn assign_topics(&mut self, topics: Vec<u16>) {
        let tokens = self.slices.iter_mut().flat_map(|slice| slice.blocks.iter_mut().flatten());
        for (token, topic) in tokens.zip(topics) {
            token.topic = topic;
            self.topic_totals[usize::from(topic)] += 1;
        }
        self.slices.par_iter_mut().for_each(VocabularySlice::count_tokens);
    }

    pub fn partition_count(&self) -> usize {
        self.slices.len()
    }

    pub fn vocabulary_size(&self) -> usize {
        self.word_locations.len()
    }

    /// Returns whether the language uses the dense kernel.
    pub fn is_dense(&self) -> bool {
        matches!(self.slices[0].counts, WordCounts::Dense(_))
    }

    pub fn beta(&self) -> f64 {
        self.beta
    }

    pub fn set_beta(&mut self, beta: f64) {
        self.beta = beta;
        self.prior_sum = (beta * self.prior_scales.iter().map(|&scale| f64::from(scale)).sum::<f64>()) as f32;
        for slice in &mut self.slices {
            slice.word_priors =
                slice.word_ids.iter().map(|&word| beta as f32 * self.prior_scales[word as usize]).collect();
        }
    }

    /// Returns a copy of the topic totals, with the reciprocals that the word factor needs.
    pub fn copy_totals(&self) -> TopicTotals {
        TopicTotals::new(&self.topic_totals, self.prior_sum)
    }

    /// Adds `sign` (1 or -1) times the topic counts of each word's translations to the word-topic counts.
    /// `incoming` pairs each of the language's tree halves with the counts that its partner transfers.
    pub fn add_transferred_counts(&mut self, incoming: &[(&TreeHalf, &CsrMatrix)], sign: f32) {
        if incoming.is_empty() {
            return;
        }
        self.slices.par_iter_mut().for_each(|VocabularySlice { word_ids, counts, .. }| {
            for (index, word) in word_ids.iter().map(|&word| word as usize).enumerate() {
                if incoming.iter().any(|(half, _)| half.partner_paths(word).len() > 0) {
                    let transferred = iterate_incoming_counts(incoming, word);
                    counts.add(index, transferred.map(|(topic, count)| (topic, sign * count)));
                }
            }
        });
        for (_, incoming_counts) in incoming {
            for (&topic, count) in incoming_counts.columns.iter().zip(&incoming_counts.values) {
                self.topic_totals[topic as usize] += (sign * count) as i32;
            }
        }
    }

    /// Adds `sign` (1 or -1) times `pseudo_counts`, a words x topics matrix, to the word-topic counts.
    pub fn add_pseudo_counts(&mut self, pseudo_counts: &CsrMatrix, sign: f32) {
        for (word, &WordLocation { slice, index }) in self.word_locations.iter().enumerate() {
            let counts = pseudo_counts.row(word).map(|(topic, count)| (topic, sign * count));
            if counts.len() > 0 {
                self.slices[slice as usize].counts.add(index as usize, counts);
            }
        }
        for (&topic, count) in pseudo_counts.columns.iter().zip(&pseudo_counts.values) {
            self.topic_totals[topic as usize] += (sign * count) as i32;
        }
    }

    /// Calls `visit` with each topic in which `word` occurs and with its count, in topic order.
    #[inline]
    pub fn for_each_nonzero(&self, word: usize, visit: impl FnMut(usize, u32)) {
        let WordLocation { slice, index } = self.word_locations[word];
        self.slices[slice as usize].counts.for_each_nonzero(index as usize, visit);
    }

    /// Sweeps the block of slice `s` and group `(s + diagonal) % P`, for every `s` in parallel. Each block
    /// updates a private copy of the topic totals, and the differences are summed at the end.
    pub fn sweep_diagonal(
        &mut self,
        level: Level,
        diagonal: usize,
        mut groups: Vec<impl DocumentTransfer + Send>,
        create_random: impl Fn(usize) -> Random + Sync,
    ) -> DiagonalStats {
        let partition_count = self.partition_count();
        groups.rotate_left(diagonal);
        let sweep_block = |(index, (slice, documents)): (usize, (&mut VocabularySlice, _))| {
            let (group, start) = ((index + diagonal) % partition_count, Instant::now());
            let mut totals = TopicTotals::new(&self.topic_totals, self.prior_sum);
            slice.sweep_block(level, group, documents, &mut totals, &mut create_random(index));
            if diagonal + 1 == partition_count {
                slice.counts.compact();
            }
            (totals.counts, slice.blocks[group].len(), start.elapsed())
        };
        let blocks = self.slices.par_iter_mut().zip(groups).enumerate().with_max_len(1);
        let (block_totals, block_sizes, block_times): (Vec<_>, Vec<_>, Vec<_>) =
            blocks.map(sweep_block).collect::<Vec<_>>().into_iter().collect();
        for (topic, total) in self.topic_totals.iter_mut().enumerate() {
            *total += block_totals.iter().map(|totals| totals[topic] - *total).sum::<i32>();
        }
        DiagonalStats { token_count: block_sizes.iter().sum(), block_times }
    }

    /// Iterates over the tuple id, word id and topic of every token, in block order.
    pub fn tokens(&self) -> impl Iterator<Item = (usize, u32, u16)> {
        self.slices.iter().flat_map(|slice| {
            slice.blocks.iter().zip(&self.group_bounds).flat_map(|(block, first_tuple)| {
                let word_ids = &slice.word_ids;
                block.iter().map(move |token| {
                    (first_tuple + token.document as usize, word_ids[token.word as usize], token.topic)
                })
            })
        })
    }

    /// Returns the indices of [`Self::tokens`] sorted by tuple and then by word. This canonical order
    /// depends on neither the kernel nor the partition count.
    pub fn compute_canonical_order(&self) -> Vec<u32> {
        let mut keys: Vec<_> =
            self.tokens().zip(0..).map(|((tuple, word, _), index)| (tuple as u32, word, index)).collect();
        keys.par_sort_unstable();
        keys.iter().map(|&(_, _, index)| index).collect()
    }

    /// Returns the topic of each token, in canonical order.
    pub fn canonical_assignments(&self) -> Vec<u16> {
        let topics: Vec<_> = self.tokens().map(|(_, _, topic)| topic).collect();
        self.compute_canonical_order().iter().map(|&index| topics[index as usize]).collect()
    }

    /// Returns the topic of each token, in text order. Blocks store no text positions: the occurrences of
    /// a word in a document are exchangeable, so they receive their topics in block order.
    pub fn assignments(&self, language: &Language) -> Vec<u16> {
        let (offsets, words) = (&language.documents.offsets, &language.documents.values);
        let mut documents: Vec<usize> = (0..language.tuples.len()).collect();
        documents.sort_by_key(|&document| language.tuples[document]);
        let positions = documents.into_iter().flat_map(|document| {
            let mut positions: Vec<u32> = (offsets[document]..offsets[document + 1]).collect();
            positions.sort_by_key(|&position| words[position as usize]);
            positions
        });
        scatter(positions, &self.canonical_assignments())
    }

    /// Returns the current counts as a words x topics matrix.
    pub fn word_topic_counts(&self) -> CsrMatrix {
        let mut counts = CsrMatrix::default();
        for word in 0..self.vocabulary_size() {
            self.for_each_nonzero(word, |topic, count| counts.push(topic, count as f32));
            counts.end_row();
        }
        counts
    }
}

/// Returns the permutation of `topics` in which `topics[i]` is at `indices[i]`.
pub fn scatter(indices: impl IntoIterator<Item = u32>, topics: &[u16]) -> Vec<u16> {
    let mut permuted = vec![0; topics.len()];
    indices.into_iter().zip(topics).for_each(|(index, &topic)| permuted[index as usize] = topic);
    permuted
}

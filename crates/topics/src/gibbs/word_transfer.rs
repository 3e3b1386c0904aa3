//! VOCLINK: a Dirichlet tree over two languages, with an inner node for each pair of translations.
//!
//! A word has one path from the root through each of its nodes. A node holds one word of each language,
//! so the weight of a path is `(tokens on the path + incoming tokens + 2*beta) / R_lk`. Incoming tokens are
//! the other language's tokens in the node, and `R_lk` is the total at the root. The sum over the paths of
//! word `w` is
//!
//! ```text
//! wordFactor_k = (n_lwk + incoming_wk + 2*beta*pathCount_w) / R_lk
//! ```
//!
//! This is the word factor of LDA with additional counts, and it does not depend on the paths of the
//! word's own tokens. So the kernels sample topics unchanged, with the incoming counts temporarily added,
//! and the paths are sampled afterwards, conditional on the topics.

use std::mem;

use crosstopic_sparse::CsrMatrix;
use rayon::prelude::*;

use super::WordPairs;
use super::language_state::LanguageState;
use crate::corpus::Language;
use crate::random::Random;

/// Each word in a node adds beta to the node's prior.
pub const WORDS_PER_NODE: usize = 2;

/// The trees of all language pairs. With more than two languages, a token takes one path in each tree of
/// its language, and a word's incoming counts are summed over those trees.
pub struct Forest {
    /// For each language, its half of each tree that it belongs to.
    pub halves: Vec<Vec<TreeHalf>>,
}

impl Forest {
    pub fn new(corpus: &[Language], word_pairs: Vec<WordPairs>) -> Self {
        let mut halves: Vec<_> = corpus.iter().map(|_| Vec::new()).collect();
        for WordPairs { languages: [source, target], pairs } in word_pairs {
            let (mut forward, mut backward) =
                (pairs.clone(), pairs.transposed(corpus[target].vocabulary_size));
            // Replace each word id in the columns by the index of the same pair in the other matrix.
            let mut cursors = backward.offsets.clone();
            for (path, column) in forward.columns.iter_mut().enumerate() {
                let partner_path = &mut cursors[*column as usize];
                (backward.columns[*partner_path as usize], *column) = (path as u32, *partner_path);
                *partner_path += 1;
            }
            halves[source].push(TreeHalf::new(target, forward));
            halves[target].push(TreeHalf::new(source, backward));
        }
        Self { halves }
    }

    /// Returns each tree half of `language` with its incoming counts, which are its partner's outgoing ones.
    pub fn list_incoming(&self, language: usize) -> Vec<(&TreeHalf, &CsrMatrix)> {
        let find_incoming = |half: &TreeHalf| {
            let partner_half = self.halves[half.partner].iter().find(|other| other.partner == language);
            &partner_half.expect("a tree has two halves").outgoing_counts
        };
        self.halves[language].iter().map(|half| (half, find_incoming(half))).collect()
    }

    /// Returns `incoming_wk` of `language` as a words x topics matrix.
    pub fn sum_incoming_counts(
        &self,
        language: usize,
        vocabulary_size: usize,
        topic_count: usize,
    ) -> CsrMatrix {
        let incoming = self.list_incoming(language);
        let mut sums = CsrMatrix::default();
        let (mut topic_sums, mut nonzero_topics) = (vec![0.0; topic_count], Vec::new());
        for word in 0..vocabulary_size {
            for (topic, count) in iterate_incoming_counts(&incoming, word) {
                if topic_sums[topic] == 0.0 {
                    nonzero_topics.push(topic);
                }
                topic_sums[topic] += count;
            }
            nonzero_topics.sort_unstable();
            sums.push_row(nonzero_topics.drain(..).map(|topic| (topic, mem::take(&mut topic_sums[topic]))));
        }
        sums
    }
}

/// Iterates over the (topic, count) pairs that the translations of `word` transfer to it. A topic can occur
/// once for each path. `incoming` is a result of [`Forest::list_incoming`].
#[inline]
pub fn iterate_incoming_counts(
    incoming: &[(&TreeHalf, &CsrMatrix)],
    word: usize,
) -> impl Iterator<Item = (usize, f32)> {
    incoming.iter().flat_map(move |(half, counts)| half.partner_paths(word).flat_map(|path| counts.row(path)))
}

/// One language's half of the tree that it shares with the language `partner`.
pub struct TreeHalf {
    pub partner: usize,
    /// A row for each word, with an entry for each of its paths. A path's id is the index of its entry.
    /// The column is the id of the partner's path through the same node, and the value is the fraction of
    /// the path's tokens that are transferred.
    paths: CsrMatrix,
    /// A paths x topics matrix of the tokens that are transferred to the partner.
    pub outgoing_counts: CsrMatrix,
}

impl TreeHalf {
    fn new(partner: usize, paths: CsrMatrix) -> Self {
        Self { partner, outgoing_counts: CsrMatrix::empty(paths.values.len()), paths }
    }

    /// Iterates over the ids of the partner's paths through the nodes of `word`.
    pub fn partner_paths(&self, word: usize) -> impl ExactSizeIterator<Item = usize> {
        self.paths.row(word).map(|(partner_path, _)| partner_path)
    }

    /// Samples a path for every token of `state`, and returns the new outgoing counts.
    pub fn sample_outgoing_counts(
        &self,
        state: &LanguageState,
        incoming_counts: &CsrMatrix,
        create_random: impl Fn(usize) -> Random + Sync,
    ) -> CsrMatrix {
        const WORDS_PER_TASK: usize = 256;
        let vocabulary_size = state.vocabulary_size();
        let parts = (0..vocabulary_size.div_ceil(WORDS_PER_TASK)).into_par_iter().map(|task| {
            let mut urn = PolyaUrn::new(WORDS_PER_NODE as f32 * state.beta() as f32, create_random(task));
            let mut outgoing_counts = CsrMatrix::default();
            for word in task * WORDS_PER_TASK..vocabulary_size.min((task + 1) * WORDS_PER_TASK) {
                urn.sample_word(state, word, &self.paths, incoming_counts, &mut outgoing_counts);
            }
            outgoing_counts
        });
        CsrMatrix::concat(&parts.collect::<Vec<_>>())
    }
}

/// A Pólya urn over the paths of one word. Its buffers are reused from word to word.
struct PolyaUrn {
    node_prior: f32,
    random: Random,
    /// For each path, the start and the end of its unread entries in the incoming counts.
    cursors: Vec<(usize, usize)>,
    /// The prefix sums of `incoming tokens + 2*beta` over the paths.
    cumulative_weights: Vec<f32>,
    /// The paths sampled so far for the current topic.
    sampled_paths: Vec<u32>,
    /// For each path, the (topic, count) pairs of its tokens.
    path_counts: Vec<Vec<(usize, u32)>>,
}

impl PolyaUrn {
    fn new(node_prior: f32, random: Random) -> Self {
        Self {
            node_prior,
            random,
            cursors: Vec::new(),
            cumulative_weights: Vec::new(),
            sampled_paths: Vec::new(),
            path_counts: Vec::new(),
        }
    }

    /// Distributes the tokens of `word` over its paths, and appends a row for each path to `outgoing_counts`.
    fn sample_word(
        &mut self,
        state: &LanguageState,
        word: usize,
        paths: &CsrMatrix,
        incoming_counts: &CsrMatrix,
        outgoing_counts: &mut CsrMatrix,
    ) {
        let paths = paths.row(word);
        self.path_counts.resize_with(self.path_counts.len().max(paths.len()), Vec::new);
        match paths.len() {
            0 => return,
            1 => state.for_each_nonzero(word, |topic, count| self.path_counts[0].push((topic, count))),
            _ => {
                let offsets = &incoming_counts.offsets;
                self.cursors.clear();
                (self.cursors).extend(
                    paths.clone().map(|(path, _)| (offsets[path] as usize, offsets[path + 1] as usize)),
                );
                state.for_each_nonzero(word, |topic, count| self.sample_paths(incoming_counts, topic, count));
            }
        }
        for ((_, fraction), counts) in paths.zip(&mut self.path_counts) {
            for (topic, count) in counts.drain(..) {
                // Stochastic rounding keeps the counts integers, which can be added and subtracted exactly.
                let count = if fraction < 1.0 {
                    (fraction * count as f32 + self.random.next_uniforms()[0]).floor()
                } else {
                    count as f32
                };
                if count > 0.0 {
                    outgoing_counts.push(topic, count);
                }
            }
            outgoing_counts.end_row();
        }
    }

    /// Samples a path for each of `token_count` tokens in `topic`, in proportion to `tokens on the path so
    /// far + incoming tokens + 2*beta`. Successive calls for a word must have ascending topics.
    fn sample_paths(&mut self, incoming_counts: &CsrMatrix, topic: usize, token_count: u32) {
        let mut total = 0.0;
        self.cumulative_weights.clear();
        for (next, end) in &mut self.cursors {
            while *next < *end && (incoming_counts.columns[*next] as usize) < topic {
                *next += 1;
            }
            let has_topic = *next < *end && incoming_counts.columns[*next] as usize == topic;
            total += self.node_prior + if has_topic { incoming_counts.values[*next] } else { 0.0 };
            self.cumulative_weights.push(total);
        }
        self.sampled_paths.clear();
        for sampled_count in 0..token_count as usize {
            let target = self.random.next_uniforms()[0] * (total + sampled_count as f32);
            let path = if target < total {
                self.cumulative_weights.iter().map(|&sum| u32::from(sum <= target)).sum()
            } else {
                // Repeating a uniformly chosen earlier draw weights each path by its tokens so far.
                self.sampled_paths[((target - total) as usize).min(sampled_count - 1)]
            };
            self.sampled_paths.push(path);
            match self.path_counts[path as usize].last_mut() {
                Some((last_topic, count)) if *last_topic == topic => *count += 1,
                _ => self.path_counts[path as usize].push((topic, 1)),
            }
        }
    }
}

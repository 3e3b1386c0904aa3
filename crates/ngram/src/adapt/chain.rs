//! The model as a Markov chain whose states are its histories, and the chain's stationary word distribution.

use std::ops::Range;

use rayon::prelude::*;

use crate::model::{Model, exp10};
use crate::trie::{NodeId, ROOT, to_index_range, to_unigram_node};

/// Power iteration stops once the L1 change of the marginal is below this value.
const TOLERANCE: f64 = 1e-3;
const MAX_ITERATIONS: usize = 100;
const NODES_PER_CHUNK: usize = 1 << 14;

pub struct MarkovChain {
    /// The longest listed proper suffix of each history.
    pub suffixes: Vec<NodeId>,
    /// `p(w|h')` for each n-gram `hw`, and zero for unigrams.
    pub lower_order_probabilities: Vec<f32>,
    /// The relative frequency of each word in text that the model generates. Unigram probabilities are no
    /// substitute: Kneser-Ney estimates them from continuation counts, and is off by a factor of 9 for "the".
    pub marginal: Vec<f64>,
}

impl Model {
    /// Returns the model's Markov chain, which is built on the first call.
    pub(crate) fn chain(&self) -> &MarkovChain {
        // `get_or_init` could deadlock: while it waits in a Rayon join, the initialising thread can steal a
        // task that also calls this method.
        if self.chain.get().is_none() {
            let probabilities = to_linear_scale(&self.weights.log_probabilities);
            let (mut suffixes, lower_order_probabilities) = link_suffixes(self, &probabilities);
            let marginal =
                compute_stationary_marginal(self, &probabilities, &suffixes, &lower_order_probabilities);
            suffixes.truncate(self.trie.history_count());
            suffixes.shrink_to_fit();
            let _ = self.chain.set(MarkovChain { suffixes, lower_order_probabilities, marginal });
        }
        self.chain.wait()
    }

    /// Returns the relative frequency of each word in text that the model generates.
    pub fn marginal(&self) -> &[f64] {
        &self.chain().marginal
    }
}

fn to_linear_scale(logs: &[f32]) -> Vec<f32> {
    logs.par_iter().map(|&log| exp10(log) as f32).collect()
}

/// Returns the longest listed proper suffix of each n-gram `hw`, and its lower-order probability `p(w|h')`.
fn link_suffixes(Model { trie, weights, .. }: &Model, probabilities: &[f32]) -> (Vec<NodeId>, Vec<f32>) {
    let (mut suffixes, mut lower_order) = (vec![ROOT; trie.node_count()], vec![0.0; trie.node_count()]);
    for order in 2..=trie.order() {
        let level = to_index_range(&trie.level(order));
        let (history_suffixes, level_suffixes) = suffixes[..level.end].split_at_mut(level.start);
        let chunks = level_suffixes
            .par_chunks_mut(NODES_PER_CHUNK)
            .zip(lower_order[level.clone()].par_chunks_mut(NODES_PER_CHUNK));
        chunks.enumerate().for_each(|(chunk_index, (suffixes, lower_order))| {
            let first = (level.start + chunk_index * NODES_PER_CHUNK) as NodeId;
            let ngrams = (first..).zip(trie.iter_histories_from(first)).take(suffixes.len());
            let queries: Vec<_> = ngrams
                .map(|(ngram, history)| (history_suffixes[history as usize], trie.last_word(ngram)))
                .collect();
            let results = trie.find_children(queries.iter().copied()).zip(&queries);
            for ((suffix, lower_order), (mut child, &(mut history, word))) in
                suffixes.iter_mut().zip(lower_order).zip(results)
            {
                // A pruned model may lack the immediate suffix, so back off until one is listed.
                let mut log_backoff = 0.0;
                *suffix = loop {
                    if let Some(node) = child {
                        break node;
                    }
                    log_backoff += weights.log_backoffs[history as usize];
                    history = history_suffixes[history as usize];
                    child = trie.find_child(history, word);
                };
                *lower_order = match log_backoff {
                    0.0 => probabilities[*suffix as usize],
                    _ => exp10(log_backoff + weights.log_probabilities[*suffix as usize]) as f32,
                }
                .min(1.0);
            }
        });
    }
    (suffixes, lower_order)
}

/// Computes the stationary word distribution by power iteration, in time linear in the number of n-grams.
///
/// Each history `h` passes the fraction `bo(h)` of its mass to its suffix, as if no word were listed
/// after it. Each listed word then receives `p(w|h)` directly, less the `bo(h) * p(w|h')` that it
/// receives via the suffix.
fn compute_stationary_marginal(
    model: &Model,
    probabilities: &[f32],
    suffixes: &[NodeId],
    lower_order: &[f32],
) -> Vec<f64> {
    let Model { trie, weights, start_id, end_id, .. } = model;
    let backoffs = to_linear_scale(&weights.log_backoffs);
    // Most histories have one or two children, so a nested loop over children would be mispredicted.
    let mut parents = Vec::with_capacity(trie.node_count());
    parents.extend([ROOT].into_iter().chain(trie.iter_histories_from(to_unigram_node(0))));

    let mut marginal = vec![1.0 / model.vocabulary.len() as f64; model.vocabulary.len()];
    // The mass and the back-off weight of each history.
    let mut states: Vec<[f32; 2]> = backoffs.into_iter().map(|backoff| [0.0, backoff]).collect();
    // The mass that each history has received from longer n-grams in this iteration.
    let mut incoming = vec![0.0f32; trie.history_count()];
    // The mass that each n-gram of the current chunk passes to its suffix.
    let mut outgoing = vec![0.0; NODES_PER_CHUNK];
    states[ROOT as usize][0] = 1.0;
    let mut scale = 1.0;
    for _ in 0..MAX_ITERATIONS {
        let mut emitted = vec![0.0; marginal.len()];
        // In descending order, a history is updated after its children have read its old mass, and after all
        // of its new mass has arrived.
        let levels = (1..=trie.order()).rev().map(|order| to_index_range(&trie.level(order)));
        for ngrams in levels.flat_map(split_into_chunks) {
            for (ngram, outgoing) in ngrams.clone().zip(&mut outgoing) {
                let [mass, backoff] = states[parents[ngram] as usize];
                let (word, mass) = (trie.last_word(ngram as NodeId), scale * mass.max(0.0));
                let (direct, via_suffix) = (mass * probabilities[ngram], mass * backoff * lower_order[ngram]);
                emitted[word as usize] += f64::from(direct - via_suffix);
                let continuation_mask = f32::from(u8::from((word != *start_id) & (word != *end_id)));
                *outgoing = continuation_mask * direct;
                if let Some([mass, backoff]) = states.get_mut(ngram) {
                    *mass = *outgoing + std::mem::take(&mut incoming[ngram]);
                    *outgoing = *mass * *backoff;
                }
                *outgoing -= continuation_mask * via_suffix;
            }
            // The scatter is a separate loop, so that its cache misses overlap.
            suffixes[ngrams]
                .iter()
                .zip(&outgoing)
                .for_each(|(&suffix, mass)| incoming[suffix as usize] += mass);
        }
        // The mass of `</s>` restarts at `<s>`.
        emitted[*start_id as usize] = 0.0;
        let mut restart_mass = emitted[*end_id as usize] as f32;
        if let Some([mass, backoff]) = states.get_mut(to_unigram_node(*start_id) as usize) {
            *mass = restart_mass;
            restart_mass *= *backoff;
        }
        states[ROOT as usize][0] = std::mem::take(&mut incoming[ROOT as usize]) + restart_mass;

        // A file need not be normalised. If the total overflows or underflows, the previous iterate is
        // returned.
        let total: f64 = emitted.iter().map(|mass| mass.max(0.0)).sum();
        if !total.is_normal() {
            break;
        }
        emitted.iter_mut().for_each(|mass| *mass = mass.max(0.0) / total);
        let change: f64 = emitted.iter().zip(&marginal).map(|(new, old)| (new - old).abs()).sum();
        marginal = emitted;
        if change < TOLERANCE {
            break;
        }
        scale = (1.0 / total) as f32;
    }
    marginal
}

fn split_into_chunks(nodes: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    nodes.clone().step_by(NODES_PER_CHUNK).map(move |first| first..nodes.end.min(first + NODES_PER_CHUNK))
}

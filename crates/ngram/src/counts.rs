//! N-gram counting by sorting, without a hash table.
//!
//! The token positions stay grouped by the n-gram that starts at them. Sorting each group by the next word
//! splits it into the n-grams of the next order, already in the node order of the trie.

use rayon::prelude::*;

use crate::error::MemoryBudgetError;
use crate::trie::{NodeId, ROOT, Trie, to_index_range, to_unigram_node};

pub struct NgramCounts {
    pub trie: Trie,
    /// The Kneser-Ney adjusted count of each node: the number of distinct words that precede it. N-grams of
    /// the highest order, and those that start with `<s>`, keep their raw count.
    pub adjusted_counts: Vec<u32>,
    /// For each node, the n-gram without its oldest word.
    pub suffixes: Vec<NodeId>,
}

/// An occurrence of an n-gram in the text.
#[derive(Clone, Copy, Default)]
struct Occurrence {
    start: u32,
    last_word: u32,
}

/// Counts the n-grams of `tokens` up to `max_order`, in at most `budget_bytes` of memory.
///
/// `tokens` consists of whole sentences, each terminated by `end_id`.
pub fn count_ngrams(
    tokens: &[u32],
    vocabulary_size: usize,
    end_id: u32,
    max_order: usize,
    budget_bytes: usize,
) -> Result<NgramCounts, MemoryBudgetError> {
    let mut trie = Trie::default();
    trie.push_level((0..vocabulary_size as u32).map(|word| (ROOT, word)));
    let (mut counts, mut suffixes) = (vec![0u32; trie.node_count()], vec![ROOT; trie.node_count()]);
    // The longest n-gram counted so far that starts at each position.
    let mut node_by_position: Vec<NodeId> = tokens.iter().map(|&word| to_unigram_node(word)).collect();
    node_by_position.iter().for_each(|&node| counts[node as usize] += 1);
    let mut occurrences = group_by_word(tokens, &counts[1..]);

    for order in 2..=max_order {
        occurrences.retain(|occurrence| occurrence.last_word != end_id);
        occurrences
            .par_iter_mut()
            .for_each(|occurrence| occurrence.last_word = tokens[occurrence.start as usize + order - 1]);
        let histories = trie.level(order - 1);
        let get_group_size =
            |history| if trie.last_word(history) == end_id { 0 } else { counts[history as usize] };
        let group_sizes: Vec<u32> = histories.clone().map(get_group_size).collect();
        let ngram_count = sort_groups(&mut occurrences, &group_sizes);
        let required_bytes =
            estimate_peak_bytes(tokens.len(), trie.node_count() + ngram_count, trie.node_count());
        if required_bytes > budget_bytes {
            return Err(MemoryBudgetError { order, required_bytes });
        }
        trie.reserve_level(ngram_count);
        counts.reserve_exact(ngram_count);
        suffixes.reserve_exact(ngram_count);

        let mut rest = &occurrences[..];
        let runs = histories.zip(group_sizes).flat_map(|(history, size)| {
            let group;
            (group, rest) = rest.split_at(size as usize);
            group.chunk_by(|a, b| a.last_word == b.last_word).map(move |run| (history, run))
        });
        trie.push_level(runs.map(|(history, run)| {
            counts.push(run.len() as u32);
            suffixes.push(run[0].start + 1);
            (history, run[0].last_word)
        }));
        // The new suffixes are still positions. A separate loop resolves them, so that its cache misses
        // overlap.
        let level = trie.level(order);
        suffixes[to_index_range(&level)]
            .par_iter_mut()
            .for_each(|suffix| *suffix = node_by_position[*suffix as usize]);
        if order < max_order {
            let nodes = level.flat_map(|node| std::iter::repeat_n(node, counts[node as usize] as usize));
            let pairs = occurrences.iter().zip(nodes);
            pairs.for_each(|(occurrence, node)| node_by_position[occurrence.start as usize] = node);
        }
    }
    drop((occurrences, node_by_position));

    let mut continuation_counts = vec![0; trie.history_count()];
    suffixes.iter().for_each(|&suffix| continuation_counts[suffix as usize] += 1);
    for (count, continuation_count) in counts.iter_mut().zip(continuation_counts) {
        if continuation_count > 0 {
            *count = continuation_count;
        }
    }
    Ok(NgramCounts { trie, adjusted_counts: counts, suffixes })
}

/// Returns the peak memory of two phases: counting, and computing the weights after the tokens are freed.
fn estimate_peak_bytes(token_count: usize, node_count: usize, history_count: usize) -> usize {
    let counting_bytes = 12 * token_count + 12 * node_count;
    let weighting_bytes = (16 * node_count).saturating_sub(4 * token_count);
    counting_bytes.max(weighting_bytes) + 8 * history_count
}

/// Returns the unigram occurrences of `tokens`, grouped by word with a counting sort.
fn group_by_word(tokens: &[u32], word_counts: &[u32]) -> Vec<Occurrence> {
    let take_offset = |total: &mut u32, &count| Some(std::mem::replace(total, *total + count));
    let mut next_indices: Vec<u32> = word_counts.iter().scan(0, take_offset).collect();
    let mut occurrences = vec![Occurrence::default(); tokens.len()];
    for (start, &last_word) in (0..).zip(tokens) {
        occurrences[next_indices[last_word as usize] as usize] = Occurrence { start, last_word };
        next_indices[last_word as usize] += 1;
    }
    occurrences
}

/// Sorts each group of `occurrences` by last word. Returns the number of distinct (group, word) pairs.
fn sort_groups(mut occurrences: &mut [Occurrence], group_sizes: &[u32]) -> usize {
    const GROUPS_PER_TASK: usize = 256;
    let tasks = group_sizes
        .chunks(GROUPS_PER_TASK)
        .map(|sizes| (take_prefix(&mut occurrences, sizes.iter().sum()), sizes));
    let sort_group = |group: &mut [Occurrence]| {
        group.sort_unstable_by_key(|occurrence| occurrence.last_word);
        group.chunk_by(|a, b| a.last_word == b.last_word).count()
    };
    let run_task = |(mut rest, sizes): (_, &[u32])| {
        sizes.iter().map(|&size| sort_group(take_prefix(&mut rest, size))).sum::<usize>()
    };
    tasks.par_bridge().map(run_task).sum()
}

fn take_prefix<'a, T>(slice: &mut &'a mut [T], length: u32) -> &'a mut [T] {
    slice.split_off_mut(..length as usize).expect("the group sizes sum to the number of occurrences")
}

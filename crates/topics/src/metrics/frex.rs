//! FREX (Bischof and Airoldi 2012) and the exclusivity of topics, as the R package stm defines them.
//!
//! The exclusivity of word `w` to topic `k` is `phi_kw / sum_j phi_jw`, where `phi_kw = (n_wk + beta) / (n_k + V*beta)`.
//! Its FREX score is a weighted harmonic mean of two quantiles among all `V` words: that of its exclusivity, and
//! that of `phi_kw`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crosstopic_sparse::CsrView;

use super::compute_mean;
use crate::top_words::select_top_words;

/// The weight of exclusivity in stm's `labelTopics`.
const LABEL_WEIGHT: f64 = 0.5;
/// The weight of exclusivity in stm's `exclusivity`, and the number of words that it sums over.
const SCORE_WEIGHT: f64 = 0.7;
const SCORED_WORD_COUNT: usize = 10;
/// A word is listed only if its count in the topic, an average over samples, rounds to 3 or more.
const MIN_LISTED_COUNT: f32 = 2.5;
/// Exceeds the relative rounding error of an exclusivity.
const ROUNDING_MARGIN: f64 = 1e-12;

pub struct TopicFrex {
    /// From 0 to 10. `None` if the topic has no token, or is the only topic.
    pub exclusivity: Option<f64>,
    /// Word ids with their counts in the topic, by descending FREX score and then by id.
    pub words: Vec<(u32, f32)>,
}

/// What the exclusivities of one word have in common.
struct WordTotals {
    /// `1 / sum_k phi_kw`
    inverse_sum: f64,
    /// The weight of the uniform distribution in the James-Stein estimate (Hausser and Strimmer 2009).
    shrinkage: f64,
}

impl WordTotals {
    /// `phi_sum` and `phi_square_sum` are sums over the topics.
    fn new(phi_sum: f64, phi_square_sum: f64, token_count: f64, topic_count: usize) -> Self {
        let square_sum = phi_square_sum / (phi_sum * phi_sum);
        let variance = (1.0 - square_sum) / (token_count - 1.0);
        let deviation = square_sum - 1.0 / topic_count as f64;
        let is_estimable = token_count > 1.0 && deviation > 1e-12;
        let shrinkage = if is_estimable { (variance / deviation).clamp(0.0, 1.0) } else { 1.0 };
        Self { inverse_sum: 1.0 / phi_sum, shrinkage }
    }
}

/// A word id and its count in a topic.
type Entry = (u32, f32);

/// Returns each topic's exclusivity and its `limit` FREX words. `counts` has a row for each word.
pub fn compute_frex(counts: CsrView, topic_count: usize, beta: f64, limit: usize) -> Vec<TopicFrex> {
    let vocabulary_size = counts.row_count();
    let prior = vocabulary_size as f64 * beta;
    let scales: Vec<_> = counts.column_sums(topic_count).iter().map(|total| 1.0 / (total + prior)).collect();
    let totals = compute_word_totals(counts, &scales, beta);
    let max_inverse_sum = totals.iter().map(|word| word.inverse_sum).fold(0.0, f64::max);
    let top_words = select_top_words(counts.entries(), topic_count, SCORED_WORD_COUNT);
    let counts_by_topic = counts.transposed(topic_count);
    let uniform = 1.0 / topic_count as f64;

    let score_topic = |topic: usize| {
        let entries: Vec<_> = counts_by_topic.row(topic).map(|(word, count)| (word as u32, count)).collect();
        let compute_exclusivity = |(word, count): Entry| {
            (f64::from(count) + beta) * scales[topic] * totals[word as usize].inverse_sum
        };
        let scorer = Scorer {
            entries: &entries,
            vocabulary_size,
            weight: SCORE_WEIGHT,
            compute_exclusivity,
            zero_count_bound: beta * scales[topic] * max_inverse_sum,
        };
        let scored_words = scorer.rank_words(top_words.row(topic), SCORED_WORD_COUNT);
        let is_defined = topic_count > 1 && !scored_words.is_empty();
        let mean_score = compute_mean(scored_words.iter().map(|&(_, score)| score));

        let label_scorer = Scorer {
            entries: &entries,
            vocabulary_size,
            weight: LABEL_WEIGHT,
            compute_exclusivity: |entry: Entry| {
                let WordTotals { shrinkage, .. } = totals[entry.0 as usize];
                shrinkage * uniform + (1.0 - shrinkage) * compute_exclusivity(entry)
            },
            zero_count_bound: scorer.zero_count_bound.max(uniform) * (1.0 + ROUNDING_MARGIN),
        };
        let labels = label_scorer.rank_words(&label_scorer.list_candidates(limit), limit);
        TopicFrex {
            exclusivity: is_defined.then_some(SCORED_WORD_COUNT as f64 * mean_score),
            words: labels.into_iter().map(|(entry, _)| entry).collect(),
        }
    };
    (0..topic_count).map(score_topic).collect()
}

/// `scales` holds `1 / (n_k + V*beta)`. The prior's part of each sum is the same for every word, so the rest is sparse.
fn compute_word_totals(counts: CsrView, scales: &[f64], beta: f64) -> Vec<WordTotals> {
    let prior_sum: f64 = scales.iter().map(|scale| beta * scale).sum();
    let prior_square_sum: f64 = scales.iter().map(|scale| (beta * scale) * (beta * scale)).sum();
    let sum_word = |word| {
        let (mut sum, mut square_sum, mut token_count) = (prior_sum, prior_square_sum, 0.0);
        for (topic, count) in counts.row(word) {
            let (count, scale) = (f64::from(count), scales[topic]);
            sum += count * scale;
            square_sum += count * (count + 2.0 * beta) * scale * scale;
            token_count += count;
        }
        WordTotals::new(sum, square_sum, token_count, scales.len())
    };
    (0..counts.row_count()).map(sum_word).collect()
}

/// Computes the FREX scores of one topic, usually in time proportional to its entries and not to the vocabulary.
struct Scorer<'a, F> {
    /// The words that have a count in the topic, in ascending order.
    entries: &'a [Entry],
    vocabulary_size: usize,
    /// The weight of exclusivity.
    weight: f64,
    compute_exclusivity: F,
    /// No word with a count of 0 has a higher exclusivity.
    zero_count_bound: f64,
}

impl<F: Fn(Entry) -> f64> Scorer<'_, F> {
    /// Returns the words that may be listed, except those that `limit` others outrank in both count and exclusivity.
    fn list_candidates(&self, limit: usize) -> Vec<Entry> {
        let mut candidates = self.entries.to_vec();
        candidates.retain(|&(_, count)| count >= MIN_LISTED_COUNT);
        // Positive floats have the order of their bits.
        candidates.sort_unstable_by_key(|&(_, count)| Reverse(count.to_bits()));
        let mut highest = BinaryHeap::new();
        candidates.retain(|&entry| {
            let key = Reverse((self.compute_exclusivity)(entry).to_bits());
            let is_outranked = highest.len() == limit && highest.peek().is_none_or(|&lowest| key > lowest);
            if !is_outranked {
                highest.push(key);
                if highest.len() > limit {
                    highest.pop();
                }
            }
            !is_outranked
        });
        candidates
    }

    /// Returns the `limit` best `candidates` with their scores, by descending score and then by id.
    fn rank_words(&self, candidates: &[Entry], limit: usize) -> Vec<(Entry, f64)> {
        // Ranking the zero counts lowest can only raise a score, and leaves it exact above `zero_count_bound`.
        let ranking = self.rank_among(self.entries, candidates, limit);
        if ranking.iter().all(|&(entry, _)| (self.compute_exclusivity)(entry) > self.zero_count_bound) {
            return ranking;
        }
        let mut all_entries: Vec<_> = (0..self.vocabulary_size as u32).map(|word| (word, 0.0)).collect();
        self.entries.iter().for_each(|&entry| all_entries[entry.0 as usize] = entry);
        self.rank_among(&all_entries, candidates, limit)
    }

    /// Like `rank_words`, if the words that `entries` lacks have the lowest counts and exclusivities.
    fn rank_among(&self, entries: &[Entry], candidates: &[Entry], limit: usize) -> Vec<(Entry, f64)> {
        let get_count = |(_, count): Entry| f64::from(count);
        let frequencies = compute_quantiles(entries, candidates, self.vocabulary_size, get_count);
        let exclusivities =
            compute_quantiles(entries, candidates, self.vocabulary_size, &self.compute_exclusivity);
        let scores = (frequencies.iter().zip(exclusivities)).map(|(frequency, exclusivity)| {
            1.0 / (self.weight / exclusivity + (1.0 - self.weight) / frequency)
        });
        let mut ranking: Vec<_> = candidates.iter().copied().zip(scores).collect();
        ranking.sort_unstable_by(|((a, _), a_score), ((b, _), b_score)| {
            b_score.total_cmp(a_score).then(a.cmp(b))
        });
        ranking.truncate(limit);
        ranking
    }
}

/// Returns the rank by `get_value` of each of `queries` among `total_count` items, divided by that count. They are `items`,
/// and others that are lower. Ranks start at 1, and ties get their mean rank. Only the few queries are sorted.
fn compute_quantiles<T: Copy>(
    items: &[T],
    queries: &[T],
    total_count: usize,
    get_value: impl Fn(T) -> f64,
) -> Vec<f64> {
    let queries: Vec<_> = queries.iter().copied().map(&get_value).collect();
    let mut bounds = queries.clone();
    bounds.sort_unstable_by(f64::total_cmp);
    bounds.dedup();
    let find_bound = |value: f64| bounds.partition_point(|&bound| bound < value);
    // The sum of `steps[..=i]` counts twice the values that are below `bounds[i]`, and once those that equal it.
    let mut steps = vec![0_usize; bounds.len() + 1];
    let lowest = bounds.first().copied().unwrap_or(f64::INFINITY);
    let mut below_count = total_count;
    for value in items.iter().copied().map(get_value).filter(|&value| value >= lowest) {
        let index = find_bound(value);
        steps[index] += 1;
        steps[index + usize::from(bounds.get(index) == Some(&value))] += 1;
        below_count -= 1;
    }
    let mut total = 2 * below_count;
    for step in &mut steps {
        total += *step;
        *step = total;
    }
    queries.iter().map(|&query| (steps[find_bound(query)] + 1) as f64 / (2 * total_count) as f64).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_get_their_mean_rank() {
        let values = [3.0, 0.0, 1.0, 3.0, 9.0, 2.0, 3.0, 1.0];
        assert_eq!(
            compute_quantiles(&values, &[3.0, 1.0, 3.0], 8, f64::abs),
            [6.0 / 8.0, 2.5 / 8.0, 6.0 / 8.0]
        );
        assert!(compute_quantiles(&values, &[], 8, f64::abs).is_empty());
    }

    #[test]
    fn pruned_rankings_equal_those_of_the_whole_vocabulary() {
        let mut random = crate::random::Random::keyed(1, []);
        for trial in 0..200 {
            let all_entries: Vec<Entry> =
                (0..80).map(|word| (word, random.next_below(20).saturating_sub(8) as f32)).collect();
            let zero_count_bound = 1.0 + f64::from(trial % 10);
            let values: Vec<_> = (0..80).map(|_| 1.0 + random.next_below(10) as f64).collect();
            let entries: Vec<_> = all_entries.iter().copied().filter(|&(_, count)| count > 0.0).collect();
            let compute_exclusivity = |(word, count): Entry| {
                values[word as usize].min(if count > 0.0 { f64::INFINITY } else { zero_count_bound })
            };
            let scorer = Scorer {
                entries: &entries,
                vocabulary_size: 80,
                weight: 0.5,
                compute_exclusivity,
                zero_count_bound,
            };
            let listed: Vec<_> =
                entries.iter().copied().filter(|&(_, count)| count >= MIN_LISTED_COUNT).collect();
            for limit in [1, 5, 100] {
                let actual = scorer.rank_words(&scorer.list_candidates(limit), limit);
                assert_eq!(actual, scorer.rank_among(&all_entries, &listed, limit), "trial {trial}");
            }
        }
    }

    #[test]
    fn a_topic_without_tokens_has_no_score_and_no_words() {
        let counts = CsrView { offsets: &[0, 1, 2], columns: &[0, 0], values: &[5.0, 2.0] };
        let topics = compute_frex(counts, 2, 0.01, 10);
        assert_eq!(topics[0].words, [(0, 5.0)]);
        assert!(topics[0].exclusivity.is_some());
        assert!(topics[1].exclusivity.is_none() && topics[1].words.is_empty());
    }
}

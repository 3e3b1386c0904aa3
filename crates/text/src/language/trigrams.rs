//! The letter trigrams of a language's words. An unknown word of the language consists of familiar trigrams, and
//! a foreign word does not.

use foldhash::HashMap;

type Trigram = [char; 3];

#[derive(Default)]
pub struct TrigramSet {
    counts: HashMap<Trigram, u32>,
    /// The Good-Turing estimate of the probability that a trigram of a new word is not in `counts`.
    unseen_probability: f64,
}

impl TrigramSet {
    pub fn new<'a>(distinct_words: impl Iterator<Item = &'a str>) -> Self {
        let mut counts = HashMap::<Trigram, u32>::default();
        for trigram in distinct_words.flat_map(iterate_trigrams) {
            *counts.entry(trigram).or_default() += 1;
        }
        let singleton_count = counts.values().filter(|&&count| count == 1).count();
        let total_count: u32 = counts.values().sum();
        Self { counts, unseen_probability: (singleton_count + 1) as f64 / f64::from(total_count + 1) }
    }

    /// Returns the number of unseen trigrams in `words`, less the number that is expected if `unknown_count` of
    /// them are new words of the language.
    pub fn count_excess_unseen<'a>(&self, words: impl Iterator<Item = &'a str>, unknown_count: usize) -> f64 {
        let (mut word_count, mut trigram_count, mut unseen_count) = (0, 0, 0);
        for trigram in words.inspect(|_| word_count += 1).flat_map(iterate_trigrams) {
            trigram_count += 1;
            unseen_count += u32::from(!self.counts.contains_key(&trigram));
        }
        let unknown_fraction = (unknown_count as f64 / f64::from(word_count.max(1))).min(1.0);
        f64::from(unseen_count) - self.unseen_probability * unknown_fraction * f64::from(trigram_count)
    }
}

/// Yields the trigram that ends at each letter. The end of `word` is not marked, because it may be a stem.
fn iterate_trigrams(word: &str) -> impl Iterator<Item = Trigram> {
    word.chars().scan([' '; 3], |trigram, letter| {
        *trigram = [trigram[1], trigram[2], letter];
        Some(*trigram)
    })
}

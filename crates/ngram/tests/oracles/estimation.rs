use std::collections::BTreeMap;

use crosstopic_ngram::ReservedTokenError;

use super::reference::{ReferenceModel, add_markers};
use super::*;

/// The recursion of Chen and Goodman (1998), evaluated directly from the counts.
struct KneserNeyOracle {
    adjusted_counts: BTreeMap<Vec<String>, usize>,
    vocabulary_size: usize,
}

impl KneserNeyOracle {
    fn new(sentences: &[String], order: usize) -> Self {
        let mut raw_counts = BTreeMap::<Vec<String>, usize>::new();
        for words in sentences.iter().map(|sentence| add_markers(sentence)) {
            for ngram in (1..=order).flat_map(|length| words.windows(length)) {
                *raw_counts.entry(ngram.to_vec()).or_default() += 1;
            }
        }
        raw_counts.remove(&vec!["<s>".to_owned()]);
        let adjust_count = |ngram: &Vec<String>| {
            if ngram.len() == order || ngram[0] == "<s>" {
                raw_counts[ngram]
            } else {
                raw_counts.keys().filter(|longer| longer[1..] == ngram[..]).count()
            }
        };
        Self {
            adjusted_counts: raw_counts.keys().map(|ngram| (ngram.clone(), adjust_count(ngram))).collect(),
            vocabulary_size: 1 + raw_counts.keys().filter(|ngram| ngram.len() == 1).count(),
        }
    }

    fn compute_discounts(&self, order: usize) -> [f64; 4] {
        let t = |j| {
            self.adjusted_counts.iter().filter(|&(ngram, &count)| ngram.len() == order && count == j).count()
                as f64
        };
        let y = t(1) / (t(1) + 2.0 * t(2));
        let d = [0.0, 1.0 - 2.0 * y * t(2) / t(1), 2.0 - 3.0 * y * t(3) / t(2), 3.0 - 4.0 * y * t(4) / t(3)];
        if (1..4).all(|j| d[j] > 0.0 && d[j] <= j as f64) { d } else { [0.0, 0.5, 1.0, 1.5] }
    }

    /// Returns `p(word | history)`.
    fn predict_word(&self, history: &[String], word: &str) -> f64 {
        let lower_order = match history {
            [] => 1.0 / self.vocabulary_size as f64,
            [_, suffix @ ..] => self.predict_word(suffix, word),
        };
        let discounts = self.compute_discounts(history.len() + 1);
        let (mut total, mut discounted_count, mut discount_sum) = (0.0, 0.0, 0.0);
        for (ngram, &count) in
            self.adjusted_counts.iter().filter(|(ngram, _)| ngram[..ngram.len() - 1] == *history)
        {
            total += count as f64;
            discount_sum += discounts[count.min(3)];
            if ngram[history.len()] == word {
                discounted_count = count as f64 - discounts[count.min(3)];
            }
        }
        if total == 0.0 { lower_order } else { (discounted_count + discount_sum * lower_order) / total }
    }
}

#[test]
fn every_order_matches_the_definition_and_sums_to_one() {
    let mut estimated_discount_count = 0;
    for seed in 0..18 {
        let mut rng = Rng::with_seed(seed);
        let (order, sentence_count) = (1 + seed as usize % 6, [1, 3, 60][seed as usize / 6]);
        let sentences = generate_sentences(&mut rng, sentence_count, 30);
        let model = ReferenceModel::from_arpa(&write_arpa(&estimate_model(&sentences, order), None));
        let oracle = KneserNeyOracle::new(&sentences, order);
        // The oracle has no counts for <s> and <unk>.
        assert_eq!(model.entries.len(), oracle.adjusted_counts.len() + 2);
        estimated_discount_count +=
            (1..=order).filter(|&order| oracle.compute_discounts(order)[1] != 0.5).count();

        let held_out = generate_sentences(&mut rng, 2, 30);
        for words in sentences.iter().take(2).chain(&held_out).map(|sentence| add_markers(sentence)) {
            for end in 1..words.len() {
                let history = &words[end.saturating_sub(order - 1)..end];
                assert_close(model.sum_weighted_mass(history, |_| 1.0), 1.0, 1e-5);
                let word = if model.list_words().contains(&words[end]) { &words[end] } else { "<unk>" };
                assert_close(model.predict_word(history, word), oracle.predict_word(history, word), 1e-6);
            }
        }
    }
    assert!(estimated_discount_count > 5, "too many cases use the fallback discounts");
}

#[test]
fn the_first_marker_in_the_training_text_is_reported() {
    let sentences = encode_sentences(&["a b", "a <unk>", "<s> a"].map(String::from));
    let error = Corpus::default().add_sentences(&sentences).unwrap_err();
    assert_eq!(error, ReservedTokenError { sentence_index: 1, token: "<unk>".into() });
    assert!(error.to_string().contains("<unk>"));
}

//! A reference back-off model: a map from each n-gram to its log probability and log back-off.

use std::collections::BTreeMap;

use super::*;

pub struct ReferenceModel {
    pub order: usize,
    pub entries: BTreeMap<Vec<String>, (f64, f64)>,
}

/// Returns the words of `sentence` between `<s>` and `</s>`.
pub fn add_markers(sentence: &str) -> Vec<String> {
    format!("<s> {sentence} </s>").split_whitespace().map(String::from).collect()
}

impl ReferenceModel {
    pub fn from_arpa(text: &str) -> Self {
        let entries = text.lines().filter(|line| line.contains('\t')).map(|line| {
            let fields: Vec<_> = line.split('\t').collect();
            let log_backoff = fields.get(2).map_or(0.0, |field| field.parse().unwrap());
            (fields[1].split(' ').map(String::from).collect(), (fields[0].parse().unwrap(), log_backoff))
        });
        Self { order: text.matches("ngram ").count(), entries: entries.collect() }
    }

    /// Generates a model of order 1 to 5, and removes random n-grams, including histories and suffixes of
    /// others. The back-offs are then recomputed, so that the distribution of each listed history sums to 1.
    pub fn generate_pruned(rng: &mut Rng) -> Self {
        let unpruned = estimate_model(&generate_sentences(rng, 25, 6), rng.usize(1..=5));
        let mut model = Self::from_arpa(&write_arpa(&unpruned, None));
        model.entries.retain(|ngram, _| ngram.len() == 1 || rng.f64() < 0.7);
        if rng.bool() {
            while let Some(ngram) = model.find_missing_history_ngram() {
                model.entries.remove(&ngram);
            }
        }
        let (words, mut ngrams) = (model.list_words(), model.entries.keys().cloned().collect::<Vec<_>>());
        ngrams.sort_by_key(Vec::len);
        for history in ngrams.iter().filter(|ngram| ngram.len() < model.order) {
            let (mut listed_mass, mut lower_order_mass) = (0.0, 0.0);
            for word in &words {
                match model.entries.get(&[&history[..], std::slice::from_ref(word)].concat()) {
                    Some(&(log_probability, _)) => listed_mass += 10f64.powf(log_probability),
                    None => lower_order_mass += model.predict_word(&history[1..], word),
                }
            }
            model.entries.get_mut(history).unwrap().1 = ((1.0 - listed_mass) / lower_order_mass).log10();
        }
        model
    }

    /// Returns an n-gram whose history is not listed. The distribution of such a history does not sum to 1.
    pub fn find_missing_history_ngram(&self) -> Option<Vec<String>> {
        let lacks_history =
            |ngram: &&Vec<_>| ngram.len() > 1 && !self.entries.contains_key(&ngram[..ngram.len() - 1]);
        self.entries.keys().find(lacks_history).cloned()
    }

    /// Formats the model as an ARPA file, with the entries of each order shuffled.
    pub fn to_shuffled_arpa(&self, rng: &mut Rng) -> String {
        let (mut header, mut body) = ("\\data\\\n".to_owned(), String::new());
        for order in 1..=self.order {
            let entries = self.entries.iter().filter(|(ngram, _)| ngram.len() == order);
            let mut lines: Vec<_> = entries
                .map(|(ngram, (log_p, log_bo))| format!("{log_p}\t{}\t{log_bo}\n", ngram.join(" ")))
                .collect();
            rng.shuffle(&mut lines);
            header += &format!("ngram {order}={}\n", lines.len());
            body += &format!("\n\\{order}-grams:\n{}", lines.concat());
        }
        header + &body + "\n\\end\\\n"
    }

    /// Returns the words that can be predicted: all but `<s>`.
    pub fn list_words(&self) -> Vec<String> {
        self.entries.keys().filter(|ngram| ngram.len() == 1 && ngram[0] != "<s>").flatten().cloned().collect()
    }

    /// Returns `p(word | history)`.
    pub fn predict_word(&self, history: &[String], word: &str) -> f64 {
        let history = &history[history.len().saturating_sub(self.order - 1)..];
        if let Some(&(log_probability, _)) = self.entries.get(&[history, &[word.to_owned()]].concat()) {
            return 10f64.powf(log_probability);
        }
        let log_backoff = self.entries.get(history).map_or(0.0, |&(_, log_backoff)| log_backoff);
        10f64.powf(log_backoff) * self.predict_word(&history[1..], word)
    }

    /// Returns the sum of `weight(w) * p(w | history)` over all words `w`.
    pub fn sum_weighted_mass(&self, history: &[String], weight: impl Fn(&str) -> f64) -> f64 {
        self.list_words().iter().map(|word| weight(word) * self.predict_word(history, word)).sum()
    }

    /// Returns the log probability of `sentence`, with `<unk>` for out-of-vocabulary words. The probability
    /// of each word is multiplied by `factor(history, word)`.
    pub fn score_sentence(&self, sentence: &str, factor: impl Fn(&[String], &str) -> f64) -> f64 {
        let map_unknown =
            |word: String| if self.entries.contains_key(&vec![word.clone()]) { word } else { "<unk>".into() };
        let words: Vec<_> = add_markers(sentence).into_iter().map(map_unknown).collect();
        let score_word = |index: usize| {
            let (history, word) = (&words[..index], &words[index]);
            (factor(history, word) * self.predict_word(history, word)).log10()
        };
        (1..words.len()).map(score_word).sum()
    }
}

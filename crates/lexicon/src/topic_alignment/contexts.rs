//! The context of a word: the mean topic distribution of the other tokens in its documents.

use crosstopic_sparse::CsrView;
use rayon::prelude::*;

use super::correlation::TopicCorrelations;
use super::{InferredDocuments, LanguageTopics};

/// A context from this many documents has half the weight of an exact one.
const HALF_WEIGHT_DOCUMENTS: f32 = 20.0;

/// The contexts of the most frequent words of a language, in some of its documents.
pub struct WordContexts {
    topic_count: usize,
    /// A row-major matrix with a row for each word.
    distributions: Vec<f32>,
    document_counts: Vec<f32>,
}

impl WordContexts {
    /// `postings` has a row for each word, with its number of tokens in each sampled document. Only the
    /// documents that satisfy `is_included` are counted.
    pub fn new(
        topics: &LanguageTopics,
        inferred: &InferredDocuments,
        postings: CsrView,
        is_included: impl Fn(usize) -> bool + Sync,
    ) -> Self {
        let topic_count = inferred.topic_count;
        let denominators = topics.compute_denominators(topic_count);
        let mut distributions = vec![0.0; postings.row_count() * topic_count];
        let fill_row = |(word, context): (usize, &mut [f32])| {
            let mut phi = vec![topics.beta as f32; topic_count];
            topics.counts.row(word).for_each(|(topic, count)| phi[topic] += count);
            phi.iter_mut().zip(&denominators).for_each(|(phi, denominator)| *phi /= denominator);

            let mut document_count = 0.0;
            for (document, token_count) in postings.row(word).filter(|&(document, _)| is_included(document)) {
                let token_count = if inferred.is_frequent[word] { token_count } else { 0.0 };
                // The word's expected tokens in a topic are `token_count * theta * phi / likelihood`.
                let (theta, mass) = (inferred.proportions(document), inferred.masses[document]);
                let likelihood: f32 = theta.iter().zip(&phi).map(|(theta, phi)| theta * phi).sum();
                let (removed, scale) = (token_count / likelihood, 1.0 / (mass - token_count).max(1.0));
                for (sum, (theta, phi)) in context.iter_mut().zip(theta.iter().zip(&phi)) {
                    *sum += theta * (mass - removed * phi).max(0.0) * scale;
                }
                document_count += 1.0;
            }
            context.iter_mut().for_each(|sum| *sum /= f32::max(document_count, 1.0));
            document_count
        };
        let document_counts = distributions.par_chunks_mut(topic_count).enumerate().map(fill_row).collect();
        Self { topic_count, distributions, document_counts }
    }

    /// Correlates the context of each word with the mean context of its `translations` in `target`.
    pub fn correlate(&self, target: &Self, translations: CsrView) -> TopicCorrelations {
        let mut correlations = TopicCorrelations::new(self.topic_count);
        let mut translated = vec![0.0; self.topic_count];
        for (word, &document_count) in self.document_counts.iter().enumerate() {
            let entries = translations.row_or_empty(word);
            let max_weight = entries.clone().map(|(_, weight)| weight).fold(0.0, f32::max);
            let (mut weight_sum, mut translated_count) = (0.0, 0.0);
            translated.fill(0.0);
            for (translation, weight) in entries.filter(|entry| entry.0 < target.document_counts.len()) {
                let count = target.document_counts[translation];
                let context_weight = weight * compute_reliability(count);
                let context = target.distribution(translation);
                translated.iter_mut().zip(context).for_each(|(sum, value)| *sum += context_weight * value);
                weight_sum += context_weight;
                translated_count += count * weight / max_weight;
            }
            if weight_sum > 0.0 {
                translated.iter_mut().for_each(|sum| *sum /= weight_sum);
                let weight = compute_reliability(document_count.min(translated_count));
                correlations.add(self.distribution(word), &translated, weight);
            }
        }
        correlations
    }

    fn distribution(&self, word: usize) -> &[f32] {
        &self.distributions[word * self.topic_count..][..self.topic_count]
    }
}

fn compute_reliability(document_count: f32) -> f32 {
    document_count / (document_count + HALF_WEIGHT_DOCUMENTS)
}

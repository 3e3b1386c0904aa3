//! Estimates from a sampler's state between sweeps: priors, likelihood, assignments and word counts.

use crosstopic_sparse::CsrMatrix;
use rayon::prelude::*;

use super::Sampler;
use super::dirichlet::{DirichletMultinomial, Histogram};
use super::language_state::LanguageState;
use crate::corpus::Language;
use crate::table::Row;

impl Sampler {
    /// Returns the document prior of each topic.
    pub fn alpha(&self) -> &[f64] {
        &self.alpha
    }

    /// Returns the symmetric word prior of each language.
    pub fn beta(&self) -> Vec<f64> {
        self.languages.iter().map(LanguageState::beta).collect()
    }

    /// Returns, for each language, the topic of each token in text order. `corpus` must be the one that
    /// the sampler was created with.
    pub fn assignments(&self, corpus: &[Language]) -> Vec<Vec<u16>> {
        self.languages.par_iter().zip(corpus).map(|(state, language)| state.assignments(language)).collect()
    }

    /// Returns `log p(words, topics | alpha, beta)` under DOCLINK. The other transfers are ignored,
    /// because not all of them have a joint distribution.
    pub fn log_likelihood(&self) -> f64 {
        let word_terms =
            self.languages.iter().map(|state| summarize_word_counts(state).log_likelihood(&[state.beta()]));
        self.summarize_tuple_counts().log_likelihood(&self.alpha) + word_terms.sum::<f64>()
    }

    /// Fits an alpha for each topic and a beta for each language to the current counts. The update is
    /// invalid for a prior that a transfer adds to, so SOFTLINK fixes alpha, and VOCLINK fixes the beta
    /// of each language that has word pairs.
    pub fn learn_priors(&mut self) {
        let languages = self.languages.par_iter_mut().zip(&self.forest.halves);
        languages.filter(|(_, halves)| halves.is_empty()).for_each(|(state, _)| {
            let mut beta = [state.beta()];
            summarize_word_counts(state).fit_priors(&mut beta);
            state.set_beta(beta[0]);
        });
        if self.soft_links.is_empty() {
            self.summarize_tuple_counts().fit_priors(&mut self.alpha);
        }
    }

    /// Adds the current counts to the averages: each language's own, and separately those that VOCLINK
    /// transfers to it.
    pub fn take_sample(&mut self) {
        let add_sample = |(language, state): (usize, &LanguageState)| {
            let accumulate = |sums: &[CsrMatrix], counts: CsrMatrix| match sums.get(language) {
                Some(sum) => sum.plus(&counts),
                None => counts,
            };
            let sum_incoming =
                || self.forest.sum_incoming_counts(language, state.vocabulary_size(), self.alpha.len());
            rayon::join(
                || accumulate(&self.sample_sums, state.word_topic_counts()),
                || accumulate(&self.transferred_sums, sum_incoming()),
            )
        };
        (self.sample_sums, self.transferred_sums) =
            self.languages.par_iter().enumerate().map(add_sample).unzip();
        self.sample_count += 1;
    }

    /// Returns a words x topics matrix for each language: its own counts, averaged over the samples. The
    /// sum of a row is the word's frequency.
    pub fn mean_word_topic_counts(&self) -> Vec<CsrMatrix> {
        self.sample_sums.iter().map(|sums| self.average_samples(sums)).collect()
    }

    /// Returns a words x topics matrix for each language: the counts that VOCLINK transfers to it, averaged
    /// over the samples. It is `None` for a language that received none.
    pub fn mean_transferred_counts(&self) -> Vec<Option<CsrMatrix>> {
        let average = |sums: &CsrMatrix| (!sums.values.is_empty()).then(|| self.average_samples(sums));
        self.transferred_sums.iter().map(average).collect()
    }

    fn average_samples(&self, sums: &CsrMatrix) -> CsrMatrix {
        let mut means = sums.clone();
        means.values.iter_mut().for_each(|count| *count /= self.sample_count as f32);
        means
    }

    fn summarize_tuple_counts(&self) -> DirichletMultinomial {
        const ROWS_PER_TASK: usize = 1024;
        let width = self.tuple_topic_counts.width;
        let create_cells = || vec![Histogram::default(); self.alpha.len()];
        let cells = (self.tuple_topic_counts.chunks.par_chunks(ROWS_PER_TASK * width))
            .fold(create_cells, |mut cells, rows| {
                rows.chunks(width)
                    .for_each(|row| row.for_each_nonzero(|topic, count| cells[topic].add(count)));
                cells
            })
            .reduce(create_cells, |left, right| {
                left.into_iter().zip(&right).map(|(a, b)| a.merge(b)).collect()
            });
        DirichletMultinomial::asymmetric(self.tuple_lengths.clone(), cells)
    }
}

fn summarize_word_counts(state: &LanguageState) -> DirichletMultinomial {
    let slice_cells = state.slices.par_iter().map(|slice| {
        let mut cells = Histogram::default();
        for word in 0..slice.word_ids.len() {
            slice.counts.for_each_nonzero(word, |_, count| cells.add(count));
        }
        cells
    });
    let cells = slice_cells.reduce(Histogram::default, |left, right| left.merge(&right));
    let topic_totals = state.topic_totals.iter().map(|&total| total as u32).collect();
    DirichletMultinomial::symmetric(topic_totals, cells, state.vocabulary_size())
}

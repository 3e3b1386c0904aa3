//! Applying scaling factors to a model, with exact normalisation.
//!
//! For any word weights `f`, let `F[f](h)` be the sum of `f(w) * p(w|h)` over the whole vocabulary. It can be
//! computed from only the words `X(h)` that are listed after `h`:
//!
//! ```text
//! F(h) = sum over X(h) of f(w) p(w|h) + bo(h) * (F(h') - sum over X(h) of f(w) p(w|h'))
//! ```

use std::sync::{Arc, PoisonError, RwLock};

use foldhash::HashMap;
use rayon::prelude::*;

use crate::error::ReservedTokenError;
use crate::model::{LOG_ZERO, Model, Weights, exp10};
use crate::score::{Score, Sentences};
use crate::trie::{NodeId, ROOT};

/// The factor `s(w)` of each word id, or `None` for a word that is not adapted.
pub type ScalingFactors = Vec<Option<f64>>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// Unadapted words have `s = 1`, and `pa(w|h) = s(w) p(w|h) / F[s](h)`.
    Rescale,
    /// Unadapted words keep `p(w|h)`. The remaining mass is redistributed among the adapted words `A`:
    /// `pa(w|h) = s(w) p(w|h) F[1_A](h) / F[s 1_A](h)`.
    Preserve,
}

/// A view of a background model with scaling factors applied.
pub struct AdaptedModel {
    model: Arc<Model>,
    /// `F[s]` in rescale mode, and `F[s 1_A]` in preserve mode.
    normalizer: WeightedMass,
    /// `F[1_A]`, in preserve mode only.
    adapted_mass: Option<WeightedMass>,
}

impl AdaptedModel {
    pub fn new(model: Arc<Model>, factors: &ScalingFactors, mode: Mode) -> Self {
        let create_mass = |to_weight: fn(&Option<f64>) -> f64| {
            let mut word_weights: Vec<f64> = factors.iter().map(to_weight).collect();
            word_weights[model.start_id as usize] = 0.0;
            WeightedMass { word_weights, cache: RwLock::default() }
        };
        let (normalizer, adapted_mass) = match mode {
            Mode::Rescale => (create_mass(|factor| factor.unwrap_or(1.0)), None),
            Mode::Preserve => (
                create_mass(|factor| factor.unwrap_or(0.0)),
                Some(create_mass(|factor| factor.map_or(0.0, |_| 1.0))),
            ),
        };
        Self { model, normalizer, adapted_mass }
    }

    /// Scores `sentences` with `pa`. Normalisers are computed for the histories that occur, and cached.
    pub fn score(&self, sentences: &(impl Sentences + ?Sized)) -> Result<Vec<Score>, ReservedTokenError> {
        let model = &*self.model;
        // The chain is built before the parallel tasks start, so that they do not each build it.
        model.chain();
        model.score_with_correction(sentences, |history, word| {
            let factor = self.normalizer.word_weights[word as usize];
            if factor == 0.0 {
                return 0.0;
            }
            let adapted_mass =
                self.adapted_mass.as_ref().map_or(1.0, |mass| mass.get_or_compute(model, history));
            let normalizer = self.normalizer.get_or_compute(model, history);
            libm::log10(factor) + libm::log10(adapted_mass) - libm::log10(normalizer)
        })
    }

    /// Returns the weights of an equivalent back-off model with the same n-grams: the probabilities `pa(w|h)`
    /// and the back-offs `bo(h) * F[s](h') / F[s](h)`. Returns `None` in preserve mode, which has no such
    /// form.
    pub fn to_weights(&self) -> Option<Weights> {
        if self.adapted_mass.is_some() {
            return None;
        }
        let (model, trie) = (&*self.model, &self.model.trie);
        let suffixes = &model.chain().suffixes;
        let mut normalizers = vec![self.normalizer.compute_from_suffix(model, ROOT, 0.0)];
        for order in 1..trie.order() {
            let compute_normalizer = |history: NodeId| {
                let suffix = suffixes[history as usize];
                self.normalizer.compute_from_suffix(model, history, normalizers[suffix as usize])
            };
            let level: Vec<f64> = trie.level(order).into_par_iter().map(compute_normalizer).collect();
            normalizers.extend(level);
        }
        let log_normalizers: Vec<f64> = normalizers.into_par_iter().map(libm::log10).collect();
        let log_factors: Vec<f64> = self.normalizer.word_weights.iter().copied().map(libm::log10).collect();

        let mut weights = model.weights.clone();
        let add_clamped = |log: &mut f32, delta: f64| *log = ((f64::from(*log) + delta) as f32).max(LOG_ZERO);
        for (history, log_normalizer) in log_normalizers.iter().enumerate() {
            let log_suffix_normalizer = log_normalizers[suffixes[history] as usize];
            add_clamped(&mut weights.log_backoffs[history], log_suffix_normalizer - log_normalizer);
            for ngram in
                trie.children(history as NodeId).filter(|&ngram| trie.last_word(ngram) != model.start_id)
            {
                let log_probability = &mut weights.log_probabilities[ngram as usize];
                add_clamped(log_probability, log_factors[trie.last_word(ngram) as usize] - log_normalizer);
                // Rounding can push a probability above 1, which KenLM rejects.
                *log_probability = log_probability.min(0.0);
            }
        }
        Some(weights)
    }
}

/// The function `F[f]` for the word weights `f`, memoised by history.
struct WeightedMass {
    word_weights: Vec<f64>,
    cache: RwLock<HashMap<NodeId, f64>>,
}

impl WeightedMass {
    /// Returns `F(history)`.
    fn get_or_compute(&self, model: &Model, history: NodeId) -> f64 {
        if let Some(&mass) = self.cache.read().unwrap_or_else(PoisonError::into_inner).get(&history) {
            return mass;
        }
        let suffix = model.chain().suffixes[history as usize];
        let suffix_mass = if history == ROOT { 0.0 } else { self.get_or_compute(model, suffix) };
        let mass = self.compute_from_suffix(model, history, suffix_mass);
        self.cache.write().unwrap_or_else(PoisonError::into_inner).insert(history, mass);
        mass
    }

    /// Computes `F(h)` from `suffix_mass`, which is `F(h')`. The result is clamped so that its logarithm
    /// is finite.
    fn compute_from_suffix(&self, model: &Model, history: NodeId, suffix_mass: f64) -> f64 {
        let lower_order = &model.chain().lower_order_probabilities;
        let (mut listed_mass, mut unlisted_mass) = (0.0, suffix_mass);
        for ngram in model.trie.children(history) {
            let weight = self.word_weights[model.trie.last_word(ngram) as usize];
            // The probability is rounded to f32 like `lower_order`, so that the two terms cancel exactly.
            listed_mass += weight * f64::from(exp10(model.weights.log_probabilities[ngram as usize]) as f32);
            unlisted_mass -= weight * f64::from(lower_order[ngram as usize]);
        }
        let mass = listed_mass + exp10(model.weights.log_backoffs[history as usize]) * unlisted_mass.max(0.0);
        mass.clamp(f64::MIN_POSITIVE, f64::MAX)
    }
}

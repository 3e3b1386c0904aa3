//! Marginal adaptation (Kneser, Peters and Klakow 1997).
//!
//! The adapted probability `pa(w|h)` is proportional to `s(w) * p(w|h)`. An [`Adapter`] computes the scaling
//! factors `s`, which move the unigram marginal of the background model towards that of a source document.
//! An [`AdaptedModel`] applies them with exact normalisers, without modifying the background model.

mod adapted;
mod adapter;
mod chain;
mod coverage;
mod topic_marginal;

pub use adapted::{AdaptedModel, Mode, ScalingFactors};
pub use adapter::{AdaptationParams, Adapter, TranslationCounts, Translator};
pub(crate) use chain::MarkovChain;
pub use coverage::{Coverage, Mismatch};
pub use topic_marginal::compute_topic_marginal;

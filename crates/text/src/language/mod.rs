//! Language identification.
//!
//! - [`detect_languages`] chooses among all the languages of whatlang and of the built-in stop lists. It
//!   discovers the languages of a corpus.
//! - [`identify_languages`] chooses among [`Candidate`]s: the languages of a corpus or a model. Their words make
//!   short texts reliable, and identify the languages that whatlang lacks.
//! - [`find_language_mismatches`] tests a declared language.

mod candidate;
mod detect;
mod evidence;
mod excerpt;
mod identify;
mod mismatch;
mod stoplists;
mod trigrams;

pub use candidate::{Candidate, CandidateVocabulary};
pub use detect::{Detection, detect_languages, list_identifiable_languages};
pub use identify::identify_languages;
pub use mismatch::{LanguageMismatch, find_language_mismatches};

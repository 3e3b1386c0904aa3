//! Word alignment: estimating word translations from linked documents.
//!
//! ```text
//! linked documents --Bitext::sample--> pairs of lines or documents --align_words--> weighted word pairs
//! ```
//!
//! Both steps operate on word ids, so they apply to stems and to surface forms. A [`SurfaceFormTable`] stores
//! the result together with the strings.

mod bitext;
mod blocks;
mod candidates;
mod cooccurrences;
mod ibm1;
mod surface_forms;
mod word_counts;

pub use bitext::{Bitext, LinkedCorpus, UnitKind};
pub use ibm1::{Ibm1Config, align_words};
pub use surface_forms::{SurfaceFormBitext, SurfaceFormTable, visit_translations};

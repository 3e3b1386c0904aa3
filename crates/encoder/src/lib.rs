//! Word vectors from a pretrained multilingual model, and the supervision that any such vectors give.
//!
//! | Module | Purpose |
//! |---|---|
//! | [`transformer`] | Embed tokenized words with a BERT encoder. |
//! | [`induction`] | Turn the word vectors of two languages into word pairs and document links. |
//! | [`smoothing`] | Add the topics of a word's neighbors to its own. |
//! | [`dense`] | The matrix product on which the first two spend their time. |
//!
//! No result depends on the thread count or the instruction set.

mod chance;
pub mod dense;
pub mod induction;
mod neighbors;
pub mod smoothing;
pub mod transformer;
mod vectors;

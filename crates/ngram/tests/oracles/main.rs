//! Compares small random models with reference implementations of the definitions over strings and maps.

mod adaptation;
mod arpa_files;
mod estimation;
mod reference;

use std::sync::Arc;

use crosstopic_ngram::{Corpus, Model, ParseError, Weights, arpa};
use crosstopic_text::{Content, Rules, RulesConfig, SurfaceFormCorpus};
use fastrand::Rng;

fn encode_sentences(sentences: &[String]) -> SurfaceFormCorpus {
    let contents: Vec<_> = sentences.iter().cloned().map(Content::Delimited).collect();
    SurfaceFormCorpus::from_documents(
        &contents,
        &Rules::new(RulesConfig { pretokenized: true, ..RulesConfig::default() }),
    )
}

/// Generates sentences of up to 7 words, with a skewed word distribution.
fn generate_sentences(rng: &mut Rng, sentence_count: usize, vocabulary_size: usize) -> Vec<String> {
    let draw_word = |rng: &mut Rng| format!("w{}", (rng.f64().powi(3) * vocabulary_size as f64) as usize);
    let mut draw_sentence = || (0..rng.usize(..8)).map(|_| draw_word(rng)).collect::<Vec<_>>().join(" ");
    (0..sentence_count).map(|_| draw_sentence()).collect()
}

fn estimate_model(sentences: &[String], order: usize) -> Arc<Model> {
    let mut corpus = Corpus::default();
    sentences.chunks(7).for_each(|batch| corpus.add_sentences(&encode_sentences(batch)).unwrap());
    Arc::new(corpus.estimate(order, usize::MAX).unwrap().model)
}

fn write_arpa(model: &Arc<Model>, adapted_weights: Option<Weights>) -> String {
    arpa::Writer::new(model.clone(), adapted_weights).into_string()
}

fn read_arpa(text: &str, chunk_size: usize) -> Result<Arc<Model>, ParseError> {
    let mut reader = arpa::Reader::new(6);
    text.as_bytes().chunks(chunk_size).try_for_each(|bytes| reader.feed(bytes))?;
    reader.finish().map(Arc::new)
}

#[track_caller]
fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "found {actual}, expected {expected} ± {tolerance}");
}

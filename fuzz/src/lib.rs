//! Invariants that must hold for arbitrary input. `targets/` checks them with libFuzzer, and `tests/` checks
//! them on deterministic mutations of the files in `seeds/`.
//!
//! ```
//! // Each function panics if an invariant is violated. Malformed input is not a violation.
//! crosstopic_fuzz::check_arpa_invariants(b"not an ARPA file");
//! crosstopic_fuzz::check_text_invariants(b"\0The <b>banks</b> cut rates.");
//! ```

use std::sync::Arc;

use crosstopic_ngram::adapt::{AdaptedModel, Mode};
use crosstopic_ngram::{Model, arpa};
use crosstopic_text::{
    Content, Rules, RulesConfig, SurfaceFormCorpus, TextVersion, TokenizedCorpus, strip_markup,
};

const MAX_ORDER: usize = 32;
const LANGUAGES: [&str; 18] = [
    "en", "de", "tr", "ru", "ar", "el", "hi", "zh", "ja", "th", "km", "my", "ko", "vi", "fa", "ur", "he",
    "ca",
];

/// Checks that parsing `bytes` as an ARPA file does not depend on the chunk size, and that an accepted
/// model survives a round trip, gives finite scores and can be adapted.
pub fn check_arpa_invariants(bytes: &[u8]) {
    let [whole, chunked] = [usize::MAX, 7].map(|chunk_size| read_arpa(bytes, chunk_size));
    assert_eq!(whole.as_ref().map(write_arpa), chunked.as_ref().map(write_arpa));
    let Some(model) = whole else { return };
    let text = write_arpa(&model);
    assert_eq!(read_arpa(text.as_bytes(), usize::MAX).as_ref().map(write_arpa), Some(text));

    let words: Vec<_> =
        model.vocabulary.iter().filter(|word| !word.starts_with('<')).chain(["unlisted"]).collect();
    let sentence = Content::Tokens(words.into_iter().cycle().take(40).map(Into::into).collect());
    let rules = Rules::new(RulesConfig { pretokenized: true, ..RulesConfig::default() });
    let sentences = SurfaceFormCorpus::from_documents(&[sentence], &rules);
    let scores = model.score(&sentences).expect("the sentence contains no marker");
    assert!(scores[0].log_probability().is_finite());
    let factors = (0..model.vocabulary.len()).map(|id| (id % 3 > 0).then_some(id as f64)).collect();
    for mode in [Mode::Rescale, Mode::Preserve] {
        let adapted = AdaptedModel::new(model.clone(), &factors, mode);
        adapted.score(&sentences).expect("the sentence contains no marker");
        adapted.to_weights();
    }
}

/// Checks that segmentation produces no empty token, and that no token makes the rules panic.
/// The first of `bytes` selects the language, and the rest are the text.
pub fn check_text_invariants(bytes: &[u8]) {
    let Some((&selector, bytes)) = bytes.split_first() else { return };
    let lang = LANGUAGES[usize::from(selector) % LANGUAGES.len()];
    for version in [TextVersion::V1, TextVersion::V2] {
        let config =
            RulesConfig { lang: lang.into(), fold_case: true, stem: true, version, ..RulesConfig::default() };
        let rules = Rules::new(config);
        let mut corpus = TokenizedCorpus::new(lang, version);
        corpus.add_documents(&[Content::Text(strip_markup(&String::from_utf8_lossy(bytes)).into())]);
        for token in corpus.distinct_tokens.iter() {
            assert!(!token.is_empty());
            let _ = rules.analyze(token);
        }
    }
}

fn read_arpa(bytes: &[u8], chunk_size: usize) -> Option<Arc<Model>> {
    let mut reader = arpa::Reader::new(MAX_ORDER);
    bytes.chunks(chunk_size).try_for_each(|chunk| reader.feed(chunk)).ok()?;
    reader.finish().ok().map(Arc::new)
}

fn write_arpa(model: &Arc<Model>) -> String {
    arpa::Writer::new(model.clone(), None).into_string()
}

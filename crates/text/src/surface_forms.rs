//! Unstemmed, unfiltered text: the input of lexicon induction and of n-gram language models.

use crosstopic_sparse::RaggedArray;

use crate::interner::Interner;
use crate::rules::Rules;
use crate::segment::LINE_BREAK;
use crate::tokens::{Content, TokenizedCorpus, find_rare_tokens, remap_ids};

/// Documents as ids of surface forms. [`Self::new`] keeps stop words and punctuation.
pub struct SurfaceFormCorpus {
    /// The surface forms in order of first occurrence. Only [`LINE_BREAK`] contains ASCII white space.
    pub surface_forms: Interner,
    pub documents: RaggedArray,
}

impl SurfaceFormCorpus {
    pub fn new(corpus: &TokenizedCorpus, rules: &Rules) -> Self {
        let forms = corpus.map_distinct_tokens(|token| replace_whitespace(rules.to_surface_form(token)));
        Self::from_token_forms(corpus.documents.iter(), &forms)
    }

    /// Like [`Self::new`], but without what a model must not store: dropped addresses, the stop words that the user supplied,
    /// and the surface forms that occur in fewer than `min_documents` documents.
    pub fn for_lexicon(corpus: &TokenizedCorpus, rules: &Rules, min_documents: usize) -> Self {
        let mut forms = corpus.map_distinct_tokens(|token| {
            let form = rules.to_surface_form(token);
            if rules.is_dropped_address_or_hashtag(token) || rules.is_inflected_stopword(&form) {
                String::new()
            } else {
                replace_whitespace(form)
            }
        });
        let keys = forms.iter().map(|form| (form != LINE_BREAK).then_some(form.as_str()));
        let documents = corpus.term_documents();
        let is_rare = find_rare_tokens(documents.clone(), keys, min_documents);
        for ((form, is_rare), occurs) in
            forms.iter_mut().zip(is_rare).zip(corpus.mark_occurring_tokens(documents.clone()))
        {
            if is_rare || !occurs {
                form.clear();
            }
        }
        Self::from_token_forms(documents, &forms)
    }

    /// `forms` has the surface form of each distinct token. An empty one drops the token.
    pub(crate) fn from_token_forms<'a>(
        documents: impl Iterator<Item = &'a [u32]> + Clone,
        forms: &[String],
    ) -> Self {
        let mut surface_forms = Interner::default();
        let intern_form = |form: &String| (!form.is_empty()).then(|| surface_forms.intern(form));
        let form_ids: Vec<_> = forms.iter().map(intern_form).collect();
        Self { documents: remap_ids(documents, &form_ids), surface_forms }
    }

    /// Tokenises `documents`, and maps their tokens to surface forms.
    pub fn from_documents(documents: &[Content], rules: &Rules) -> Self {
        let mut corpus = TokenizedCorpus::new(rules.lang(), rules.version());
        corpus.add_documents(documents);
        Self::new(&corpus, rules)
    }
}

/// Replaces ASCII white space with underscores, because ARPA files and stored lexicons use it as a
/// delimiter. A user-supplied token can contain white space, and NFKC can introduce it.
fn replace_whitespace(surface_form: String) -> String {
    let is_whitespace = |character: char| character.is_ascii_whitespace();
    if surface_form != LINE_BREAK && surface_form.contains(is_whitespace) {
        surface_form.replace(is_whitespace, "_")
    } else {
        surface_form
    }
}

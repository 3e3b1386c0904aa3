//! Encoding new text with the vocabulary of a trained model.

use crosstopic_sparse::RaggedArray;

use crate::interner::Interner;
use crate::markup::strip_markup;
use crate::normalize::to_lowercase;
use crate::phrases::{PART_SEPARATOR, PhraseMatcher, PhraseMode, encode_documents, to_part};
use crate::rules::{Analysis, Rules, SkipReason};
use crate::script::is_punctuation;
use crate::segment::Segmenter;
use crate::surface_forms::SurfaceFormCorpus;
use crate::term_list::{SortedTerms, assign_term_ids};
use crate::tokens::{Content, TokenizedCorpus, remap_ids};

/// The words of a trained model, with the rules that map tokens to them.
pub struct Vocabulary {
    pub rules: Rules,
    pub words: Interner,
    /// The parts of the phrases among `words`.
    parts: Interner,
    /// Finds those phrases. Its phrase ids are ids of `words`.
    phrases: PhraseMatcher,
}

/// Documents as word ids, without their out-of-vocabulary words. A phrase is followed by its words.
pub struct EncodedDocuments {
    pub documents: RaggedArray,
    /// The number of out-of-vocabulary tokens in each document. Tokens that the rules skip are not counted.
    pub unknown_counts: Vec<u32>,
}

/// Documents as term ids. Out-of-vocabulary words get the ids that follow the vocabulary's last id.
pub struct EncodedTerms {
    pub documents: RaggedArray,
    /// The out-of-vocabulary words, in byte order.
    pub words: Vec<String>,
    /// The shortest surface form of each of `words`.
    pub surface_forms: Vec<String>,
}

type TokenAnalysis = Result<Analysis, SkipReason>;

/// Segments `documents` as `rules` require.
pub(crate) fn tokenize_contents(rules: &Rules, documents: &[Content]) -> TokenizedCorpus {
    let mut corpus = TokenizedCorpus::new(rules.lang(), rules.version());
    corpus.add_documents(documents);
    corpus
}

impl Vocabulary {
    /// A word that contains [`PART_SEPARATOR`] is a phrase.
    pub fn new(rules: Rules, words: Interner) -> Self {
        let (mut parts, mut phrases) = (Interner::default(), PhraseMatcher::default());
        for (id, word) in (0..).zip(words.iter()).filter(|(_, word)| word.contains(PART_SEPARATOR)) {
            phrases
                .insert(&word.split(PART_SEPARATOR).map(|part| parts.intern(part)).collect::<Vec<_>>(), id);
        }
        Self { rules, words, parts, phrases }
    }

    pub fn has_phrases(&self) -> bool {
        !self.phrases.is_empty()
    }

    /// Tokenises `documents` consistently with the text from which the vocabulary was selected.
    pub fn tokenize(&self, mut documents: Vec<Content>) -> TokenizedCorpus {
        if self.rules.is_pretokenized() {
            for content in &mut documents {
                if let Content::Text(text) = content {
                    *content = Content::Tokens(self.approximate_external_tokenizer(text));
                }
            }
        }
        tokenize_contents(&self.rules, &documents)
    }

    /// Encodes `documents` as word ids, dropping and counting out-of-vocabulary tokens.
    pub fn encode(&self, documents: Vec<Content>) -> EncodedDocuments {
        self.encode_corpus(&self.tokenize(documents))
    }

    /// Like [`Self::encode`], for documents that [`Self::tokenize`] returned.
    pub fn encode_corpus(&self, corpus: &TokenizedCorpus) -> EncodedDocuments {
        self.encode_rows(corpus, &corpus.documents)
    }

    /// `rows` are documents of the token ids of `corpus`.
    fn encode_rows(&self, corpus: &TokenizedCorpus, rows: &RaggedArray) -> EncodedDocuments {
        let lookups = corpus.map_distinct_tokens(|token| {
            let analysis = self.rules.analyze(token);
            let word_id = analysis.as_ref().ok().and_then(|analysis| self.words.find(&analysis.word));
            (word_id, analysis.is_ok() && word_id.is_none(), self.find_part(token, &analysis))
        });
        let (word_ids, is_unknown, part_ids): (Vec<_>, Vec<bool>, Vec<_>) = lookups.into_iter().collect();
        let count_unknown =
            |tokens: &[u32]| tokens.iter().map(|&token| u32::from(is_unknown[token as usize])).sum();
        EncodedDocuments {
            documents: self.encode_tokens(rows, &word_ids, &part_ids, PhraseMode::KeepWords),
            unknown_counts: rows.iter().map(count_unknown).collect(),
        }
    }

    /// Encodes the documents that [`TokenizedCorpus::remove_repeats`] removed or shortened, as they were read.
    pub fn encode_changed_documents(&self, corpus: &TokenizedCorpus) -> RaggedArray {
        if corpus.changed_documents.row_count() == 0 {
            return RaggedArray::default();
        }
        self.encode_rows(corpus, &corpus.changed_documents).documents
    }

    /// Encodes `corpus` as term ids, assigning new ids to out-of-vocabulary words.
    pub fn encode_terms(&self, corpus: &TokenizedCorpus) -> EncodedTerms {
        self.encode_terms_with_mode(corpus, PhraseMode::KeepWords).0
    }

    /// Like [`Self::encode_terms`], and also encodes `corpus` as the surface forms for which `is_kept` holds. It
    /// receives a term id and a surface form of that term.
    pub fn encode_terms_and_forms(
        &self,
        corpus: &TokenizedCorpus,
        is_kept: impl Fn(u32, &str) -> bool,
    ) -> (EncodedTerms, SurfaceFormCorpus) {
        let (terms, token_terms) = self.encode_terms_with_mode(corpus, PhraseMode::KeepWords);
        let select_form = |term: Option<(u32, String)>| match term {
            Some((id, form)) if is_kept(id, &form) => form,
            _ => String::new(),
        };
        let forms: Vec<_> = token_terms.map(select_form).collect();
        (terms, SurfaceFormCorpus::from_token_forms(corpus.documents.iter(), &forms))
    }

    /// Like [`Self::encode_terms`], but a phrase replaces its words, so a dictionary entry can be one term.
    pub fn encode_entries(&self, corpus: &TokenizedCorpus) -> EncodedTerms {
        self.encode_terms_with_mode(corpus, PhraseMode::ReplaceWords).0
    }

    /// Also yields the term id and the surface form of each distinct token.
    fn encode_terms_with_mode(
        &self,
        corpus: &TokenizedCorpus,
        mode: PhraseMode,
    ) -> (EncodedTerms, impl Iterator<Item = Option<(u32, String)>>) {
        let lookups = corpus.map_distinct_tokens(|token| {
            let analysis = self.rules.analyze(token);
            let part_id = self.find_part(token, &analysis);
            (analysis.ok(), part_id)
        });
        let (analyses, part_ids): (Vec<_>, Vec<_>) = lookups.into_iter().unzip();
        let (term_ids, SortedTerms { terms, surface_forms, .. }) =
            assign_term_ids(&self.words, analyses.iter().map(Option::as_ref));
        let documents = self.encode_tokens(&corpus.documents, &term_ids, &part_ids, mode);
        let token_terms =
            (term_ids.into_iter().zip(analyses)).map(|(id, analysis)| Some((id?, analysis?.surface_form)));
        (EncodedTerms { documents, words: terms, surface_forms }, token_terms)
    }

    /// Returns the id of the part of `token`, if a phrase has that part.
    fn find_part(&self, token: &str, analysis: &TokenAnalysis) -> Option<u32> {
        self.has_phrases().then(|| self.parts.find(&to_part(&self.rules, token, analysis)))?
    }

    /// Replaces each token id by `ids[id]`, and inserts the phrases. `part_ids` is indexed like `ids`.
    fn encode_tokens(
        &self,
        rows: &RaggedArray,
        ids: &[Option<u32>],
        part_ids: &[Option<u32>],
        mode: PhraseMode,
    ) -> RaggedArray {
        if !self.has_phrases() {
            return remap_ids(rows.iter(), ids);
        }
        let matches = self.phrases.find_matches(rows, part_ids);
        encode_documents(rows.iter().zip(matches.iter()), ids, mode)
    }

    /// Tokenises raw `text` for a vocabulary that an unknown tokeniser produced.
    ///
    /// The text is split at white space. A chunk that is not in the vocabulary is segmented, and a segment
    /// that is not in the vocabulary is lower-cased.
    fn approximate_external_tokenizer(&self, text: &str) -> Vec<String> {
        let Self { rules, words, .. } = self;
        let is_known = |token: &str| words.find(&rules.to_word(&rules.to_surface_form(token))).is_some();
        let segmenter = Segmenter::new(rules.lang(), rules.version());
        let mut tokens = Vec::new();
        for chunk in strip_markup(text).split_whitespace() {
            if is_known(chunk) {
                tokens.push(chunk.to_owned());
                continue;
            }
            segmenter.segment(chunk, |token| {
                if !is_punctuation(token) {
                    tokens.push(if is_known(token) {
                        token.into()
                    } else {
                        to_lowercase(token, rules.lang())
                    });
                }
            });
        }
        tokens
    }
}

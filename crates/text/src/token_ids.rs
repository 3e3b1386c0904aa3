//! Documents that were tokenized earlier, mapped to any vocabulary without segmenting them again.

use crosstopic_sparse::RaggedArray;

use crate::{Content, EncodedTerms, LineFilter, TokenizedCorpus, Vocabulary};

/// Documents of one language, as ids of distinct tokens. A vocabulary analyzes each distinct token
/// once, however often it occurs.
pub struct TokenIds {
    /// The distinct tokens, in order of first occurrence.
    tokens: Vec<String>,
    documents: RaggedArray,
    /// Whether the user supplied the tokens, and not raw text for the segmenter.
    pretokenized: bool,
}

impl TokenIds {
    /// Copies `documents`, whose values are ids below `id_count`. `get_token` is called once for
    /// each id that occurs, so a small selection from a large corpus is cheap.
    pub fn new<'a, E>(
        documents: impl IntoIterator<Item = &'a [u32]>,
        id_count: usize,
        mut get_token: impl FnMut(u32) -> Result<String, E>,
        pretokenized: bool,
    ) -> Result<Self, E> {
        let mut selection = Self { tokens: Vec::new(), documents: RaggedArray::default(), pretokenized };
        let mut new_ids = vec![None; id_count];
        for document in documents {
            for &id in document {
                let new_id = &mut new_ids[id as usize];
                if new_id.is_none() {
                    *new_id = Some(selection.tokens.len() as u32);
                    selection.tokens.push(get_token(id)?);
                }
                selection.documents.values.extend(*new_id);
            }
            selection.documents.end_row();
        }
        Ok(selection)
    }

    pub fn document_count(&self) -> usize {
        self.documents.row_count()
    }

    /// Returns what [`Vocabulary::encode_terms`] returns for the same documents as strings.
    pub fn encode_terms(&self, vocabulary: &Vocabulary) -> EncodedTerms {
        vocabulary.encode_terms(&self.to_corpus(vocabulary))
    }

    /// Replaces each token by its word id in `vocabulary`, and drops the tokens that have none. A
    /// token that a vocabulary without phrases splits into several words counts as the first of them.
    pub fn encode(&self, vocabulary: &Vocabulary) -> RaggedArray {
        if vocabulary.has_phrases() {
            return vocabulary.encode_corpus(&self.to_corpus(vocabulary)).documents;
        }
        let words = vocabulary.encode(self.to_single_token_documents(vocabulary)).documents;
        let word_ids: Vec<_> = words.iter().map(|words| words.first().copied()).collect();
        self.documents.iter().map(|ids| ids.iter().filter_map(|&id| word_ids[id as usize])).collect()
    }

    /// Like [`Self::encode`], without the repeated lines of `filter`.
    pub fn encode_without_lines(&self, vocabulary: &Vocabulary, filter: &LineFilter) -> RaggedArray {
        vocabulary.encode_corpus(&filter.remove_lines(self.to_corpus(vocabulary))).documents
    }

    /// Returns the documents as `vocabulary` would tokenise their strings.
    fn to_corpus(&self, vocabulary: &Vocabulary) -> TokenizedCorpus {
        let mut corpus = vocabulary.tokenize(self.to_single_token_documents(vocabulary));
        let get_tokens = |&id: &u32| corpus.documents.row(id as usize).iter().copied();
        corpus.documents = self.documents.iter().map(|ids| ids.iter().flat_map(get_tokens)).collect();
        corpus
    }

    /// Returns a document for each distinct token. A pretokenized `vocabulary` matches raw text
    /// approximately but token lists only exactly, so it receives the segmenter's tokens as text.
    fn to_single_token_documents(&self, vocabulary: &Vocabulary) -> Vec<Content> {
        let is_text = vocabulary.rules.is_pretokenized() && !self.pretokenized;
        let to_document = |token| if is_text { Content::Text(token) } else { Content::Tokens(vec![token]) };
        self.tokens.iter().cloned().map(to_document).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use super::*;
    use crate::{Interner, Rules, RulesConfig};

    const TOKENS: [&str; 5] = ["unused", "river", "Banks", "storm", "banks"];
    const DOCUMENTS: [&[u32]; 3] = [&[3, 2, 1], &[], &[4, 3, 1, 1]];

    fn create_vocabulary(pretokenized: bool) -> Vocabulary {
        let rules = Rules::new(RulesConfig { lang: "en".into(), pretokenized, ..RulesConfig::default() });
        Vocabulary::new(rules, Interner::from_list(["banks", "river"]))
    }

    fn create_token_ids(pretokenized: bool) -> TokenIds {
        let get_token = |id| Ok::<_, Infallible>(TOKENS[id as usize].to_owned());
        TokenIds::new(DOCUMENTS, TOKENS.len(), get_token, pretokenized).unwrap()
    }

    #[test]
    fn terms_equal_those_of_the_same_documents_as_strings() {
        let vocabulary = create_vocabulary(false);
        let to_strings =
            |ids: &[u32]| Content::Tokens(ids.iter().map(|&id| TOKENS[id as usize].into()).collect());
        let expected = vocabulary.encode_terms(&vocabulary.tokenize(DOCUMENTS.map(to_strings).into()));
        let actual = create_token_ids(false).encode_terms(&vocabulary);
        assert_eq!((actual.documents, actual.words), (expected.documents, expected.words));
    }

    #[test]
    fn a_pretokenized_vocabulary_folds_case_only_for_raw_text() {
        let encode = |pretokenized| create_token_ids(pretokenized).encode(&create_vocabulary(true));
        assert_eq!(encode(true), [vec![1], vec![], vec![0, 1, 1]].into_iter().collect());
        assert_eq!(encode(false), [vec![0, 1], vec![], vec![0, 1, 1]].into_iter().collect());
    }
}

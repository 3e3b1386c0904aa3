//! The vector space of a trained model: the terms of each language, and the translations between them.

use std::sync::Arc;

use crosstopic_sparse::{CsrMatrix, RaggedArray};
use crosstopic_text::Vocabulary;

use crate::translation::{TranslationCache, TranslationGraph};
use crate::vectors::{Direction, Idf};

/// The terms of one language.
pub struct Language {
    /// Every term that the model knows, including those that its topics do not count.
    pub vocabulary: Arc<Vocabulary>,
    /// The surface form of each term.
    pub surface_forms: Vec<String>,
    pub idf: Idf,
    /// A sample of training documents, as term ids. It represents future queries when hubness is estimated.
    pub anchors: RaggedArray,
}

impl Language {
    /// Returns the number of terms that the model knows. Unknown terms get ids from this number up.
    pub fn term_count(&self) -> usize {
        self.surface_forms.len()
    }
}

pub struct Space {
    pub languages: Vec<Language>,
    /// Two languages can be compared if they have the same group id.
    group_ids: Vec<usize>,
    translations: TranslationCache,
}

impl Space {
    /// Each of `tables` has two language indices, and a matrix with a row for each term of the first
    /// language and a column for each term of the second. It serves both directions.
    pub fn new(languages: Vec<Language>, tables: Vec<([usize; 2], CsrMatrix)>) -> Self {
        let mut graph =
            TranslationGraph::new(languages.iter().map(Language::term_count).collect(), Vec::new());
        tables.into_iter().for_each(|(pair, table)| graph.insert(pair, table));
        let group_ids = (0..languages.len()).map(|language| graph.find_component(language)).collect();
        Self::with_graph(languages, Arc::new(graph), group_ids)
    }

    /// `group_ids` has an item for each language. Languages with different ids cannot be compared.
    pub fn with_graph(languages: Vec<Language>, graph: Arc<TranslationGraph>, group_ids: Vec<usize>) -> Self {
        Self { languages, group_ids, translations: TranslationCache::new(graph) }
    }

    /// Returns `None` if the languages cannot be compared. A call takes a lock and may compose a table, so it does
    /// not belong in a loop over terms.
    pub(crate) fn direction(&self, source: usize, target: usize) -> Option<Direction<'_>> {
        if self.group_ids[source] != self.group_ids[target] {
            return None;
        }
        let translations = (source != target).then(|| self.translations.get(source, target));
        Some(Direction {
            source: &self.languages[source].idf,
            target: &self.languages[target].idf,
            translations,
        })
    }
}

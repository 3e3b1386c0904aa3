//! Bags of strings that an index keeps beside the terms of its documents: surface forms and symbols.

use crosstopic_sparse::CsrMatrix;
use crosstopic_text::Interner;

/// A bag of strings for each document.
#[derive(Default)]
pub struct StringBags {
    pub strings: Interner,
    /// A row for each document, with the `tf` of each of `strings`.
    pub bags: CsrMatrix,
}

impl StringBags {
    /// Appends `row_count` rows, of which the first are those of `other`.
    pub(crate) fn append(&mut self, other: &Self, row_count: usize) {
        let ids: Vec<_> = other.strings.iter().map(|string| self.strings.intern(string) as usize).collect();
        for row in 0..row_count {
            self.bags.push_row(other.bags.view().row_or_empty(row).map(|(id, tf)| (ids[id], tf)));
        }
    }

    /// Copies the rows `documents`, with the strings that are in at least `min_documents` of them. The strings are
    /// in byte order, which reveals nothing about the order of the text.
    pub(crate) fn export(&self, documents: &[u32], min_documents: u32) -> Self {
        let get_row = |&document: &u32| self.bags.row(document as usize);
        let mut counts = vec![0; self.strings.len()];
        documents.iter().flat_map(get_row).for_each(|(id, _)| counts[id] += 1);
        let kept_ids = (0..counts.len()).filter(|&id| counts[id] >= min_documents.max(1));
        let mut kept: Vec<_> = kept_ids.map(|id| (self.strings.get(id as u32), id)).collect();
        kept.sort_unstable();
        let mut new_ids = vec![None; counts.len()];
        kept.iter().enumerate().for_each(|(new_id, &(_, id))| new_ids[id] = Some(new_id));

        let (mut bags, mut row) = (CsrMatrix::default(), Vec::new());
        for document in documents {
            row.extend(get_row(document).filter_map(|(id, tf)| Some((new_ids[id]?, tf))));
            row.sort_unstable_by_key(|&(id, _)| id);
            bags.push_row(row.drain(..));
        }
        Self { strings: kept.into_iter().map(|(string, _)| string).collect(), bags }
    }
}

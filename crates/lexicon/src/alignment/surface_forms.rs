//! Translation tables between surface forms, for language model adaptation.

use crosstopic_sparse::{CsrMatrix, RaggedArray};
use crosstopic_text::{Interner, LINE_BREAK, SurfaceFormCorpus};

use super::bitext::{Bitext, LinkedCorpus, UnitKind};
use super::ibm1::{Ibm1Config, align_words};
use crate::Link;

/// This is far lower than a ranked list of translations needs, because adaptation benefits from every
/// plausible word.
const MIN_PAIR_WEIGHT: f32 = 0.02;
/// A table is limited to one entry for every two tokens, or to this many entries if that is more. In a small
/// corpus most words occur once, and each would otherwise keep its whole line as translations.
const MIN_ENTRY_LIMIT: usize = 10_000;
/// Documents with at most this mean length are treated as sentences, as in files with one translation per
/// line.
const MAX_SENTENCE_TOKENS: usize = 40;
/// [`visit_translations`] prunes translations with a lower probability.
const MIN_PROBABILITY: f32 = 1e-4;

/// The training data of a [`SurfaceFormTable`]. It owns its strings, so the corpora can be freed before
/// training.
pub struct SurfaceFormBitext {
    surface_forms: [Interner; 2],
    bitext: Bitext,
}

impl SurfaceFormBitext {
    /// See [`Bitext::sample`].
    pub fn sample(texts: [&SurfaceFormCorpus; 2], links: &[Link], budget: usize) -> Self {
        let corpora = texts.map(|text| LinkedCorpus {
            documents: &text.documents,
            vocabulary_size: text.surface_forms.len(),
            line_break: text.surface_forms.find(LINE_BREAK),
        });
        let mut bitext = Bitext::sample(corpora, links, budget);
        let surface_forms =
            [0, 1].map(|language| compact_ids(&mut bitext.units[language], &texts[language].surface_forms));
        bitext.vocabulary_sizes = surface_forms.each_ref().map(Interner::len);
        if bitext.units.iter().all(|units| units.values.len() <= MAX_SENTENCE_TOKENS * units.row_count()) {
            bitext.unit_kind = UnitKind::Line;
        }
        Self { surface_forms, bitext }
    }

    pub fn induce_table(self) -> SurfaceFormTable {
        let token_count: usize = self.bitext.units.iter().map(|units| units.values.len()).sum();
        let config = Ibm1Config::for_unit_kind(self.bitext.unit_kind);
        let weights = align_words(self.bitext, config, MIN_PAIR_WEIGHT);
        SurfaceFormTable {
            surface_forms: self.surface_forms,
            weights: keep_largest_entries(weights, MIN_ENTRY_LIMIT.max(token_count / 2)),
        }
    }
}

pub struct SurfaceFormTable {
    /// The strings of the rows and of the columns.
    pub surface_forms: [Interner; 2],
    pub weights: CsrMatrix,
}

impl SurfaceFormTable {
    /// Returns the table for the opposite direction.
    pub fn reversed(self) -> Self {
        let [rows, columns] = self.surface_forms;
        Self { weights: self.weights.transposed(columns.len()), surface_forms: [columns, rows] }
    }
}

/// Keeps at most `limit` entries. Entries that tie at the cutoff are all removed.
fn keep_largest_entries(weights: CsrMatrix, limit: usize) -> CsrMatrix {
    if weights.values.len() <= limit {
        return weights;
    }
    let cutoff = *weights.values.clone().select_nth_unstable_by(limit, |a, b| b.total_cmp(a)).1;
    weights.view().filter_map(|_, _, weight| (weight > cutoff).then_some(weight))
}

/// Remaps the ids in `units` to a new interner that holds only the surface forms that occur in them, in byte
/// order. A model stores this list, which in order of first occurrence would spell out the text.
fn compact_ids(units: &mut RaggedArray, surface_forms: &Interner) -> Interner {
    let mut occurs = vec![false; surface_forms.len()];
    units.values.iter().for_each(|&id| occurs[id as usize] = true);
    let mut entries: Vec<_> = surface_forms.iter().zip(0..).filter(|&(_, id)| occurs[id]).collect();
    entries.sort_unstable();
    let mut new_ids = vec![0; surface_forms.len()];
    (0..).zip(&entries).for_each(|(new_id, &(_, id))| new_ids[id] = new_id);
    units.values.iter_mut().for_each(|id| *id = new_ids[*id as usize]);
    entries.into_iter().map(|(form, _)| form).collect()
}

/// Translates `surface_form` through each table of `path` in turn, and calls `visit` with each result and
/// `weight` times its probability. If `path` is empty, the only result is `surface_form` itself.
pub fn visit_translations(
    path: &[SurfaceFormTable],
    surface_form: &str,
    weight: f32,
    visit: &mut dyn FnMut(&str, f32),
) {
    let Some((table, remaining_path)) = path.split_first() else { return visit(surface_form, weight) };
    let [source_forms, target_forms] = &table.surface_forms;
    let Some(source) = source_forms.find(surface_form) else { return };
    let row = table.weights.row(source as usize);
    let total: f32 = row.clone().map(|(_, count)| count).sum();
    let translations = row.map(|(target, count)| (target, weight * count / total));
    for (target, weight) in translations.filter(|&(_, weight)| weight >= MIN_PROBABILITY) {
        visit_translations(remaining_path, target_forms.get(target as u32), weight, visit);
    }
}

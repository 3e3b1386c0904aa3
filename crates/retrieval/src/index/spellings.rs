//! Lookup of terms by spelling: without accents, by prefix, and within one edit.
//!
//! A finite state transducer maps the spellings to terms. It is immutable, so the words that an index gains go into
//! a new segment, and segments of similar size are merged. Each word is in O(log n) builds.

use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use crosstopic_sparse::RaggedArray;
use crosstopic_text::{PART_SEPARATOR, Rules, list_plain_spellings};
use fst::automaton::Str;
use fst::{Automaton, IntoStreamer, Map, Streamer};
use levenshtein_automata::{DFA, Distance, LevenshteinAutomatonBuilder, SINK_STATE};

use super::Index;
use super::symbols::TERM_PREFIX;

/// A transposition of adjacent characters counts as one edit.
static ONE_EDIT: LazyLock<LevenshteinAutomatonBuilder> =
    LazyLock::new(|| LevenshteinAutomatonBuilder::new(1, true));

/// A set of spellings without accents.
pub(super) enum Pattern<'a> {
    Equal(&'a str),
    Prefix(&'a str),
    Near(DFA),
}

impl Pattern<'_> {
    pub fn within_one_edit(spelling: &str) -> Self {
        Self::Near(ONE_EDIT.build_dfa(spelling))
    }
}

struct Segment {
    /// Maps each spelling to its row in `terms`.
    spellings: Map<Vec<u8>>,
    terms: RaggedArray,
}

impl Segment {
    /// `forms` has surface forms with their term ids.
    fn new<'a>(forms: impl Iterator<Item = (&'a str, u32)>, rules: &Rules) -> Self {
        let list_entries =
            |(form, term)| list_plain_spellings(&rules.to_caseless(form)).map(move |key| (key, term));
        let mut entries: Vec<_> = forms.flat_map(list_entries).collect();
        entries.sort_unstable();
        entries.dedup();
        let groups = || entries.chunk_by(|a, b| a.0 == b.0);
        Self {
            spellings: Map::from_iter(groups().map(|group| &group[0].0).zip(0..))
                .expect("the keys are sorted"),
            terms: groups().map(|group| group.iter().map(|&(_, term)| term)).collect(),
        }
    }

    fn find_terms(&self, pattern: &Pattern, terms: &mut Vec<u32>) {
        match pattern {
            Pattern::Equal(spelling) => {
                terms
                    .extend(self.spellings.get(spelling).map_or(&[][..], |row| self.terms.row(row as usize)));
            }
            Pattern::Prefix(prefix) => {
                let mut stream = self.spellings.search(Str::new(prefix).starts_with()).into_stream();
                while let Some((_, row)) = stream.next() {
                    terms.extend(self.terms.row(row as usize));
                }
            }
            Pattern::Near(automaton) => self.intersect_automaton(automaton, terms),
        }
    }

    /// Unlike `Map::search`, this does not decode the nodes that `automaton` rejects, which are nearly all.
    fn intersect_automaton(&self, automaton: &DFA, terms: &mut Vec<u32>) {
        let transducer = self.spellings.as_fst();
        let mut stack = vec![(transducer.root().addr(), automaton.initial_state(), 0)];
        while let Some((address, state, row)) = stack.pop() {
            let node = transducer.node(address);
            if node.is_final() && matches!(automaton.distance(state), Distance::Exact(_)) {
                terms.extend(self.terms.row((row + node.final_output().value()) as usize));
            }
            for transition in node.transitions() {
                let next_state = automaton.transition(state, transition.inp);
                if next_state != SINK_STATE {
                    stack.push((transition.addr, next_state, row + transition.out.value()));
                }
            }
        }
    }
}

/// The segments of a list that only grows, each with the range of the list that it covers.
#[derive(Default)]
struct SegmentList(Mutex<Vec<(Range<u32>, Arc<Segment>)>>);

impl SegmentList {
    /// Returns segments that cover the first `length` items, and calls `build` if some are new.
    fn update(&self, length: usize, build: impl FnOnce(Range<u32>) -> Segment) -> Vec<Arc<Segment>> {
        let mut segments = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut range = segments.last().map_or(0, |(covered, _)| covered.end)..length as u32;
        if !range.is_empty() {
            while let Some((merged, _)) = segments.pop_if(|(covered, _)| covered.len() <= 2 * range.len()) {
                range.start = merged.start;
            }
            segments.push((range.clone(), Arc::new(build(range))));
        }
        segments.iter().map(|(_, segment)| segment.clone()).collect()
    }
}

/// The spellings of one language. The first query that needs a segment builds it.
#[derive(Default)]
pub(super) struct Spellings {
    model_terms: OnceLock<Segment>,
    /// The unknown terms whose documents have no surface forms, as in a file of format version 1.
    unknown_terms: SegmentList,
    surface_forms: SegmentList,
}

impl Index {
    /// Returns the terms of `language` that have a surface form in `pattern`, in ascending order.
    pub(super) fn find_spellings(&self, language: usize, pattern: &Pattern) -> Vec<u32> {
        let (index, model) = (&self.languages[language], &self.space.languages[language]);
        let (rules, term_count) = (&model.vocabulary.rules, model.term_count() as u32);
        let model_segment = index.spellings.model_terms.get_or_init(|| {
            let words =
                (0..term_count).filter(|&term| !model.vocabulary.words.get(term).contains(PART_SEPARATOR));
            Segment::new(words.map(|term| (self.surface_form(language, term), term)), rules)
        });
        let forms = &index.surface_forms.strings;
        let unknown_segments = index.spellings.unknown_terms.update(index.unknown_terms.len(), |ids| {
            let words = ids.filter(|&id| !index.unknown_terms.term(id).starts_with(TERM_PREFIX));
            let entries = words.map(|id| (index.unknown_terms.surface_form(id), term_count + id));
            Segment::new(entries.filter(|(form, _)| forms.find(form).is_none()), rules)
        });
        let form_segments = index.spellings.surface_forms.update(forms.len(), |ids| {
            // Unlike `find_term`, this includes the terms of removed documents, which a later document may have.
            let find_term = |form| {
                let word = rules.to_word(form);
                let find_unknown = || Some(term_count + index.unknown_terms.find(&word)?);
                Some((form, model.vocabulary.words.find(&word).or_else(find_unknown)?))
            };
            Segment::new(ids.map(|id| forms.get(id)).filter_map(find_term), rules)
        });

        let mut terms = Vec::new();
        model_segment.find_terms(pattern, &mut terms);
        unknown_segments
            .iter()
            .chain(&form_segments)
            .for_each(|segment| segment.find_terms(pattern, &mut terms));
        terms.sort_unstable();
        terms.dedup();
        terms.retain(|&term| term < term_count || self.count_documents(language, term) > 0);
        terms
    }
}

#[cfg(test)]
mod tests {
    use crosstopic_text::RulesConfig;

    use super::*;

    #[test]
    fn growing_list_rebuilds_each_word_a_logarithmic_number_of_times() {
        let rules = Rules::new(RulesConfig::default());
        let words: Vec<_> = (0..512).map(|id| format!("word{id}")).collect();
        let (list, mut built_count) = (SegmentList::default(), 0);
        for length in 1..=words.len() {
            let segments = list.update(length, |ids| {
                built_count += ids.len();
                Segment::new(ids.map(|id| (words[id as usize].as_str(), id)), &rules)
            });
            let mut terms = Vec::new();
            segments.iter().for_each(|segment| segment.find_terms(&Pattern::Prefix("wo"), &mut terms));
            terms.sort_unstable();
            assert!(terms.into_iter().eq(0..length as u32));
            assert!(segments.len() <= 10);
        }
        assert!(built_count <= 10 * words.len(), "{built_count}");
    }
}

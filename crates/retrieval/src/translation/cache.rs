//! The [`Translations`] of the language pairs in use. A pair is built on first use, and the least recently used are
//! evicted, so that memory is linear in the number of languages.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::TranslationGraph;
use crate::vectors::Translations;

/// The capacity is this many times the entries of the stored tables, which suffices for queries in several
/// languages against documents in all.
const CAPACITY_PER_STORED_ENTRY: usize = 4;
/// The least capacity, in entries. An entry takes 16 bytes for both directions.
const MIN_CAPACITY: usize = 8_000_000;

/// The direction from the lower language index to the higher, and then the reverse.
type BothDirections = [Arc<Translations>; 2];

#[derive(Default)]
struct Slot {
    directions: Arc<OnceLock<BothDirections>>,
    last_use: u64,
    /// The size in entries, or 0 while the pair is being built.
    size: usize,
}

#[derive(Default)]
struct State {
    slots: HashMap<[usize; 2], Slot>,
    use_count: u64,
}

pub(crate) struct TranslationCache {
    graph: Arc<TranslationGraph>,
    capacity: usize,
    state: Mutex<State>,
}

impl TranslationCache {
    pub fn new(graph: Arc<TranslationGraph>) -> Self {
        let capacity = MIN_CAPACITY.max(CAPACITY_PER_STORED_ENTRY * graph.count_entries());
        Self { graph, capacity, state: Mutex::default() }
    }

    /// Returns the translations between two different languages. The result does not depend on what is cached.
    pub fn get(&self, source: usize, target: usize) -> Arc<Translations> {
        let pair = [source.min(target), source.max(target)];
        let directions = self.lock_state().use_slot(pair);
        // The initializer must not use rayon: it could steal a task that waits for this same cell.
        directions.get_or_init(|| self.build_pair(pair))[usize::from(source > target)].clone()
    }

    fn build_pair(&self, pair @ [first, second]: [usize; 2]) -> BothDirections {
        let [first_count, second_count] = pair.map(|language| self.graph.term_count(language));
        let table = self.graph.build_table(first, second);
        // The offsets and marginals of a term take about as much memory as an entry.
        let size = table.values.len() + first_count + second_count;
        self.lock_state().reserve(pair, size, self.capacity);
        let backward = Translations::new(table.transposed(second_count), first_count);
        [Translations::new(table, second_count), backward].map(Arc::new)
    }

    fn lock_state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn use_slot(&mut self, pair: [usize; 2]) -> Arc<OnceLock<BothDirections>> {
        self.use_count += 1;
        let slot = self.slots.entry(pair).or_default();
        slot.last_use = self.use_count;
        slot.directions.clone()
    }

    /// Evicts other pairs until `size` more entries fit in `capacity`, and assigns them to `pair`.
    fn reserve(&mut self, pair: [usize; 2], size: usize, capacity: usize) {
        while self.slots.values().map(|slot| slot.size).sum::<usize>() + size > capacity
            && let Some((&oldest, _)) =
                self.slots.iter().filter(|(_, slot)| slot.size > 0).min_by_key(|(_, slot)| slot.last_use)
        {
            self.slots.remove(&oldest);
        }
        self.slots.entry(pair).and_modify(|slot| slot.size = size);
    }
}

#[cfg(test)]
mod tests {
    use crosstopic_sparse::CsrMatrix;
    use rayon::prelude::*;

    use super::*;

    const LANGUAGE_COUNT: usize = 20;
    /// Each pair has 1 entry, and 2 languages of `LANGUAGE_COUNT` terms.
    const PAIR_SIZE: usize = 1 + 2 * LANGUAGE_COUNT;

    /// Creates a star around language 0, in which term `i` of language `i` translates term `j` of language `j`.
    fn create_cache(pair_capacity: usize) -> TranslationCache {
        let mut graph = TranslationGraph::new(vec![LANGUAGE_COUNT; LANGUAGE_COUNT], vec![0]);
        for language in 1..LANGUAGE_COUNT {
            let table = CsrMatrix::from_entries(LANGUAGE_COUNT, [(0, language, 1.0)].into_iter(), f32::max);
            graph.insert([0, language], table);
        }
        TranslationCache { capacity: pair_capacity * PAIR_SIZE, ..TranslationCache::new(Arc::new(graph)) }
    }

    fn list_cached_pairs(cache: &TranslationCache) -> Vec<[usize; 2]> {
        let mut pairs: Vec<_> = cache.lock_state().slots.keys().copied().collect();
        pairs.sort_unstable();
        pairs
    }

    #[test]
    fn a_pair_is_built_once_on_first_use_and_the_least_recently_used_is_evicted() {
        let cache = create_cache(2);
        assert!(list_cached_pairs(&cache).is_empty());
        let translations = cache.get(5, 3);
        cache.get(1, 2);
        assert!(Arc::ptr_eq(&translations, &cache.get(5, 3)));
        cache.get(7, 8);
        assert_eq!(list_cached_pairs(&cache), [[3, 5], [7, 8]]);
    }

    #[test]
    fn concurrent_use_of_all_pairs_is_correct_and_within_capacity() {
        let cache = create_cache(10);
        (0..4 * LANGUAGE_COUNT * LANGUAGE_COUNT).into_par_iter().for_each(|index| {
            let (source, target) = (index / LANGUAGE_COUNT % LANGUAGE_COUNT, index % LANGUAGE_COUNT);
            if source != target {
                assert_eq!(Vec::from_iter(cache.get(source, target).row(source as u32)), [(target, 1.0)]);
            }
        });
        assert_eq!(list_cached_pairs(&cache).len(), 10);
    }
}

//! The stored tables as the edges of a graph of languages, and their composition along its paths.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use crosstopic_sparse::{CsrMatrix, CsrView};

/// A path is pruned if it carries less than this fraction of its source term's weight.
const MIN_PATH_FRACTION: f64 = 0.02;

/// The translation tables that a model stores. Their weights are expected counts.
pub struct TranslationGraph {
    term_counts: Vec<usize>,
    pivots: Vec<usize>,
    /// The key has the language of the rows, and then that of the columns.
    tables: BTreeMap<[usize; 2], Arc<CsrMatrix>>,
    /// For each language, those with which it has a table, in order of insertion.
    neighbors: Vec<Vec<usize>>,
}

impl TranslationGraph {
    /// `term_counts` has an item for each language. `pivots` are the preferred languages to translate through.
    pub fn new(term_counts: Vec<usize>, pivots: Vec<usize>) -> Self {
        Self { neighbors: vec![Vec::new(); term_counts.len()], term_counts, pivots, tables: BTreeMap::new() }
    }

    /// `table` has a row for each term of `first` and a column for each of `second`. It serves both directions.
    pub fn insert(&mut self, [first, second]: [usize; 2], table: CsrMatrix) {
        self.neighbors[first].push(second);
        self.neighbors[second].push(first);
        self.tables.insert([first, second], Arc::new(table));
    }

    pub(crate) fn term_count(&self, language: usize) -> usize {
        self.term_counts[language]
    }

    /// Returns the number of term pairs in the stored tables.
    pub(crate) fn count_entries(&self) -> usize {
        self.tables.values().map(|table| table.values.len()).sum()
    }

    /// Returns the lowest index among the languages that a path joins to `language`.
    pub(crate) fn find_component(&self, language: usize) -> usize {
        self.find_predecessors(language).iter().position(Option::is_some).unwrap_or(language)
    }

    /// Returns a matrix with a row for each term of `source` and a column for each term of `target`.
    ///
    /// Without a stored table, it is the mean of the compositions through each pivot that has a table with both
    /// languages, or else the composition along a shortest path. It is empty if there is no path.
    pub fn build_table(&self, source: usize, target: usize) -> Arc<CsrMatrix> {
        if let Some(table) = self.tables.get(&[source, target]) {
            return table.clone();
        }
        if let Some(table) = self.tables.get(&[target, source]) {
            return Arc::new(table.transposed(self.term_counts[source]));
        }
        let joins_both =
            |&pivot: &usize| [source, target].iter().all(|end| self.neighbors[pivot].contains(end));
        let mut pivots: Vec<usize> = self.pivots.iter().copied().filter(joins_both).collect();
        if pivots.is_empty() && source != target {
            pivots.extend(self.find_predecessors(source)[target]);
        }
        let compose = |&pivot: &usize| {
            compose_counts(self.build_table(source, pivot).view(), self.build_table(pivot, target).view())
        };
        let compositions: Vec<CsrMatrix> = pivots.iter().map(compose).collect();
        let views = compositions.iter().map(CsrMatrix::view);
        let mut table = CsrMatrix::merge_all(self.term_counts[source], views, |a, b| a + b);
        table.values.iter_mut().for_each(|count| *count /= pivots.len() as f32);
        Arc::new(table)
    }

    /// Returns the predecessor of each reachable language on a shortest path from `source`, by breadth-first search.
    fn find_predecessors(&self, source: usize) -> Vec<Option<usize>> {
        let mut predecessors = vec![None; self.term_counts.len()];
        predecessors[source] = Some(source);
        let mut queue = VecDeque::from([source]);
        while let Some(language) = queue.pop_front() {
            for &neighbor in &self.neighbors[language] {
                if predecessors[neighbor].is_none() {
                    predecessors[neighbor] = Some(language);
                    queue.push_back(neighbor);
                }
            }
        }
        predecessors
    }
}

/// Divides the count of a source term and a pivot term among the pivot term's translations, in proportion to their
/// counts. A pair gets the sum over pivot terms.
fn compose_counts(source_to_pivot: CsrView, pivot_to_target: CsrView) -> CsrMatrix {
    let (source_totals, pivot_totals) = (source_to_pivot.row_sums(), pivot_to_target.row_sums());
    let multiply = |source: usize, pivot: usize, first: f32, second: f32| {
        let count = f64::from(first) * f64::from(second) / pivot_totals[pivot];
        (count >= MIN_PATH_FRACTION * source_totals[source]).then_some(count as f32)
    };
    source_to_pivot.product(pivot_to_target, multiply, |a, b| a + b)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_matrix(entries: &[(usize, usize, f32)]) -> CsrMatrix {
        CsrMatrix::from_entries(3, entries.iter().copied(), f32::max)
    }

    #[test]
    fn counts_are_divided_among_translations_and_small_paths_are_pruned() {
        let to_pivot = build_matrix(&[(0, 0, 8.0), (0, 1, 2.0)]);
        let from_pivot = build_matrix(&[(0, 0, 3.0), (0, 1, 1.0), (1, 1, 15.0), (1, 2, 1.0)]);
        // The path to target 2 carries 2 / 16, which is less than 2% of 10.
        let expected = build_matrix(&[(0, 0, 6.0), (0, 1, 2.0 + 1.875)]);
        assert_eq!(compose_counts(to_pivot.view(), from_pivot.view()), expected);
    }

    #[test]
    fn pivots_are_averaged_and_otherwise_the_first_shortest_path_is_used() {
        let build_table = |pivots: Vec<usize>, target| {
            let mut graph = TranslationGraph::new(vec![3; 6], pivots);
            graph.insert([0, 2], build_matrix(&[(1, 0, 4.0)]));
            graph.insert([0, 3], build_matrix(&[(1, 1, 9.0)]));
            graph.insert([1, 2], build_matrix(&[(2, 0, 6.0)]));
            graph.insert([1, 3], build_matrix(&[(2, 2, 9.0)]));
            graph.insert([3, 4], build_matrix(&[(1, 0, 9.0)]));
            Arc::unwrap_or_clone(graph.build_table(2, target))
        };
        assert_eq!(build_table(vec![0, 1], 3), build_matrix(&[(0, 1, 2.0), (0, 2, 3.0)]));
        assert_eq!(build_table(vec![], 3), build_matrix(&[(0, 1, 4.0)]));
        assert_eq!(build_table(vec![], 4), build_matrix(&[(0, 0, 4.0)]));
        assert_eq!(build_table(vec![0, 1], 5), build_matrix(&[]));
    }
}

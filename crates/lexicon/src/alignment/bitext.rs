//! Splits linked documents into the pairs of units that IBM Model 1 aligns, within a work budget.

use crosstopic_sparse::RaggedArray;

use crate::Link;

/// Longer units are truncated: the cost of a unit is quadratic in its length, and long units give weak
/// evidence.
pub const MAX_UNIT_TOKENS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UnitKind {
    Line,
    Document,
}

/// The documents of one of two linked languages.
#[derive(Clone, Copy)]
pub struct LinkedCorpus<'a> {
    pub documents: &'a RaggedArray,
    pub vocabulary_size: usize,
    /// The id of the token that ends a line. If it is `None`, documents are not split.
    pub line_break: Option<u32>,
}

impl<'a> LinkedCorpus<'a> {
    fn document(self, index: u32) -> &'a [u32] {
        self.documents.row(index as usize)
    }

    fn lines(self, document: u32) -> impl Iterator<Item = &'a [u32]> {
        self.document(document)
            .split(move |&word| Some(word) == self.line_break)
            .filter(|line| !line.is_empty())
    }
}

/// A parallel text: row `i` of `units[0]` is a translation of row `i` of `units[1]`.
pub struct Bitext {
    pub units: [RaggedArray; 2],
    pub vocabulary_sizes: [usize; 2],
    pub unit_kind: UnitKind,
}

impl Bitext {
    /// Pairs the lines of linked documents if they are line-aligned, and whole documents otherwise.
    ///
    /// The cost of a pair is the product of its two distinct word counts. If the total cost exceeds `budget`,
    /// an evenly spaced sample of the pairs is kept.
    pub fn sample(corpora: [LinkedCorpus; 2], links: &[Link], budget: usize) -> Self {
        let (pairs, unit_kind) = split_into_units(corpora, links);
        let mut last_pair = corpora.map(|corpus| vec![usize::MAX; corpus.vocabulary_size]);
        let mut count_distinct_words = |language: usize, pair: usize| {
            let is_first =
                |&&word: &&u32| std::mem::replace(&mut last_pair[language][word as usize], pair) != pair;
            pairs[pair][language].iter().filter(is_first).count()
        };
        let compute_cost = |pair| (count_distinct_words(0, pair) * count_distinct_words(1, pair)) as f64;
        let costs: Vec<f64> = (0..pairs.len()).map(compute_cost).collect();
        let sampling_rate = budget as f64 / costs.iter().sum::<f64>();

        let mut units = [RaggedArray::default(), RaggedArray::default()];
        let mut remaining_budget = 0.0;
        for (pair, cost) in pairs.into_iter().zip(costs).filter(|&(_, cost)| cost > 0.0) {
            if remaining_budget >= 0.0 {
                for ((units, tokens), corpus) in units.iter_mut().zip(pair).zip(corpora) {
                    units.push_row(tokens.iter().copied().filter(|&word| Some(word) != corpus.line_break));
                }
                remaining_budget -= cost;
            }
            remaining_budget += sampling_rate * cost;
        }
        Self { units, vocabulary_sizes: corpora.map(|corpus| corpus.vocabulary_size), unit_kind }
    }
}

fn split_into_units<'a>(corpora: [LinkedCorpus<'a>; 2], links: &[Link]) -> (Vec<[&'a [u32]; 2]>, UnitKind) {
    let [first, second] = corpora;
    let line_counts: Vec<_> =
        links.iter().map(|&[a, b]| (first.lines(a).count(), second.lines(b).count())).collect();
    // Line counts can be equal by chance. They indicate line alignment only if most multiline pairs agree.
    let multiline =
        line_counts.iter().filter(|&&(first_count, second_count)| first_count.max(second_count) > 1);
    let agreeing = multiline.clone().filter(|(first_count, second_count)| first_count == second_count);
    let is_line_aligned = 2 * agreeing.count() > multiline.count();

    let mut pairs = Vec::new();
    for (&[a, b], (first_count, second_count)) in links.iter().zip(line_counts) {
        if is_line_aligned && first_count == second_count {
            pairs.extend(first.lines(a).zip(second.lines(b)).map(<[_; 2]>::from));
        } else {
            pairs.push([first.document(a), second.document(b)]);
        }
    }
    pairs.iter_mut().flatten().for_each(|tokens| *tokens = &tokens[..tokens.len().min(MAX_UNIT_TOKENS)]);
    (pairs, if is_line_aligned { UnitKind::Line } else { UnitKind::Document })
}

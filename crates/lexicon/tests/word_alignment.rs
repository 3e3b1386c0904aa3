//! Word alignment against a known dictionary, and against a direct implementation of IBM Model 1.

use crosstopic_lexicon::alignment::{Bitext, Ibm1Config, LinkedCorpus, UnitKind, align_words};
use crosstopic_sparse::{CsrMatrix, RaggedArray};
use fastrand::Rng;

const VOCABULARY_SIZE: usize = 200;
const LINE_BREAK: u32 = VOCABULARY_SIZE as u32;

fn translate_word(word: u32) -> u32 {
    if word == LINE_BREAK { word } else { (7 * word + 3) % VOCABULARY_SIZE as u32 }
}

/// Generates documents with Zipf-like word frequencies, and word-for-word translations with each line
/// shuffled.
fn generate_parallel_corpus(document_count: usize, lines_per_document: usize) -> [RaggedArray; 2] {
    let mut random = Rng::with_seed(1);
    let mut corpora = [RaggedArray::default(), RaggedArray::default()];
    for _ in 0..document_count {
        for _ in 0..lines_per_document {
            let mut line: Vec<u32> =
                (0..8).map(|_| (random.f32().powi(2) * VOCABULARY_SIZE as f32) as u32).collect();
            corpora[0].values.extend(line.iter().chain([&LINE_BREAK]));
            random.shuffle(&mut line);
            corpora[1].values.extend(line.into_iter().chain([LINE_BREAK]).map(translate_word));
        }
        corpora.iter_mut().for_each(RaggedArray::end_row);
    }
    corpora
}

/// Links the documents that have the same index.
fn sample_bitext(corpora: &[RaggedArray; 2], line_break: Option<u32>, budget: usize) -> Bitext {
    let links: Vec<_> = (0..corpora[0].row_count() as u32).map(|document| [document; 2]).collect();
    let to_linked = |documents| LinkedCorpus { documents, vocabulary_size: VOCABULARY_SIZE + 1, line_break };
    Bitext::sample(corpora.each_ref().map(to_linked), &links, budget)
}

fn count_correct_translations(weights: &CsrMatrix) -> usize {
    let find_best = |word| weights.row(word).max_by(|a, b| a.1.total_cmp(&b.1)).map(|entry| entry.0 as u32);
    (0..VOCABULARY_SIZE).filter(|&word| find_best(word) == Some(translate_word(word as u32))).count()
}

#[test]
fn lines_and_whole_documents_both_recover_the_dictionary() {
    let corpora = generate_parallel_corpus(300, 4);
    for (line_break, unit_kind, unit_count) in
        [(Some(LINE_BREAK), UnitKind::Line, 1200), (None, UnitKind::Document, 300)]
    {
        let bitext = sample_bitext(&corpora, line_break, usize::MAX);
        assert_eq!((bitext.unit_kind, bitext.units[0].row_count()), (unit_kind, unit_count));
        let weights = align_words(bitext, Ibm1Config::for_unit_kind(unit_kind), 0.1);
        assert_eq!(count_correct_translations(&weights), VOCABULARY_SIZE);
    }
}

#[test]
fn documents_are_split_into_lines_only_if_most_line_counts_agree() {
    let build_corpus =
        |line_counts: [usize; 3]| line_counts.iter().map(|&count| [1, LINE_BREAK].repeat(count)).collect();
    let count_units = |line_counts| {
        let corpora = [build_corpus([2, 3, 4]), build_corpus(line_counts)];
        sample_bitext(&corpora, Some(LINE_BREAK), usize::MAX).units[0].row_count()
    };
    assert_eq!(count_units([2, 5, 5]), 3);
    assert_eq!(count_units([2, 3, 5]), 2 + 3 + 1);
}

#[test]
fn a_budget_selects_an_evenly_spaced_sample() {
    let corpora = [0, 1].map(|_| (0..200).map(|document| [document; 3]).collect());
    let sample: Vec<u32> = sample_bitext(&corpora, None, 50).units[0].iter().map(|unit| unit[0]).collect();
    assert_eq!(sample.len(), 50);
    assert!(sample.array_windows().all(|[previous, next]| next - previous == 4));
}

#[test]
fn a_long_document_is_truncated() {
    assert_eq!(sample_bitext(&generate_parallel_corpus(1, 10_000), None, 1).units[0].values.len(), 1000);
}

#[test]
fn the_result_does_not_depend_on_the_thread_count() {
    let align_with_threads = |thread_count| {
        let bitext = sample_bitext(&generate_parallel_corpus(100, 4), Some(LINE_BREAK), usize::MAX);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        pool.install(|| align_words(bitext, Ibm1Config::ALL_PAIRS, 0.0))
    };
    assert_eq!(align_with_threads(1), align_with_threads(5));
}

/// Returns the expected counts `[a][b]` after three iterations, computed token by token over all word pairs.
fn run_naive_em(source: &RaggedArray, target: &RaggedArray, vocabulary_size: usize) -> Vec<Vec<f64>> {
    let find_units = |units: &RaggedArray, word| {
        (0..units.row_count()).filter(|&unit| units.row(unit).contains(&word)).collect()
    };
    let compute_dice = |a: u32, b: u32| {
        let (units_with_a, units_with_b): (Vec<_>, Vec<_>) = (find_units(source, a), find_units(target, b));
        let shared_count = units_with_a.iter().filter(|unit| units_with_b.contains(unit)).count();
        2.0 * shared_count as f64 / (units_with_a.len() + units_with_b.len()).max(1) as f64
    };
    let words = 0..vocabulary_size as u32;
    let mut counts: Vec<Vec<f64>> =
        words.clone().map(|a| words.clone().map(|b| compute_dice(a, b)).collect()).collect();
    for _ in 0..3 {
        let t = |a: u32, b: u32| counts[a as usize][b as usize] / counts[a as usize].iter().sum::<f64>();
        let mut next_counts = vec![vec![0.0; vocabulary_size]; vocabulary_size];
        for (source_unit, target_unit) in source.iter().zip(target.iter()) {
            for &b in target_unit {
                let frequency = target.values.iter().filter(|&&word| word == b).count() as f64;
                let background = 0.1 * source_unit.len() as f64 * frequency / target.values.len() as f64;
                let total = background + source_unit.iter().map(|&a| t(a, b)).sum::<f64>();
                source_unit.iter().for_each(|&a| next_counts[a as usize][b as usize] += t(a, b) / total);
            }
        }
        counts = next_counts;
    }
    counts
}

#[test]
fn weights_are_the_geometric_mean_of_the_naive_counts() {
    const SIZE: usize = 12;
    for seed in 0..10 {
        let mut random = Rng::with_seed(seed);
        let mut generate_line =
            || (0..random.usize(1..7)).map(|_| random.u32(..SIZE as u32)).collect::<Vec<_>>();
        let units: [RaggedArray; 2] = [0, 1].map(|_| (0..15).map(|_| generate_line()).collect());
        let (forward, backward) =
            (run_naive_em(&units[0], &units[1], SIZE), run_naive_em(&units[1], &units[0], SIZE));

        let bitext = Bitext { units, vocabulary_sizes: [SIZE; 2], unit_kind: UnitKind::Line };
        let weights = align_words(bitext, Ibm1Config::for_unit_kind(UnitKind::Line), 0.0);
        let mut actual = [[0.0; SIZE]; SIZE];
        weights.entries().for_each(|(a, b, weight)| actual[a][b] = f64::from(weight));
        for (a, b) in (0..SIZE * SIZE).map(|cell| (cell / SIZE, cell % SIZE)) {
            let expected = (forward[a][b] * backward[b][a]).sqrt();
            assert!((actual[a][b] - expected).abs() < 1e-4, "seed {seed}, pair ({a}, {b})");
        }
    }
}

//! Compares the SIMD code with plain loops in double precision, and induction with planted translations.

use crosstopic_encoder::dense::DenseMatrix;
use crosstopic_encoder::induction::{EmbeddedLanguage, InducedSupervision, induce_supervision};
use crosstopic_encoder::transformer::{Layer, Parameters, Pooling, Projection, Transformer};
use crosstopic_sparse::RaggedArray;
use fastrand::Rng;
use fearless_simd::Level;

/// Neither size is a multiple of the tile's row count.
const HIDDEN_SIZE: usize = 20;
const INTERMEDIATE_SIZE: usize = 31;
const HEAD_COUNT: usize = 4;
const MAX_LENGTH: usize = 9;
const TOKEN_COUNT: usize = 50;

fn generate_values(random: &mut Rng, count: usize) -> Vec<f32> {
    (0..count).map(|_| 2.0 * random.f32() - 1.0).collect()
}

fn generate_matrix(random: &mut Rng, row_count: usize, column_count: usize) -> DenseMatrix {
    DenseMatrix { column_count, values: generate_values(random, row_count * column_count) }
}

fn generate_transformer(random: &mut Rng, pooling: Pooling) -> Transformer {
    let position_embeddings = generate_matrix(random, MAX_LENGTH, HIDDEN_SIZE);
    let type_embedding = generate_values(random, HIDDEN_SIZE);
    let mut generate = |output_size, input_size| Parameters {
        weight: generate_values(random, output_size * input_size),
        bias: generate_values(random, output_size),
    };
    let layers = Vec::from([(); 2].map(|()| Layer {
        query: generate(HIDDEN_SIZE, HIDDEN_SIZE),
        key: generate(HIDDEN_SIZE, HIDDEN_SIZE),
        value: generate(HIDDEN_SIZE, HIDDEN_SIZE),
        attention_output: generate(HIDDEN_SIZE, HIDDEN_SIZE),
        attention_norm: generate(HIDDEN_SIZE, 1),
        intermediate: generate(INTERMEDIATE_SIZE, HIDDEN_SIZE),
        output: generate(HIDDEN_SIZE, INTERMEDIATE_SIZE),
        output_norm: generate(HIDDEN_SIZE, 1),
    }));
    Transformer {
        position_embeddings,
        type_embedding,
        embedding_norm: generate(HIDDEN_SIZE, 1),
        layers,
        head_count: HEAD_COUNT,
        epsilon: 1e-5,
        pooling,
        projections: vec![Projection { parameters: generate(7, HIDDEN_SIZE), has_tanh: true }],
    }
}

fn generate_sequences(random: &mut Rng) -> RaggedArray {
    let mut generate =
        || Vec::from_iter((0..random.usize(1..=MAX_LENGTH)).map(|_| random.u32(..TOKEN_COUNT as u32)));
    (0..200).map(|_| generate()).collect()
}

fn apply_linear(Parameters { weight, bias }: &Parameters, input: &[f64]) -> Vec<f64> {
    let apply_row = |(row, &bias): (&[f32], &f32)| {
        f64::from(bias) + row.iter().zip(input).map(|(&weight, value)| f64::from(weight) * value).sum::<f64>()
    };
    weight.chunks(input.len()).zip(bias).map(apply_row).collect()
}

fn add_and_normalize(Parameters { weight, bias }: &Parameters, first: &[f64], second: &[f64]) -> Vec<f64> {
    let sums = Vec::from_iter(first.iter().zip(second).map(|(a, b)| a + b));
    let mean = sums.iter().sum::<f64>() / HIDDEN_SIZE as f64;
    let variance = sums.iter().map(|sum| (sum - mean).powi(2)).sum::<f64>() / HIDDEN_SIZE as f64;
    let normalize =
        |i: usize| (sums[i] - mean) / (variance + 1e-5).sqrt() * f64::from(weight[i]) + f64::from(bias[i]);
    (0..HIDDEN_SIZE).map(normalize).collect()
}

fn apply_layer(layer: &Layer, states: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let [keys, values] = [&layer.key, &layer.value]
        .map(|linear| Vec::from_iter(states.iter().map(|state| apply_linear(linear, state))));
    let head_size = HIDDEN_SIZE / HEAD_COUNT;
    let update_state = |state: &Vec<f64>| {
        let query = apply_linear(&layer.query, state);
        let attend = |i: usize| {
            let head = i / head_size * head_size..(i / head_size + 1) * head_size;
            let score = |key: &Vec<f64>| head.clone().map(|j| query[j] * key[j]).sum::<f64>();
            let weights = keys.iter().map(|key| (score(key) / (head_size as f64).sqrt()).exp());
            weights.clone().zip(&values).map(|(weight, value)| weight * value[i]).sum::<f64>()
                / weights.sum::<f64>()
        };
        let attended = apply_linear(&layer.attention_output, &Vec::from_iter((0..HIDDEN_SIZE).map(attend)));
        let state = add_and_normalize(&layer.attention_norm, state, &attended);
        let mut activations = apply_linear(&layer.intermediate, &state);
        activations.iter_mut().for_each(|x| *x *= 0.5 * (1.0 + libm::erf(*x / 2f64.sqrt())));
        add_and_normalize(&layer.output_norm, &state, &apply_linear(&layer.output, &activations))
    };
    states.iter().map(update_state).collect()
}

fn embed_by_reference(model: &Transformer, token_embeddings: &DenseMatrix, tokens: &[u32]) -> Vec<f64> {
    let embed_token = |(position, &token): (usize, &u32)| {
        let offsets = model.position_embeddings.row(position).iter().zip(&model.type_embedding);
        let offsets = Vec::from_iter(offsets.map(|(a, b)| f64::from(a + b)));
        let embedding =
            Vec::from_iter(token_embeddings.row(token as usize).iter().map(|&value| f64::from(value)));
        add_and_normalize(&model.embedding_norm, &embedding, &offsets)
    };
    let states = Vec::from_iter(tokens.iter().enumerate().map(embed_token));
    let states = model.layers.iter().fold(states, |states, layer| apply_layer(layer, &states));
    let pooled = if model.pooling == Pooling::Cls { &states[..1] } else { &states };
    let compute_mean = |i: usize| pooled.iter().map(|state| state[i]).sum::<f64>() / pooled.len() as f64;
    let vector =
        apply_linear(&model.projections[0].parameters, &Vec::from_iter((0..HIDDEN_SIZE).map(compute_mean)));
    vector.into_iter().map(f64::tanh).collect()
}

#[test]
fn transformer_matches_the_reference() {
    for (seed, pooling) in (1..).zip([Pooling::Cls, Pooling::Mean]) {
        let mut random = Rng::with_seed(seed);
        let model = generate_transformer(&mut random, pooling);
        let embeddings = generate_matrix(&mut random, TOKEN_COUNT, HIDDEN_SIZE);
        let sequences = generate_sequences(&mut random);
        let vectors = model.embed(sequences.view(), &embeddings, Level::new());
        for (index, tokens) in sequences.iter().enumerate() {
            let expected = embed_by_reference(&model, &embeddings, tokens);
            for (&actual, expected) in vectors.row(index).iter().zip(expected) {
                assert!((f64::from(actual) - expected).abs() < 1e-4, "{actual} is not {expected}");
            }
        }
    }
}

#[test]
fn vector_has_the_same_bits_in_any_batch_and_instruction_set() {
    let mut random = Rng::with_seed(3);
    let model = generate_transformer(&mut random, Pooling::Mean);
    let embeddings = generate_matrix(&mut random, TOKEN_COUNT, HIDDEN_SIZE);
    let sequences = generate_sequences(&mut random);
    let vectors = model.embed(sequences.view(), &embeddings, Level::new());
    for (index, tokens) in sequences.iter().enumerate().take(20) {
        let single_sequence = RaggedArray::from_iter([tokens.to_vec()]);
        assert_eq!(
            model.embed(single_sequence.view(), &embeddings, Level::baseline()).values,
            vectors.row(index)
        );
    }
    // The hash is the same on every platform.
    let hash =
        vectors.values.iter().fold(0u64, |hash, value| hash.wrapping_mul(31) ^ u64::from(value.to_bits()));
    assert_eq!(hash, 5868457509766801453);
}

const WORD_COUNT: usize = 300;
const DIMENSION: usize = 64;
const THEME_COUNT: usize = 10;
const DOCUMENT_COUNT: usize = 150;

/// Word `w` and document `d` have the theme `w % THEME_COUNT` and `d % THEME_COUNT`. A word's vector is its row of
/// `meanings` plus noise and a large offset of the language.
fn generate_language(random: &mut Rng, meanings: &DenseMatrix) -> EmbeddedLanguage {
    let offsets = generate_values(random, DIMENSION).into_iter().cycle();
    let add_noise = |(meaning, offset): (&f32, f32)| meaning + 2.0 * offset + 0.5 * (random.f32() - 0.5);
    let values = meanings.values.iter().zip(offsets).map(add_noise).collect();
    let mut generate_document = |document: usize| {
        let mut draw_word =
            || random.usize(..WORD_COUNT / THEME_COUNT) * THEME_COUNT + document % THEME_COUNT;
        Vec::from_iter((0..30).map(|_| draw_word() as u32))
    };
    EmbeddedLanguage {
        word_vectors: DenseMatrix { column_count: DIMENSION, values },
        documents: (0..DOCUMENT_COUNT).map(&mut generate_document).collect(),
        document_frequencies: vec![10; WORD_COUNT],
    }
}

fn generate_pair(seed: u64, shares_meanings: bool) -> [EmbeddedLanguage; 2] {
    let mut random = Rng::with_seed(seed);
    let [first, other] = [(); 2].map(|()| generate_matrix(&mut random, WORD_COUNT, DIMENSION));
    [&first, if shares_meanings { &first } else { &other }]
        .map(|meanings| generate_language(&mut random, meanings))
}

fn induce(languages: [EmbeddedLanguage; 2]) -> InducedSupervision {
    induce_supervision(languages, Level::new(), &|| false).unwrap()
}

fn measure_link_precision(InducedSupervision { document_links, .. }: &InducedSupervision) -> f64 {
    let correct_links = document_links.entries().filter(|(a, b, _)| a % THEME_COUNT == b % THEME_COUNT);
    correct_links.count() as f64 / document_links.values.len() as f64
}

#[test]
fn induction_recovers_planted_translations() {
    for seed in 1..=3 {
        let induced = induce(generate_pair(seed, true));
        assert!(induced.word_pairs.entries().eq((0..WORD_COUNT).map(|word| (word, word, 1.0))));
        assert_eq!(induced.confident_matches.values.len(), WORD_COUNT);
        assert!(measure_link_precision(&induced) > 0.99);
        assert!(induced.chance_margin > 50.0);

        let control = induce(generate_pair(seed, false));
        assert!(control.confident_matches.values.len() < WORD_COUNT / 10);
        assert!(measure_link_precision(&control) < 0.4);
        assert!(control.chance_margin.abs() < 3.0);
    }
}

#[test]
fn word_without_a_vector_has_no_pair() {
    let mut languages = generate_pair(4, true);
    for language in &mut languages {
        language.word_vectors.values[..DIMENSION].fill(0.0);
    }
    let induced = induce(languages);
    assert!(induced.word_pairs.entries().eq((1..WORD_COUNT).map(|word| (word, word, 1.0))));
    assert!(induced.word_neighbors.iter().all(|matrix| matrix.entries().all(|(a, b, _)| a != 0 && b != 0)));
}

#[test]
fn induction_is_deterministic_and_cancellable() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let portable = pool.install(|| induce_supervision(generate_pair(5, false), Level::baseline(), &|| false));
    assert_eq!(portable, Some(induce(generate_pair(5, false))));
    assert_eq!(induce_supervision(generate_pair(5, true), Level::new(), &|| true), None);
}

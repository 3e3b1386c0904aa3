use std::collections::BTreeMap;

use crosstopic_ngram::adapt::{AdaptedModel, Mode, ScalingFactors};

use super::reference::ReferenceModel;
use super::*;

struct Case {
    /// A pruned model.
    reference: ReferenceModel,
    /// The same model, loaded by the crate.
    model: Arc<Model>,
    /// Some words are not adapted.
    factors: ScalingFactors,
    /// These include unlisted histories and out-of-vocabulary words.
    sentences: Vec<String>,
}

fn generate_cases() -> impl Iterator<Item = Case> {
    (0..30).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let reference = ReferenceModel::generate_pruned(&mut rng);
        let model = read_arpa(&reference.to_shuffled_arpa(&mut rng), 1000).unwrap();
        let draw_factor =
            |word: &str| (word.starts_with('w') && rng.f64() < 0.7).then(|| 100f64.powf(rng.f64() - 0.5));
        let factors = model.vocabulary.iter().map(draw_factor).collect();
        Case { reference, model, factors, sentences: generate_sentences(&mut rng, 10, 8) }
    })
}

#[test]
fn both_modes_match_normalization_over_the_whole_vocabulary() {
    for Case { reference, model, factors, sentences } in generate_cases() {
        let get_factor = |word: &str| factors[model.vocabulary.find(word).unwrap() as usize];
        let sum_mass = |history: &[String], to_weight: fn(Option<f64>) -> f64| {
            reference.sum_weighted_mass(history, |word| to_weight(get_factor(word)))
        };
        for mode in [Mode::Rescale, Mode::Preserve] {
            let normalize_factor = |h: &[String], word: &str| match (mode, get_factor(word)) {
                (Mode::Rescale, s) => s.unwrap_or(1.0) / sum_mass(h, |s| s.unwrap_or(1.0)),
                (Mode::Preserve, None) => 1.0,
                (Mode::Preserve, Some(s)) => {
                    s * sum_mass(h, |s| s.map_or(0.0, |_| 1.0)) / sum_mass(h, |s| s.unwrap_or(0.0))
                }
            };
            let adapted = AdaptedModel::new(model.clone(), &factors, mode);
            for (sentence, score) in
                sentences.iter().zip(adapted.score(&encode_sentences(&sentences)).unwrap())
            {
                assert_close(
                    score.log_probability(),
                    reference.score_sentence(sentence, normalize_factor),
                    1e-4,
                );
            }
        }
    }
}

#[test]
fn exported_weights_are_normalized_and_give_the_same_scores() {
    for Case { model, factors, sentences, .. } in generate_cases() {
        assert!(AdaptedModel::new(model.clone(), &factors, Mode::Preserve).to_weights().is_none());
        let adapted = AdaptedModel::new(model.clone(), &factors, Mode::Rescale);
        let exported = ReferenceModel::from_arpa(&write_arpa(&model, adapted.to_weights()));
        for history in exported.entries.keys() {
            assert_close(exported.sum_weighted_mass(history, |_| 1.0), 1.0, 1e-5);
        }
        for (sentence, score) in sentences.iter().zip(adapted.score(&encode_sentences(&sentences)).unwrap()) {
            assert_close(score.log_probability(), exported.score_sentence(sentence, |_, _| 1.0), 1e-4);
        }
    }
}

#[test]
fn the_marginal_matches_that_of_the_explicit_markov_chain() {
    for Case { reference, model, .. } in generate_cases() {
        if reference.order > 3 || reference.find_missing_history_ngram().is_some() {
            continue;
        }
        // Propagate the mass of every history to `</s>`, accumulating each word's expected count per
        // sentence.
        let mut expected_counts = BTreeMap::<String, f64>::new();
        let mut states = BTreeMap::from([(vec!["<s>".to_owned()], 1.0)]);
        while states.values().sum::<f64>() > 1e-5 {
            for (history, mass) in std::mem::take(&mut states) {
                for word in reference.list_words() {
                    let mass = mass * reference.predict_word(&history, &word);
                    *expected_counts.entry(word.clone()).or_default() += mass;
                    if word != "</s>" {
                        *states.entry(vec![history[history.len() - 1].clone(), word]).or_default() += mass;
                    }
                }
            }
        }
        let total: f64 = expected_counts.values().sum();
        for (word, count) in expected_counts {
            assert_close(
                model.marginal()[model.vocabulary.find(&word).unwrap() as usize],
                count / total,
                1e-3,
            );
        }
    }
}

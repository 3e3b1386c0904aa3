use super::reference::ReferenceModel;
use super::*;

fn generate_trigram_arpa(rng: &mut Rng, sentence_count: usize) -> String {
    write_arpa(&estimate_model(&generate_sentences(rng, sentence_count, 5), 3), None)
}

#[test]
fn pruned_and_shuffled_files_match_the_reference_at_any_chunk_size() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let reference = ReferenceModel::generate_pruned(&mut rng);
        let model = read_arpa(&reference.to_shuffled_arpa(&mut rng), rng.usize(1..300)).unwrap();
        let sentences = generate_sentences(&mut rng, 20, 8);
        let scores = model.score(&sentences[..]).unwrap();
        assert_eq!(scores, model.score(&encode_sentences(&sentences)).unwrap());
        for (sentence, score) in sentences.iter().zip(scores) {
            assert_close(score.log_probability(), reference.score_sentence(sentence, |_, _| 1.0), 1e-4);
        }
    }
}

#[test]
fn a_large_file_is_identical_for_any_thread_count_and_after_a_round_trip() {
    let sentences = generate_sentences(&mut Rng::with_seed(1), 20_000, 3000);
    let build_arpa = |thread_count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        pool.install(|| write_arpa(&estimate_model(&sentences, 4), None))
    };
    let text = build_arpa(1);
    assert!(text == build_arpa(3));
    assert!(text == write_arpa(&read_arpa(&text, 1 << 20).unwrap(), None));
}

#[test]
fn every_truncation_is_reported_at_the_last_line() {
    let text = generate_trigram_arpa(&mut Rng::with_seed(1), 4);
    for length in 1..text.len() - 1 {
        let error = read_arpa(&text[..length], 64).err().expect("a truncated file was accepted");
        assert_eq!(error.line, text[..length].lines().count());
    }
}

#[test]
fn a_corrupted_file_is_rejected_or_gives_finite_results() {
    const REPLACEMENTS: [&str; 9] = ["", "\n", " ", "\\", "9", "e9", "nan", "-", "w1"];
    let mut rng = Rng::with_seed(1);
    let text = generate_trigram_arpa(&mut rng, 10);
    for _ in 0..3000 {
        let mut corrupted = text.clone();
        let offset = rng.usize(..text.len() - 1);
        corrupted.replace_range(offset..offset + rng.usize(..2), rng.choice(REPLACEMENTS).unwrap());
        let Ok(model) = read_arpa(&corrupted, 100) else { continue };
        let scores = model.score(&encode_sentences(&generate_sentences(&mut rng, 3, 6))).unwrap();
        assert!(scores.iter().all(|score| score.log_probability().is_finite()));
        assert_close(model.marginal().iter().sum(), 1.0, 1e-6);
    }
}

#[test]
fn line_endings_and_chunk_size_change_neither_the_model_nor_line_numbers() {
    let text = generate_trigram_arpa(&mut Rng::with_seed(1), 10);
    let malformed = text.replace("\\3-grams:", "\\4-grams:");
    for ending in ["\r\n", "\r"] {
        for chunk_size in 1..20 {
            assert!(text == write_arpa(&read_arpa(&text.replace('\n', ending), chunk_size).unwrap(), None));
            let error = read_arpa(&malformed.replace('\n', ending), chunk_size).err();
            assert_eq!(error, read_arpa(&malformed, 100).err());
        }
    }
}

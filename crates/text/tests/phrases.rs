//! The selection of phrases, and their use on new text.

use crosstopic_text::{
    Content, FrequencyCutoffs, Interner, PART_SEPARATOR, PhraseOptions, PreparedCorpus, Rules, RulesConfig,
    TokenIds, TokenizedCorpus, Vocabulary,
};

const CUTOFFS: FrequencyCutoffs = FrequencyCutoffs {
    drop_commonest: 0,
    max_documents: 1000,
    min_documents: 2,
    max_vocabulary: 1000,
    min_term_documents: 1,
};

fn create_rules(lang: &str) -> Rules {
    Rules::new(RulesConfig {
        lang: lang.into(),
        fold_case: true,
        stem: true,
        drop_numbers: true,
        stop_surface_forms: ["the", "of", "de", "chính"].map(String::from).into(),
        stopwords: vec!["zelda".into()],
        ..RulesConfig::default()
    })
}

fn create_vocabulary(lang: &str, words: &[String]) -> Vocabulary {
    Vocabulary::new(create_rules(lang), Interner::from_list(words))
}

fn tokenize(lang: &str, texts: &[String]) -> TokenizedCorpus {
    create_vocabulary(lang, &[]).tokenize(texts.iter().cloned().map(Content::Text).collect())
}

fn create_options(dictionary_entries: &[&str], seeds: &[&str]) -> PhraseOptions {
    let to_strings = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect();
    PhraseOptions {
        learns_collocations: true,
        dictionary_entries: to_strings(dictionary_entries),
        seeds: to_strings(seeds),
        min_seed_documents: 1,
    }
}

/// Returns the sorted phrases of a corpus that has each text in the given number of documents.
fn list_phrases(lang: &str, texts: &[(&str, usize)], options: &PhraseOptions) -> Vec<String> {
    let mut documents: Vec<_> =
        texts.iter().flat_map(|&(text, count)| vec![text.to_owned(); count]).collect();
    documents.extend((0..200).map(|index| format!("filler{index}")));
    let prepared =
        PreparedCorpus::with_phrases(&tokenize(lang, &documents), &create_rules(lang), CUTOFFS, options);
    let entries = prepared.words.iter().zip(prepared.surface_forms);
    let mut phrases: Vec<_> =
        entries.filter(|(word, _)| word.contains(PART_SEPARATOR)).map(|(_, form)| form).collect();
    phrases.sort();
    phrases
}

#[test]
fn collocations_are_displayed_as_their_script_writes_them() {
    for (lang, text, expected) in [
        ("en", "The Interest Rates", "interest rates"),
        ("en", "world heritage site", "world heritage site"),
        ("es", "tipo de interés", "tipo de interés"),
        ("fr", "taux d'intérêt", "taux d'intérêt"),
        ("zh", "国家公园", "国家公园"),
        ("vi", "chính phủ", "chính phủ"),
    ] {
        assert_eq!(list_phrases(lang, &[(text, 5)], &create_options(&[], &[])), [expected]);
    }
}

#[test]
fn inflections_count_together() {
    let texts = [("interest rates", 3), ("interest rate", 2)];
    assert_eq!(list_phrases("en", &texts, &create_options(&[], &[])), ["interest rates"]);
}

#[test]
fn a_collocation_needs_several_documents_and_crosses_no_boundary() {
    let repeated = "interest rate. ".repeat(50);
    for text in [
        (repeated.as_str(), 4),
        ("interest, rate", 9),
        ("interest\nrate", 9),
        ("interest 12 rate", 9),
        ("interest zelda rate", 9),
        ("interest of 'rate", 9),
        ("the rate", 9),
    ] {
        assert_eq!(list_phrases("en", &[text], &create_options(&[], &[])), [""; 0], "{text:?}");
    }
}

#[test]
fn a_dictionary_entry_needs_two_documents_and_a_seed_one() {
    let texts = [("interest rates", 2), ("central bank", 1), ("domestic workers", 1), ("zelda smith", 3)];
    let options = create_options(&["the interest rate", "central bank"], &["domestic worker", "zelda smith"]);
    assert_eq!(list_phrases("en", &texts, &options), ["domestic workers", "interest rates"]);
    assert_eq!(list_phrases("en", &texts, &create_options(&[], &["domestic wor*"])), ["domestic workers"]);
}

#[test]
fn no_collocation_takes_the_tokens_of_a_seed() {
    let texts = [("combat human trafficking bill", 9)];
    assert_eq!(
        list_phrases("en", &texts, &create_options(&[], &["human trafficking"])),
        ["human trafficking"]
    );
}

#[test]
fn documents_keep_the_words_of_a_phrase_and_entries_do_not() {
    let vocabulary = create_vocabulary("en", &[["interest", "rate"].join(PART_SEPARATOR), "rate".into()]);
    let corpus = tokenize("en", &["Interest rates, interest; rate".into()]);
    let terms = vocabulary.encode_terms(&corpus);
    assert_eq!(terms.documents.values, [0, 2, 1, 2, 1]);
    assert_eq!(vocabulary.encode_entries(&corpus).documents.values, [0, 2, 1]);
    let encoded = vocabulary.encode_corpus(&corpus);
    assert_eq!((encoded.documents.values, encoded.unknown_counts), (vec![0, 1, 1], vec![2]));
}

#[test]
fn a_vocabulary_encodes_its_training_text_as_training_did() {
    const CHUNKS: [&str; 12] = [
        "interest rate",
        "rate of return",
        "human rights",
        "rights issue",
        "new york times",
        "new",
        "times",
        "the",
        ",",
        "\n",
        "12",
        "zelda",
    ];
    let mut state = 1u64;
    let mut draw_below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    };
    let mut phrase_count = 0;
    for _ in 0..20 {
        let mut draw_chunk = |_| match draw_below(30) {
            index if index < CHUNKS.len() => CHUNKS[index].to_owned(),
            _ => format!("filler{}", draw_below(50)),
        };
        let texts: Vec<_> =
            (0..40).map(|_| (0..15).map(&mut draw_chunk).collect::<Vec<_>>().join(" ")).collect();
        let corpus = tokenize("en", &texts);
        let cutoffs = FrequencyCutoffs { max_vocabulary: 2 + draw_below(60), ..CUTOFFS };
        let options = create_options(&["times new"], &[]);
        let prepared = PreparedCorpus::with_phrases(&corpus, &create_rules("en"), cutoffs, &options);
        phrase_count += prepared.words.iter().filter(|word| word.contains(PART_SEPARATOR)).count();

        let vocabulary = create_vocabulary("en", &prepared.words);
        assert_eq!(vocabulary.encode_corpus(&corpus).documents, prepared.documents);
        let get_token = |id| Ok::<_, ()>(corpus.distinct_tokens.get(id).to_owned());
        let token_ids =
            TokenIds::new(corpus.documents.iter(), corpus.distinct_tokens.len(), get_token, false);
        assert_eq!(token_ids.unwrap().encode(&vocabulary), prepared.documents);
    }
    assert!(phrase_count > 40, "{phrase_count}");
}

#[test]
fn copies_of_a_long_clause_are_not_evidence_of_collocations() {
    let options = create_options(&[], &[]);
    let clause = "John Smith tested positive after cocaine overdose Tuesday night";
    assert_eq!(list_phrases("en", &[(clause, 12)], &options), [""; 0]);
    let clauses: Vec<_> = (0..5)
        .map(|index| format!("a{index} b{index} c{index} interest rate d{index} e{index} f{index}"))
        .collect();
    let texts: Vec<_> = clauses.iter().map(|clause| (clause.as_str(), 1)).collect();
    assert_eq!(list_phrases("en", &texts, &options), ["interest rate"]);
}

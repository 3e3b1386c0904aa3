//! The pipeline from raw text to word ids, through the crate's public API.

use crosstopic_text::*;

fn segment_text(lang: &str, text: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    Segmenter::new(lang, TextVersion::V2).segment(text, |token| tokens.push(token.to_owned()));
    tokens
}

fn create_rules(lang: &str, stopwords: &[&str]) -> Rules {
    Rules::new(RulesConfig {
        lang: lang.into(),
        version: TextVersion::V2,
        fold_case: true,
        stem: true,
        drop_numbers: true,
        stop_surface_forms: list_builtin_stopwords(lang, TextVersion::V2)
            .into_iter()
            .map(Into::into)
            .collect(),
        stopwords: stopwords.iter().map(|&word| word.into()).collect(),
        ..RulesConfig::default()
    })
}

fn tokenize_texts(lang: &str, texts: &[&str]) -> TokenizedCorpus {
    let mut corpus = TokenizedCorpus::new(lang, TextVersion::V2);
    corpus.add_documents(&texts.iter().map(|&text| Content::Text(text.into())).collect::<Vec<_>>());
    corpus
}

const NO_CUTOFFS: FrequencyCutoffs = FrequencyCutoffs {
    drop_commonest: 0,
    max_documents: usize::MAX,
    min_documents: 1,
    max_vocabulary: usize::MAX,
    min_term_documents: 1,
};

#[test]
fn space_delimited_words_are_not_split() {
    for (lang, text, expected) in [
        ("en", "The bank’s rate-cut: 'don't', Java™ 3.5", "The bank’s rate - cut : ' don't ' , Java ™ 3 . 5"),
        ("fr", "L'économie qu’on aime aujourd'hui", "L ' économie qu ’ on aime aujourd'hui"),
        ("hi", "हिन्दी भाषा। विश्वविद्यालय", "हिन्दी भाषा । विश्वविद्यालय"),
        ("ta", "தமிழ் மொழி", "தமிழ் மொழி"),
        ("ar", "اللُّغَةُ العربية، جميلة", "اللُّغَةُ العربية ، جميلة"),
        ("am", "ኢትዮጵያ፡አዲስ አበባ።", "ኢትዮጵያ ፡ አዲስ አበባ ።"),
        ("fa", "می\u{200C}خواهم بروم", "می\u{200C}خواهم بروم"),
        ("en", "one...\r\n\ntwo", "one . . . \n \n two"),
        ("ay", "jach'a marka", "jach'a marka"),
    ] {
        assert_eq!(segment_text(lang, text).join(" "), expected);
    }
}

#[test]
fn scripts_without_delimiters_are_segmented() {
    for (lang, text, expected) in [
        ("zh", "互联网改变了经济，GDP增长", "互联网 改变 了 经济 ， GDP 增长"),
        ("ja", "京都のコンピューター会社", "京都 の コンピューター 会社"),
        ("th", "ฉันทำงานที่โรงเรียน", "ฉัน ทำงาน ที่ โรงเรียน"),
        ("km", "ខ្ញុំស្រឡាញ់កម្ពុជា\u{200B}ណាស់", "ខ្ញុំ ស្រឡាញ់ កម្ពុជា ណាស់"),
        ("my", "မြန်မာစကား ပြောတယ်။", "မြန်မာ စကား ပြော တယ် ။"),
    ] {
        assert_eq!(segment_text(lang, text).join(" "), expected);
    }
}

#[test]
fn a_very_long_run_loses_no_character() {
    for (lang, phrase) in [("zh", "经济增长"), ("ja", "京都の会社"), ("th", "โรงเรียน")]
    {
        let text = phrase.repeat(30_000);
        assert_eq!(segment_text(lang, &text).concat(), text);
    }
}

#[test]
fn orthographic_variants_map_to_one_word() {
    for (lang, variants) in [
        ("en", &["Economy", "economies", "ＥＣＯＮＯＭＹ", "econ\u{AD}omy", "economy’s"][..]),
        ("de", &["Straße", "STRASSE", "Straßen"]),
        ("fr", &["café", "cafe\u{301}"]),
        ("tr", &["IŞIK", "ışık"]),
        ("el", &["ΟΔΟΣ", "οδος"]),
        ("ru", &["за\u{301}мок", "Замок"]),
        ("arz", &["أَحْمَد", "احمد", "احـــمد"]),
        ("ja", &["ｺｰﾋｰ", "コーヒー"]),
    ] {
        let rules = create_rules(lang, &[]);
        let to_word = |text: &&str| {
            let [token] = &segment_text(lang, text)[..] else { panic!("expected {text} to be one token") };
            rules.to_word(&rules.to_surface_form(token))
        };
        assert!(variants.iter().all(|variant| to_word(variant) == to_word(&variants[0])), "{variants:?}");
    }
}

#[test]
fn a_stem_is_displayed_as_its_most_frequent_surface_form() {
    let corpus =
        tokenize_texts("en", &["The economies, the Economy", "economy of 2024: x willing banks will"]);
    let prepared = PreparedCorpus::new(&corpus, &create_rules("en", &["Bank"]), NO_CUTOFFS);
    assert_eq!(prepared.words, ["economi", "will"]);
    assert_eq!(prepared.surface_forms, ["economy", "willing"]);
    assert_eq!(prepared.documents.iter().collect::<Vec<_>>(), [[0, 0], [0, 1]]);
    assert_eq!(
        prepared.dropped,
        DroppedTokenCounts { stop: 5, number: 1, fragment: 1, ..Default::default() }
    );
}

#[test]
fn cutoffs_drop_common_and_rare_words() {
    let corpus = tokenize_texts("xx", &["aa bb bb bb bb cc dd", "aa bb cc dd dd ee", "aa ff ff"]);
    let select_words =
        |cutoffs| PreparedCorpus::new(&corpus, &create_rules("xx", &[]), cutoffs).words.join(" ");
    assert_eq!(select_words(NO_CUTOFFS), "bb aa dd cc ff ee");
    assert_eq!(select_words(FrequencyCutoffs { drop_commonest: 1, ..NO_CUTOFFS }), "aa dd cc ff ee");
    assert_eq!(
        select_words(FrequencyCutoffs { max_documents: 2, min_documents: 2, ..NO_CUTOFFS }),
        "bb dd cc"
    );
    assert_eq!(select_words(FrequencyCutoffs { max_vocabulary: 2, ..NO_CUTOFFS }), "bb aa");
}

#[test]
fn token_ids_do_not_depend_on_batch_size_or_thread_count() {
    let texts: Vec<String> =
        (0..300).map(|i| format!("w{} w{} 经济 w{}", i * 7 % 101, i % 13, i * i % 211)).collect();
    let tokenize = |batch_size, thread_count| {
        let mut corpus = TokenizedCorpus::new("zh", TextVersion::V2);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        for texts in texts.chunks(batch_size) {
            pool.install(|| {
                corpus.add_documents(&texts.iter().cloned().map(Content::Text).collect::<Vec<_>>())
            });
        }
        (corpus.distinct_tokens.iter().map(String::from).collect::<Vec<_>>(), corpus.documents)
    };
    assert_eq!(tokenize(1, 1), tokenize(64, 3));
}

#[test]
fn new_text_is_encoded_with_the_training_rules() {
    let vocabulary = Vocabulary::new(create_rules("en", &[]), ["bank", "will"].iter().collect());
    let encoded = vocabulary.encode(vec![Content::Text("Willing BANKS will zebra 12".into())]);
    assert_eq!((encoded.documents.values, encoded.unknown_counts), (vec![1, 0], vec![1]));
}

#[test]
fn raw_text_is_matched_to_a_pretokenized_vocabulary() {
    let rules = Rules::new(RulesConfig { lang: "en".into(), pretokenized: true, ..RulesConfig::default() });
    let vocabulary = Vocabulary::new(rules, ["new_york", "US", "us", "bank"].iter().collect());
    let pretokenized = Content::Tokens(vec!["Bank".into(), "US".into()]);
    let encoded = vocabulary.encode(vec![Content::Text("new_york US, Bank.".into()), pretokenized]);
    assert_eq!((encoded.documents.values, encoded.unknown_counts), (vec![0, 1, 3, 1], vec![0, 1]));
}

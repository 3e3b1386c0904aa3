use super::*;
use crate::{Content, TextVersion};

const FOOTER: &str = "Sign up for the Harbour Post newsletter and follow our podcast.";

/// Returns `word_count` words that no other `seed` gives, in sentences of ten.
fn generate_text(seed: usize, word_count: usize) -> String {
    let to_letters =
        |number: usize| number.to_string().bytes().map(|digit| char::from(digit + 49)).collect::<String>();
    let generate_word = |index| {
        format!("{}x{}{}", to_letters(seed), to_letters(index), if index % 10 == 9 { "." } else { "" })
    };
    (0..word_count).map(generate_word).collect::<Vec<_>>().join(" ")
}

fn tokenize(texts: &[impl AsRef<str>]) -> TokenizedCorpus {
    let mut corpus = TokenizedCorpus::new("en", TextVersion::V2);
    corpus.add_documents(&texts.iter().map(|text| Content::Text(text.as_ref().into())).collect::<Vec<_>>());
    corpus
}

fn find(texts: &[impl AsRef<str>]) -> Repeats {
    let date_words = vec!["March".into(), "April".into()];
    let config =
        RepeatConfig { finds_duplicates: true, finds_lines: true, date_words, min_line_documents: 1 };
    find_repeats(&tokenize(texts), &config)
}

fn remove_lines(texts: &[String], repeats: &Repeats) -> RaggedArray {
    let mut corpus = tokenize(texts);
    corpus.remove_repeats(&Vec::from_iter(0..texts.len() as u32), repeats.line_ranges.as_ref());
    corpus.documents
}

fn count_distinct(repeats: &Repeats) -> usize {
    repeats.representatives.iter().flatten().collect::<HashSet<_>>().len()
}

fn count_words(corpus: &TokenizedCorpus, document: &[u32]) -> usize {
    document
        .iter()
        .filter(|&&token| corpus.distinct_tokens.get(token).starts_with(char::is_alphanumeric))
        .count()
}

#[test]
fn reposts_are_duplicates() {
    let post = "The river has flooded the old town and the bridge to the station is closed";
    let repeats = find(&[
        post.to_owned(),
        post.to_uppercase(),
        format!("RT @ana: {post} https://t.co/a1"),
        format!("Breaking news: {post}!"),
        format!("So sad. {post} #flood"),
        format!("RT @bo: {}…", &post[..post.len() - 3]),
    ]);
    assert_eq!(repeats.representatives, [Some(0); 6]);
}

#[test]
fn short_texts_that_share_a_template_are_distinct() {
    let template =
        "A flood warning has been issued for the county until further notice, so residents should stay home";
    let words: Vec<_> = template.split(' ').collect();
    for slot in 0..words.len() {
        let fill_slot =
            |seed| [&words[..slot], &[&generate_text(seed, 1)], &words[slot + 1..]].concat().join(" ");
        assert_eq!(count_distinct(&find(&(0..50).map(fill_slot).collect::<Vec<_>>())), 50, "slot {slot}");
    }
}

#[test]
fn documents_without_words_have_no_representative() {
    assert_eq!(find(&["", "?!", "", "a b", "A b."]).representatives, [None, None, None, Some(3), Some(3)]);
    assert!(find(&[""; 0]).representatives.is_empty());
}

#[test]
fn edited_copies_of_a_story_are_duplicates_and_have_no_repeated_lines() {
    let story = generate_text(0, 200);
    let edit_story = |copy: usize, edit_count: usize| {
        let mut words: Vec<String> = story.split(' ').map(Into::into).collect();
        (0..edit_count)
            .for_each(|edit| words[(7 * copy + 9 * edit) % 200] = generate_text(1000 * copy + edit + 1, 1));
        words.join(" ")
    };
    let copies = find(&(0..150).map(|copy| edit_story(copy, 3)).collect::<Vec<_>>());
    assert_eq!((count_distinct(&copies), copies.line_count), (1, 0));
    let with_bylines: Vec<_> = (1..20).map(|copy| format!("{}\n{story}", generate_text(copy, 6))).collect();
    assert_eq!(count_distinct(&find(&with_bylines)), 1);
    assert_eq!(count_distinct(&find(&[story.clone(), edit_story(1, 20)])), 2);
}

#[test]
fn short_documents_with_one_long_footer_are_distinct() {
    let footer = generate_text(0, 90);
    let texts: Vec<_> = (1..=30).map(|seed| format!("{}\n{footer}", generate_text(seed, 5))).collect();
    let (corpus, repeats) = (tokenize(&texts), find(&texts));
    assert_eq!(count_distinct(&repeats), 30);
    let documents = remove_lines(&texts, &repeats);
    assert!(documents.iter().skip(1).all(|document| count_words(&corpus, document) == 5));
}

#[test]
fn footers_are_removed_from_training_text_and_from_new_text() {
    let generate_document = |seed: usize| {
        let (text, month) = (generate_text(seed, 30), ["March", "April"][seed % 2]);
        format!("{text} Published on {seed}.{month} 2024 by the news desk. {FOOTER} All rights reserved.")
    };
    let texts: Vec<_> = (1..=24).map(generate_document).collect();
    let (corpus, repeats) = (tokenize(&texts), find(&texts));
    assert_eq!((repeats.line_count, repeats.line_documents.len()), (3, 24));
    let documents = remove_lines(&texts, &repeats);
    assert!(documents.iter().all(|document| count_words(&corpus, document) == 30));

    let new =
        repeats.filter.remove_lines(tokenize(&[generate_document(99), FOOTER.into(), generate_text(98, 30)]));
    assert_eq!(
        new.documents.iter().map(|document| count_words(&new, document)).collect::<Vec<_>>(),
        [30, 11, 30]
    );
}

#[test]
fn the_filter_does_not_depend_on_word_order() {
    let find_filter = |footer: &str| {
        find(&(0..6).map(|seed| format!("{} {footer}", generate_text(seed, 20))).collect::<Vec<_>>()).filter
    };
    let filter = find_filter("Follow our podcast for daily updates");
    assert_eq!(filter.line_hashes().len(), 1);
    assert_eq!(filter, find_filter("updates daily for podcast our Follow"));
    assert_ne!(filter, find_filter("Follow our podcast for weekly updates"));
}

#[test]
fn notices_that_differ_in_a_date_are_duplicates() {
    let generate_notice =
        |day: usize| format!("This article was withdrawn on {day} {} 2024.", ["March", "April"][day % 2]);
    assert_eq!(count_distinct(&find(&(1..20).map(generate_notice).collect::<Vec<_>>())), 1);
}

#[test]
fn short_lines_are_content_in_a_small_corpus_or_in_a_list_of_keywords() {
    let count_lines = |document_count, word_count| {
        let generate_document = |seed| format!("{}\nOlive oil\nSalt", generate_text(seed, word_count));
        find(&(0..document_count).map(generate_document).collect::<Vec<_>>()).line_count
    };
    assert_eq!([count_lines(15, 30), count_lines(40, 2), count_lines(40, 30)], [0, 0, 2]);
}

#[test]
fn a_footer_without_a_preceding_line_break_or_terminator_is_removed() {
    let generate_document = |seed: usize| {
        let last_word = ["river", "storm", "bank", "road"][seed % 4];
        let footer = if seed.is_multiple_of(3) { FOOTER } else { "" };
        format!("{} {last_word} {footer}", generate_text(seed, 24))
    };
    let texts: Vec<_> = (0..600).map(generate_document).collect();
    let (corpus, repeats) = (tokenize(&texts), find(&texts));
    assert_eq!(
        (repeats.line_examples.as_slice(), repeats.line_documents.len()),
        (&[FOOTER.replace('.', "")][..], 200)
    );
    assert!(remove_lines(&texts, &repeats).iter().all(|document| count_words(&corpus, document) == 25));
    let new = repeats.filter.remove_lines(tokenize(&[generate_document(900)]));
    assert_eq!(count_words(&new, new.documents.row(0)), 25);
}

#[test]
fn a_common_ending_that_is_most_of_its_documents_is_content() {
    let generate_stub =
        |seed| format!("{} is a species of beetle in the longhorn family.", generate_text(seed, 2));
    assert_eq!(find(&(0..100).map(generate_stub).collect::<Vec<_>>()).line_count, 0);
}

#[test]
fn a_footer_that_is_most_of_its_documents_is_removed_from_new_text() {
    let generate_document = |seed| format!("{}\n{}", generate_text(seed, 5), generate_text(0, 90));
    let repeats = find(&(1..=30).map(generate_document).collect::<Vec<_>>());
    let new = repeats.filter.remove_lines(tokenize(&[generate_document(99)]));
    assert_eq!(count_words(&new, new.documents.row(0)), 5);
}

#[test]
fn names_with_digits_are_words_and_reference_numbers_are_variables() {
    let count_notices = |first_number: usize| {
        let generate_notice = |number| format!("The patient was discharged with the code E{number}.");
        count_distinct(&find(&(first_number..first_number + 30).map(generate_notice).collect::<Vec<_>>()))
    };
    assert_eq!([count_notices(10), count_notices(100_000)], [30, 1]);
}

#[test]
fn a_final_hashtag_is_not_a_repeated_line() {
    let count_lines = |ending: &str| {
        find(&(0..40).map(|seed| format!("{} {ending}", generate_text(seed, 20))).collect::<Vec<_>>())
            .line_count
    };
    assert_eq!([count_lines("#hurricane"), count_lines("Advertisement")], [0, 1]);
}

#[test]
fn stock_sentences_in_varying_order_are_content() {
    let count_lines = |select_stock: fn(usize) -> [usize; 2]| {
        let generate_comment = |seed: usize| {
            let [first, second] = select_stock(seed).map(|stock| generate_text(1000 + stock, 10));
            format!("{first} {second} {}", generate_text(seed, 8))
        };
        find(&(0..64).map(generate_comment).collect::<Vec<_>>()).line_count
    };
    assert_eq!([count_lines(|seed| [seed % 4, seed / 4 % 4]), count_lines(|_| [0, 1])], [0, 2]);
}

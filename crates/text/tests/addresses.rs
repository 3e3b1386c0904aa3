//! Properties of the segmentation of addresses, on random text.

use crosstopic_text::*;

const PIECES: [&str; 36] = [
    "http", "https", "htt", "www", "://", ":", "/", ".", "...", "…", "@", "#", "-", "-\n", "\n", " ", " ",
    " ", "RT", "via", "com", "de", "news", "x", "7", "_", "(", ")", "\"", "?", "=", "é", "醫院", "학교",
    "\u{AD}", "צה",
];

/// Returns `count` texts of up to 12 of `PIECES`, from a linear congruential generator.
fn generate_texts(count: usize) -> impl Iterator<Item = String> {
    let mut state = 1_u64;
    let mut draw_below = move |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    (0..count).map(move |_| (0..=draw_below(12)).map(|_| PIECES[draw_below(PIECES.len())]).collect())
}

#[test]
fn segmentation_keeps_every_letter_in_order() {
    let keep_letters =
        |text: &str| text.chars().filter(|character| character.is_alphanumeric()).collect::<String>();
    for text in generate_texts(50_000) {
        let mut joined = String::new();
        Segmenter::new("zh", TextVersion::V2).segment(&text, |token| joined.push_str(token));
        assert_eq!(keep_letters(&joined), keep_letters(&text), "{text:?}");
    }
}

#[test]
fn an_address_is_recognized_without_its_context() {
    let mut address_count = 0;
    for text in generate_texts(200_000) {
        for Address { range, kind } in find_addresses(&text) {
            address_count += 1;
            if kind != AddressKind::RetweetMarker {
                assert_eq!(classify_address(&text[range]), Some(kind), "{text:?}");
            }
        }
    }
    assert!(address_count > 10_000);
}

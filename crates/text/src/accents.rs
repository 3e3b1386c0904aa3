//! The ways in which a word is typed on a keyboard that lacks its accents.

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};

/// Returns the case-folded `word` without the accents of Latin, Greek and Cyrillic letters: `lodz` for `łódź`.
/// The marks of other scripts distinguish letters, and so does the breve of `й`.
pub fn remove_accents(word: &str) -> String {
    if word.is_ascii() {
        return word.into();
    }
    let mut plain = String::with_capacity(word.len());
    for character in DecomposingNormalizerBorrowed::new_nfd().normalize(word).chars() {
        match character {
            '\u{306}' if plain.ends_with('и') => plain.push(character),
            '\u{300}'..='\u{36F}' => {}
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            'þ' => plain.push_str("th"),
            'đ' | 'ð' => plain.push('d'),
            'ħ' => plain.push('h'),
            'ı' => plain.push('i'),
            'ł' => plain.push('l'),
            'ø' => plain.push('o'),
            _ => plain.push(character),
        }
    }
    ComposingNormalizerBorrowed::new_nfc().normalize(&plain).into_owned()
}

/// Returns [`remove_accents`] of the case-folded `word`, and its spelling with digraphs if that differs:
/// `munchen` and `muenchen`.
pub fn list_plain_spellings(word: &str) -> impl Iterator<Item = String> + use<> {
    const DIGRAPHS: [(char, &str); 6] =
        [('ä', "ae"), ('ö', "oe"), ('ü', "ue"), ('ø', "oe"), ('å', "aa"), ('đ', "dj")];
    let with_digraphs = word.contains(DIGRAPHS.map(|(letter, _)| letter)).then(|| {
        DIGRAPHS.iter().fold(word.to_owned(), |word, &(letter, digraph)| word.replace(letter, digraph))
    });
    std::iter::once(remove_accents(word)).chain(with_digraphs.map(|word| remove_accents(&word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accents_are_removed_from_alphabets_only() {
        let words = ["forêt", "łódź", "đường", "αθήνα", "ёлка", "cœur"];
        assert_eq!(words.map(remove_accents), ["foret", "lodz", "duong", "αθηνα", "елка", "coeur"]);
        for word in ["мой", "कुल", "ज़रा", "ข้าว", "ខ្មែរ", "がっこう", "パン", "한국"]
        {
            assert_eq!(remove_accents(word), word);
        }
        assert!(list_plain_spellings("münchen").eq(["munchen", "muenchen"]));
    }
}

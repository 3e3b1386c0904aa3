//! Removal of Korean particles and light verbs, for which Snowball has no stemmer.
//!
//! There is no dictionary. Most particles have one form after a vowel and another after a consonant, which
//! distinguishes the subject particle of 학교가 from the last syllable of 전문가.

/// The sound that must precede a suffix.
#[derive(Clone, Copy)]
enum Context {
    Any,
    Vowel,
    Consonant,
    /// A vowel or ㄹ.
    VowelOrRieul,
}

/// Groups of suffixes, each with its context and the least number of characters that must remain. Suffixes
/// that also end many two-syllable nouns (국가, 회의, 결과) need two.
const SUFFIXES: [(&str, Context, usize); 8] = [
    (
        "에 에서 에게 에게서 에는 에도 에서는 에서도 에서의 에게는 에게도 께서 한테 까지 까지는 부터 부터는 처럼 입니다",
        Context::Any,
        1,
    ),
    ("를 는", Context::Vowel, 1),
    ("을 은 으로 으로는 으로도 으로서 으로써 으로부터 이었다 이라는 이라고", Context::Consonant, 1),
    (
        "의 도 만 보다 마다 조차 들 들이 들은 들을 들의 들과 들도 들에게 이다 이며 하다 한다 했다 하는 하고 하여 해서 하며 하기 하지 \
         하면 했고 했던 했으며 하였다 합니다 했습니다 되다 된다 됐다 되는 되고 되어 되었다 됩니다 되었습니다",
        Context::Any,
        2,
    ),
    ("가 와 와의 와는 였다 라는 라고", Context::Vowel, 2),
    ("이 과 과의 과는", Context::Consonant, 2),
    ("로 로는 로도 로서 로써", Context::VowelOrRieul, 2),
    ("로부터", Context::VowelOrRieul, 1),
];

/// Ends of nouns whose last syllable only looks like a particle.
const NOUN_ENDINGS: [&str; 14] = [
    "주의",
    "회의",
    "도로",
    "제도",
    "속도",
    "온도",
    "반도",
    "정도",
    "평가",
    "국가",
    "효과",
    "어린이",
    "고양이",
    "호랑이",
];

impl Context {
    fn allows(self, previous: char) -> bool {
        const FINAL_COUNT: u32 = 28;
        const RIEUL: u32 = 8;
        // The pronunciation of a Latin letter or a digit is unknown.
        if !('가'..='힣').contains(&previous) {
            return true;
        }
        let final_consonant = (previous as u32 - '가' as u32) % FINAL_COUNT;
        match self {
            Self::Any => true,
            Self::Vowel => final_consonant == 0,
            Self::Consonant => final_consonant != 0,
            Self::VowelOrRieul => final_consonant == 0 || final_consonant == RIEUL,
        }
    }
}

/// Returns `word` without its longest suffix.
pub fn strip_suffix(word: &str) -> &str {
    if NOUN_ENDINGS.iter().any(|ending| word.ends_with(ending)) {
        return word;
    }
    let stems = SUFFIXES.iter().flat_map(|&(suffixes, context, min_length)| {
        suffixes.split(' ').filter_map(|suffix| word.strip_suffix(suffix)).filter(move |stem| {
            stem.chars().nth(min_length - 1).is_some() && stem.ends_with(|previous| context.allows(previous))
        })
    });
    stems.min_by_key(|stem| stem.len()).unwrap_or(word)
}

/// Strips suffixes until none is left, so that a noun which ends like a particle has one stem with and without
/// a real particle.
pub fn stem_word(mut word: &str) -> &str {
    loop {
        let stem = strip_suffix(word);
        if stem.len() == word.len() {
            return stem;
        }
        word = stem;
    }
}

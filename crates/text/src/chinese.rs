//! Conversion of Traditional Chinese, which is segmented and matched as Simplified Chinese.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use ferrous_opencc::OpenCC;
use ferrous_opencc::config::BuiltinConfig;
use jieba_rs::Jieba;

const COMMON_IDEOGRAPHS: RangeInclusive<char> = '\u{4E00}'..='\u{9FFF}';

static JIEBA: LazyLock<Jieba> = LazyLock::new(Jieba::new);
static STANDARD_CONVERTER: LazyLock<OpenCC> = LazyLock::new(|| load_converter(BuiltinConfig::T2s));
/// Also converts Taiwan's variants, such as 著 for 着. It would corrupt Simplified text: 么 becomes 幺.
static TAIWAN_CONVERTER: LazyLock<OpenCC> = LazyLock::new(|| load_converter(BuiltinConfig::Tw2s));
/// Whether conversion changes each of `COMMON_IDEOGRAPHS`. It lets Simplified text skip the converters.
static IS_TRADITIONAL: LazyLock<Vec<bool>> = LazyLock::new(|| {
    let converted =
        STANDARD_CONVERTER.convert(&COMMON_IDEOGRAPHS.flat_map(|c| [c, '\n']).collect::<String>());
    COMMON_IDEOGRAPHS.zip(converted.lines()).map(|(character, line)| !line.starts_with(character)).collect()
});

fn load_converter(config: BuiltinConfig) -> OpenCC {
    OpenCC::from_config(config).expect("the feature t2s-conversion embeds this configuration")
}

pub fn is_chinese(lang: &str) -> bool {
    matches!(lang, "zh" | "yue" | "wuu")
}

fn has_traditional_character(text: &str) -> bool {
    let (table, first) = (&*IS_TRADITIONAL, *COMMON_IDEOGRAPHS.start() as usize);
    text.chars().any(|character| table.get((character as usize).wrapping_sub(first)) == Some(&true))
}

/// Returns the form that the Traditional and the Simplified spelling of `word` share.
pub fn fold_chinese(word: &str) -> String {
    let simplified = if has_traditional_character(word) { &STANDARD_CONVERTER.convert(word) } else { word };
    // Taiwan writes both of these characters as 著.
    simplified.replace('著', "着")
}

/// Calls `visit` with each word that Jieba finds in `run`.
pub fn segment_as_written(run: &str, visit: &mut dyn FnMut(&str)) {
    JIEBA.cut(run, true).iter().for_each(|token| visit(token.word));
}

/// Finds the word boundaries in the Simplified form of `run`, for which Jieba's dictionary was built, and
/// calls `visit` with each word in its original characters.
pub fn segment_as_simplified(run: &str, visit: &mut dyn FnMut(&str)) {
    let simplified = has_traditional_character(run).then(|| TAIWAN_CONVERTER.convert(run));
    let Some(simplified) = simplified.filter(|text| text.chars().count() == run.chars().count()) else {
        return segment_as_written(run, visit);
    };
    let mut rest = run;
    segment_as_written(&simplified, &mut |word| {
        let (original, tail) =
            rest.split_at(rest.chars().take(word.chars().count()).map(char::len_utf8).sum());
        visit(original);
        rest = tail;
    });
}

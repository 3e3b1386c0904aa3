//! Detection among all known languages. whatlang assigns some language to any text, including text in a
//! language that it lacks, so its answer is reliable only if the stop words agree.

use rayon::prelude::*;
use whatlang::{Lang, Script};

use super::excerpt::Excerpt;
use super::stoplists::{Stoplist, StopwordMatches, to_list_code};

/// The ISO 639-3 code of each of whatlang's languages, with its canonical BCP 47 code.
const CODES: &str = "afr:af aka:ak amh:am ara:ar aze:az bel:be ben:bn bul:bg cat:ca ces:cs cmn:zh cym:cy dan:da \
    deu:de ell:el eng:en epo:eo est:et fin:fi fra:fr guj:gu heb:he hin:hi hrv:hr hun:hu hye:hy ind:id ita:it \
    jav:jv jpn:ja kan:kn kat:ka khm:km kor:ko lat:la lav:lv lit:lt mal:ml mar:mr mkd:mk mya:my nep:ne nld:nl \
    nob:no ori:or pan:pa pes:fa pol:pl por:pt ron:ro rus:ru sin:si slk:sk slv:sl sna:sn spa:es srp:sr swe:sv \
    tam:ta tel:te tgl:fil tha:th tuk:tk tur:tr ukr:uk urd:ur uzb:uz vie:vi yid:yi zul:zu";

/// Stop words confirm whatlang's answer from this fraction of the words. They are a third of most prose.
pub const MIN_STOPWORD_FRACTION: f64 = 0.1;
/// Stop words are evidence of their own from this many distinct ones.
pub const MIN_DISTINCT_STOPWORDS: usize = 3;
/// Stop words overrule another language if those that it lacks are this fraction of the words.
const MIN_EXCLUSIVE_FRACTION: f64 = 0.15;

/// whatlang calls any Han text without kana Chinese, but Japanese titles and names have none. Such text is reliably
/// Chinese from this length, or with one of these frequent characters, which are rare or absent in Japanese.
const MIN_CHINESE_LETTER_COUNT: usize = 30;
const CHINESE_CHARACTERS: &str =
    "的了是们們这這个說说为对對时发發经經过还从從现动关關开长东车书电门问间见业产么吗";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detection {
    pub lang: &'static str,
    pub is_reliable: bool,
    /// whatlang's confidence in `lang`, from 0 to 1. It is 0 if the stop words overruled whatlang.
    pub confidence: f64,
}

/// Detects the language of each of `texts`. The result is `None` for a text in no known script.
pub fn detect_languages(texts: &[String]) -> Vec<Option<Detection>> {
    let detect = |text: &String| {
        let excerpt = Excerpt::new(text).retain_main_script();
        detect_language(&excerpt, &StopwordMatches::new(&excerpt))
    };
    texts.par_iter().map(detect).collect()
}

/// Returns the sorted codes of the languages that [`detect_languages`] can return.
pub fn list_identifiable_languages() -> Vec<&'static str> {
    let mut codes: Vec<_> =
        list_codes().map(|(_, code)| code).chain(Stoplist::all().map(Stoplist::lang)).collect();
    codes.sort_unstable();
    codes.dedup();
    codes
}

pub(super) fn detect_language(excerpt: &Excerpt, stopwords: &StopwordMatches) -> Option<Detection> {
    let info = whatlang::detect(&excerpt.text)?;
    let (_, lang) = list_codes().find(|(code, _)| *code == info.lang().code())?;
    if lang == "zh" {
        let is_reliable = excerpt.count_letters(|script| script == "Hani") >= MIN_CHINESE_LETTER_COUNT
            || excerpt.text.contains(|character| CHINESE_CHARACTERS.contains(character));
        return Some(Detection { lang, is_reliable, confidence: info.confidence() });
    }
    if info.script() == Script::Mandarin || info.script().langs().len() == 1 {
        return Some(Detection { lang, is_reliable: true, confidence: info.confidence() });
    }
    let (list, best_list) = (Stoplist::find(lang), stopwords.find_best_list());
    if let Some(best_list) = best_list.filter(|&best_list| overrules(stopwords, best_list, list)) {
        let lang = best_list.lang();
        return Some(Detection {
            lang,
            is_reliable: find_whatlang_language(lang).is_none(),
            confidence: 0.0,
        });
    }
    let is_reliable = list.map_or(info.is_reliable(), |list| {
        let (count, distinct_count) = stopwords.count_exclusive(list, None);
        let is_best_list = distinct_count >= MIN_DISTINCT_STOPWORDS && count == stopwords.count(best_list);
        stopwords.compute_fraction(Some(list)) >= MIN_STOPWORD_FRACTION
            && (info.is_reliable() || is_best_list)
    });
    Some(Detection { lang, is_reliable, confidence: info.confidence() })
}

/// Returns whether the stop words are clearly those of `list` and not those of `other`.
pub(super) fn overrules(stopwords: &StopwordMatches, list: Stoplist, other: Option<Stoplist>) -> bool {
    let (count, distinct_count) = stopwords.count_exclusive(list, other);
    distinct_count >= MIN_DISTINCT_STOPWORDS
        && count as f64 >= MIN_EXCLUSIVE_FRACTION * stopwords.word_count as f64
        && stopwords.count(Some(list)) >= 2 * stopwords.count(other)
}

pub(super) fn find_whatlang_language(lang: &str) -> Option<Lang> {
    let lang = to_list_code(lang);
    list_codes().find(|(_, code)| *code == lang).and_then(|(code, _)| Lang::from_code(code))
}

fn list_codes() -> impl Iterator<Item = (&'static str, &'static str)> {
    CODES.split(' ').map(|pair| (&pair[..3], &pair[4..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_whatlang_language_has_a_code() {
        for lang in Lang::all() {
            let (_, code) = list_codes().find(|(code, _)| *code == lang.code()).expect("a code in CODES");
            assert_eq!(find_whatlang_language(code), Some(*lang));
        }
    }
}

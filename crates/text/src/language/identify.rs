//! Identification among the languages of a corpus or a model.

use rayon::prelude::*;
use whatlang::Detector;

use super::candidate::{Candidate, ExampleWords};
use super::detect::{detect_language, find_whatlang_language};
use super::evidence::{Contender, Evidence};
use super::excerpt::Excerpt;
use super::stoplists::{Stoplist, StopwordMatches};
use super::trigrams::TrigramSet;

/// whatlang's answer, at full confidence, counts as this many known words.
const DETECTOR_WEIGHT: f64 = 2.0;
/// From this fraction of known words, a text is not tested against the languages that are not candidates.
const CONCLUSIVE_COVERAGE: f64 = 0.75;

/// Returns the language of each of `texts`: that of one of `candidates`, another language if the text is clearly
/// in it, or `None`. Among equally likely candidates, the first is selected.
///
/// `prior_log_odds` is added to the log odds that a text is in a candidate language. 0 suits any input.
pub fn identify_languages<'a>(
    texts: &[String],
    candidates: &'a [Candidate],
    prior_log_odds: f64,
) -> Vec<Option<&'a str>> {
    let excerpts: Vec<_> = texts.par_iter().map(|text| Excerpt::new(text).retain_main_script()).collect();
    let scripts: Vec<_> = excerpts.iter().map(Excerpt::find_main_script).collect();
    let example_words = ExampleWords::new(candidates);
    let mut contenders = vec![Vec::new(); texts.len()];
    for (index, candidate) in candidates.iter().enumerate() {
        let lang = candidate.lang.as_str();
        let (whatlang_language, stoplist) = (find_whatlang_language(lang), Stoplist::find(lang));
        let (rows, selected): (Vec<_>, Vec<_>) = (excerpts.iter().enumerate())
            .filter(|(row, _)| scripts[*row].is_some_and(|script| candidate.uses_script(script)))
            .unzip();
        let coverages = candidate.measure_coverage(&selected).unwrap_or_else(|| {
            selected
                .par_iter()
                .map(|excerpt| example_words.measure_coverage(excerpt, index, stoplist))
                .collect()
        });
        for (row, coverage) in rows.into_iter().zip(coverages) {
            contenders[row].push(Contender { index, lang, whatlang_language, stoplist, coverage });
        }
    }
    let get_trigrams = |index: usize| match &candidates[index].vocabulary {
        Some(vocabulary) => vocabulary.get_trigrams(),
        None => example_words.get_trigrams(index),
    };
    excerpts
        .par_iter()
        .zip(contenders)
        .map(|(excerpt, contenders)| identify_language(excerpt, &contenders, prior_log_odds, get_trigrams))
        .collect()
}

fn identify_language<'a, 'b>(
    excerpt: &Excerpt,
    contenders: &[Contender<'a>],
    prior_log_odds: f64,
    get_trigrams: impl Fn(usize) -> &'b TrigramSet,
) -> Option<&'a str> {
    let best = select_contender(excerpt, contenders);
    if let Some(best) = best.filter(|best| best.coverage.fraction() >= CONCLUSIVE_COVERAGE) {
        return Some(best.lang);
    }
    let stopwords = &StopwordMatches::new(excerpt);
    let Some(detection) = detect_language(excerpt, stopwords) else { return best.map(|best| best.lang) };
    let reliable_lang = detection.is_reliable.then_some(detection.lang);
    let Some(best) = best else { return reliable_lang };
    // Han characters alone do not tell Chinese from Japanese, and the detector calls them Chinese.
    if excerpt.find_main_script() == Some("Hani") && detection.lang == "zh" {
        return Some(best.lang);
    }
    let evidence = Evidence { excerpt, stopwords, detection, prior_log_odds };
    let detected = contenders.iter().find(|contender| evidence.is_detected(contender));
    let accepted = [&best]
        .into_iter()
        .chain(detected)
        .find(|contender| evidence.supports(contender, || get_trigrams(contender.index)));
    accepted.map(|contender| contender.lang).or(reliable_lang)
}

/// Returns the contender with the fewest unknown words. whatlang decides among those that are close.
fn select_contender<'a>(excerpt: &Excerpt, contenders: &[Contender<'a>]) -> Option<Contender<'a>> {
    let leader = *contenders.iter().min_by_key(|contender| contender.coverage.unknown)?;
    let get_deficit = |contender: &Contender| (contender.coverage.unknown - leader.coverage.unknown) as f64;
    let close_contenders = || contenders.iter().filter(|contender| get_deficit(contender) < DETECTOR_WEIGHT);
    let allowlist: Vec<_> = close_contenders().filter_map(|contender| contender.whatlang_language).collect();
    if allowlist.len() < 2 || leader.whatlang_language.is_none() {
        return Some(leader);
    }
    let preferred = Detector::with_allowlist(allowlist).detect(&excerpt.text).and_then(|info| {
        close_contenders().find(|contender| {
            contender.whatlang_language == Some(info.lang())
                && get_deficit(contender) <= DETECTOR_WEIGHT * info.confidence()
        })
    });
    Some(preferred.copied().unwrap_or(leader))
}

//! An index of all the built-in stop lists.

use std::sync::LazyLock;

use foldhash::{HashMap, HashMapExt};

use super::excerpt::Excerpt;
use crate::{TextVersion, extract_primary_subtag, list_builtin_stopwords};

const MAX_LIST_COUNT: usize = u128::BITS as usize;

struct StoplistIndex {
    codes: Vec<&'static str>,
    /// For each word, a bit for each of `codes` whose list has it.
    masks: HashMap<&'static str, u128>,
}

static INDEX: LazyLock<StoplistIndex> = LazyLock::new(|| {
    let is_language_code = |code: &&str| code.len() == 2;
    let mut codes: Vec<_> =
        stop_words::available_languages().iter().copied().filter(is_language_code).collect();
    codes.sort_unstable();
    codes.dedup();
    codes.truncate(MAX_LIST_COUNT);
    let mut masks = HashMap::with_capacity(1 << 15);
    for (index, code) in codes.iter().enumerate() {
        list_builtin_stopwords(code, TextVersion::V2)
            .into_iter()
            .for_each(|word| *masks.entry(word).or_default() |= 1 << index);
    }
    let codes = codes.into_iter().map(|code| if code == "tl" { "fil" } else { code }).collect();
    StoplistIndex { codes, masks }
});

/// A built-in stop list.
#[derive(Clone, Copy, PartialEq)]
pub struct Stoplist(usize);

impl Stoplist {
    pub fn find(lang: &str) -> Option<Self> {
        let code = to_list_code(lang);
        INDEX.codes.iter().position(|listed| *listed == code).map(Self)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..INDEX.codes.len()).map(Self)
    }

    pub fn lang(self) -> &'static str {
        INDEX.codes[self.0]
    }

    pub fn contains(self, word: &str) -> bool {
        INDEX.masks.get(word).is_some_and(|&mask| self.is_in(mask))
    }

    fn is_in(self, mask: u128) -> bool {
        mask >> self.0 & 1 == 1
    }
}

/// Returns the code under which the stop lists and whatlang's table have `lang`.
pub fn to_list_code(lang: &str) -> &str {
    match extract_primary_subtag(lang) {
        "nb" | "nn" => "no",
        "tl" => "fil",
        "iw" => "he",
        "in" => "id",
        code => code,
    }
}

/// The words of a text that are on any stop list.
pub struct StopwordMatches {
    pub word_count: usize,
    /// For each distinct stop word, the lists that have it and its number of occurrences.
    matches: Vec<(u128, usize)>,
}

impl StopwordMatches {
    pub fn new(excerpt: &Excerpt) -> Self {
        let mut word_count = 0;
        let mut stopwords: Vec<_> = (excerpt.words().inspect(|_| word_count += 1))
            .filter_map(|word| INDEX.masks.get_key_value(word))
            .collect();
        // The index has each word once, so its address identifies it.
        stopwords.sort_unstable_by_key(|(word, _)| (word.as_ptr(), word.len()));
        let matches = stopwords.chunk_by(|a, b| a.0 == b.0).map(|run| (*run[0].1, run.len())).collect();
        Self { word_count, matches }
    }

    /// Returns the number of occurrences of the words of `list`.
    pub fn count(&self, list: Option<Stoplist>) -> usize {
        list.map_or(0, |list| self.count_exclusive(list, None).0)
    }

    pub fn compute_fraction(&self, list: Option<Stoplist>) -> f64 {
        self.count(list) as f64 / self.word_count.max(1) as f64
    }

    /// Counts the words of `list` that `excluded` lacks. Returns their occurrences and their distinct number.
    pub fn count_exclusive(&self, list: Stoplist, excluded: Option<Stoplist>) -> (usize, usize) {
        (self.matches.iter())
            .filter(|(mask, _)| list.is_in(*mask) && !excluded.is_some_and(|excluded| excluded.is_in(*mask)))
            .fold((0, 0), |(total, distinct), (_, count)| (total + count, distinct + 1))
    }

    /// Returns the list with the most occurrences.
    pub fn find_best_list(&self) -> Option<Stoplist> {
        let mut counts = [0; MAX_LIST_COUNT];
        for &(mut mask, count) in &self.matches {
            while mask != 0 {
                counts[mask.trailing_zeros() as usize] += count;
                mask &= mask - 1;
            }
        }
        Stoplist::all().filter(|list| counts[list.0] > 0).max_by_key(|list| counts[list.0])
    }
}

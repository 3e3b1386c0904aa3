//! Lexicon induction with link mining.
//!
//! Each round estimates a lexicon from the current links, then uses it to find the unlinked documents that
//! are mutual nearest neighbors. Those pairs replace the previous round's mined links.

use crosstopic_retrieval::mutual_neighbors::{CANDIDATE_COUNT, find_mutual_nearest_neighbors};
use crosstopic_retrieval::nearest::{Matcher, SearchOptions, Similarity};
use crosstopic_sparse::{CsrMatrix, RaggedArray};

use crate::alignment::{Bitext, Ibm1Config, LinkedCorpus, align_words};
use crate::word_pairs::WordPairSources;
use crate::{Link, TermCounts};

/// Word pairs with a lower expected count are removed from the lexicon.
const MIN_PAIR_WEIGHT: f32 = 0.05;
/// A user's document link with at least this weight is treated as a translation.
const MIN_TRANSLATION_LINK_WEIGHT: f32 = 0.5;

/// With a lower threshold, merely similar documents are mined from corpora without translations, and the
/// topics get worse.
const MIN_MINED_CONFIDENCE: f64 = 0.97;
const MAX_ROUNDS: usize = 5;
/// Mining stops after a round that increases the number of mined links by less than this fraction.
const MIN_ROUND_GROWTH: f64 = 0.05;
/// Mining stops at a round that finds fewer links than this.
const MIN_ROUND_LINKS: usize = 10;
/// The mined links are kept if there are this many, or this fraction of the smaller number of unlinked
/// documents. Fewer are mostly the near-duplicates that any corpus has, which add noise to the lexicon.
const MIN_MINED_LINKS: f64 = 2000.0;
const MIN_MINED_FRACTION: f64 = 0.12;

/// The documents of two languages, and the supervision that the user supplied for them.
pub struct InductionInput {
    /// The term ids of each document.
    pub documents: [RaggedArray; 2],
    pub term_counts: [TermCounts; 2],
    pub id_links: Vec<Link>,
    pub document_links: Option<CsrMatrix>,
    /// See [`WordPairSources`].
    pub dictionary: Option<CsrMatrix>,
    /// See [`WordPairSources`].
    pub identical_pairs: Option<CsrMatrix>,
    pub mines_links: bool,
    /// The work budget of each word alignment. See [`Bitext::sample`].
    pub budget: usize,
    pub init_lexicon: Option<InitLexicon>,
}

/// The lexicon of an earlier model. One round of mining with it replaces the loop, and the links that it was
/// estimated from are not aligned again.
pub struct InitLexicon {
    pub pairs: CsrMatrix,
    /// For each language, whether each document is one whose links `pairs` already accounts for.
    pub is_known: [Vec<bool>; 2],
}

/// A lexicon, and the links from which it was estimated.
#[derive(Debug, PartialEq)]
pub struct InducedLexicon {
    /// Term pairs, weighted by expected count. They are estimated from `new_links`.
    pub pairs: CsrMatrix,
    /// The id links, then the user's document links, then the mined links.
    pub links: Vec<Link>,
    /// The `links` that the init lexicon does not account for.
    pub new_links: Vec<Link>,
    pub mined_link_count: usize,
    /// The number of links mined in the first round, before any mined link had influenced the lexicon.
    pub first_round_link_count: usize,
}

/// The caller's `is_cancelled` returned true.
#[derive(Debug, PartialEq)]
pub struct Cancelled;

#[derive(Default)]
struct MinedLinks {
    links: Vec<Link>,
    first_round_count: usize,
}

/// Returns the lexicon, or `None` if no links were supplied or mined.
///
/// Calls `is_cancelled` before each word alignment, each index construction and each batch of queries.
pub fn induce_lexicon(
    input: &InductionInput,
    is_cancelled: impl Fn() -> bool,
) -> Result<Option<InducedLexicon>, Cancelled> {
    let mut links = input.collect_supplied_links();
    let mined =
        if input.mines_links { input.mine_links(&links, &is_cancelled)? } else { MinedLinks::default() };
    links.extend(&mined.links);
    if links.is_empty() {
        return Ok(None);
    }
    check_cancellation(&is_cancelled)?;
    let is_known = |&[first, second]: &Link| {
        (input.init_lexicon.as_ref())
            .is_some_and(|init| init.is_known[0][first as usize] && init.is_known[1][second as usize])
    };
    let new_links: Vec<_> = links.iter().copied().filter(|link| !is_known(link)).collect();
    // The new links are sampled at the same rate as if all were aligned.
    let budget = (input.budget as f64 * (new_links.len() as f64 / links.len() as f64)).ceil() as usize;
    Ok(Some(InducedLexicon {
        pairs: input.align_terms(&new_links, Ibm1Config::ALL_PAIRS, budget),
        links,
        new_links,
        mined_link_count: mined.links.len(),
        first_round_link_count: mined.first_round_count,
    }))
}

fn check_cancellation(is_cancelled: impl Fn() -> bool) -> Result<(), Cancelled> {
    if is_cancelled() { Err(Cancelled) } else { Ok(()) }
}

impl InductionInput {
    fn collect_supplied_links(&self) -> Vec<Link> {
        let document_links = self.document_links.iter().flat_map(CsrMatrix::entries);
        let translations = document_links.filter(|&(.., weight)| weight >= MIN_TRANSLATION_LINK_WEIGHT);
        let translations = translations.map(|(first, second, _)| [first as u32, second as u32]);
        self.id_links.iter().copied().chain(translations).collect()
    }

    fn mine_links(
        &self,
        supplied: &[Link],
        is_cancelled: impl Fn() -> bool,
    ) -> Result<MinedLinks, Cancelled> {
        let [(first_queries, first_unlinked_count), (second_queries, second_unlinked_count)] =
            [0, 1].map(|language| self.find_unlinked_documents(language, supplied));
        let unlinked_count = first_unlinked_count.min(second_unlinked_count);
        let mut mined = MinedLinks::default();
        if unlinked_count < MIN_ROUND_LINKS {
            return Ok(mined);
        }
        let round_count = if self.init_lexicon.is_some() { 1 } else { MAX_ROUNDS };
        for round in 0..round_count {
            let links = [supplied, &mined.links].concat();
            let matches = self.run_round(&links, [&first_queries, &second_queries], &is_cancelled)?;
            let previous_count = mined.links.len();
            if matches.len() < previous_count.max(MIN_ROUND_LINKS) {
                break;
            }
            if round == 0 {
                mined.first_round_count = matches.len();
            }
            mined.links = matches;
            if (mined.links.len() as f64) < (1.0 + MIN_ROUND_GROWTH) * previous_count as f64 {
                break;
            }
        }
        let required_count = MIN_MINED_LINKS.min(MIN_MINED_FRACTION * unlinked_count as f64);
        Ok(if mined.links.len() as f64 >= required_count { mined } else { MinedLinks::default() })
    }

    /// Returns a mask of the unlinked documents that have terms, and the number of all unlinked documents.
    fn find_unlinked_documents(&self, language: usize, links: &[Link]) -> (Vec<bool>, usize) {
        let documents = &self.documents[language];
        let mut is_unlinked = vec![true; documents.row_count()];
        links.iter().for_each(|link| is_unlinked[link[language] as usize] = false);
        let is_query =
            documents.iter().zip(&is_unlinked).map(|(terms, &unlinked)| unlinked && !terms.is_empty());
        (is_query.collect(), is_unlinked.iter().filter(|&&unlinked| unlinked).count())
    }

    /// Returns the confident matches among the queries, under a lexicon estimated from `links`.
    fn run_round(
        &self,
        links: &[Link],
        is_query: [&[bool]; 2],
        is_cancelled: impl Fn() -> bool,
    ) -> Result<Vec<Link>, Cancelled> {
        check_cancellation(&is_cancelled)?;
        let translations = self.estimate_translations(links);
        check_cancellation(&is_cancelled)?;
        let matcher = Matcher::new(
            self.documents.each_ref(),
            translations,
            self.term_counts[1].corpus,
            Similarity::Cosine,
        );
        let options = SearchOptions { neighbor_count: CANDIDATE_COUNT, is_exact: false };
        let scores = matcher.find_neighbors(is_query, options, is_cancelled).ok_or(Cancelled)?;
        let pairs = find_mutual_nearest_neighbors(scores.each_ref().map(CsrMatrix::view));
        Ok(pairs
            .iter()
            .filter(|pair| pair.confidence >= MIN_MINED_CONFIDENCE)
            .map(|pair| pair.documents)
            .collect())
    }

    fn estimate_translations(&self, links: &[Link]) -> CsrMatrix {
        // Word pairs that co-occur in only one link are excluded, or a mined link would confirm itself.
        let aligned = (self.init_lexicon.is_none() && !links.is_empty())
            .then(|| self.align_terms(links, Ibm1Config::RECURRING_PAIRS, self.budget));
        let induced = self.init_lexicon.as_ref().map(|init| &init.pairs).or(aligned.as_ref());
        let [dictionary, identical, induced] =
            [self.dictionary.as_ref(), self.identical_pairs.as_ref(), induced]
                .map(|pairs| pairs.map(CsrMatrix::view));
        WordPairSources { term_counts: self.term_counts, dictionary, identical, induced }
            .build_corpus_translation_table()
    }

    fn align_terms(&self, links: &[Link], config: Ibm1Config, budget: usize) -> CsrMatrix {
        let corpora = [0, 1].map(|language| LinkedCorpus {
            documents: &self.documents[language],
            vocabulary_size: self.term_counts[language].corpus,
            line_break: None,
        });
        align_words(Bitext::sample(corpora, links, budget), config, MIN_PAIR_WEIGHT)
    }
}

//! The explanation of a match: the word pairs and topics that contributed most to its score.

use super::Match;
use super::ranker::{Ranker, RankerScratch};
use crate::accumulator::Accumulator;
use crate::top_k::{Scored, select_top_k};

/// An explanation has at most this many word pairs, and at most this many topics.
const MAX_REASON_COUNT: usize = 5;
/// A topic is listed if it contributed at least this fraction of what the leading topic did.
const MIN_RELATIVE_CONTRIBUTION: f32 = 0.1;

impl Ranker<'_> {
    /// `scratch` must have been prepared by [`Self::scatter`].
    pub fn explain(&self, (document, score): Scored, scratch: &mut RankerScratch) -> Match {
        let language = self.filter.language;
        let mut words =
            (self.bm25.as_ref()).map_or_default(|bm25| bm25.find_matched_words(document, MAX_REASON_COUNT));
        if words.is_empty()
            && let Some(cosine) = &self.cosine
        {
            words = cosine.find_matched_words(document, MAX_REASON_COUNT, &mut scratch.cosine);
        }
        let to_pair = |(word, term)| [word, self.query.index.surface_form(language, term)].map(String::from);
        Match {
            language,
            document,
            score,
            word_pairs: words.into_iter().map(to_pair).collect(),
            topics: self.explain_topics(document, &scratch.topic_weights),
        }
    }

    fn explain_topics(&self, document: u32, topic_weights: &Accumulator) -> Vec<u32> {
        let contributions = self.target.topics.bags[document as usize]
            .iter()
            .map(|&(topic, weight)| (topic, weight * topic_weights.get(topic)[0]));
        let topics = select_top_k(contributions, MAX_REASON_COUNT);
        topics
            .iter()
            .filter(|&&(_, contribution)| contribution >= MIN_RELATIVE_CONTRIBUTION * topics[0].1)
            .map(|&(topic, _)| topic)
            .collect()
    }
}

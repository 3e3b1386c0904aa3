//! The scales of documents for queries in one language: their inverse norms, corrected for hubness. A hub is
//! similar to many documents, and without the correction would match most queries.
//!
//! A scale depends only on the model and the document. It is computed when a query first needs it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Index;
use crate::accumulator::Accumulator;
use crate::postings::{Postings, Scratch};
use crate::vectors::{Bag, Direction, build_bag, compute_mean_cosine};

/// The hubness of a document is its mean score against this many nearest anchors, less the nearest one,
/// which may be the document's own translation.
const NEAREST_ANCHOR_COUNT: usize = 4;
/// Scores are divided by `sqrt(1 + hubness / HUBNESS_SCALE)`.
const HUBNESS_SCALE: f32 = 0.03;

/// The cached values for one document language and one query language.
pub(super) struct ScaleCache {
    anchor_inverse_norms: Vec<[f32; 2]>,
    /// The bits of each document's two scales, or 0 if they have not been computed.
    scales: Vec<AtomicU64>,
}

impl ScaleCache {
    pub fn resize(&mut self, document_count: usize) {
        self.scales.resize_with(document_count, AtomicU64::default);
    }
}

pub(super) struct DocumentScales<'a> {
    bags: &'a [Bag],
    /// From the language of the documents to the language of the queries.
    pub direction: Direction<'a>,
    anchors: &'a Postings,
    cache: &'a ScaleCache,
}

impl<'a> DocumentScales<'a> {
    /// `forward` leads from `query_language` to `language`. Returns `None` if no direction leads back.
    pub fn new(
        index: &'a Index,
        query_language: usize,
        language: usize,
        forward: &Direction,
    ) -> Option<Self> {
        let anchors = index.languages[query_language].anchors.get_or_init(|| {
            let mut anchors = Postings::default();
            let samples = &index.space.languages[query_language].anchors;
            samples.iter().for_each(|terms| anchors.add(build_bag(terms)));
            anchors
        });
        let target = &index.languages[language];
        let cache = target.scale_caches[query_language].get_or_init(|| {
            let mut sums = Accumulator::default();
            let inverse_norms = anchors.bags.iter().map(|bag| forward.compute_inverse_norms(bag, &mut sums));
            let mut cache = ScaleCache { anchor_inverse_norms: inverse_norms.collect(), scales: Vec::new() };
            cache.resize(target.words.bags.len());
            cache
        });
        let direction = index.space.direction(language, query_language)?;
        Some(Self { bags: &target.words.bags, direction, anchors, cache })
    }

    /// Returns the factors of the two dot products of `document` with a query.
    pub fn get(&self, document: u32, scratch: &mut Scratch) -> [f32; 2] {
        let slot = &self.cache.scales[document as usize];
        let mut bits = slot.load(Relaxed);
        if bits == 0 {
            let [first, second] =
                self.compute_scales(&self.bags[document as usize], scratch).map(f32::to_bits);
            bits = u64::from(first) << 32 | u64::from(second);
            slot.store(bits, Relaxed);
        }
        [(bits >> 32) as u32, bits as u32].map(f32::from_bits)
    }

    fn compute_scales(&self, bag: &Bag, scratch: &mut Scratch) -> [f32; 2] {
        let is_monolingual = self.direction.translations.is_none();
        let identical_terms = bag.iter().map(|&(term, _)| is_monolingual.then_some(term));
        let (query, scales) = self.direction.build_query(bag, identical_terms, &mut scratch.words);
        let score =
            |anchor: u32, dots| compute_mean_cosine(dots, self.cache.anchor_inverse_norms[anchor as usize]);
        let nearest = self.anchors.search(&query, NEAREST_ANCHOR_COUNT, usize::MAX, scratch, score);
        let hubness =
            nearest.iter().skip(1).map(|&(_, score)| score).sum::<f32>() / (NEAREST_ANCHOR_COUNT - 1) as f32;
        scales.map(|scale| scale / (1.0 + hubness / HUBNESS_SCALE).sqrt())
    }
}

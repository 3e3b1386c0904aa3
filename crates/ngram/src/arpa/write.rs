//! Formatting a model as ARPA text, with the n-grams in the node order of the trie.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use crate::model::{Model, Weights};
use crate::trie::NodeId;

const NGRAMS_PER_CHUNK: NodeId = 1 << 14;

/// Consecutive nodes of one order.
struct Chunk {
    order: usize,
    nodes: Range<NodeId>,
}

pub struct Writer {
    model: Arc<Model>,
    adapted_weights: Option<Weights>,
    remaining_chunks: std::vec::IntoIter<Chunk>,
}

impl Writer {
    /// Creates a writer for `model`. If given, `adapted_weights` replace the model's weights.
    pub fn new(model: Arc<Model>, adapted_weights: Option<Weights>) -> Self {
        let split_level = |order| {
            let Range { start, end } = model.trie.level(order);
            // An order without n-grams gets one empty chunk, which writes its heading.
            let starts = (start..end.max(start + 1)).step_by(NGRAMS_PER_CHUNK as usize);
            starts.map(move |start| Chunk { order, nodes: start..start + NGRAMS_PER_CHUNK.min(end - start) })
        };
        let chunks: Vec<_> = (1..=model.trie.order()).flat_map(split_level).collect();
        Self { model, adapted_weights, remaining_chunks: chunks.into_iter() }
    }

    /// Formats the next chunks of the file in parallel. Returns an empty list at the end of the file.
    pub fn format_next_chunks(&mut self) -> Vec<String> {
        let chunks: Vec<_> = self.remaining_chunks.by_ref().take(2 * rayon::current_num_threads()).collect();
        let weights = self.adapted_weights.as_ref().unwrap_or(&self.model.weights);
        chunks.par_iter().map(|chunk| format_chunk(&self.model, weights, chunk)).collect()
    }

    /// Formats the rest of the file as one string.
    pub fn into_string(mut self) -> String {
        let batches = std::iter::repeat_with(|| self.format_next_chunks());
        batches.take_while(|chunks| !chunks.is_empty()).flatten().collect()
    }
}

/// Formats the entries of a chunk, with the headings that precede them and the `\end\` that follows them.
fn format_chunk(model: &Model, weights: &Weights, &Chunk { order, ref nodes }: &Chunk) -> String {
    let level = model.trie.level(order);
    let mut text = String::with_capacity(nodes.len() * (24 + 8 * order));
    if nodes.start == level.start {
        if order == 1 {
            text += "\\data\\\n";
            text.extend(
                (1..).zip(model.ngram_counts()).map(|(order, count)| format!("ngram {order}={count}\n")),
            );
        }
        text += &format!("\n\\{order}-grams:\n");
    }
    // Ryu writes the shortest decimal that parses back to the same float.
    let mut float_buffer = ryu::Buffer::new();
    model.trie.visit_ngrams(order, nodes.clone(), |node, words| {
        text += float_buffer.format(weights.log_probabilities[node as usize]);
        for (index, &word) in words.iter().enumerate() {
            text.push(if index == 0 { '\t' } else { ' ' });
            text += model.vocabulary.get(word);
        }
        if let Some(&log_backoff) = weights.log_backoffs.get(node as usize) {
            text.push('\t');
            text += float_buffer.format(log_backoff);
        }
        text.push('\n');
    });
    if order == model.trie.order() && nodes.end == level.end {
        text += "\n\\end\\\n";
    }
    text
}

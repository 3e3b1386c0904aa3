//! The language of short queries, from the words that the model and an index know.

use crosstopic_retrieval::index::TypingOptions;
use napi::bindgen_prelude::*;
use napi_derive::napi;
use rayon::prelude::*;

use crate::search::{InvertedIndex, lock_shared};
use crate::task::{ExecutionContext, Promise};

/// Resolves to the most probable language of each of `texts`, or to null if no language has any of its words.
/// `prefix` and `typos` are the options of the search.
#[napi(catch_unwind)]
pub fn infer_query_languages(
    env: &Env,
    index: &InvertedIndex,
    texts: Vec<String>,
    prefix: bool,
    typos: bool,
    context: ExecutionContext,
) -> Result<Promise<Vec<Option<u32>>>> {
    let (index, options) = (index.0.clone(), TypingOptions { prefix, typos, is_language_inferred: true });
    context.spawn_for(env, texts.len(), move || {
        let index = &*lock_shared(&index);
        let infer_language = |text: &String| Some(index.rank_languages(text, options).first()?.0 as u32);
        texts.par_iter().map(infer_language).collect()
    })
}

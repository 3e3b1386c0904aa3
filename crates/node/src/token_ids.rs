//! Documents that were tokenized earlier, passed as ids and not as strings.

use crosstopic_text as text;
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::RaggedArray;
use crate::task::{ExecutionContext, Promise};
use crate::text::Vocabulary;

/// A selection of the tokenized documents of one language.
#[napi(object, object_to_js = false)]
pub struct TokenIds<'env> {
    /// The string of each token id. Only those that the selection uses are read.
    #[napi(ts_type = "Array<string>")]
    pub surface_forms: Array<'env>,
    /// A row of token ids for each document.
    pub tokens: RaggedArray,
    /// The selected rows of `tokens`.
    pub rows: Uint32Array,
    /// Whether the user supplied the tokens, and not raw text.
    pub pretokenized: bool,
}

impl TryFrom<TokenIds<'_>> for text::TokenIds {
    type Error = Error;

    fn try_from(TokenIds { surface_forms, tokens, rows, pretokenized }: TokenIds) -> Result<Self> {
        let RaggedArray { offsets, values } = &tokens;
        let get_row =
            |&row: &u32| &values[offsets[row as usize] as usize..offsets[row as usize + 1] as usize];
        let get_token = |id| surface_forms.get(id).map(Option::unwrap_or_default);
        Self::new(rows.iter().map(get_row), surface_forms.len() as usize, get_token, pretokenized)
    }
}

/// Resolves to the word ids of each document. Tokens outside the vocabulary are dropped.
#[napi(catch_unwind)]
pub fn encode_token_ids(
    env: &Env,
    documents: TokenIds,
    vocabulary: &Vocabulary,
    context: ExecutionContext,
) -> Result<Promise<RaggedArray>> {
    let (documents, vocabulary) = (text::TokenIds::try_from(documents)?, vocabulary.0.clone());
    context.spawn(env, move || documents.encode(&vocabulary).into())
}

/// Like `encodeTokenIds`, without the repeated lines that `vocabulary` removes.
#[napi(catch_unwind)]
pub fn encode_token_ids_without_lines(
    env: &Env,
    documents: TokenIds,
    vocabulary: &Vocabulary,
    context: ExecutionContext,
) -> Result<Promise<RaggedArray>> {
    let (documents, filter) = (text::TokenIds::try_from(documents)?, vocabulary.1.clone());
    let vocabulary = vocabulary.0.clone();
    context.spawn(env, move || documents.encode_without_lines(&vocabulary, &filter).into())
}

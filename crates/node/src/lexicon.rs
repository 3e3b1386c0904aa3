//! Induction of translation tables between surface forms.

use std::sync::Arc;

use crosstopic_lexicon::alignment;
use crosstopic_text::{self as text, Interner};
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::CsrMatrix;
use crate::task::{ExecutionContext, Promise, create_disposed_error};

/// A translation table. `rows` and `columns` are UTF-8 lists of surface forms, each followed by a line break.
#[napi(object)]
pub struct SurfaceFormTable {
    pub rows: Uint8Array,
    pub columns: Uint8Array,
    pub weights: CsrMatrix,
}

impl From<alignment::SurfaceFormTable> for SurfaceFormTable {
    fn from(alignment::SurfaceFormTable { surface_forms, weights }: alignment::SurfaceFormTable) -> Self {
        let join_lines = |forms: Interner| forms.iter().flat_map(|form| [form, "\n"]).collect::<String>();
        let [rows, columns] = surface_forms.map(|forms| join_lines(forms).into_bytes().into());
        Self { rows, columns, weights: weights.into() }
    }
}

impl SurfaceFormTable {
    /// Copies the arrays, and returns a function that builds the table from them, for a task to call.
    pub fn to_table_builder(&self) -> impl FnOnce() -> alignment::SurfaceFormTable + use<> {
        let (lists, weights) = ([self.rows.to_vec(), self.columns.to_vec()], (&self.weights).into());
        let intern_lines =
            |bytes: Vec<u8>| Interner::from_list(String::from_utf8_lossy(&bytes).split_terminator('\n'));
        move || alignment::SurfaceFormTable { surface_forms: lists.map(intern_lines), weights }
    }
}

/// The training documents of one language as surface forms, with no token removed. They are stored off the
/// JavaScript heap.
#[napi]
pub struct SurfaceFormCorpus(Option<Arc<text::SurfaceFormCorpus>>);

impl From<text::SurfaceFormCorpus> for SurfaceFormCorpus {
    fn from(corpus: text::SurfaceFormCorpus) -> Self {
        Self(Some(Arc::new(corpus)))
    }
}

#[napi]
impl SurfaceFormCorpus {
    fn get_corpus(&self) -> Result<Arc<text::SurfaceFormCorpus>> {
        self.0.clone().ok_or_else(create_disposed_error)
    }

    #[napi(getter)]
    pub fn token_count(&self) -> Result<u32> {
        Ok(self.get_corpus()?.documents.values.len() as u32)
    }

    /// `links` interleaves the documents of this corpus with their translations in `other`. `budget` is the
    /// number of co-occurring word pairs that the bitext may contain.
    #[napi(catch_unwind)]
    pub fn sample_bitext(
        &self,
        env: &Env,
        other: &SurfaceFormCorpus,
        links: &[u32],
        budget: u32,
        context: ExecutionContext,
    ) -> Result<Promise<SurfaceFormBitext>> {
        let (first, second, links) = (self.get_corpus()?, other.get_corpus()?, links.as_chunks().0.to_vec());
        context.spawn(env, move || {
            SurfaceFormBitext(Some(alignment::SurfaceFormBitext::sample(
                [&first, &second],
                &links,
                budget as usize,
            )))
        })
    }

    #[napi]
    pub fn dispose(&mut self) {
        self.0 = None;
    }
}

/// The pairs of lines or documents from which one table is induced.
#[napi]
pub struct SurfaceFormBitext(Option<alignment::SurfaceFormBitext>);

#[napi]
impl SurfaceFormBitext {
    /// Consumes the bitext, so it can be called only once.
    #[napi(catch_unwind)]
    pub fn induce_table(
        &mut self,
        env: &Env,
        context: ExecutionContext,
    ) -> Result<Promise<SurfaceFormTable>> {
        let bitext = self.0.take().ok_or_else(create_disposed_error)?;
        context.spawn(env, move || bitext.induce_table().into())
    }
}

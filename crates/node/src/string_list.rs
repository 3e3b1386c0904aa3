//! Long lists of strings, copied in several calls so that none blocks the event loop.

use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::task::{ExecutionContext, Promise};
use crate::text::{Rules, Vocabulary};

/// A function that takes a list leaves it empty.
#[napi]
#[derive(Default)]
pub struct StringList(pub(crate) Vec<String>);

#[napi]
impl StringList {
    #[napi(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[napi(catch_unwind)]
    pub fn extend(&mut self, strings: Vec<String>) {
        self.0.extend(strings);
    }

    /// Takes the strings as the words of a vocabulary, which is built off the event loop.
    #[napi(catch_unwind)]
    pub fn build_vocabulary(
        &mut self,
        env: &Env,
        rules: Rules,
        context: ExecutionContext,
    ) -> Result<Promise<Vocabulary>> {
        let words = std::mem::take(&mut self.0);
        context.spawn_for(env, 0, move || Vocabulary::new(rules, words))
    }
}

//! URLs, e-mail addresses and mentions in text that is shown.

use crosstopic_text::{Address, AddressKind, find_addresses};
use napi_derive::napi;

/// Replaces each URL or e-mail address with `[link]`, and each mention with `@…`.
#[napi(catch_unwind)]
pub fn mask_addresses(mut text: String) -> String {
    for Address { range, kind } in find_addresses(&text).into_iter().rev() {
        match kind {
            AddressKind::Url => text.replace_range(range, "[link]"),
            AddressKind::Mention => text.replace_range(range, "@…"),
            AddressKind::RetweetMarker => {}
        }
    }
    text
}

//! HTML stripping.
//!
//! Most input is plain text, so only unambiguous markup is removed. A conforming HTML parser would also
//! delete the rest of `a <b and c`, and the type parameter of `List<String>`.

use std::borrow::Cow;

use html_escape::decode_html_entities;
use memchr::memchr2;

/// Elements that can occur inside a word. Their tags are removed without leaving a space.
const INLINE_ELEMENTS: [&str; 20] = [
    "a", "abbr", "b", "big", "cite", "code", "del", "em", "font", "i", "ins", "mark", "q", "s", "small",
    "span", "strong", "tt", "u", "wbr",
];
/// The other elements that are recognised even when they have no attributes.
const BLOCK_ELEMENTS: &str = "address article aside blockquote body br button caption center dd details div \
    dl dt figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html iframe img kbd label li main nav \
    noscript o:p ol option p picture pre rp rt ruby script section style sub summary sup table tbody td tfoot \
    th thead time title tr ul";
/// The opening and closing delimiters of constructs that are removed together with their content.
const NON_TEXT_DELIMITERS: [(&str, &str); 3] =
    [("<!--", "-->"), ("<script", "</script>"), ("<style", "</style>")];

/// Removes tags, comments, scripts and styles from `text`, and decodes character entities.
pub fn strip_markup(text: &str) -> Cow<'_, str> {
    // A second pass handles feeds, which escape their HTML: `&lt;p&gt;`, `&amp;nbsp;`.
    match strip_html_once(text) {
        Some(stripped) => strip_html_once(&stripped).unwrap_or(stripped).into(),
        None => text.into(),
    }
}

/// Removes one level of markup. Returns `None` if that leaves `text` unchanged.
fn strip_html_once(text: &str) -> Option<String> {
    memchr2(b'<', b'&', text.as_bytes())?;
    let lowercase = text.to_ascii_lowercase();
    // Knowing the last closing delimiter avoids a scan to the end for each unclosed opening delimiter.
    let last_close_offsets =
        NON_TEXT_DELIMITERS.map(|(open, close)| lowercase.contains(open).then(|| lowercase.rfind(close))?);
    let (mut stripped, mut consumed) = (String::with_capacity(text.len()), 0);
    for (offset, _) in text.match_indices('<') {
        if offset < consumed {
            continue;
        }
        let rest = &lowercase[offset..];
        let non_text =
            NON_TEXT_DELIMITERS.iter().zip(last_close_offsets).find_map(|(&(open, close), last_close)| {
                let is_closed = rest.starts_with(open) && last_close > Some(offset);
                is_closed.then(|| rest.find(close).map(|length| (length + close.len(), " ")))?
            });
        if let Some((length, replacement)) = non_text.or_else(|| match_tag(rest)) {
            stripped.extend([&decode_html_entities(&text[consumed..offset]), replacement]);
            consumed = offset + length;
        }
    }
    stripped.push_str(&decode_html_entities(&text[consumed..]));
    (stripped != text).then_some(stripped)
}

/// If the lower-case `text` starts with a tag, returns the tag's length in bytes and its replacement.
fn match_tag(text: &str) -> Option<(usize, &'static str)> {
    const CDATA: &str = "<![cdata[";
    if text.starts_with(CDATA) {
        return Some((CDATA.len(), " "));
    }
    let end = 1 + memchr2(b'<', b'>', &text.as_bytes()[1..])?;
    let content = text[1..=end].strip_suffix('>')?;
    let trimmed = content.trim_start_matches('/').trim_end_matches(['/', ' ']);
    let (name, attributes) = trimmed.split_once(|c: char| c.is_ascii_whitespace()).unwrap_or((trimmed, ""));
    let is_valid_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, ':' | '-'));
    let is_known = || INLINE_ELEMENTS.contains(&name) || BLOCK_ELEMENTS.split(' ').any(|block| block == name);
    let is_tag = match attributes {
        _ if matches!(name, "!doctype" | "?xml") => true,
        _ if !is_valid_name => false,
        "" => content.contains('/') || is_known(),
        _ => {
            attributes.contains("=\"") || attributes.contains("='") || attributes.contains('=') && is_known()
        }
    };
    is_tag.then(|| (end + 1, if INLINE_ELEMENTS.contains(&name) { "" } else { " " }))
}

//! URLs, e-mail addresses, mentions and retweet markers.
//!
//! A scan for a few trigger characters finds candidates. Only a candidate is passed to linkify, so ordinary
//! prose costs little more than that scan.

use std::ops::Range;
use std::sync::LazyLock;

use linkify::{LinkFinder, LinkKind};
use memchr::{memchr2_iter, memchr3_iter, memmem};

use crate::script::{CHAR_CLASSES, CharClass, is_hangul};

/// Words that credit the mention after them.
const RETWEET_MARKERS: [&str; 6] = ["rt", "mt", "via", "vía", "cc", "ht"];
/// Appended to the token of a retweet marker, to distinguish it from the same word in any other context.
pub(crate) const MARKER_SUFFIX: char = '@';
/// Labels that identify a domain name even if it has no scheme and no path.
const GENERIC_DOMAINS: [&str; 6] = ["com", "org", "net", "gov", "edu", "info"];
/// Longer runs of URL characters are cut, so that a run with many URLs takes linear time.
const MAX_URL_BYTES: usize = 4096;
/// The size of 280 characters in any script.
const MAX_POST_BYTES: usize = 4 * 280;
/// After a word, `@` and fewer characters are an ending, as in the Spanish `amig@s`.
const MIN_ATTACHED_NAME_BYTES: usize = 3;
/// A longer name in a script without word delimiters is a sentence, not a mention or the end of a URL.
const MAX_UNSPACED_NAME_LENGTH: usize = 15;

/// The triggers that are not one byte.
const RARE_TRIGGERS: [&str; 3] = ["…", "＠", "u/"];
static RARE_TRIGGER_FINDERS: LazyLock<[memmem::Finder; 3]> =
    LazyLock::new(|| RARE_TRIGGERS.map(memmem::Finder::new));

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AddressKind {
    /// A URL, which may be truncated, or an e-mail address.
    Url,
    Mention,
    RetweetMarker,
}

/// A part of a text that is one token, and is not a word.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    pub range: Range<usize>,
    pub kind: AddressKind,
}

/// Returns the kind of `token` if the segmenter produced it from an [`Address`].
pub fn classify_address(token: &str) -> Option<AddressKind> {
    if !token.bytes().any(|byte| matches!(byte, b'.' | b':' | b'@' | b'/')) && !token.ends_with('…') {
        return None;
    }
    if ["http://", "https://", "mailto:"].iter().any(|scheme| token.starts_with(scheme)) {
        return Some(AddressKind::Url);
    }
    if token.strip_suffix(MARKER_SUFFIX).is_some_and(is_retweet_marker) {
        return Some(AddressKind::RetweetMarker);
    }
    if token
        .strip_prefix('.')
        .is_some_and(|suffix| GENERIC_DOMAINS.iter().any(|label| suffix.starts_with(label)))
    {
        return Some(AddressKind::Url);
    }
    find_addresses(token).last().map(|address| address.kind)
}

/// Returns the addresses in `text`, in order and without overlaps.
pub fn find_addresses(text: &str) -> Vec<Address> {
    let bytes = text.as_bytes();
    let mut scanner = Scanner { text, addresses: Vec::new(), linkified_end: 0 };
    let mut rare_offsets =
        Vec::from_iter(RARE_TRIGGER_FINDERS.iter().flat_map(|finder| finder.find_iter(bytes)));
    rare_offsets.sort_unstable();
    let mut rare_offsets = rare_offsets.into_iter().peekable();
    for offset in memchr3_iter(b'.', b':', b'@', bytes) {
        while let Some(rare_offset) = rare_offsets.next_if(|&rare_offset| rare_offset < offset) {
            scanner.match_rare_trigger(rare_offset);
        }
        if offset < scanner.get_consumed_end() {
            continue;
        }
        match bytes[offset..] {
            [b'.', b'.', b'.', ..] => scanner.match_truncated_scheme(offset, "..."),
            [b'.', next, ..] if next.is_ascii_alphabetic() => scanner.match_links(offset),
            [b':'] | [b':', b'/', ..] => scanner.match_scheme(offset),
            [b'@', ..] => scanner.match_at_sign(offset),
            _ => {}
        }
    }
    rare_offsets.for_each(|offset| scanner.match_rare_trigger(offset));
    if text.len() <= MAX_POST_BYTES && (!scanner.addresses.is_empty() || text.contains('#')) {
        scanner.match_lone_markers();
    }
    scanner.addresses
}

struct Scanner<'a> {
    text: &'a str,
    addresses: Vec<Address>,
    /// The end of the last candidate that linkify scanned. No byte is scanned twice, so the time is linear.
    linkified_end: usize,
}

impl<'a> Scanner<'a> {
    fn get_consumed_end(&self) -> usize {
        self.addresses.last().map_or(0, |address| address.range.end)
    }

    fn push_address(&mut self, range: Range<usize>, kind: AddressKind) {
        if range.start >= self.get_consumed_end() {
            self.addresses.push(Address { range, kind });
        }
    }

    /// Returns the letters and digits that end at `end`, in a script that delimits words.
    fn get_word_before(&self, end: usize) -> &'a str {
        let before = &self.text[..end];
        &before[before.trim_end_matches(is_spaced_character).len()..]
    }

    /// Matches the markers of a post that have no mention: `via` after a URL, and `RT` anywhere, as in
    /// "please RT". In other text, `RT` may be a name.
    fn match_lone_markers(&mut self) {
        let text = self.text;
        let urls = self.addresses.iter().filter(|address| address.kind == AddressKind::Url);
        let mut candidates: Vec<_> = urls
            .filter_map(|url| {
                let rest = text[url.range.end..].trim_start_matches([' ', '(']);
                let marker = ["via", "vía"].into_iter().find(|marker| rest.starts_with(marker))?;
                Some(text.len() - rest.len()..text.len() - rest.len() + marker.len())
            })
            .collect();
        let starts = memchr2_iter(b'R', b'r', text.as_bytes());
        candidates.extend(
            starts.filter(|start| text[start + 1..].starts_with(['T', 't'])).map(|start| start..start + 2),
        );
        for range in candidates {
            let is_marker = !text[..range.start].ends_with(is_spaced_character)
                && !text[range.end..].starts_with(|next| next == '-' || is_spaced_character(next))
                && !self.addresses.iter().any(|address| address.range.contains(&range.start));
            if is_marker {
                let index = self.addresses.partition_point(|address| address.range.start < range.start);
                self.addresses.insert(index, Address { range, kind: AddressKind::RetweetMarker });
            }
        }
    }

    fn match_rare_trigger(&mut self, offset: usize) {
        let (before, rest) = self.text.split_at(offset);
        if rest.starts_with('…') {
            self.match_truncated_scheme(offset, "…");
        } else if rest.starts_with('＠') {
            self.match_mention(offset, "＠");
        } else if !before.strip_suffix('/').unwrap_or(before).ends_with(is_spaced_character) {
            // Reddit's names have at least three characters, unlike the unit in `5 u/ml`.
            let name_length = measure_user_name(&rest["u/".len()..]);
            if name_length >= MIN_ATTACHED_NAME_BYTES {
                self.push_address(offset..offset + "u/".len() + name_length, AddressKind::Mention);
            }
        }
    }

    /// Matches the `htt…` that remains of a URL at the length limit of a post.
    fn match_truncated_scheme(&mut self, offset: usize, ellipsis: &str) {
        let before = &self.text[..offset];
        let before = before.strip_suffix(' ').unwrap_or(before);
        let end = before.strip_suffix(':').unwrap_or(before).len();
        let word = self.get_word_before(end);
        if word.len() >= 2 && ("https".starts_with(word) || "www".starts_with(word)) {
            self.push_address(end - word.len()..offset + ellipsis.len(), AddressKind::Url);
        }
    }

    /// Matches a URL whose scheme ends at `colon`. After `http`, even an invalid or empty host is accepted,
    /// because posts truncate URLs anywhere.
    fn match_scheme(&mut self, colon: usize) {
        let ends_with = |scheme: &&str| {
            let start = colon.checked_sub(scheme.len());
            start
                .and_then(|start| self.text.get(start..colon))
                .is_some_and(|end| end.eq_ignore_ascii_case(scheme))
        };
        let Some(scheme) = ["http", "https"].into_iter().find(ends_with) else {
            return self.match_links(colon);
        };
        let start = colon - scheme.len();
        let candidate = &self.text[start..self.find_candidate_end(colon)];
        let link = LinkFinder::new().links(candidate).next().filter(|link| link.start() == 0);
        let length = link.map_or(candidate.len(), |link| link.end());
        self.push_address(start..start + length, AddressKind::Url);
    }

    /// Matches the URLs and e-mail addresses in the run of URL characters that contains `offset`.
    fn match_links(&mut self, offset: usize) {
        if offset < self.linkified_end {
            return;
        }
        let floor = self.get_consumed_end().max(self.linkified_end);
        let start = floor + self.text[floor..offset].trim_end_matches(is_url_character).len();
        self.linkified_end = self.find_candidate_end(offset);
        let candidate = &self.text[start..self.linkified_end];
        // In `sentence.http://host`, the scheme starts at `http`, and `match_scheme` finds it.
        let candidate = candidate
            .split_once("http:")
            .or(candidate.split_once("https:"))
            .map_or(candidate, |parts| parts.0);
        // linkify would take the `first.last` of an e-mail address, or a scheme with a dot, for a domain.
        let is_email = candidate.split('/').next().is_some_and(|authority| authority.contains('@'));
        for link in
            LinkFinder::new().url_must_have_scheme(is_email || candidate.contains("://")).links(candidate)
        {
            // linkify accepts any symbol before the `@` of an e-mail address, but `.@user` is a mention.
            if *link.kind() == LinkKind::Email
                && !link.as_str().split('@').next().is_some_and(ends_like_user_name)
            {
                continue;
            }
            let is_certain = *link.kind() == LinkKind::Email || link.as_str().contains("://");
            let skipped_length = if is_certain { Some(0) } else { locate_bare_url(link.as_str()) };
            if let Some(skipped_length) = skipped_length {
                let link_start = link.start() + skipped_length;
                let scheme_start =
                    candidate[..link_start].strip_suffix("mailto:").map_or(link_start, str::len);
                self.push_address(start + scheme_start..start + link.end(), AddressKind::Url);
            }
        }
    }

    /// Returns the end of the URL characters from `offset`. Letters of a script without word delimiters
    /// continue a URL only as a short path segment or value, since text may follow it directly.
    fn find_candidate_end(&self, offset: usize) -> usize {
        let is_unspaced_letter = |character: char| !is_url_character(character) && character.is_alphabetic();
        let limit = self.text.floor_char_boundary(offset + MAX_URL_BYTES);
        let mut rest = &self.text[offset..limit];
        loop {
            let segment = rest.trim_start_matches(is_url_character);
            let starts_segment = rest[..rest.len() - segment.len()].ends_with(['/', '=']);
            rest = segment.trim_start_matches(is_unspaced_letter);
            let letter_count = segment[..segment.len() - rest.len()].chars().count();
            let is_delimited = rest.starts_with(is_url_character) && letter_count > 0;
            if !starts_segment || !is_delimited && !(1..=MAX_UNSPACED_NAME_LENGTH).contains(&letter_count) {
                return limit - segment.len();
            }
        }
    }

    /// Matches a mention with its retweet marker, or an e-mail address.
    fn match_at_sign(&mut self, offset: usize) {
        if ends_like_user_name(&self.text[..offset]) {
            self.match_links(offset);
        }
        self.match_mention(offset, "@");
    }

    fn match_mention(&mut self, offset: usize, sign: &str) {
        if offset < self.get_consumed_end() {
            return;
        }
        let word = self.get_word_before(offset);
        let name_length = measure_user_name(&self.text[offset + sign.len()..]);
        if name_length < if word.is_empty() { 1 } else { MIN_ATTACHED_NAME_BYTES } {
            return;
        }
        let marker_end =
            self.text[..offset].trim_end_matches([' ', '\u{A0}', ':', '.', '"', '“', '«', '(']).len();
        let marker = self.get_word_before(marker_end);
        if is_retweet_marker(marker) {
            self.push_address(marker_end - marker.len()..marker_end, AddressKind::RetweetMarker);
        }
        self.push_address(offset..offset + sign.len() + name_length, AddressKind::Mention);
    }
}

fn is_retweet_marker(word: &str) -> bool {
    RETWEET_MARKERS.iter().any(|marker| marker.eq_ignore_ascii_case(word))
}

/// Hangul is excluded, because a Korean particle follows an address without a space.
fn is_spaced_character(character: char) -> bool {
    matches!(CHAR_CLASSES.get(character), CharClass::Spaced | CharClass::Mark) && !is_hangul(character)
}

fn ends_like_user_name(text: &str) -> bool {
    text.ends_with(|character| character == '_' || is_spaced_character(character))
}

fn is_url_character(character: char) -> bool {
    character.is_ascii_graphic() && !matches!(character, '"' | '<' | '>' | '|')
        || is_spaced_character(character)
}

/// Returns the offset at which `link`, which has no scheme, stops being words. That is 0 if it has a path or
/// starts with `www`, the suffix of a name such as `Booking.com`, and `None` for `Node.js` or `end.Start`.
fn locate_bare_url(link: &str) -> Option<usize> {
    let (host, has_path) = link.split_once('/').map_or((link, false), |(host, _)| (host, true));
    let (first_label, other_labels) = host.split_once('.')?;
    let suffix = other_labels.split('.').position(|label| GENERIC_DOMAINS.contains(&label));
    let top_level = other_labels.rsplit('.').next()?;
    let is_country =
        top_level.len() == 2 && top_level != "js" && top_level.bytes().all(|byte| byte.is_ascii_lowercase());
    // Posts truncate the second of these to any length.
    let has_known_prefix = first_label.eq_ignore_ascii_case("www") || host.starts_with("pic.tw");
    if has_known_prefix || has_path && (is_country || suffix.is_some()) {
        return Some(0);
    }
    Some(host.match_indices('.').nth(suffix?)?.0)
}

/// Returns the length in bytes of the user name at the start of `text`, or 0 if there is none.
fn measure_user_name(text: &str) -> usize {
    let is_name_character = |character| character == '_' || is_spaced_character(character);
    let mut rest = text.trim_start_matches(is_name_character);
    if rest.len() == text.len() {
        let is_delimiter = |character: char| character.is_whitespace() || matches!(character, ':' | '：');
        let name = text
            .split(|character: char| !character.is_alphanumeric() && character != '_')
            .next()
            .unwrap_or("");
        let is_delimited = text[name.len()..].chars().next().is_none_or(is_delimiter);
        return if is_delimited && name.chars().count() <= MAX_UNSPACED_NAME_LENGTH { name.len() } else { 0 };
    }
    // `@first.last`, and `@user@server.social`.
    while let [b'.' | b'@', b'a'..=b'z', ..] = rest.as_bytes()
        && !rest[1..].starts_with("http")
    {
        rest = rest[1..].trim_start_matches(is_name_character);
    }
    text.len() - rest.len()
}

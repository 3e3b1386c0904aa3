//! Splitting text at ASCII white space, and looking up word ids.
//!
//! A branch on the length of a word would often be mispredicted, so both operations load a fixed number of
//! bytes and mask those past the end.

use std::ops::Range;

use crosstopic_text::Interner;
use foldhash::HashMap;

const BLOCK_BYTES: usize = u64::BITS as usize;

/// A word, with the text that follows it, so that a fixed-width load can extend past its end.
#[derive(Clone, Copy, Default)]
pub struct Word<'a> {
    /// The text from the start of the word to the end of the enclosing string.
    tail: &'a str,
    length: usize,
}

impl<'a> From<&'a str> for Word<'a> {
    fn from(word: &'a str) -> Self {
        Self { tail: word, length: word.len() }
    }
}

/// The bytes of a word of up to 12 bytes, padded with 0xFF, which never occurs in UTF-8.
#[derive(PartialEq, Eq, Hash)]
struct InlineKey(u32, u32, u32);

impl<'a> Word<'a> {
    #[inline]
    pub fn as_str(self) -> &'a str {
        &self.tail[..self.length]
    }

    #[inline]
    fn to_inline_key(self) -> Option<InlineKey> {
        (self.length <= size_of::<InlineKey>()).then(|| {
            let bits =
                u128::from_le_bytes(load_padded(self.tail.as_bytes())) | u128::MAX << (8 * self.length);
            InlineKey(bits as u32, (bits >> 32) as u32, (bits >> 64) as u32)
        })
    }
}

/// An [`Interner`] with a second index that stores short words inline, which saves a cache miss per lookup.
#[derive(Default)]
pub struct WordTable {
    interner: Interner,
    short_word_ids: HashMap<InlineKey, u32>,
}

impl WordTable {
    pub fn intern(&mut self, word: Word) -> u32 {
        let id = self.interner.intern(word.as_str());
        self.short_word_ids.extend(word.to_inline_key().map(|key| (key, id)));
        id
    }

    #[inline]
    pub fn find_id(&self, word: Word) -> Option<u32> {
        word.to_inline_key()
            .map_or_else(|| self.interner.find(word.as_str()), |key| self.short_word_ids.get(&key).copied())
    }
}

impl From<Interner> for WordTable {
    fn from(interner: Interner) -> Self {
        let to_entry = |(word, id)| Some((Word::from(word).to_inline_key()?, id));
        Self { short_word_ids: interner.iter().zip(0..).filter_map(to_entry).collect(), interner }
    }
}

impl std::ops::Deref for WordTable {
    type Target = Interner;

    fn deref(&self) -> &Interner {
        &self.interner
    }
}

/// Iterates over the same words as `text[range].split_ascii_whitespace()`.
#[inline]
pub fn split_words(text: &str, range: Range<usize>) -> SplitWords<'_> {
    SplitWords { text, next_block: range.start, end: range.end, boundary_mask: 0, is_in_word: false }
}

pub struct SplitWords<'a> {
    text: &'a str,
    /// The byte offset of the next block to scan.
    next_block: usize,
    end: usize,
    /// A bit for each unvisited word boundary of the current block: a word's first byte, or the byte
    /// after it.
    boundary_mask: u64,
    /// Whether the last byte of the current block belongs to a word.
    is_in_word: bool,
}

impl SplitWords<'_> {
    #[inline(always)]
    fn next_boundary(&mut self) -> Option<usize> {
        while self.boundary_mask == 0 {
            let remaining = self.end.checked_sub(self.next_block)?;
            let past_end_mask = u64::MAX.unbounded_shl(remaining.min(BLOCK_BYTES) as u32);
            let word_mask =
                !(compute_whitespace_mask(&self.text.as_bytes()[self.next_block..]) | past_end_mask);
            self.boundary_mask = word_mask ^ (word_mask << 1 | u64::from(self.is_in_word));
            self.is_in_word = word_mask >> (BLOCK_BYTES - 1) == 1;
            self.next_block += BLOCK_BYTES;
        }
        let boundary = self.next_block - BLOCK_BYTES + self.boundary_mask.trailing_zeros() as usize;
        self.boundary_mask &= self.boundary_mask - 1;
        Some(boundary)
    }
}

impl<'a> Iterator for SplitWords<'a> {
    type Item = Word<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Word<'a>> {
        let (start, end) = (self.next_boundary()?, self.next_boundary()?);
        Some(Word { tail: &self.text[start..], length: end - start })
    }
}

/// Returns a mask in which bit `i` is set if `bytes[i]` is ASCII white space.
fn compute_whitespace_mask(bytes: &[u8]) -> u64 {
    /// Multiplying by this constant gathers the lowest bits of eight bytes in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = load_padded::<BLOCK_BYTES>(bytes);
    // Unlike `is_ascii_whitespace`, this compiles to vector instructions.
    flags
        .iter_mut()
        .for_each(|byte| *byte = b" \t\n\x0C\r".iter().map(|space| u8::from(byte == space)).sum());
    let byte_masks =
        flags.as_chunks().0.iter().map(|&chunk| u64::from_le_bytes(chunk).wrapping_mul(GATHER) >> 56);
    byte_masks.rev().fold(0, |mask, byte_mask| mask << 8 | byte_mask)
}

/// Returns the first `N` of `bytes`, padded with zeros if there are fewer.
#[inline(always)]
fn load_padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    bytes.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; N];
        padded[..bytes.len()].copy_from_slice(bytes);
        padded
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_ids_match_the_reference_implementations() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut table, mut reference) = (WordTable::default(), Interner::default());
        for _ in 0..5000 {
            let mut text = String::new();
            for _ in 0..rng.usize(..40) {
                let character =
                    rng.choice(["a", "é", "語", "\0", "\x0B", "\u{A0}", " ", "\t", "\n", "\x0C", "\r"]);
                text += &character.unwrap().repeat(if rng.u8(..) < 8 { 70 } else { rng.usize(1..4) });
            }
            let start = text.floor_char_boundary(rng.usize(..=text.len() / 4));
            let range = start..text.floor_char_boundary(rng.usize(start..=2 * text.len()));
            let words: Vec<_> = split_words(&text, range.clone()).collect();
            assert!(words.iter().map(|word| word.as_str()).eq(text[range].split_ascii_whitespace()));
            for word in words {
                assert_eq!(table.find_id(word), reference.find(word.as_str()));
                assert_eq!(table.intern(word), reference.intern(word.as_str()));
            }
        }
    }
}

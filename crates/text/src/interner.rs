//! String interning.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// A two-way map between strings and dense ids, which are assigned in order of insertion.
#[derive(Clone, Default)]
pub struct Interner {
    /// All strings, concatenated in order of id.
    buffer: String,
    /// The end offset of each string in `buffer`.
    ends: Vec<usize>,
    entries: HashTable<Entry>,
    hasher: RandomState,
}

/// A string of up to this many bytes is stored in its [`Entry`], so a lookup does not read the buffer.
const MAX_INLINE_BYTES: usize = 8;

#[derive(Clone, Copy)]
struct Entry {
    /// The result of [`Interner::compute_key`].
    key: u64,
    /// The length of the string in bytes, clamped to `u32::MAX`.
    length: u32,
    id: u32,
}

impl Interner {
    /// Creates an interner in which each string's id is its index in `strings`.
    ///
    /// Unlike `collect`, this gives a duplicate its own id, so that a stored word list stays aligned with
    /// the matrices that it indexes. [`Self::find`] returns the first id of such a string.
    pub fn from_list<S: AsRef<str>>(strings: impl IntoIterator<Item = S>) -> Self {
        let mut interner = Self::default();
        for string in strings {
            let index = interner.len() as u32;
            if interner.intern(string.as_ref()) != index {
                interner.buffer.push_str(string.as_ref());
                interner.ends.push(interner.buffer.len());
            }
        }
        interner
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Returns the string with the given `id`. Panics if `id` is out of range.
    pub fn get(&self, id: u32) -> &str {
        &self.buffer[get_byte_range(&self.ends, id)]
    }

    /// Iterates over the strings in order of id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len() as u32).map(|id| self.get(id))
    }

    /// Returns the id of `string`, or `None` if it has not been interned.
    #[inline]
    pub fn find(&self, string: &str) -> Option<u32> {
        self.find_by_key(self.compute_key(string), string)
    }

    /// Returns the id of `string`, and assigns the next id if the string is new.
    #[inline]
    pub fn intern(&mut self, string: &str) -> u32 {
        let key = self.compute_key(string);
        self.find_by_key(key, string).unwrap_or_else(|| self.insert_new(key, string))
    }

    /// Returns every byte of a string of up to `MAX_INLINE_BYTES`, and a hash of a longer one.
    #[inline(always)]
    fn compute_key(&self, string: &str) -> u64 {
        let bytes = string.as_bytes();
        match (bytes.len(), bytes.first_chunk(), bytes.last_chunk()) {
            (length, ..) if length > MAX_INLINE_BYTES => self.hasher.hash_one(string),
            (_, Some(&first), Some(&last)) => {
                u64::from(u32::from_le_bytes(first)) << 32 | u64::from(u32::from_le_bytes(last))
            }
            (0, ..) => 0,
            (length, ..) => u32::from_le_bytes([bytes[0], bytes[length / 2], bytes[length - 1], 0]).into(),
        }
    }

    #[inline(always)]
    fn find_by_key(&self, key: u64, string: &str) -> Option<u32> {
        let is_equal = |entry: &Entry| {
            entry.key == key
                && entry.length == clamp_length(string)
                && (string.len() <= MAX_INLINE_BYTES
                    || &self.buffer.as_bytes()[get_byte_range(&self.ends, entry.id)] == string.as_bytes())
        };
        self.entries.find(self.hasher.hash_one(key), is_equal).map(|entry| entry.id)
    }

    fn insert_new(&mut self, key: u64, string: &str) -> u32 {
        let Self { buffer, ends, entries, hasher } = self;
        let entry = Entry { key, length: clamp_length(string), id: ends.len() as u32 };
        buffer.push_str(string);
        ends.push(buffer.len());
        entries.insert_unique(hasher.hash_one(key), entry, |entry| hasher.hash_one(entry.key));
        entry.id
    }
}

#[inline]
fn clamp_length(string: &str) -> u32 {
    u32::try_from(string.len()).unwrap_or(u32::MAX)
}

impl<S: AsRef<str>> FromIterator<S> for Interner {
    fn from_iter<I: IntoIterator<Item = S>>(strings: I) -> Self {
        let mut interner = Self::default();
        for string in strings {
            interner.intern(string.as_ref());
        }
        interner
    }
}

#[inline]
fn get_byte_range(ends: &[usize], id: u32) -> Range<usize> {
    let index = id as usize;
    index.checked_sub(1).map_or(0, |previous| ends[previous])..ends[index]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_that_differ_in_one_byte_or_in_length_have_distinct_ids() {
        let mut strings = Vec::new();
        for length in 0..=2 * MAX_INLINE_BYTES {
            strings.push("\0".repeat(length));
            strings
                .extend((0..length).map(|index| "\0".repeat(index) + "a" + &"\0".repeat(length - index - 1)));
        }
        let interner: Interner = strings.iter().chain(&strings).collect();
        assert!(interner.iter().eq(strings.iter().map(String::as_str)));
        assert!((0..).zip(&strings).all(|(id, string)| interner.find(string) == Some(id)));
        assert_eq!(interner.find("aa"), None);
    }
}

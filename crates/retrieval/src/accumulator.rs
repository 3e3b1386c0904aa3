//! A sparse accumulator: a dense array of sums that is cleared in time proportional to the entries used.

/// Holds two sums for each index, because a score combines two dot products (see [`crate::vectors`]).
#[derive(Default)]
pub struct Accumulator {
    sums: Vec<[f32; 2]>,
    /// The first `touched_count` items are the indices with a non-zero sum. It has one more slot than
    /// `sums`, because [`Self::add`] writes the next slot unconditionally.
    touched: Vec<u32>,
    touched_count: usize,
}

impl Accumulator {
    /// Sets all sums to zero, and allows indices below `len`.
    pub fn reset(&mut self, len: usize) {
        for &index in &self.touched[..self.touched_count] {
            self.sums[index as usize] = [0.0; 2];
        }
        self.touched_count = 0;
        self.grow(len);
    }

    /// Allows indices below `len`, and keeps the current sums.
    pub fn grow(&mut self, len: usize) {
        if len > self.sums.len() {
            self.sums.resize(len, [0.0; 2]);
            self.touched.resize(len + 1, 0);
        }
    }

    /// Adds each entry's two values to the sums at its index. The first value is raised to at least
    /// `f32::MIN_POSITIVE`, because a first sum of zero marks an index as untouched.
    #[inline]
    pub fn add(&mut self, entries: impl IntoIterator<Item = (u32, [f32; 2])>) {
        self.combine(entries, |sum, value| sum + value);
    }

    /// Like [`Self::add`], but keeps the larger of each value and the one at its index.
    #[inline]
    pub fn maximize(&mut self, entries: impl IntoIterator<Item = (u32, [f32; 2])>) {
        self.combine(entries, f32::max);
    }

    #[inline]
    fn combine(
        &mut self,
        entries: impl IntoIterator<Item = (u32, [f32; 2])>,
        merge: impl Fn(f32, f32) -> f32,
    ) {
        let (sums, touched, mut count) = (&mut self.sums[..], &mut self.touched[..], self.touched_count);
        entries.into_iter().for_each(|(index, values)| {
            let sum = &mut sums[index as usize];
            // The write is unconditional because a branch on the first touch would be mispredicted.
            touched[count] = index;
            count += usize::from(sum[0].to_bits() == 0);
            *sum = [merge(sum[0], values[0].max(f32::MIN_POSITIVE)), merge(sum[1], values[1])];
        });
        self.touched_count = count;
    }

    /// Returns the sums at `index`, or zeros if it is out of range.
    #[inline]
    pub fn get(&self, index: u32) -> [f32; 2] {
        self.sums.get(index as usize).copied().unwrap_or_default()
    }

    /// Iterates over the touched indices and their sums, in order of first touch.
    pub fn iter(&self) -> impl Iterator<Item = (u32, [f32; 2])> {
        self.touched[..self.touched_count].iter().map(|&index| (index, self.sums[index as usize]))
    }
}

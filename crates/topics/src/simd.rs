//! Vectors of 16 floats. The width is fixed and no operation is fused or approximate, so every
//! instruction set computes the same bits.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, f32x8, f32x16, prelude::*};

/// The number of floats in a vector.
pub const WIDTH: usize = 16;

/// Returns the name and the level of each instruction set that this processor supports, narrowest first.
pub fn supported_levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    let candidates = [
        ("portable", Some(Level::baseline())),
        #[cfg(target_arch = "x86_64")]
        ("sse4.2", best.as_sse4_2().map(Simd::level)),
        #[cfg(target_arch = "x86_64")]
        ("avx2", best.as_avx2().map(Simd::level)),
        #[cfg(target_arch = "x86_64")]
        ("avx512", best.as_avx512().map(Simd::level)),
        #[cfg(target_arch = "aarch64")]
        ("neon", best.as_neon().map(Simd::level)),
    ];
    candidates.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}

/// The values of 16 consecutive topics, on one cache line.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Chunk(pub [f32; WIDTH]);

impl Chunk {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: f32x16<S>) {
        vector.store_array(&mut self.0);
    }
}

/// Transposes a row-major 16 x `N` matrix: vector `c` of the result is column `c`.
#[inline(always)]
pub fn transpose<S: Simd, const N: usize>(rows: [f32x16<S>; N]) -> [f32x16<S>; N] {
    #[inline(always)]
    fn interleave_halves<S: Simd, const N: usize>(rows: [f32x16<S>; N]) -> [f32x16<S>; N] {
        let mut interleaved = rows;
        for i in 0..N / 2 {
            (interleaved[2 * i], interleaved[2 * i + 1]) = rows[i].interleave(rows[i + N / 2]);
        }
        interleaved
    }
    interleave_halves(interleave_halves(interleave_halves(interleave_halves(rows))))
}

/// Reduces each of four vectors to four partial sums: quarter `i` of the result sums to vector `i`.
/// It moves only whole halves and quarters, which is cheap or free if a vector spans several registers.
#[inline(always)]
pub fn compute_partial_sums<S: Simd>([a, b, c, d]: [f32x16<S>; 4]) -> f32x16<S> {
    #[inline(always)]
    fn reduce_to_quarters<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x8<S> {
        let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
        let ((a_low, a_high), (b_low, b_high)) = ((a_low + a_high).split(), (b_low + b_high).split());
        a_low.combine(b_low) + a_high.combine(b_high)
    }
    reduce_to_quarters(a, b).combine(reduce_to_quarters(c, d))
}

/// Sums each quarter of four vectors: element `4*i + j` of the result is the sum of quarter `j` of vector `i`.
#[inline(always)]
pub fn sum_quarters<S: Simd>([a, b, c, d]: [f32x16<S>; 4]) -> f32x16<S> {
    #[inline(always)]
    fn sum_pairs<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
        let (even, odd) = a.deinterleave(b);
        even + odd
    }
    sum_pairs(sum_pairs(a, b), sum_pairs(c, d))
}

/// Samples a topic in proportion to `weights`. The first of `uniforms` selects a column, which is a
/// position within the chunks, and the second selects a chunk.
///
/// Returns `None` if all weights are zero, or if rounding leaves no positive weight past the target.
#[inline(always)]
pub fn sample_topic<S: Simd>(simd: S, weights: &[Chunk], uniforms: [f32; 2]) -> Option<usize> {
    let [column_uniform, chunk_uniform] = uniforms;
    let mut column_sums = f32x16::splat(simd, 0.0);
    for chunk in weights {
        column_sums += chunk.load(simd);
    }
    // With a literal zero these shifts compile to `vexpandps`, which is slow on Zen 4.
    let zero = std::hint::black_box(0.0);
    let mut prefix_sums = column_sums + column_sums.shift_elements_right::<1>(zero);
    prefix_sums += prefix_sums.shift_elements_right::<2>(zero);
    prefix_sums += prefix_sums.shift_elements_right::<4>(zero);
    prefix_sums += prefix_sums.shift_elements_right::<8>(zero);
    let is_past_target =
        prefix_sums.simd_gt(prefix_sums[WIDTH - 1] * column_uniform) & column_sums.simd_gt(0.0);
    let column = is_past_target.to_bitmask().trailing_zeros() as usize;

    let (target, mut sum) = (column_sums.as_slice().get(column)? * chunk_uniform, 0.0);
    let chunk = weights.iter().position(|chunk| {
        sum += chunk.0[column];
        sum > target
    })?;
    Some(chunk * WIDTH + column)
}

/// Iterates over the indices of the set bits of `mask`, in ascending order.
#[inline(always)]
pub fn iter_set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (mask != 0).then_some(mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        index
    })
}

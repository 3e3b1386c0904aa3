//! Random number streams derived from a seed and a key, so that no draw depends on thread scheduling.

use fearless_simd::{f32x16, prelude::*, u32x16};
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// Scales a 24-bit integer to [0, 1).
const UNIFORM_SCALE: f32 = 1.0 / (1 << 24) as f32;

/// A xoshiro256++ generator.
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// Creates the stream of `key`. Different keys give independent streams.
    pub fn keyed(seed: u64, key: impl IntoIterator<Item = usize>) -> Self {
        let mix = |value| SplitMix64::seed_from_u64(value).next_u64();
        let state = key.into_iter().fold(mix(seed), |state, part| mix(state ^ part as u64));
        Self(Xoshiro256PlusPlus::seed_from_u64(state))
    }

    /// Returns two uniform numbers in [0, 1).
    #[inline(always)]
    pub fn next_uniforms(&mut self) -> [f32; 2] {
        let bits = self.0.next_u64();
        [(bits >> 40) as f32 * UNIFORM_SCALE, (bits as u32 >> 8) as f32 * UNIFORM_SCALE]
    }

    /// Returns a uniform integer in `0..limit`.
    pub fn next_below(&mut self, limit: usize) -> usize {
        ((u128::from(self.0.next_u64()) * limit as u128) >> 64) as usize
    }
}

/// Sixteen xoshiro128+ generators, one in each SIMD lane.
pub struct RandomLanes<S: Simd>([u32x16<S>; 4]);

impl<S: Simd> RandomLanes<S> {
    #[inline(always)]
    pub fn new(simd: S, seed_source: &mut Random) -> Self {
        let mut state = [u32x16::splat(simd, 0); 4];
        for word in &mut state {
            *word = u32x16::load_array(simd, std::array::from_fn(|_| seed_source.0.next_u32()));
        }
        Self(state)
    }

    /// Returns a uniform number in [0, 1) for each lane.
    #[inline(always)]
    pub fn next_uniforms(&mut self) -> f32x16<S> {
        let [a, b, c, d] = self.0;
        let (e, f) = (a ^ c, b ^ d);
        self.0 = [a ^ f, b ^ e, e ^ (b << 9), (f << 11) | (f >> 21)];
        ((a + d) >> 8).cast_signed().to_float::<f32x16<S>>() * UNIFORM_SCALE
    }
}

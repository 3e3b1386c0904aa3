//! Views of a row of topics. A formula that is generic over [`View`] is written once, and compiles to code
//! for 16 topics, for one topic, and for a token's current topic with the token left out.

use std::ops::{Add, Div, Mul};

use fearless_simd::{f32x16, prelude::*};

use crate::simd::Chunk;
use crate::table::Row;

/// Selects topics from a row.
pub trait View: Copy {
    type Value: Copy
        + Add<Output = Self::Value>
        + Add<f32, Output = Self::Value>
        + Mul<Output = Self::Value>
        + Div<Output = Self::Value>;

    /// Whether the token being sampled is left out of the counts, which invalidates cached values.
    const LEAVES_TOKEN_OUT: bool = false;

    /// Reads a row whose values do not depend on the token being sampled.
    fn read(self, row: &[Chunk]) -> Self::Value;

    /// Reads a row of counts that include the token being sampled.
    #[inline(always)]
    fn read_count(self, row: &[Chunk]) -> Self::Value {
        self.read(row)
    }
}

/// The 16 topics of the chunk with this index.
#[derive(Clone, Copy)]
pub struct SimdChunk<S>(pub S, pub usize);

impl<S: Simd> View for SimdChunk<S> {
    type Value = f32x16<S>;

    #[inline(always)]
    fn read(self, row: &[Chunk]) -> f32x16<S> {
        row[self.1].load(self.0)
    }
}

/// One topic.
#[derive(Clone, Copy)]
pub struct SingleTopic(pub usize);

impl View for SingleTopic {
    type Value = f32;

    #[inline(always)]
    fn read(self, row: &[Chunk]) -> f32 {
        row.at(self.0)
    }
}

/// The current topic of the token being sampled, with that token subtracted from the counts.
#[derive(Clone, Copy)]
pub struct LeaveOneOut(pub usize);

impl View for LeaveOneOut {
    type Value = f32;
    const LEAVES_TOKEN_OUT: bool = true;

    #[inline(always)]
    fn read(self, row: &[Chunk]) -> f32 {
        row.at(self.0)
    }

    #[inline(always)]
    fn read_count(self, row: &[Chunk]) -> f32 {
        row.at(self.0) - 1.0
    }
}

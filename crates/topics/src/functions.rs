//! Elementwise `ln`, `exp` and `digamma` of 16 floats.
//!
//! They are series in basic IEEE 754 arithmetic, so every processor computes the same bits. The error
//! is a few ULPs of `max(result, 1)`.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use fearless_simd::{f32x16, i32x16, prelude::*};

const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;

/// Computes `ln(2^e*m) = e*ln 2 + 2*atanh((m - 1)/(m + 1))`, with `m` near 1. Every element of `x`
/// must be a positive normal number.
#[inline(always)]
pub fn ln<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let bits = x.to_bits().cast_signed();
    let exponent = (bits - FRAC_1_SQRT_2.to_bits().cast_signed()) >> FRACTION_BITS;
    let m = f32x16::from_bits((bits - (exponent << FRACTION_BITS)).cast_unsigned());
    let s = (m - 1.0) / (m + 1.0);
    let series = evaluate_polynomial(s * s, [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0]);
    exponent.to_float::<f32x16<S>>() * LN_2 + s * series
}

/// Computes `exp(n*ln 2 + r) = 2^n*exp(r)`, with `r` near 0. Every element of `x` must be in [-87, 0].
#[inline(always)]
pub fn exp<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let n = (x * LOG2_E).round_ties_even();
    let series =
        evaluate_polynomial(x - n * LN_2, [1.0, 1.0, 0.5, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0]);
    series * f32x16::from_bits(((n.to_int::<i32x16<S>>() + 127) << FRACTION_BITS).cast_unsigned())
}

/// Computes `psi(x) = psi(x + 4) - sum over i < 4 of 1/(x + i)`, with the asymptotic series for
/// `psi(x + 4)`. Every element of `x` must be in [1e-20, 1e12].
#[inline(always)]
pub fn digamma<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // 1/x + 1/(x + 3) and 1/(x + 1) + 1/(x + 2) have the same numerator.
    let (numerator, denominator) = (x + x + 3.0, x * (x + 3.0));
    let recurrence_sum = numerator / denominator + numerator / (denominator + 2.0);
    let inverse = f32x16::splat(x.token(), 1.0) / (x + 4.0);
    let square = inverse * inverse;
    let series = evaluate_polynomial(square, [1.0 / 12.0, -1.0 / 120.0, 1.0 / 252.0]);
    ln(x + 4.0) - inverse * 0.5 - square * series - recurrence_sum
}

/// Evaluates a polynomial by Horner's method. `coefficients[0]` is the constant term.
#[inline(always)]
fn evaluate_polynomial<S: Simd, const N: usize>(x: f32x16<S>, coefficients: [f32; N]) -> f32x16<S> {
    let mut sum = f32x16::splat(x.token(), coefficients[N - 1]);
    for &coefficient in coefficients[..N - 1].iter().rev() {
        sum = sum * x + coefficient;
    }
    sum
}

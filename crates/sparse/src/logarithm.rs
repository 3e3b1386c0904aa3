//! The natural logarithm as fdlibm's `e_log.c` computes it, which is V8's `Math.log`.
//!
//! `libm::log` orders its final additions differently, and differs in the last bit for about 0.3%
//! of arguments. With this version, a score has the same bits in Rust and in JavaScript.

/// `ln 2` in two parts. The product of the first with any exponent is exact.
const LN_2_HIGH: f64 = 0.693_147_180_369_123_8;
const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;

/// The minimax polynomial of `ln((1 + s)/(1 - s))/s - 2` in `s^2`, from the first power up.
const COEFFICIENTS: [f64; 7] = [
    0.666_666_666_666_673_5,
    0.399_999_999_994_094_2,
    0.285_714_287_436_623_9,
    0.222_221_984_321_497_84,
    0.181_835_721_616_180_5,
    0.153_138_376_992_093_73,
    0.147_981_986_051_165_86,
];

/// Returns `ln x`, computed as `k*ln 2 + ln(1 + f)` with `1 + f` between `sqrt(1/2)` and `sqrt(2)`.
pub fn ln(x: f64) -> f64 {
    if !(x.is_normal() && x > 0.0) {
        return libm::log(x);
    }
    let (mantissa, exponent) = libm::frexp(x);
    // The thresholds below apply to the 20 leading bits of the fraction.
    let leading_bits = (x.to_bits() >> 32) & 0xf_ffff;
    let (f, k) = if leading_bits < 0x6_a09c {
        (2.0 * mantissa - 1.0, f64::from(exponent - 1))
    } else {
        (mantissa - 1.0, f64::from(exponent))
    };

    let [c1, c2, c3, c4, c5, c6, c7] = COEFFICIENTS;
    let s = f / (2.0 + f);
    let z = s * s;
    let w = z * z;
    let series = z * (c1 + w * (c3 + w * (c5 + w * c7))) + w * (c2 + w * (c4 + w * c6));
    let correction = match leading_bits {
        // |f| is at most 2^-20.
        0 | 0xf_fffe.. => f * f * (0.5 - 1.0 / 3.0 * f) - k * LN_2_LOW,
        // |f| is near its maximum.
        0x6_147a..=0x6_b851 => 0.5 * f * f - (s * (0.5 * f * f + series) + k * LN_2_LOW),
        _ => s * (f - series) - k * LN_2_LOW,
    };
    k * LN_2_HIGH - (correction - f)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_within_one_ulp_of_the_standard_library() {
        let near_one = (-100..100).map(|step| 1.0 + f64::from(step) * 1e-7);
        for x in (-5000..5000).map(|power| 1.01_f64.powi(power)).chain(near_one) {
            assert!(ln(x).to_bits().abs_diff(x.ln().to_bits()) <= 1, "x = {x}");
        }
        assert_eq!(ln(0.0), f64::NEG_INFINITY);
    }

    /// The expected values are those of `Math.log` in Node 26.
    #[test]
    fn matches_v8_where_libm_differs() {
        for (x, expected) in [(0.01, -4.605_170_185_988_091), (0.021, -3.863_232_841_258_714)] {
            assert_eq!(ln(x), expected);
        }
    }
}

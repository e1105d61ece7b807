//! Widens 16-bit and 32-bit floats to the decimal that they approximate: 0.1, and not
//! 0.10000000149.

use half::f16;

#[inline]
pub fn widen_f32(number: f32) -> f64 {
    find_short_decimal(f64::from(number), 1e5, |decimal| decimal as f32 == number)
}

pub fn widen_f16(number: f16) -> f64 {
    find_short_decimal(number.to_f64(), 1e2, |decimal| {
        f16::from_f64(decimal) == number
    })
}

/// Rounds `exact` to as many significant digits as `min_significand` has, which is all that the
/// narrow type guarantees, and then to one more. Returns the first result that `round_trips`, or
/// else `exact`.
#[inline]
fn find_short_decimal(exact: f64, min_significand: f64, round_trips: impl Fn(f64) -> bool) -> f64 {
    if f64::from(exact as i32) == exact {
        return exact;
    }
    let mut scale = 1.0;
    // Powers of ten are exact up to 1e22.
    while (exact * scale).abs() < min_significand && scale < 1e21 {
        scale *= 10.0;
    }
    let mut decimals = [scale, 10.0 * scale]
        .into_iter()
        .map(|scale| (exact * scale).round() / scale);
    decimals
        .find(|decimal| round_trips(*decimal))
        .unwrap_or(exact)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recovers_every_decimal_within_the_guaranteed_precision() {
        for significand in (1..1_000_000).step_by(7) {
            for scale in [1e1, 1e4, 1e9] {
                let expected = f64::from(significand) / scale;
                assert_eq!(widen_f32(expected as f32), expected);
            }
        }
        for significand in -999..1000 {
            for scale in [1e1, 1e2, 1e3] {
                let expected = f64::from(significand) / scale;
                assert_eq!(widen_f16(f16::from_f64(expected)), expected);
            }
        }
    }
}

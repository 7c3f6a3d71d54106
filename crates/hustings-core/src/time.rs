use core::ops::{Add, Div, Mul, Sub};

/// A span of time in microseconds. Arithmetic saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Micros(pub u64);

impl Micros {
    /// No time at all.
    pub const ZERO: Self = Self(0);

    /// That many milliseconds.
    pub const fn millis(millis: u64) -> Self {
        Self(millis.saturating_mul(1_000))
    }

    /// That many seconds.
    pub const fn seconds(seconds: u64) -> Self {
        Self(seconds.saturating_mul(1_000_000))
    }
}

impl Add for Micros {
    type Output = Self;
    #[cfg_attr(target_os = "none", inline(never))]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Micros {
    type Output = Self;
    #[cfg_attr(target_os = "none", inline(never))]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<u64> for Micros {
    type Output = Self;
    #[cfg_attr(target_os = "none", inline(never))]
    fn mul(self, factor: u64) -> Self {
        Self(self.0.saturating_mul(factor))
    }
}

impl Div<u64> for Micros {
    type Output = Self;
    fn div(self, divisor: u64) -> Self {
        Self(divide(self.0, divisor).0)
    }
}

/// The quotient and the remainder, a bit at a time. For a core with no divider, `/` would link 1.4 KB.
pub(crate) fn divide(mut dividend: u64, divisor: u64) -> (u64, u64) {
    let mut remainder = 0;
    for _ in 0..u64::BITS {
        (remainder, dividend) = (remainder << 1 | dividend >> 63, dividend << 1);
        if remainder >= divisor {
            (remainder, dividend) = (remainder - divisor, dividend | 1);
        }
    }
    (dividend, remainder)
}

#[cfg(test)]
mod tests {
    #[test]
    fn long_division_agrees_with_the_operators() {
        let numbers = [1, 2, 3, 10, 1_000_003, 1 << 32, (1 << 63) - 1, 1 << 63, (1 << 63) + 1, u64::MAX];
        for (dividend, divisor) in numbers.into_iter().chain([0]).flat_map(|a| numbers.map(|b| (a, b))) {
            assert_eq!(super::divide(dividend, divisor), (dividend / divisor, dividend % divisor));
        }
    }
}

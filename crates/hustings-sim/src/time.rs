//! The simulator's clock.

use std::fmt;
use std::ops::{Add, Mul, Sub};
use std::str::FromStr;

use hustings_core::Micros;

/// An instant or a span, in ticks of 1/9 ns. Sums saturate.
///
/// Nanoseconds, 802.15.4's symbols and the characters of a serial line (1/1200 s, 1/115200 s) are
/// all whole numbers of ticks, so no error builds up however many are added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(pub u64);

const PER_MICRO: u64 = 9_000;
const UNITS: [(&[&str], f64); 7] = [
    (&["d", "day", "days"], 86_400.0),
    (&["h", "hr", "hour", "hours"], 3_600.0),
    (&["min", "m", "mins", "minute", "minutes"], 60.0),
    (&["s", "", "sec", "secs", "second", "seconds"], 1.0),
    (&["ms"], 1e-3),
    (&["us", "µs", "μs"], 1e-6),
    (&["ns"], 1e-9),
];

impl Time {
    /// The start of a run.
    pub const ZERO: Self = Self(0);
    /// One second.
    pub const SECOND: Self = Self::micros(1_000_000);
    /// The longest run: five years.
    pub const LIMIT: Self = Self(Self::SECOND.0 * 86_400 * 1_826);
    /// Later than any run.
    pub const NEVER: Self = Self(u64::MAX);

    /// That many microseconds.
    #[inline]
    pub const fn micros(micros: u64) -> Self {
        Self(micros.saturating_mul(PER_MICRO))
    }

    /// The tick nearest to `seconds`; zero if that is negative.
    pub fn from_seconds(seconds: f64) -> Self {
        Self(libm::round(seconds * Self::SECOND.0 as f64) as u64)
    }

    /// `span` after this instant of a run, or some time past [`Time::LIMIT`].
    #[inline(always)]
    pub(crate) fn after(self, span: Micros) -> Self {
        Self(self.0 + span.0.min(Self::LIMIT.to_micros().0 + 1) * PER_MICRO)
    }

    /// In seconds.
    pub fn seconds(self) -> f64 {
        self.0 as f64 / Self::SECOND.0 as f64
    }

    /// In whole microseconds.
    #[inline]
    pub const fn to_micros(self) -> Micros {
        Micros(self.0 / PER_MICRO)
    }
}

impl From<Micros> for Time {
    #[inline]
    fn from(span: Micros) -> Self {
        Self::micros(span.0)
    }
}

impl Add for Time {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Time {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<u64> for Time {
    type Output = Self;
    #[inline]
    fn mul(self, factor: u64) -> Self {
        Self(self.0.saturating_mul(factor))
    }
}

impl FromStr for Time {
    type Err = String;

    /// Reads `90s`, `10 min`, `1.5h` and the like. A bare number is seconds.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        let number = text.trim_end_matches(char::is_alphabetic);
        let unit = UNITS.iter().find(|(names, _)| names.contains(&&text[number.len()..]));
        match (number.trim().parse::<f64>(), unit) {
            (Ok(count), Some((_, seconds))) if count >= 0.0 => Some(Self::from_seconds(count * seconds))
                .filter(|&time| time <= Self::LIMIT)
                .ok_or_else(|| "that is past the limit of five years".to_owned()),
            _ => Err("expected a time such as 500ms, 90s, 10min, 24h or 30d".to_owned()),
        }
    }
}

impl fmt::Display for Time {
    /// Three or more digits, in the unit that suits.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, unit) = match self.seconds() {
            seconds if seconds >= 172_800.0 => (seconds / 86_400.0, "d"),
            seconds if seconds >= 7_200.0 => (seconds / 3_600.0, "h"),
            seconds if seconds >= 600.0 => (seconds / 60.0, "min"),
            seconds if seconds >= 1.0 || seconds == 0.0 => (seconds, "s"),
            seconds => (seconds * 1e3, "ms"),
        };
        write!(f, "{} {unit}", format!("{count:.2}").trim_end_matches('0').trim_end_matches('.'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn serial_characters_add_up_exactly() {
        assert_eq!(Time::from_seconds(1.0 / 1200.0) * 1_200_000, Time::SECOND * 1_000);
        assert_eq!(Time::from_seconds(1.0 / 115_200.0) * 115_200, Time::SECOND);
    }

    #[test]
    fn times_read_as_people_type_them() {
        for text in ["90s", "90", "1.5min", " 1.5 MIN ", "90000ms", "9e1 s", "0.025h"] {
            assert_eq!(text.parse(), Ok(Time::SECOND * 90), "{text}");
        }
        for text in ["", "s", "-1s", "nan", "inf", "3 weeks", "2000d", "1,5s"] {
            assert!(text.parse::<Time>().is_err(), "{text}");
        }
        assert_eq!(Time::micros(1_500).to_string(), "1.5 ms");
        assert_eq!((Time::SECOND * 100).to_string(), "100 s");
    }
}

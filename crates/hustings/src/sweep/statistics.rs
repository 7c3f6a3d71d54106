//! Means and shares, with 95% intervals.

use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::OnceLock;

/// The normal distribution's 97.5th percentile.
const Z: f64 = 1.959_963_984_540_054;

/// A figure, and its 95% interval if there are enough runs for one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub(crate) value: f64,
    pub(crate) interval: Option<[f64; 2]>,
}

/// A running mean and variance, by Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    pub(crate) count: u64,
    sum: f64,
    mean: f64,
    squares: f64,
}

impl Sample {
    pub(super) fn add(&mut self, value: f64) {
        let step = value - self.mean;
        self.count += 1;
        self.sum += value;
        self.mean += step / self.count as f64;
        self.squares += step * (value - self.mean);
    }

    /// The mean, with Student's interval.
    pub(crate) fn mean(&self) -> Option<Estimate> {
        let count = self.count as f64;
        // The plain sum is exact for counts, and the running mean for values that are all the same.
        let value = if self.squares == 0.0 { self.mean } else { self.sum / count };
        let margin =
            (self.count > 1).then(|| student(self.count - 1) * (self.squares / (count - 1.0) / count).sqrt());
        (self.count > 0).then_some(Estimate { value, interval: margin.map(|it| [value - it, value + it]) })
    }

    /// For a sample of zeros and ones: the share of ones, with Wilson's interval.
    pub(crate) fn share(&self) -> Option<Estimate> {
        let count = self.count as f64;
        let value = self.sum / count;
        let margin = Z * (self.sum * (1.0 - value) + Z * Z / 4.0).sqrt();
        let [low, high] = [-margin, margin].map(|it| (self.sum + Z * Z / 2.0 + it) / (count + Z * Z));
        let interval = [if value == 0.0 { 0.0 } else { low }, if value == 1.0 { 1.0 } else { high }];
        (self.count > 0).then_some(Estimate { value, interval: Some(interval) })
    }
}

/// The 97.5th percentile of Student's t (Abramowitz and Stegun, 26.7.3 to 26.7.5).
fn student(freedom: u64) -> f64 {
    static SOLVED: [OnceLock<f64>; 101] = [const { OnceLock::new() }; 101];
    let Some(solved) = SOLVED.get(freedom as usize) else {
        let terms = [
            (Z * Z + 1.0) / 4.0,
            ((5.0 * Z * Z + 16.0) * Z * Z + 3.0) / 96.0,
            (((3.0 * Z * Z + 19.0) * Z * Z + 17.0) * Z * Z - 15.0) / 384.0,
        ];
        return Z * (1.0 + terms.iter().rfold(0.0, |rest, term| (term + rest) / freedom as f64));
    };
    *solved.get_or_init(|| student_by_bisection(freedom))
}

fn student_by_bisection(freedom: u64) -> f64 {
    let covered = |angle: f64| {
        let (sin, cos) = libm::sincos(angle);
        let (mut sum, mut term) = (0.0, if freedom % 2 == 1 { cos } else { 1.0 });
        for power in (freedom % 2..freedom - 1).step_by(2) {
            sum += term;
            term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
        }
        if freedom % 2 == 1 { 2.0 / PI * (angle + sin * sum) } else { sin * sum }
    };
    let [angle, _] = (0..52).fold([0.0, FRAC_PI_2], |[low, high], _| {
        let middle = f64::midpoint(low, high);
        if covered(middle) < 0.95 { [middle, high] } else { [low, middle] }
    });
    (freedom as f64).sqrt() * libm::tan(angle)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(values: impl IntoIterator<Item = f64>) -> Sample {
        let mut sample = Sample::default();
        values.into_iter().for_each(|value| sample.add(value));
        sample
    }

    #[test]
    fn student_agrees_with_the_tables() {
        let table = [
            (1, 12.70620),
            (2, 4.30265),
            (3, 3.18245),
            (4, 2.77645),
            (29, 2.04523),
            (100, 1.98397),
            (120, 1.97993),
        ];
        for (freedom, percentile) in table {
            assert!((student(freedom) - percentile).abs() < 1e-5, "{freedom}: {}", student(freedom));
        }
    }

    #[test]
    fn a_mean_needs_one_value_and_its_interval_two() {
        assert_eq!(sample([]).mean(), None);
        assert_eq!(sample([3.0]).mean(), Some(Estimate { value: 3.0, interval: None }));
        let [low, high] = sample([1.0, 2.0, 3.0, 4.0, 5.0]).mean().unwrap().interval.unwrap();
        assert!((low - 1.03676).abs() < 1e-5 && (high - 4.96324).abs() < 1e-5);
    }

    /// Newcombe's examples, in Statistics in Medicine 17 (1998), 857.
    #[test]
    fn wilson_agrees_with_published_examples() {
        for (ones, count, expected) in
            [(81, 263, [0.2553, 0.3662]), (0, 20, [0.0, 0.1611]), (1, 29, [0.0061, 0.1718])]
        {
            let interval =
                sample((0..count).map(|nth| f64::from(nth < ones))).share().unwrap().interval.unwrap();
            assert_eq!(interval.map(|end| (end * 1e4).round() / 1e4), expected);
        }
    }
}

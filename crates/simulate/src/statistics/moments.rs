//! The mean and the sums of powers of the distance from it, merged by Pébay's formulas.

#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    pub count: f64,
    pub mean: f64,
    pub squares: f64,
    cubes: f64,
    pub fourths: f64,
}

impl Moments {
    /// One value, so many times.
    pub fn of(value: f64, count: u64) -> Self {
        Moments { count: count as f64, mean: value, ..Moments::default() }
    }

    pub fn merged(self, other: Moments) -> Moments {
        let (a, b) = (self, other);
        if a.count == 0.0 || b.count == 0.0 {
            return if a.count == 0.0 { b } else { a };
        }
        let count = a.count + b.count;
        let (p, q, gap) = (a.count / count, b.count / count, b.mean - a.mean);
        let between = count * p * q * gap * gap;
        Moments {
            count,
            mean: a.mean + q * gap,
            squares: a.squares + b.squares + between,
            cubes: a.cubes
                + b.cubes
                + between * gap * (p - q)
                + 3.0 * gap * (p * b.squares - q * a.squares),
            fourths: a.fourths
                + b.fourths
                + between * gap * gap * (p * p - p * q + q * q)
                + 6.0 * gap * gap * (p * p * b.squares + q * q * a.squares)
                + 4.0 * gap * (p * b.cubes - q * a.cubes),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merging_gives_the_sums_by_their_definition() {
        let values: Vec<f64> = (0..100).map(|i| f64::from(i * i * i % 83) + 1e6).collect();
        let of = |values: &[f64]| {
            values.iter().fold(Moments::default(), |all, &value| all.merged(Moments::of(value, 1)))
        };
        let merged = of(&values[..30]).merged(of(&values[30..]));
        let mean = values.iter().sum::<f64>() / 100.0;
        assert!((merged.mean - mean).abs() < 1e-8);
        for (power, found) in [(2, merged.squares), (3, merged.cubes), (4, merged.fourths)] {
            let sum: f64 = values.iter().map(|value| (value - mean).powi(power)).sum();
            assert!((found / sum - 1.0).abs() < 1e-8, "power {power}: {found} against {sum}");
        }
    }
}

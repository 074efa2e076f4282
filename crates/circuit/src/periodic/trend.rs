//! How one store changes from each period to the next, and how far that can be carried on.

/// The most error that one skip may leave in a store, as a share of its size.
pub const TOLERANCE: f64 = 1e-5;
/// The most that one skip may change a store, however well its course is known.
const LONGEST_REACH: f64 = 0.02;

#[derive(Clone, Copy, Default)]
pub struct Trend {
    /// Its changes over the last periods, latest first.
    changes: [f64; 3],
    count: usize,
    is_noise: bool,
}

impl Trend {
    pub fn add(&mut self, change: f64) {
        self.changes = [change, self.changes[0], self.changes[1]];
        self.count += 1;
    }

    pub fn is_measured(&self) -> bool {
        self.count >= self.changes.len()
    }

    /// Small changes that go both ways are the solver's own error, and lead nowhere.
    pub fn drop_noise(&mut self, noise: f64) {
        let goes = |sign: f64| self.changes.iter().any(|change| change * sign > 0.0);
        let is_small = self.changes.iter().all(|change| change.abs() < noise);
        self.is_noise = self.is_measured() && is_small && goes(1.0) && goes(-1.0);
    }

    /// The ratio of each change to the one before, and its uncertainty, if the store is easing
    /// toward a level as an RC circuit does.
    fn easing(&self) -> Option<(f64, f64)> {
        let [latest, middle, first] = self.changes;
        let (ratio, doubt) = (latest / middle, (latest / middle - middle / first).abs());
        let is_easing = self.is_measured() && ratio > 0.0 && ratio < 1.0 + 1e-3 && doubt < 0.1;
        is_easing.then_some((ratio.min(1.0 - 1e-12), doubt.max(ratio - 1.0)))
    }

    /// `unchanged` is for how many periods the rest of the circuit can bear a real change.
    pub fn trusted_periods(&self, size: f64, unchanged: f64) -> f64 {
        let drift = if self.is_noise { 0.0 } else { self.changes[0].abs() / size };
        let negligible = TOLERANCE / drift;
        match self.easing() {
            Some((ratio, _)) if negligible * (1.0 - ratio) > 1.0 => f64::INFINITY,
            Some((_, doubt)) => {
                let predictable = (6.0 * negligible / doubt).cbrt();
                negligible.max(predictable.min(LONGEST_REACH / drift).min(unchanged))
            }
            None => negligible,
        }
    }

    pub fn change_over(&self, periods: f64) -> f64 {
        match self.easing() {
            _ if self.is_noise => 0.0,
            Some((ratio, _)) => {
                self.changes[0] * ratio * (periods * ratio.ln()).exp_m1() / (ratio - 1.0)
            }
            None => self.changes[0] * periods,
        }
    }
}

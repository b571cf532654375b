//! When to measure exploitability.
//!
//! The schedule depends on iteration counts and past measurements, never on the clock, so a run to
//! a target stops at the same iteration on every machine.

use crate::checkpoint::Point;

/// Iterations take at least this many times as long as the measurements between them, on
/// average. Five keeps best responses to a sixth of a run.
const WORK_PER_MEASUREMENT: f64 = 5.0;

/// A measurement adds little once the iterations since the last have cost this many times as much.
const NEGLIGIBLE: f64 = 40.0;

/// Spaces the measurements of one training loop.
pub(super) struct Schedule {
    /// The iteration at which the loop began.
    pub start: u64,
    /// In payoff units.
    pub target: Option<f64>,
    /// Measurements made since then.
    pub measured: u64,
}

impl Schedule {
    /// The iteration of the next measurement after iteration `now`, where one measurement takes
    /// as long as `cost` iterations.
    pub(super) fn next(&self, now: u64, cost: f64, points: &[Point]) -> u64 {
        let done = now as f64;
        // Double the count while a measurement is costly beside it, and then add a quarter each time.
        let mut step = done.min((done / 4.0).max(NEGLIGIBLE * cost));
        if let Some(arrival) = self.target.and_then(|target| arrival(points, target)) {
            // Convergence is uneven, so measure before the predicted arrival, and then more often.
            step = step.min(0.7 * (arrival - done)).max(done / 100.0);
        }
        let next = (done + step.max(2.0 * cost)).max(self.earliest(cost));
        (next.ceil() as u64).max(now.saturating_add(1))
    }

    /// Whether a measurement planned for `now` is still worth making at this `cost`, which may have
    /// drifted since.
    pub(super) fn can_afford(&self, now: u64, cost: f64) -> bool {
        now as f64 >= self.earliest(0.8 * cost)
    }

    fn earliest(&self, cost: f64) -> f64 {
        self.start as f64 + WORK_PER_MEASUREMENT * cost * (self.measured + 1) as f64
    }
}

/// The iteration at which exploitability should reach `target`, if it goes on falling as a power of
/// the iteration at its rate over the last doubling.
pub(super) fn arrival(points: &[Point], target: f64) -> Option<f64> {
    let position = |point: &Point| (point.iteration as f64, point.evaluation.exploitability());
    let (now, level) = position(points.last()?);
    let earlier = points.iter().rev().map(position).find(|&(then, _)| then <= now / 2.0);
    let rate = earlier
        .map(|(then, old_level)| libm::log(old_level / level) / libm::log(now / then))
        .filter(|rate| rate.is_finite())
        .map_or(1.0, |rate| rate.clamp(0.5, 4.0));
    Some(now * libm::pow(level / target, 1.0 / rate))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Evaluation;

    /// The iterations and measurements taken until `curve` reaches its level at iteration `goal`.
    fn follow(curve: impl Fn(f64) -> f64, goal: f64, cost: f64) -> (f64, f64) {
        let target = curve(goal);
        let mut schedule = Schedule { start: 0, target: Some(target), measured: 0 };
        let (mut points, mut iteration) = (Vec::new(), 0);
        loop {
            iteration = schedule.next(iteration, cost, &points);
            schedule.measured += 1;
            let level = curve(iteration as f64);
            if level <= target {
                return (iteration as f64, schedule.measured as f64);
            }
            let evaluation = Evaluation { value: vec![0.0], best_response: vec![level] };
            points.push(Point { iteration, seconds: 0.0, nodes_touched: 0, evaluation });
        }
    }

    #[test]
    fn targets_are_met_closely_and_cheaply_at_any_rate_of_convergence() {
        for rate in [0.5, 1.0, 1.5, 2.0, 3.0] {
            for goal in [100.0, 237.0, 1000.0, 54_321.0] {
                let (iterations, measurements) = follow(|t| t.powf(-rate), goal, 2.0);
                assert!(iterations <= 1.1 * goal, "{iterations} for {goal} at {rate}");
                assert!(2.0 * measurements <= iterations / 5.0, "{measurements} in {iterations}");
            }
        }
    }

    #[test]
    fn a_curve_that_stalls_just_above_its_target_stays_cheap() {
        let (iterations, measurements) =
            follow(|t| if t < 500.0 { 1.001 } else { 1.0 }, 500.0, 2.0);
        assert!(iterations <= 510.0 && 2.0 * measurements <= iterations / 5.0);
    }
}

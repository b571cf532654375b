//! Student's 95% interval for a mean.

pub(super) fn mean(observations: &[f64]) -> f64 {
    observations.iter().sum::<f64>() / observations.len() as f64
}

/// Half the width of the interval, from two or more independent observations.
pub(super) fn margin(observations: &[f64]) -> f64 {
    let (mean, freedom) = (mean(observations), observations.len() - 1);
    let squares: f64 = observations.iter().map(|value| (value - mean) * (value - mean)).sum();
    critical_value(freedom) * (squares / (freedom * observations.len()) as f64).sqrt()
}

/// The 97.5% point of Student's distribution, by bisection on the angle of `t / sqrt(freedom)`.
fn critical_value(freedom: usize) -> f64 {
    let (mut low, mut high) = (0.0, std::f64::consts::FRAC_PI_2);
    for _ in 0..50 {
        let middle = f64::midpoint(low, high);
        (low, high) =
            if central_mass(middle, freedom) < 0.95 { (middle, high) } else { (low, middle) };
    }
    libm::tan(high) * (freedom as f64).sqrt()
}

/// The chance that the angle lies within `angle` of 0. Its density is a power of the cosine, whose
/// integral has a recurrence in steps of two.
fn central_mass(angle: f64, freedom: usize) -> f64 {
    let (sine, cosine) = libm::sincos(angle);
    let (first, mut mass, mut term) = match freedom % 2 {
        1 => (1, angle / std::f64::consts::FRAC_PI_2, sine * cosine / std::f64::consts::FRAC_PI_2),
        _ => (2, sine, sine * cosine * cosine / 2.0),
    };
    for lower in (first..freedom).step_by(2) {
        mass += term;
        term *= cosine * cosine * (lower + 1) as f64 / (lower + 2) as f64;
    }
    mass
}

#[cfg(test)]
mod tests {
    /// The values are those of any printed table of Student's distribution.
    #[test]
    fn critical_values_match_the_table() {
        for (freedom, tabled) in
            [(1, 12.706), (2, 4.303), (5, 2.571), (10, 2.228), (29, 2.045), (1000, 1.962)]
        {
            assert!((super::critical_value(freedom) - tabled).abs() < 5e-4, "{freedom}");
        }
    }
}

//! Divides a machine's cores among the ranks that run on it.

use super::link;
use crate::system::platform;

/// This rank's fair number of threads. All ranks call it together.
pub(super) fn own_share(ranks_on_host: usize) -> usize {
    let own = platform::allowed_cores();
    let users = link::sum_on_host(&own.iter().map(|&is_own| is_own.into()).collect::<Vec<_>>());
    let quota = std::thread::available_parallelism().map_or(1, usize::from);
    share(&own, &users, quota, ranks_on_host)
}

/// A core counts as a fraction for each of the `users` that may run on it. A `quota` below the
/// rank's own cores is a container's, which all the ranks share.
fn share(own: &[bool], users: &[u32], quota: usize, ranks_on_host: usize) -> usize {
    let shares = own.iter().zip(users).filter(|core| *core.0).map(|(_, &n)| 1.0 / f64::from(n));
    if shares.clone().count() != quota {
        return (quota / ranks_on_host).max(1);
    }
    // The margin keeps three thirds from rounding down to 0.
    ((shares.sum::<f64>() + 1e-6) as usize).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_divide_only_the_cores_that_they_may_use() {
        let first = |count: usize| Vec::from_iter((0..64).map(|core| core < count));
        // Three ranks confined to the same 6 of 64 cores; then bound to 16 each; then under a quota.
        assert_eq!(share(&first(6), &[3; 64], 6, 3), 2);
        assert_eq!(share(&first(16), &[1; 64], 16, 3), 16);
        assert_eq!(share(&first(64), &[2; 64], 8, 2), 4);
        assert_eq!(share(&first(1), &[4; 64], 1, 4), 1);
    }
}

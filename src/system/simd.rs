//! The choice of instruction set, and prefetching.

use std::sync::OnceLock;

use fearless_simd::Level;
#[cfg(target_arch = "x86_64")]
use fearless_simd::Simd;

/// The best level that the processor has, unless `COUNTERFOLD_SIMD` names a lower one.
pub(crate) fn level() -> Level {
    chosen().1
}

/// The name of that level.
pub(crate) fn name() -> &'static str {
    chosen().0
}

fn chosen() -> (&'static str, Level) {
    static CHOSEN: OnceLock<(&str, Level)> = OnceLock::new();
    *CHOSEN.get_or_init(|| {
        let (asked, levels) = (std::env::var("COUNTERFOLD_SIMD").unwrap_or_default(), levels());
        *levels.iter().find(|(name, _)| name.eq_ignore_ascii_case(&asked)).unwrap_or(&levels[0])
    })
}

/// Every level that this processor can run, by name, the best first.
pub(crate) fn levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [
        ("avx512", best.as_avx512().map(Simd::level)),
        ("avx2", best.as_avx2().map(Simd::level)),
        ("portable", best.as_sse2().map(Simd::level)),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let levels = [("native", Some(best))];
    levels.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}

/// Asks for the cache line at `address`, which need not be valid.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault, and every x86-64 processor has it.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

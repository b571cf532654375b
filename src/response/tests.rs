use super::*;
use crate::format::{acpc, poker::HOLDEM};
use crate::poker::{Simple, evaluate};

fn small_holdem(rounds: &str) -> Rules {
    let text = HOLDEM
        .replace("Ranks = 13", "Ranks = 5")
        .replace("Suits = 4", "Suits = 2")
        .replace("3 4 4 4", "2 1 0 1");
    acpc::parse(&text.replace("Rounds = 4", rounds), "small.game").unwrap()
}

fn score(rules: &Rules, policy: &dyn Policy, sample: Option<Sample>) -> Score {
    let scoring = Scoring { rules, policy, identity: None, watch: Watch::NONE, stop: &|| false };
    scoring.run(sample).unwrap().unwrap()
}

#[test]
fn flop_by_flop_equals_one_walk() {
    for rounds in ["Rounds = 1", "Rounds = 4"] {
        let rules = small_holdem(rounds);
        let whole = evaluate(&rules, &Simple::Uniform).unwrap();
        for sample in [None, Some(Sample { flops: 1000, seed: 1 })] {
            let score = score(&rules, &Simple::Uniform, sample);
            assert_eq!((&score.evaluation, score.intervals), (&whole, None));
        }
    }
}

/// At 95%, more than 5 misses in 40 has a chance of 1.4%.
#[test]
fn intervals_hold_the_exact_figures() {
    for rounds in ["Rounds = 2", "Rounds = 4"] {
        let rules = small_holdem(rounds);
        let trained = crate::abstraction::tests::trained(&rules, 4, 20).policy().unwrap();
        for policy in [&Simple::Uniform as &dyn Policy, &trained] {
            let exact = evaluate(&rules, policy).unwrap();
            let (mut misses, mut total) = ([0; 2], 0.0);
            for seed in 0..40 {
                let score = score(&rules, policy, Some(Sample { flops: 8, seed }));
                let Intervals { exploitability, value } = score.intervals.unwrap();
                let misses_of = |[low, high]: [f64; 2], exact: f64| {
                    usize::from(exact < low - 1e-5 || high + 1e-5 < exact)
                };
                misses[0] += misses_of(exploitability, exact.exploitability());
                misses[1] += misses_of(value, exact.value[0]);
                total += score.evaluation.exploitability();
            }
            assert!(misses[0] <= 5 && misses[1] <= 5, "{rounds}: {misses:?}");
            let ratio = total / 40.0 / exact.exploitability();
            assert!((ratio - 1.0).abs() < 0.1, "{rounds}: {ratio}");
        }
    }
}

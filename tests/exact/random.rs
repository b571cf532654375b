//! Seeded random games, on which the methods must agree with each other and with brute force.

use counterfold::exact::{Method, solve};
use counterfold::format::{read_csv, read_efg, read_nfg, write_efg, write_nfg};
use counterfold::game::{Extensive, NormalForm};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::oracle::{assert_behaviour_optimal, assert_cfr_reaches, assert_mixed_optimal};

/// Writes random trees whose payoffs often tie.
pub(crate) struct Grower {
    random: ChaCha8Rng,
    text: String,
    /// What the player knows at each set made so far.
    sets: Vec<(usize, String)>,
    /// How likely a move is to be seen by others, and to be remembered by its maker.
    seen: f64,
    remembered: f64,
    /// Whether the payoffs sum to 3.
    is_constant_sum: bool,
}

impl Grower {
    fn game(seed: u64, seen: f64, remembered: f64) -> Extensive {
        Self::tree(seed, 4, [seen, remembered], true)
    }

    pub(crate) fn general_sum(seed: u64, depth: usize, seen: f64) -> Extensive {
        Self::tree(seed, depth, [seen, 1.0], false)
    }

    fn tree(
        seed: u64,
        depth: usize,
        [seen, remembered]: [f64; 2],
        is_constant_sum: bool,
    ) -> Extensive {
        let text = format!("EFG 2 R \"seed {seed}\" {{ \"a\" \"b\" }}\n");
        let mut grower = Self {
            random: ChaCha8Rng::seed_from_u64(seed),
            text,
            sets: Vec::new(),
            seen,
            remembered,
            is_constant_sum,
        };
        grower.grow(depth, &[String::new(), String::new()]);
        read_efg("random.efg", &grower.text).unwrap()
    }

    fn grow(&mut self, depth: usize, known: &[String; 2]) {
        let (mover, unique) = (self.random.random_range(0..5) / 2, self.text.len());
        if depth == 0 || self.random.random_bool(0.08) {
            let payoff: i32 = self.random.random_range(-2..=2);
            let other =
                if self.is_constant_sum { 3 - payoff } else { self.random.random_range(-2..=2) };
            self.text += &format!("t \"\" {unique} \"\" {{ {payoff} {other} }}\n");
            return;
        }
        let mut known = known.clone();
        if mover == 2 {
            let share: i32 = self.random.random_range(0..=7);
            self.text +=
                &format!("c \"\" {unique} \"\" {{ \"l\" {share}/7 \"r\" {}/7 }} 0\n", 7 - share);
        } else {
            let set = (mover, known[mover].clone());
            let number =
                self.sets.iter().position(|other| *other == set).unwrap_or(self.sets.len());
            self.sets.push(set);
            self.text += &format!("p \"\" {} {number} \"\" {{ \"l\" \"r\" }} 0\n", mover + 1);
        }
        let learns = [0, 1].map(|player| {
            self.random.random_bool(if player == mover { self.remembered } else { self.seen })
        });
        if mover < 2 && !learns[mover] {
            known[mover].clear();
        }
        for action in 0..2 {
            let next = [0, 1].map(|p| {
                if learns[p] { format!("{}{mover}{action}", known[p]) } else { known[p].clone() }
            });
            self.grow(depth - 1, &next);
        }
    }
}

#[test]
fn with_perfect_recall_both_programs_and_cfr_agree() {
    for seed in 0..120 {
        let game = Grower::game(seed, 0.3, 1.0);
        let behaviour = solve(&game, Method::SequenceForm).unwrap();
        assert_behaviour_optimal(&game, &behaviour);
        assert_eq!(solve(&game, Method::NormalForm).unwrap().values(), behaviour.values());
        assert_cfr_reaches(&game, &behaviour.values()[0]);
    }
}

#[test]
fn with_perfect_information_backward_induction_agrees() {
    for seed in 0..120 {
        let game = Grower::game(seed, 1.0, 1.0);
        let [backward, program] =
            [Method::BackwardInduction, Method::SequenceForm].map(|m| solve(&game, m).unwrap());
        assert_eq!(backward.values(), program.values());
    }
}

#[test]
fn with_imperfect_recall_the_value_survives_reduction_and_conversion() {
    for seed in 0..120 {
        let game = Grower::game(seed, 0.3, 0.5);
        let solution = solve(&game, Method::NormalForm).unwrap();
        assert_mixed_optimal(&game, &solution);
        let (mut table, mut tree) = (Vec::new(), Vec::new());
        write_nfg(&NormalForm::full(&game).unwrap(), &mut table).unwrap();
        write_efg(&game, &mut tree).unwrap();
        let [table, tree] = [table, tree].map(|bytes| String::from_utf8(bytes).unwrap());
        for copy in [read_nfg("copy", &table).unwrap(), read_efg("copy", &tree).unwrap()] {
            assert_eq!(solve(&copy, Method::NormalForm).unwrap().values(), solution.values());
        }
    }
}

/// Floats cannot tell these payoffs apart, or hold them at all, so the exact pivots do the work.
#[test]
fn matrices_beyond_floats_are_solved_exactly() {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let spellings: [fn(u32, u32) -> String; 4] = [
        |a, b| format!("{}.{b:040}", a % 2),
        |a, b| format!("{a}e{}", 100 * b),
        |a, b| format!("-{a}e-{}", 10 * b),
        |a, _| format!("{}", u64::from(a) * 4_294_967_291),
    ];
    for spell in spellings.iter().cycle().take(80) {
        let (height, width) = (random.random_range(1..9), random.random_range(1..9));
        let mut cell = |_| spell(random.random_range(0..9), random.random_range(0..6));
        let rows: Vec<String> =
            (0..height).map(|_| (0..width).map(&mut cell).collect::<Vec<_>>().join(",")).collect();
        let game = read_csv("random.csv", &rows.join("\n")).unwrap();
        assert_mixed_optimal(&game, &solve(&game, Method::Auto).unwrap());
    }
}

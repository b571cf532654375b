//! No-limit betting: from lists of sizes to the amounts that a player may bet.
//!
//! `docs/no-limit.md` states the rules. Amounts are integers and sizes are fractions, so that a half
//! always rounds up. Only a geometric size takes a root in floating point.

/// A size or a threshold, as it was typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fraction {
    pub numerator: u64,
    pub denominator: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Size {
    /// A part of the pot after calling, on top of the call.
    Pot(Fraction),
    /// A multiple of the opponent's total.
    Multiple(Fraction),
    /// Units on top of the call, while the round has had at most `most_bets` bets and raises.
    Constant {
        units: Fraction,
        most_bets: Option<usize>,
    },
    /// The part of the pot that gets all in if it is bet and called this many times, by default once
    /// on each street that is left; but at most `cap`.
    Geometric {
        bets: Option<usize>,
        cap: Option<Fraction>,
    },
    AllIn,
}

/// The sizes of one round.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct RoundSizes {
    /// By player.
    pub bets: [Vec<Size>; 2],
    pub raises: [Vec<Size>; 2],
    /// If given, they replace the first player's bets where it called to end the round before.
    pub donks: Option<Vec<Size>>,
}

/// The betting of a heads-up no-limit game. Amounts are in units of the last of `decimals` places.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NoLimit {
    pub decimals: u8,
    /// What sizes round to.
    pub chip: u32,
    pub pot: u32,
    /// What each player has behind at the start.
    pub stack: u32,
    pub rounds: Vec<RoundSizes>,
    /// A bet becomes all-in if it would leave at most this part of the pot once it is called.
    pub force_all_in: Option<Fraction>,
    /// All-in is added if it is at most this part of the pot.
    pub add_all_in: Option<Fraction>,
    /// A size is dropped unless the pot after the next larger one is larger by more than this part.
    pub merge: Option<Fraction>,
}

/// What decides a player's choice of sizes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Facing {
    pub round: usize,
    pub player: usize,
    /// What each player put in during earlier rounds.
    pub earlier: u32,
    /// The opponent's total in this round, and the player's own.
    pub bet: u32,
    pub own: u32,
    /// The bets and raises so far in this round.
    pub bets: usize,
    pub is_donk: bool,
}

impl NoLimit {
    /// The totals that the player may bet or raise to, in rising order.
    pub(super) fn totals(&self, facing: Facing) -> Vec<u32> {
        let (bet, all_in) = (u128::from(facing.bet), u128::from(self.stack - facing.earlier));
        if bet == all_in {
            return Vec::new();
        }
        let pot = u128::from(self.pot) + 2 * (u128::from(facing.earlier) + bet);
        let least = bet + u128::from(self.chip.max(facing.bet - facing.own));
        let legal = |total: u128| {
            let total = total.max(least).min(all_in);
            let is_forced = |part| all_in - total <= self.part(part, pot + 2 * (total - bet));
            if self.force_all_in.is_some_and(is_forced) { all_in } else { total }
        };
        let sizes = self.sizes(facing).iter();
        let mut totals: Vec<_> =
            sizes.filter_map(|&size| self.total(size, facing, pot, all_in)).map(legal).collect();
        if self.add_all_in.is_some_and(|part| all_in - bet <= self.part(part, pot)) {
            totals.push(all_in);
        }
        totals.sort_unstable_by(|one, other| other.cmp(one));
        let Fraction { numerator, denominator } =
            self.merge.unwrap_or(Fraction { numerator: 0, denominator: 1 });
        totals.dedup_by(|&mut total, &mut kept| {
            (pot + kept - bet) * u128::from(denominator)
                <= (pot + total - bet) * u128::from(denominator + numerator)
        });
        totals.into_iter().rev().map(|total| total as u32).collect()
    }

    fn sizes(&self, facing: Facing) -> &[Size] {
        let RoundSizes { bets, raises, donks } = &self.rounds[facing.round];
        match donks {
            _ if facing.bets > 0 => &raises[facing.player],
            Some(donks) if facing.is_donk => donks,
            _ => &bets[facing.player],
        }
    }

    /// The total that `size` asks for, where a call would make this `pot`.
    fn total(&self, size: Size, facing: Facing, pot: u128, all_in: u128) -> Option<u128> {
        let bet = u128::from(facing.bet);
        Some(match size {
            Size::Pot(part) => bet + self.part(part, pot),
            Size::Multiple(times) => self.part(times, bet),
            Size::Constant { most_bets: Some(most), .. } if facing.bets > most => return None,
            Size::Constant { units, .. } => bet + self.part(units, 1),
            Size::Geometric { bets, cap } => {
                let bets = bets.unwrap_or(self.rounds.len() - facing.round);
                let left = bets.saturating_sub(facing.bets.saturating_sub(1));
                let more = self.geometric(pot, all_in - bet, left);
                bet + cap.map_or(more, |cap| more.min(self.part(cap, pot)))
            }
            Size::AllIn => all_in,
        })
    }

    /// The first of `bets` equal parts of the pot that together put in all that is `behind`.
    fn geometric(&self, pot: u128, behind: u128, bets: usize) -> u128 {
        if bets <= 1 {
            return behind;
        }
        let growth = libm::pow(1.0 + 2.0 * behind as f64 / pot as f64, 1.0 / bets as f64);
        let chips = (growth - 1.0) / 2.0 * pot as f64 / f64::from(self.chip);
        // A root that is rational may come out a last digit short of an exact half.
        (chips * (1.0 + 1e-13)).round() as u128 * u128::from(self.chip)
    }

    /// `fraction` of `amount`, to the nearest chip with halves up.
    fn part(&self, fraction: Fraction, amount: u128) -> u128 {
        let (chip, numerator) = (u128::from(self.chip), u128::from(fraction.numerator));
        let divisor = u128::from(fraction.denominator) * chip;
        (2 * numerator * amount + divisor) / (2 * divisor) * chip
    }
}

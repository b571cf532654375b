//! A strategy that plays a stored one up to some street, and re-solves from there.

use std::sync::Arc;

use super::poker::{HeadsUp, work};
use super::{Storage, Strategy};
use crate::game::poker::situation::Situation;
use crate::poker::resolve::{Resolved, Resolver};
use crate::words::{format_argument, format_size};
use crate::{Error, Result};

/// A solve has regrets and an average, and ends with a copy of one seat's average.
const BYTES_AN_ENTRY: f64 = 10.0;

/// The solutions of both seats in one subgame.
const KEPT_BYTES_AN_ENTRY: f64 = 4.0;

/// Beside those, a walk has up to this much of small solutions in use on each thread.
const SMALL_SOLUTIONS_BYTES: f64 = 16e6;

/// The room for solutions that may be asked for again, where the memory allows.
const CACHE_BYTES: u64 = 128 << 20;

pub(super) struct Resolving {
    pub stored: Strategy,
    pub resolver: Resolver,
    /// What a thread takes at most, for a solve and for the solutions that it has in use.
    thread_bytes: u64,
}

impl Strategy {
    /// Plays this strategy before `street`, and from there a safe re-solve with every hand kept apart.
    ///
    /// The street is `flop`, `turn` or `river`, or a round's number from 1. The game must be heads-up poker
    /// with no rake. Each subgame is solved when it is first asked about, always to the same result.
    ///
    /// ```
    /// # use counterfold::{Definition, strategy::Strategy, train::Limits};
    /// let uniform = Strategy::open("uniform", Some(&Definition::new("leduc")?), &Limits::default())?;
    /// let before = uniform.evaluate()?.exploitability();
    /// assert!(uniform.resolving("flop")?.evaluate()?.exploitability() < before / 2.0);
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn resolving(self, street: &str) -> Result<Self> {
        self.check_complete()?;
        let refuse = |why: &str| Err(Error::Unsupported(format!("{why}; leave out ‹resolve›")));
        let Some(heads_up) = self.heads_up() else {
            return refuse("only heads-up poker with one or two private cards can be re-solved");
        };
        if heads_up.rules.rake.is_some() {
            return refuse("a safe re-solve needs a zero sum, and this game has a rake");
        } else if self.score_of(None).lock.is_some() {
            return refuse("a re-solve would ignore the lock that this strategy was trained under");
        } else if self.resolves().is_some() {
            return refuse("this strategy re-solves already");
        } else if heads_up.rules.rounds.len() < 2 {
            return refuse("this game has no later street to re-solve");
        }
        let (rules, round) = (heads_up.rules, heads_up.rules.read_street(street)?);
        if round == 0 {
            let later: Vec<_> = (1..rules.rounds.len()).map(|round| rules.street(round)).collect();
            return Err(Error::Invalid(format!(
                "the game starts there, so that is a job for `train`; ‹resolve› takes {}",
                later.join(" or ")
            )));
        }
        let entries = heads_up.largest_subgame(round);
        // A walk over a no-limit game takes a few lines together.
        let lines = if rules.no_limit.is_some() { 2.0 } else { 1.0 };
        let in_use = (lines * KEPT_BYTES_AN_ENTRY * entries + SMALL_SOLUTIONS_BYTES) as u64;
        let thread_bytes = in_use.saturating_add((BYTES_AN_ENTRY * entries) as u64);
        let spare = self.game.memory.saturating_sub(self.storage_bytes);
        let threads = (spare / thread_bytes).min(rayon::current_num_threads() as u64);
        let room = threads * in_use + ((spare - threads * thread_bytes) / 2).min(CACHE_BYTES);
        let resolver = Resolver::new(rules, round, room as usize);
        let resolving = Resolving { stored: self, resolver, thread_bytes };
        resolving.check_memory(1, 0)?;
        Ok(Self {
            name: resolving.stored.name.clone(),
            game: Arc::clone(&resolving.stored.game),
            storage_bytes: resolving.stored.storage_bytes + thread_bytes,
            storage: Storage::Resolving(Box::new(resolving)),
            missing: None,
            training: None,
            is_rule: false,
            recent: Default::default(),
        })
    }

    /// The street from which it [re-solves](Self::resolving), if it does.
    pub fn resolved_street(&self) -> Option<String> {
        let Resolver { subgames, round, .. } = &self.resolves()?.resolver;
        Some(subgames.rules.street(*round))
    }

    pub(super) fn resolves(&self) -> Option<&Resolving> {
        let Storage::Resolving(resolving) = &self.storage else { return None };
        Some(resolving)
    }

    /// Itself, without any re-solving.
    pub(super) fn stored(&self) -> &Self {
        self.resolves().map_or(self, |resolving| &resolving.stored)
    }

    /// The stored strategy and a note that says so, where the figures `at` a point would otherwise need
    /// too many solves. Its play at the point itself is the same.
    pub(super) fn stand_in(&self, at: &Situation) -> Option<(&Self, String)> {
        let (resolving, heads_up) = (self.resolves()?, self.heads_up()?);
        let (line, street) = (heads_up.betting.line(&at.betting), self.resolved_street()?);
        let note =
            format!("values and runouts are the stored strategy's, until the {street} is dealt");
        let is_earlier = at.dealt.rounds <= resolving.resolver.round;
        (is_earlier && heads_up.work(line, &at.dealt) > work::SECONDS)
            .then_some((&resolving.stored, note))
    }
}

impl Resolving {
    /// Lends `ask` the policy, whose solves fail once `is_stopped` says so.
    pub(super) fn with_policy<T>(
        &self,
        is_stopped: &(dyn Fn() -> bool + Sync),
        ask: impl FnOnce(Resolved) -> T,
    ) -> T {
        let stored: HeadsUp = self.stored.heads_up().expect("only heads-up poker is re-solved");
        ask(Resolved { resolver: &self.resolver, stored: &stored, is_stopped })
    }

    /// Refuses unless this many `threads` can solve at once, with so many bytes held `beside`.
    pub(super) fn check_memory(&self, threads: usize, beside: u64) -> Result<()> {
        let held = self.stored.storage_bytes + beside;
        let need = u128::from(held) + threads as u128 * u128::from(self.thread_bytes);
        if need <= self.stored.game.memory.into() {
            return Ok(());
        }
        let fewer = if threads > 1 { " use fewer ‹threads›," } else { "" };
        Err(Error::TooLarge(format!(
            "re-solving needs ‹memory {}›, and the limit is {}; raise it,{fewer} or ‹resolve› a \
             later street",
            format_argument(need),
            format_size(self.stored.game.memory)
        )))
    }
}

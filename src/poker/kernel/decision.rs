//! One player's decisions in a round, as the kernels take them.

use super::lanes::Strip;

/// A sequence of one player's own actions in a round. The empty one is 0, and any other is one more
/// than the table entry of its last action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Sequence(u16);

impl Sequence {
    pub(crate) const EMPTY: Self = Self(0);

    pub(crate) fn ending_in(entry: usize) -> Self {
        Self(u16::try_from(entry + 1).expect("the rules limit a round's entries"))
    }

    /// The entry of its last action.
    pub(crate) fn entry(self) -> Option<usize> {
        self.index().checked_sub(1)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// A decision, listed after the one that leads to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::poker) struct CompiledDecision {
    /// The sequence that leads here.
    pub parent: Sequence,
    /// The table entry of the first action.
    pub first: u16,
    pub actions: u16,
}

impl CompiledDecision {
    /// Among `strips` by sequence, that of the parent and those of the `actions`.
    #[inline(always)]
    pub(super) fn strips(self, strips: &mut [Strip], actions: usize) -> (&mut Strip, &mut [Strip]) {
        let (earlier, own) = strips.split_at_mut(usize::from(self.first) + 1);
        (&mut earlier[self.parent.index()], &mut own[..actions])
    }
}

/// Runs `$body` with `$room`, which has a tile for each of the decision's actions.
///
/// The common decisions each get a copy of `$body` in which `$room` has a constant length and `$locks`
/// is `None`. Its loops then unroll, and the tiles stay in registers. The rest take `$spare`.
macro_rules! unrolled {
    ($decision:expr, $locks:ident, $spare:expr, $room:ident => $body:expr) => {
        unrolled!(@widths [2 3 4] $decision, $locks, $spare, $room => $body)
    };
    (@widths [$($width:literal)*] $decision:expr, $locks:ident, $spare:expr, $room:ident => $body:expr) => {
        match ($decision.actions, $locks) {
            $(($width, None) => {
                let ($room, $locks) = (&mut [$crate::poker::kernel::Tile::ZERO; $width][..], None);
                $body
            })*
            (actions, _) => {
                let $room = &mut $spare[..actions.into()];
                $body
            }
        }
    };
}
pub(super) use unrolled;

/// Runs `$body` with the number of the decision's actions, which for the common ones is a constant.
macro_rules! with_width {
    ($decision:expr, $actions:ident => $body:expr) => {
        with_width!(@widths [2 3 4] $decision, $actions => $body)
    };
    (@widths [$($width:literal)*] $decision:expr, $actions:ident => $body:expr) => {
        match usize::from($decision.actions) {
            $($width => {
                let $actions = $width;
                $body
            })*
            $actions => $body,
        }
    };
}
pub(super) use with_width;

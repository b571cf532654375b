//! Betting actions, and their names.

use std::borrow::Cow;
use std::fmt;

/// What a poker action does, whatever its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MoveKind {
    /// Gives up the pot.
    Fold,
    /// A check or a call.
    Call,
    /// A bet or a raise.
    Raise,
}

impl MoveKind {
    /// The kind of the action with this name or letter, in either case.
    ///
    /// ```
    /// # use counterfold::game::MoveKind;
    /// assert_eq!(MoveKind::of("bet 30"), Some(MoveKind::Raise));
    /// assert_eq!(MoveKind::of("Check"), Some(MoveKind::Call));
    /// assert_eq!(MoveKind::of("rock"), None);
    /// ```
    pub fn of(name: &str) -> Option<Self> {
        Label::read(name).map(|label| label.kind)
    }
}

/// An amount, in whole units of its game's last decimal place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Chips {
    pub units: u32,
    pub decimals: u8,
}

impl Chips {
    pub(crate) fn to_f64(self) -> f64 {
        f64::from(self.units) / f64::from(10u32.pow(self.decimals.into()))
    }
}

impl fmt::Display for Chips {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Ten digits at most, so the shortest decimal of the `f64` is the amount itself.
        self.to_f64().fmt(formatter)
    }
}

/// A betting action. Limit poker has only the first three: its check is a call, and its bet a raise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Move {
    Fold,
    Call,
    Raise,
    Check,
    /// Each amount is the player's total in this round.
    Bet(Chips),
    RaiseTo(Chips),
}

/// The legal moves, from the most timid to the boldest.
pub(crate) type Moves = Cow<'static, [Move]>;

impl Move {
    /// The moves of limit poker, in the order of their kinds.
    pub(crate) const LIMIT: [Self; 3] = [Self::Fold, Self::Call, Self::Raise];

    pub(crate) fn kind(self) -> MoveKind {
        match self {
            Self::Fold => MoveKind::Fold,
            Self::Check | Self::Call => MoveKind::Call,
            Self::Raise | Self::Bet(_) | Self::RaiseTo(_) => MoveKind::Raise,
        }
    }

    pub(crate) fn total(self) -> Option<Chips> {
        match self {
            Self::Bet(total) | Self::RaiseTo(total) => Some(total),
            _ => None,
        }
    }

    pub(crate) fn name(self) -> String {
        match self {
            Self::Fold => "fold".into(),
            Self::Call => "call".into(),
            Self::Raise => "raise".into(),
            Self::Check => "check".into(),
            Self::Bet(total) => format!("bet {total}"),
            Self::RaiseTo(total) => format!("raise {total}"),
        }
    }
}

/// As in a betting string.
impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fold => formatter.write_str("f"),
            Self::Call => formatter.write_str("c"),
            Self::Raise => formatter.write_str("r"),
            Self::Check => formatter.write_str("x"),
            Self::Bet(total) => write!(formatter, "b{total}"),
            Self::RaiseTo(total) => write!(formatter, "r{total}"),
        }
    }
}

/// An action as a person or another program names it, such as `check`, `R` or `raise to 96`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Label {
    pub kind: MoveKind,
    total: Option<f64>,
}

impl Label {
    pub(crate) fn read(text: &str) -> Option<Self> {
        // A label may end in a remark, as in `bet 30 (33%)`.
        let text = text.split(" (").next()?.trim().to_lowercase();
        let (word, amount) =
            text.split_at(text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len()));
        let kind = match word.trim().trim_end_matches(" to") {
            "f" | "fold" => MoveKind::Fold,
            "c" | "k" | "x" | "call" | "check" | "check/call" => MoveKind::Call,
            "r" | "b" | "raise" | "bet" | "bet/raise" => MoveKind::Raise,
            _ => return None,
        };
        let total = if amount.is_empty() { None } else { Some(amount.parse().ok()?) };
        (total.is_none() || kind == MoveKind::Raise).then_some(Self { kind, total })
    }

    /// Whether these `names` are those of a poker decision, which always has a check or a call.
    pub(crate) fn is_poker(names: &[impl AsRef<str>]) -> bool {
        names.iter().any(|name| ["call", "check"].contains(&name.as_ref()))
    }

    pub(crate) fn has_size(self) -> bool {
        self.total.is_some()
    }

    /// Whether it may mean the action with this `name`. Without an amount it may mean any size.
    pub(crate) fn covers(self, name: &str) -> bool {
        let fits = |other: Self| other.kind == self.kind && (!self.has_size() || other == self);
        Self::read(name).is_some_and(fits)
    }

    /// Which of the actions with these `names` it means. Without an amount it means a bet or raise
    /// only where there is just one.
    pub(crate) fn find(self, names: &[impl AsRef<str>]) -> Option<usize> {
        let mut all = (0..names.len()).filter(|&at| self.covers(names[at].as_ref()));
        all.next().filter(|_| all.next().is_none())
    }
}

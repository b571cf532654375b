//! The size and class of a game.

/// The size and class of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The number of players, chance not counted.
    pub players: usize,
    /// Whether the payoffs have the same sum at every terminal history, up to rounding.
    pub constant_sum: bool,
    /// Whether every player always remembers what it knew and did.
    pub perfect_recall: bool,
    /// Whether every information set holds a single history.
    pub perfect_information: bool,
    /// The number of information sets of each player.
    pub infosets: Vec<u64>,
    /// The number of infoset-action pairs of all players.
    pub entries: u64,
    /// The most memory that compiling and training the game take, the program itself aside.
    pub memory_bytes: u64,
    /// All histories: terminal, chance and decision.
    pub histories: u64,
    /// The histories at which play is over.
    pub terminals: u64,
    /// The histories at which chance moves.
    pub chance_nodes: u64,
    /// The histories at which a player moves.
    pub decision_nodes: u64,
}

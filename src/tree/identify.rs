//! Finds the information set that a user names.

use super::{InfosetId, Tree};
use crate::words::unknown;
use crate::{Error, Result};

/// A longer list of the choices would bury the message.
const LISTED: usize = 24;

impl Tree {
    /// The set that a user means by `key`, who need name its player only if two have that key.
    pub(crate) fn identify(&self, player: Option<usize>, key: &str) -> Result<InfosetId> {
        if let Some(infoset) = player.and_then(|player| self.find(player, key)) {
            return Ok(infoset);
        }
        let mut owners = (0..self.players()).filter_map(|player| self.find(player, key));
        let problem = match (player, owners.next()) {
            (_, None) => self.unknown_key(key),
            (Some(player), Some(other)) => format!(
                "`{key}` is an information set of player {}, not {}",
                other.player() + 1,
                player + 1
            ),
            (None, Some(only)) if owners.next().is_none() => return Ok(only),
            (None, Some(_)) => format!(
                "several players have an information set `{key}`; name one, with ‹player› or in \
                 the file"
            ),
        };
        Err(Error::Invalid(problem))
    }

    fn unknown_key(&self, key: &str) -> String {
        let all = (0..self.players()).flat_map(|player| self.infosets(player));
        let keys: Vec<_> = all.take(LISTED + 1).map(|infoset| self.key(infoset)).collect();
        match keys.get(LISTED) {
            Some(example) => format!(
                "unknown information set `{key:.80}`; `export` lists the game's, such as `{example}`"
            ),
            None => unknown("information set", key, &keys),
        }
    }
}

//! Finds the games that the ACPC dealer would play by other rules than ours.
//!
//! The dealer never says what game it runs, and it skips in silence what it cannot read. What it does
//! read is stated here after `readGame` and `valueOfState` in its source.

use crate::game::poker::betting::MAX_ROUND_ACTIONS;
use crate::game::poker::rules::{Ranking, Round, Rules};

/// Why the dealer would not play `rules`, with the remedy. `source` is their `.game` file, if any.
pub(super) fn disagreement(rules: &Rules, source: Option<&str>) -> Option<String> {
    let amounts = || rules.blinds.iter().copied().chain(rules.rounds.iter().map(|round| round.bet));
    let big_blind = rules.blinds.iter().copied().fold(0.0, f64::max);
    let raises: f64 = rules.rounds.iter().map(|round| round.bet * round.cap as f64).sum();
    let showdown_cards = rules.private_cards + rules.board_size(rules.rounds.len() - 1);
    let cause = if rules.ranking != Ranking::Standard && showdown_cards >= 3 {
        "it skips `ranking`, and ranks hands as hold'em does; train a game without that line"
    } else if amounts().any(|chips| chips.fract() != 0.0) {
        "it has only whole chips; scale the bets up"
    } else if (big_blind + raises) * (rules.players() - 1) as f64 > i32::MAX.into() {
        "it counts a pot in 32 bits; scale the blinds and bets down"
    } else if big_blind == 0.0 {
        "it cannot score a showdown for an empty pot; give the game a blind"
    } else {
        return misread_key(rules, source?);
    };
    Some(cause.to_owned())
}

/// Our reader takes indented keys, commas and the like. Where the dealer misses a key that it needs,
/// it does not start; but a key with a default, or a count past 255, changes the game.
fn misread_key(rules: &Rules, source: &str) -> Option<String> {
    let by_round =
        |number: fn(&Round) -> usize| rules.rounds.iter().map(number).collect::<Vec<_>>();
    let keys = [
        ("numPlayers", vec![rules.players()], None),
        ("numRounds", vec![rules.rounds.len()], None),
        ("numHoleCards", vec![rules.private_cards], None),
        ("blind", rules.blinds.iter().map(|&chips| chips as usize).collect(), None),
        ("raiseSize", by_round(|round| round.bet as usize), None),
        ("numBoardCards", by_round(|round| round.board_cards), None),
        ("firstPlayer", by_round(|round| round.opener + 1), Some(1)),
        ("maxRaises", by_round(|round| round.cap), Some(u8::MAX.into())),
    ];
    keys.into_iter().find_map(|(key, ours, default)| {
        let mut theirs = numbers_read(source, key);
        theirs.extend(default.into_iter().cycle().take(ours.len()));
        theirs.truncate(ours.len());
        let most_raises = MAX_ROUND_ACTIONS + 1 - rules.players();
        let in_effect = |&n: &usize| if key == "maxRaises" { n.min(most_raises) } else { n };
        let [read, meant] = [&theirs, &ours]
            .map(|numbers| numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(" "));
        theirs.iter().map(in_effect).zip(ours).any(|(theirs, ours)| theirs != ours).then(|| {
            format!(
                "it reads {key} as {read}; start that line with `{key} = {meant}`, and train on \
                 the mended file"
            )
        })
    })
}

/// The numbers on the last line that starts with `key`, up to the first thing that is not one.
fn numbers_read(source: &str, key: &str) -> Vec<usize> {
    let (source, key) = (source.to_ascii_lowercase(), key.to_ascii_lowercase());
    let lines = source.lines().take_while(|line| !line.starts_with("end gamedef"));
    let mut rest = lines.filter_map(|line| line.strip_prefix(&key)).last().unwrap_or_default();
    let is_chips = key == "blind" || key == "raisesize";
    let next = || {
        let start = rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || "=+".contains(c));
        rest = start.trim_start_matches(|c: char| c.is_ascii_digit());
        let number: usize = start[..start.len() - rest.len()].parse().ok()?;
        Some(if is_chips { number } else { number % 256 })
    };
    std::iter::from_fn(next).collect()
}

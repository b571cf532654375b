//! Gambit's .nfg format: a table of payoffs in which player 1's strategy changes fastest.

use std::io::{self, Write};

use super::gambit::{Quoted, QuotedList, Tokens};
use crate::game::extensive::{Builder, MAX_NODES, table_size};
use crate::game::{Extensive, NormalForm};
use crate::{Game, Rational, Result};

/// Reads a game in either version of Gambit's .nfg format. `file` is the name that errors give.
///
/// In the tree, the players move in turn and see nothing. Each has one information set, `1`.
///
/// ```
/// let text = r#"NFG 1 R "Dilemma" { "Ann" "Bob" } { 2 2 }  3 3  5 0  0 5  1 1"#;
/// let game = counterfold::format::read_nfg("dilemma.nfg", text)?;
/// assert_eq!(game.constant_sum(), None);
/// # Ok::<(), counterfold::Error>(())
/// ```
pub fn read_nfg(file: &str, text: &str) -> Result<Extensive> {
    read(Tokens::new(file, text), u64::MAX)
}

/// The same, in at most `memory` bytes.
pub(crate) fn read(mut tokens: Tokens<'_>, memory: u64) -> Result<Extensive> {
    let mut builder = tokens.header("NFG", "1")?.within(memory);
    let start = tokens.offset();
    read_body(&mut tokens, &mut builder).map_err(|error| tokens.locate(start, error))?;
    Ok(builder.finish())
}

fn read_body(tokens: &mut Tokens<'_>, builder: &mut Builder) -> Result<()> {
    let strategies = read_strategies(tokens, builder.game().players())?;
    let sizes: Vec<usize> = strategies.iter().map(Vec::len).collect();
    let profiles = table_size(&sizes)?;
    builder.expect(profiles, sizes.iter().sum())?;
    builder.set_comment(tokens.optional_string()?);
    let outcomes = if tokens.skip('{') {
        read_outcome_version(tokens, builder, profiles)?
    } else {
        read_payoff_version(tokens, builder, profiles)?
    };
    if !tokens.at_end() {
        return Err(tokens.expected(&format!("the file to end after its {profiles} profiles")));
    }
    builder.push_table(strategies, |profile| {
        let digits = profile.iter().zip(&sizes).rev();
        outcomes[digits.fold(0, |index, (strategy, size)| index * size + strategy)]
    })
}

fn read_strategies(tokens: &mut Tokens<'_>, players: usize) -> Result<Vec<Vec<String>>> {
    let start = tokens.offset();
    tokens.open("the strategies, or their counts")?;
    let strategies = if tokens.at('{') {
        tokens.items(|tokens| tokens.names("the strategies' names"))?
    } else {
        let sizes = tokens.items(|tokens| {
            let size = tokens.integer("`}` or a number of strategies")?;
            Ok(usize::try_from(size).unwrap_or(usize::MAX))
        })?;
        table_size(&sizes)?;
        sizes.into_iter().map(|size| vec![String::new(); size]).collect()
    };
    if strategies.len() != players {
        let count = strategies.len();
        let message = format!("expected strategies for each of {players} players, not {count}");
        return Err(tokens.error(start, message));
    }
    Ok(strategies)
}

fn read_payoff_version(
    tokens: &mut Tokens<'_>,
    builder: &mut Builder,
    profiles: usize,
) -> Result<Vec<u32>> {
    let players = builder.game().players();
    let what = format!("{players} payoffs for each of {profiles} profiles");
    let mut payoffs = vec![Rational::ZERO; players];
    let outcomes = (0..profiles).map(|_| {
        for payoff in &mut payoffs {
            *payoff = tokens.number(&what)?;
        }
        builder.add_outcome(&payoffs)
    });
    outcomes.collect()
}

fn read_outcome_version(
    tokens: &mut Tokens<'_>,
    builder: &mut Builder,
    profiles: usize,
) -> Result<Vec<u32>> {
    let players = builder.game().players();
    let listed = tokens.items_within(MAX_NODES, |tokens| {
        tokens.open("an outcome")?;
        tokens.optional_string()?;
        builder.add_outcome(&tokens.payoffs(players)?)
    })?;
    let what = format!("an outcome's number for each of {profiles} profiles");
    let outcomes = (0..profiles).map(|_| {
        let start = tokens.offset();
        match tokens.integer(&what)? {
            0 => builder.add_outcome(&vec![Rational::ZERO; players]),
            number if number <= listed.len() as u64 => Ok(listed[number as usize - 1]),
            number => {
                let message =
                    format!("there is no outcome {number}; the file lists {}", listed.len());
                Err(tokens.error(start, message))
            }
        }
    });
    outcomes.collect()
}

/// Writes `form` in the payoff version of Gambit's .nfg format, with every number exact.
pub fn write_nfg(form: &NormalForm<'_>, mut out: impl Write) -> io::Result<()> {
    let game = form.game();
    writeln!(out, "NFG 1 R {} {}\n\n{{", Quoted(&game.title), QuotedList(&game.player_names))?;
    for player in 0..game.players() {
        writeln!(out, "{}", QuotedList(&form.strategies(player)))?;
    }
    writeln!(out, "}}\n{}\n", Quoted(&game.comment))?;
    let sizes = form.sizes();
    let mut profile = vec![0; sizes.len()];
    loop {
        let payoffs: Vec<String> = form.payoffs(&profile).iter().map(Rational::to_string).collect();
        writeln!(out, "{}", payoffs.join(" "))?;
        let Some(next) = (0..sizes.len()).find(|&player| profile[player] + 1 < sizes[player])
        else {
            return Ok(());
        };
        profile[..next].fill(0);
        profile[next] += 1;
    }
}

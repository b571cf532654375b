//! The .efg writer, which keeps to what both Gambit and OpenSpiel read.

use std::io::{self, Write};

use rustc_hash::FxHashSet;

use crate::format::gambit::{Quoted, QuotedList, portable_label, portable_labels};
use crate::game::Extensive;
use crate::game::extensive::Node;
use crate::{Game, Rational};

/// What to do with a fraction that OpenSpiel cannot read: one with a part past 32 bits and no
/// exact decimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fractions {
    /// Keep it, which suits Gambit.
    Exact,
    /// Write the nearest decimal that a float can hold.
    Rounded,
}

/// Writes `game` in Gambit's .efg format, with every number exact.
///
/// ```
/// use counterfold::format::{read_csv, read_efg, write_efg};
///
/// let game = read_csv("pennies.csv", "1,-1\n-1,1")?;
/// let mut text = Vec::new();
/// write_efg(&game, &mut text)?;
/// assert_eq!(read_efg("pennies.efg", str::from_utf8(&text)?)?, game);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_efg(game: &Extensive, out: impl Write) -> io::Result<()> {
    write_efg_with(game, Fractions::Exact, out).map(drop)
}

/// The same, with a choice for long `fractions`. Gives the number of those that it met.
pub(crate) fn write_efg_with(
    game: &Extensive,
    fractions: Fractions,
    mut out: impl Write,
) -> io::Result<usize> {
    writeln!(out, "EFG 2 R {} {}", Quoted(&game.title), QuotedList(&game.player_names))?;
    writeln!(out, "{}\n", Quoted(&game.comment))?;
    let (numbers, labels) = (infoset_numbers(game), infoset_labels(game));
    let (mut lotteries, mut leaves, mut long_fractions) = (0, 0, 0);
    let mut spell = |number: &Rational| {
        portable(number).unwrap_or_else(|| {
            long_fractions += 1;
            match fractions {
                Fractions::Exact => number.to_string(),
                Fractions::Rounded => number.to_f64().to_string(),
            }
        })
    };
    // OpenSpiel needs each definition restated wherever it is used.
    for (node, &kind) in game.nodes.iter().enumerate() {
        match kind {
            Node::Leaf { .. } => {
                leaves += 1;
                let payoffs: Vec<String> = game.payoffs_at(node).iter().map(&mut spell).collect();
                writeln!(out, "t \"\" {leaves} \"\" {{ {} }}", payoffs.join(" "))?;
            }
            Node::Chance { .. } => {
                lotteries += 1;
                write!(out, "c \"\" {lotteries} \"\" {{")?;
                let mut spelt: Vec<_> =
                    game.probabilities_at(node).iter().map(&mut spell).collect();
                let is_long = |probability| portable(probability).is_none();
                if fractions == Fractions::Rounded
                    && game.probabilities_at(node).iter().any(is_long)
                {
                    spelt = rounded_distribution(game.probabilities_at(node));
                }
                for (name, probability) in portable_labels(game.names_at(node)).iter().zip(spelt) {
                    write!(out, " \"{name}\" {probability}")?;
                }
                writeln!(out, " }} 0")?;
            }
            Node::Decision { infoset } => {
                let infoset = infoset as usize;
                let (player, number) = (game.infosets[infoset].player + 1, numbers[infoset]);
                let (label, actions) = (Quoted(&labels[infoset]), QuotedList(game.names_at(node)));
                writeln!(out, "p \"\" {player} {number} {label} {actions} 0")?;
            }
        }
    }
    Ok(long_fractions)
}

/// Decimals that sum to exactly 1, as Gambit requires. The largest takes up the rounding.
fn rounded_distribution(probabilities: &[Rational]) -> Vec<String> {
    let round = |exact: &Rational| exact.to_f64().to_string().parse().unwrap_or_default();
    let mut rounded: Vec<Rational> = probabilities.iter().map(round).collect();
    let shortfall = Rational::ONE - rounded.iter().sum::<Rational>();
    if let Some(largest) = rounded.iter_mut().max() {
        *largest += shortfall;
    }
    rounded.iter().filter_map(Rational::exact_decimal).collect()
}

/// The number in a form that OpenSpiel reads, if it has an exact one.
fn portable(number: &Rational) -> Option<String> {
    let text = number.to_string();
    match text.split_once('/') {
        Some((above, below)) if above.parse::<i32>().is_err() || below.parse::<i32>().is_err() => {
            number.exact_decimal()
        }
        _ => Some(text),
    }
}

/// OpenSpiel wants each player's sets numbered from 1 with no gaps. Keys that are such numbers
/// stay, so a strategy for the source file also fits the copy.
fn infoset_numbers(game: &Extensive) -> Vec<usize> {
    let counts = game.infoset_counts();
    let own_number = |infoset: usize| {
        let infoset = &game.infosets[infoset];
        infoset.file_number().filter(|number| (1..=counts[infoset.player]).contains(number))
    };
    let mut keeps = vec![true; game.players()];
    for (index, infoset) in game.infosets.iter().enumerate() {
        keeps[infoset.player] &= own_number(index).is_some();
    }
    let mut met = vec![0; game.players()];
    let numbers = game.infosets.iter().enumerate().map(|(index, infoset)| {
        met[infoset.player] += 1;
        own_number(index).filter(|_| keeps[infoset.player]).unwrap_or(met[infoset.player])
    });
    numbers.collect()
}

/// Gambit refuses a repeated name, so those are left empty.
fn infoset_labels(game: &Extensive) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let labels = game.infosets.iter().zip(game.distinct_labels()).map(|(infoset, label)| {
        let key = if game.keys_are_numbers { "" } else { &infoset.key };
        let label = portable_label(label.unwrap_or(key));
        if taken.insert((infoset.player, label.clone())) { label } else { String::new() }
    });
    labels.collect()
}

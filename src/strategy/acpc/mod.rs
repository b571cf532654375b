//! A player for the dealer of the Annual Computer Poker Competition, protocol 2.0.0.

mod rules;

use std::io::{BufRead, BufReader, Read, Write};

use super::Strategy;
use super::play::Winnings;
use super::sampling::{draw, generator};
use crate::catalog::{FileKind, Origin};
use crate::game::poker::betting::Betting;
use crate::game::poker::cards::{Card, CardSet};
use crate::game::poker::moves::Move;
use crate::game::poker::notation::parse_cards;
use crate::game::poker::rules::Rules;
use crate::game::poker::situation::Dealt;
use crate::{Error, Result};

/// The dealer's own limit on a line.
const MAX_LINE_BYTES: u64 = 4096;

/// A game as the dealer runs it.
struct Dealer {
    rules: Rules,
    /// Whether the strategy has the keys of the built-in Kuhn poker.
    is_kuhn: bool,
}

/// One line from the dealer.
struct State {
    position: usize,
    betting: Betting,
    /// Empty where they are hidden.
    hands: Vec<CardSet>,
    dealt: Dealt,
}

impl Strategy {
    /// Plays at an ACPC dealer until it closes `connection`, and gives the chips won.
    ///
    /// The dealer never says what game it runs, so that must be this strategy's.
    ///
    /// ```no_run
    /// # use counterfold::{strategy::Strategy, train::Limits};
    /// let strategy = Strategy::open("leduc.cfr", None, &Limits::default())?;
    /// let dealer = std::net::TcpStream::connect("127.0.0.1:18791")?;
    /// let winnings = strategy.play_acpc(dealer, 0)?;
    /// println!("{} chips in {} hands", winnings.total, winnings.hands);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn play_acpc(&self, connection: impl Read + Write, seed: u64) -> Result<Winnings> {
        let dealer = self.dealer()?;
        let (mut connection, mut dice) = (BufReader::new(connection), generator(seed, 0));
        let (mut winnings, mut is_between_hands) = (Winnings::default(), false);
        send(connection.get_mut(), "VERSION:2.0.0")?;
        while let Some(line) = receive(&mut connection)? {
            let state = dealer.read(&line).map_err(|cause| self.bad_line(&line, cause))?;
            let State { position, betting, hands, dealt } = &state;
            is_between_hands = betting.actor().is_none();
            if is_between_hands {
                winnings.add(dealer.rules.winnings(betting, hands, dealt, *position));
            } else if betting.actor() == Some(*position) {
                let (key, actions) = dealer.infoset(&state);
                let chosen = draw(&mut dice, &self.probabilities(*position, &key, &actions)?);
                let letter = betting.legal(&dealer.rules)[chosen];
                send(connection.get_mut(), &format!("{}:{letter}", dealer.echo(&line, &state)))?;
            }
        }
        if !is_between_hands {
            return Err(Error::Failed(format!(
                "the dealer closed the connection before hand {} was over; see the dealer's log",
                winnings.hands + 1
            )));
        }
        Ok(winnings)
    }

    /// Refuses, as [`play_acpc`](Self::play_acpc) does, a game that a dealer cannot run or would run
    /// by other rules. Call it before connecting, since a dealer takes each player only once.
    pub fn check_acpc(&self) -> Result<()> {
        self.dealer().map(drop)
    }

    fn dealer(&self) -> Result<Dealer> {
        self.check_complete()?;
        let game = self.definition().map(|definition| definition.build()).transpose()?;
        let kuhn = game.and_then(|game| game.kuhn_rules());
        let is_kuhn = kuhn.is_some();
        let rules = kuhn.or_else(|| self.game.rules.clone());
        let rules = rules.filter(|rules| rules.board.is_empty() && !rules.has_ranges());
        let title = self.title();
        let rules = rules.ok_or_else(|| {
            Error::Unsupported(format!(
                "an ACPC dealer runs only whole games of poker, and {title} is not one"
            ))
        })?;
        let source = self.definition().and_then(|definition| match &definition.origin {
            Origin::File { kind: FileKind::Acpc, text, .. } => Some(text.as_str()),
            _ => None,
        });
        match rules::disagreement(&rules, source) {
            None => Ok(Dealer { rules, is_kuhn }),
            Some(cause) => Err(Error::Unsupported(format!(
                "an ACPC dealer would play {title} by other rules: {cause}"
            ))),
        }
    }

    fn bad_line(&self, line: &str, cause: Error) -> Error {
        Error::Failed(format!(
            "the dealer sent a bad line, `{line:.120}`: {cause}. Check that it is running {}",
            self.title()
        ))
    }
}

fn send(connection: &mut impl Write, line: &str) -> Result<()> {
    let sent =
        connection.write_all(format!("{line}\r\n").as_bytes()).and_then(|()| connection.flush());
    sent.map_err(Error::io("answer the dealer, as the connection has dropped"))
}

/// The next line that is not blank or a comment, or `None` once the dealer has closed.
fn receive(connection: &mut impl BufRead) -> Result<Option<String>> {
    loop {
        let mut bytes = Vec::new();
        let read = connection.take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes);
        match read.map_err(Error::io("hear the dealer, as the connection has dropped"))? {
            0 => return Ok(None),
            _ if bytes.ends_with(b"\n") => {}
            length if length as u64 == MAX_LINE_BYTES => {
                return Err(Error::Failed(format!(
                    "the dealer sent a bad line, of over {MAX_LINE_BYTES} bytes; check the port"
                )));
            }
            _ => {
                return Err(Error::Failed("the dealer closed the connection within a line".into()));
            }
        }
        let line = String::from_utf8_lossy(&bytes);
        if !line.trim().is_empty() && !line.starts_with(['#', ';']) {
            return Ok(Some(line.trim().to_owned()));
        }
    }
}

impl Dealer {
    fn read(&self, line: &str) -> Result<State> {
        let (rules, players) = (&self.rules, self.rules.players());
        let refuse = |cause: &str| Error::Invalid(cause.to_owned());
        let ["MATCHSTATE", position, number, history, cards] =
            line.split(':').collect::<Vec<_>>()[..]
        else {
            return Err(refuse("it is not MATCHSTATE:position:hand:betting:cards"));
        };
        let position = position.parse().ok().filter(|&position: &usize| position < players);
        let position = position.ok_or_else(|| refuse("the game has no such position"))?;
        number.parse::<u64>().map_err(|_| refuse("the hand's number is not a number"))?;
        let betting = Betting::replay(rules, history)?;

        let (private, later) = cards.split_once('/').unwrap_or((cards, ""));
        let mut slots =
            private.split('|').map(|slot| self.cards(slot)).collect::<Result<Vec<_>>>()?;
        if slots.len() != players {
            return Err(refuse(&format!("it does not have cards for {players} players")));
        }
        // The first round's public cards follow the last player's with nothing between.
        let last = &mut slots[players - 1];
        let mut board = last.split_off(last.len().saturating_sub(rules.rounds[0].board_cards));
        board.extend(self.cards(later)?);
        let dealt = rules.read_board(&spell(&board))?;
        if board.len() != rules.board_size(betting.round()) {
            return Err(rules.wrong_board(&betting, &dealt));
        }
        let hand = |(seat, cards): (usize, &Vec<Card>)| {
            let is_shown = seat == position || betting.is_showdown() && !betting.has_folded(seat);
            if is_shown { rules.read_hand(&spell(cards), seat, &dealt) } else { Ok(CardSet::EMPTY) }
        };
        let hands = slots.iter().enumerate().map(hand).collect::<Result<_>>()?;
        Ok(State { position, betting, hands, dealt: dealt.first(betting.round() + 1) })
    }

    /// The state as a reply must repeat it. Where the last player's cards are hidden, the dealer would
    /// take a first-round board for them and drop the reply. It checks no hand but ours, so ours
    /// stands in for theirs.
    fn echo(&self, line: &str, state: &State) -> String {
        let is_last = state.position + 1 == self.rules.players();
        let (Some((start, board)), false) = (line.rsplit_once('|'), is_last) else {
            return line.to_owned();
        };
        let own = start.rsplit(':').next().and_then(|hands| hands.split('|').nth(state.position));
        let filler = own.filter(|_| self.rules.rounds[0].board_cards > 0).unwrap_or_default();
        format!("{start}|{filler}{board}")
    }

    /// The dealer's short decks have the highest ranks, where the built-in Leduc's end at the king.
    fn cards(&self, text: &str) -> Result<Vec<Card>> {
        let drop = self.rules.deck.cards().map(|card| 12 - card.rank()).min().unwrap_or(0);
        let lower = |card: Card| {
            let rank = card.rank().checked_sub(drop);
            let lowered = rank.map(|rank| Card::new(rank, card.suit()));
            let known = lowered.filter(|&card| self.rules.deck.contains(card));
            known.ok_or_else(|| Error::Invalid(format!("{card} is not in the game's deck")))
        };
        parse_cards(text)?.into_iter().map(lower).collect()
    }

    /// The key and the actions of the player to act.
    fn infoset(&self, State { position, betting, hands, dealt }: &State) -> (String, Vec<String>) {
        let (rules, hand) = (&self.rules, hands[*position]);
        if !self.is_kuhn {
            return (rules.key(betting, hand, dealt), betting.move_names(rules));
        }
        let mut key =
            rules.deck.cards().take_while(|&card| !hand.contains(card)).count().to_string();
        let mut faces_a_bet = false;
        for chosen in betting.moves_in(0) {
            faces_a_bet |= chosen == Move::Raise;
            key.push(if faces_a_bet && chosen != Move::Fold { 'b' } else { 'p' });
        }
        (key, vec!["pass".into(), "bet".into()])
    }
}

fn spell(cards: &[Card]) -> String {
    cards.iter().map(Card::to_string).collect()
}

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::buckets::deck::Deck;
use super::buckets::equity::{Profile, at_showdown};
use super::buckets::texture::Street;
use super::trainer::line_groups::{LineGroups, RowPlace};
use super::*;
use crate::engine::Engine;
use crate::format::acpc;
use crate::format::poker::{FLOP_HOLDEM, HOLDEM, Spot};
use crate::game::poker::cards::CardSet;
use crate::game::poker::notation::parse_cards;
use crate::game::poker::rules::Rules;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::tests::{random_rules, stakes};
use crate::watch::Watch;

fn short(text: &str, ranks: usize, suits: usize) -> Rules {
    let text = text
        .replace("Ranks = 13", &format!("Ranks = {ranks}"))
        .replace("Suits = 4", &format!("Suits = {suits}"));
    acpc::parse(&text.replace("3 4 4 4", "2 2 1 1"), "short.game").unwrap()
}

fn cards(text: &str) -> CardSet {
    parse_cards(text).unwrap().into_iter().collect()
}

fn built(rules: &Rules, buckets: usize) -> Abstraction {
    let mut abstraction = Abstraction::new(rules, buckets).unwrap();
    abstraction.build(1, Watch::NONE);
    abstraction
}

pub(crate) fn trained(rules: &Rules, buckets: usize, iterations: usize) -> Trainer {
    trained_by(Method::SelfPlay, rules, buckets, iterations)
}

fn trained_by(method: Method, rules: &Rules, buckets: usize, iterations: usize) -> Trainer {
    let mut trainer = Trainer::new(built(rules, buckets), method, 1).unwrap();
    (0..iterations).for_each(|_| trainer.iterate().unwrap());
    trainer
}

/// Whether enough buckets lose nothing of a game, as they do with one deal of public cards.
fn forgets_nothing(rules: &Rules) -> bool {
    let deals = rules.rounds.iter().filter(|round| round.board_cards > 0).count();
    rules.private_cards == 2 && deals <= 1
}

fn chunks(trainer: &mut Trainer) -> Vec<Vec<u8>> {
    let mut chunks = vec![Vec::new(); trainer.chunk_count()];
    chunks
        .iter_mut()
        .enumerate()
        .for_each(|(index, bytes)| trainer.save_chunk(index, bytes).unwrap());
    chunks
}

/// 1,755 flops and 16,432 unordered turns are the standard counts up to suit symmetry. Rivers are
/// 6,175 sets of ranks with no flush, and 286 * 91 + 715 * 13 + 1,287 with three to five of a suit.
#[test]
fn holdem_has_the_known_textures() {
    let rules = acpc::parse(HOLDEM, "holdem").unwrap();
    let boards: Vec<_> = Street::all(&rules).unwrap().iter().map(Street::boards).collect();
    assert_eq!(boards, [1, 1755, 16_432, 42_783]);
    assert_eq!(Abstraction::new(&rules, 200).unwrap().sizes(), [169, 200, 200, 200]);
}

#[test]
fn a_view_has_the_equity_of_every_deal_that_shares_it() {
    let rules = short(HOLDEM, 7, 4);
    let river = Street::all(&rules).unwrap().pop().unwrap();
    let profiles = river.table(Profile::IMPOSSIBLE, |board, texture, views| {
        at_showdown(&rules, board, texture, views)
    });
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..2000 {
        let mut deck = Deck::new(rules.deck);
        let (board, hand) = (deck.draw(5, &mut random), deck.draw(2, &mut random));
        let strength = |hand: CardSet| rules.ranking.strength(hand.union(board));
        let others = rules.deck.without(board.union(hand)).subsets(2);
        let half_wins: i32 =
            others.iter().map(|&other| strength(hand).cmp(&strength(other)) as i32 + 1).sum();
        let found = profiles[river.texture(board).view(hand)].equity();
        assert!(
            (found - half_wins as f32 / (2 * others.len()) as f32).abs() < 2e-5,
            "{hand} on {board}"
        );
    }
}

#[test]
fn buckets_ignore_the_names_of_suits() {
    let rules = short(HOLDEM, 6, 4);
    let abstraction = built(&rules, 100);
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for trial in 0..4000 {
        let (round, mut deck) = (trial % 4, Deck::new(rules.deck));
        let (board, hand) =
            (deck.draw([0, 3, 4, 5][round], &mut random), deck.draw(2, &mut random));
        for swap in SuitGroup::ALL.swaps() {
            let renamed = abstraction.on(round, swap.apply(board)).of(swap.apply(hand));
            assert_eq!(renamed, abstraction.on(round, board).of(hand), "{hand} on {board}");
        }
    }
}

#[test]
fn a_draw_and_a_made_hand_of_like_equity_are_told_apart() {
    let rules = Spot { board: Some("Ks9s4d"), ..Spot::default() }.rules().unwrap();
    let abstraction = built(&rules, 30);
    let bucket = |hand| abstraction.on(1, cards("Ks9s4d2c")).of(cards(hand));
    let draws = ["Ts8s", "8s7s", "Js7s", "Qs6s"].map(bucket);
    let made = ["AhTd", "AhQd", "Qh7d", "3h3d", "3h2d"].map(bucket);
    assert!(made.iter().all(|bucket| !draws.contains(bucket)), "{draws:?} {made:?}");
}

#[test]
fn with_enough_buckets_training_nears_equilibrium() {
    let river = Spot {
        board: Some("KsTh7d4c2s"),
        oop: Some("KK,AK:0.3,65s,QJs"),
        ip: Some("AA,KQ,AsJs"),
        ..Spot::default()
    };
    let turn = Spot {
        board: Some("KsTs7h4h"),
        cap: Some("1"),
        oop: Some("AsQs,7c7d:0.3,6h5h"),
        ip: Some("AhQh,KcKd"),
        ..river
    };
    for rules in [short(FLOP_HOLDEM, 7, 1), river.rules().unwrap(), turn.rules().unwrap()] {
        let evaluation = trained(&rules, 20_000, 600).evaluate().unwrap().unwrap();
        let found = 1000.0 * evaluation.exploitability() / rules.big_blind;
        assert!(found < 15.0, "{found} mbb on {} with {} rounds", rules.deck, rules.rounds.len());
    }
}

/// With public cards in one round alone, forgetting earlier buckets forgets nothing.
#[test]
fn random_betting_trains_to_an_equilibrium() {
    for rules in (0..).map(random_rules).filter(forgets_nothing).take(12) {
        let found = trained(&rules, 20_000, 500).evaluate().unwrap().unwrap().exploitability();
        assert!(found < 0.002 * stakes(&rules), "{found} in {rules:?}");
    }
}

/// An equilibrium has no exploitability, and the exact best response measures it.
#[test]
fn training_against_a_response_nears_equilibrium_too() {
    for rules in (0..).map(random_rules).filter(forgets_nothing).take(8) {
        let mut trainer = trained_by(Method::Response, &rules, 20_000, 500);
        let found = trainer.evaluate().unwrap().unwrap().exploitability();
        assert!(found < 0.005 * stakes(&rules), "{found} in {rules:?}");
    }
}

/// As Johanson and others (2013) found of CFR-BR.
#[test]
fn with_few_buckets_a_response_leaves_less_to_exploit_than_self_play() {
    let rules = short(FLOP_HOLDEM, 7, 3);
    let [response, self_play] = [Method::Response, Method::SelfPlay].map(|method| {
        trained_by(method, &rules, 6, 600).evaluate().unwrap().unwrap().exploitability()
    });
    assert!(response < 0.9 * self_play, "{response} against {self_play}");
}

#[test]
fn every_row_has_cells_of_its_own() {
    let mut rules = short(HOLDEM, 5, 2);
    // More ways through the first round than a group has lanes.
    rules.rounds[0].cap = 6;
    for shape in LineGroups::all(&Abstraction::new(&rules, 3).unwrap()) {
        let size = shape.groups * shape.buckets * shape.betting.entries(1);
        let mut is_taken = vec![[false; 8]; size];
        for RowPlace { entries, lanes } in (0..shape.rows()).map(|row| shape.locate(1, row)) {
            for taken in is_taken[entries].iter_mut().flat_map(|cell| &mut cell[lanes.clone()]) {
                assert!(!std::mem::replace(taken, true));
            }
        }
    }
}

#[test]
fn threads_and_resuming_change_no_bit() {
    [Method::SelfPlay, Method::Response].into_iter().for_each(check_resuming);
}

fn check_resuming(method: Method) {
    let rules = short(HOLDEM, 6, 2);
    let trained = |iterations| trained_by(method, &rules, 20, iterations);
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let unbroken = pool(1).install(|| chunks(&mut trained(6)));
    let mut resumed = Trainer::new(Abstraction::new(&rules, 20).unwrap(), method, 1).unwrap();
    resumed.load_state(2, &[]).unwrap();
    for (index, bytes) in pool(3).install(|| chunks(&mut trained(2))).iter().enumerate() {
        assert!(resumed.load_chunk(index, &bytes[1..]).is_err());
        assert!(resumed.load_chunk(index, &vec![0xff; bytes.len()]).is_err());
        resumed.load_chunk(index, bytes).unwrap();
    }
    pool(5).install(|| (0..4).for_each(|_| resumed.iterate().unwrap()));
    assert!(chunks(&mut resumed) == unbroken);
}

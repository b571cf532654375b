//! The 13x13 chart of starting hands, in a terminal.

use counterfold::game::MoveKind;
use counterfold::strategy::HandClass;

/// The characters in a cell. With the gaps, a row takes 78 columns.
const WIDTH: usize = 5;

/// A class that comes here less often than this is marked as rare.
const FAINT: f64 = 0.005;

/// The chart and its key. Letters say what the colours do, so neither is needed for the other.
pub(crate) fn draw(classes: &[HandClass], actions: &[String], is_coloured: bool) -> String {
    let most = classes.iter().map(|class| class.weight).fold(0.0, f64::max);
    let is_rare =
        |class: &HandClass| !class.probabilities.is_empty() && class.weight < FAINT * most;
    let cell = |class: &HandClass| {
        let (is_held, mark) =
            (!class.probabilities.is_empty(), if is_rare(class) { "*" } else { "" });
        let (letter, share) = commonest(class, actions);
        match (is_held, is_coloured) {
            (true, true) if !is_rare(class) => coloured(class, actions),
            (true, true) => format!("{:WIDTH$}", format!("{}*{letter}", class.name)),
            (false, true) => format!("\x1b[2m{:WIDTH$}\x1b[0m", class.name),
            (true, false) => format!("{:>WIDTH$}", format!("{mark}{letter}{:.0}", 100.0 * share)),
            (false, false) => format!("{:>WIDTH$}", "."),
        }
    };
    let rare = if classes.iter().any(is_rare) { "* marks a hand that is rare here.\n" } else { "" };
    let rows = classes.chunks(13).map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" "));
    let sizes = sizes_key(actions);
    if is_coloured {
        let key: Vec<_> = actions
            .iter()
            .enumerate()
            .map(|(index, name)| paint(actions, index, &format!(" {name} ")))
            .collect();
        let rows: String = rows.map(|row| row + "\n").collect();
        return format!(
            "{rows}{}  The letter is the commonest action.\n{sizes}{rare}",
            key.join(" ")
        );
    }
    let ranks = || "AKQJT98765432".chars();
    let heading: String = ranks().map(|rank| format!(" {rank:>WIDTH$}")).collect();
    let rows: String = ranks().zip(rows).map(|(rank, row)| format!("{rank} {row}\n")).collect();
    format!(
        " {heading}\n{rows}Each hand's commonest action, in percent. Suited hands are above the \
         diagonal.\n{sizes}{rare}"
    )
}

/// The letter of the class's commonest action, and how often that is taken. Where there are several
/// sizes, each has a capital letter, from the smallest up.
fn commonest(class: &HandClass, actions: &[String]) -> (char, f64) {
    let choices = (0..actions.len()).map(|action| letter(actions, action));
    let choices = choices.zip(class.probabilities.iter().copied());
    choices.max_by(|left, right| left.1.total_cmp(&right.1)).unwrap_or((' ', 0.0))
}

/// How many bets or raises come before `action`.
fn smaller_sizes(actions: &[String], action: usize) -> usize {
    actions[..action].iter().filter(|name| MoveKind::of(name) == Some(MoveKind::Raise)).count()
}

fn letter(actions: &[String], action: usize) -> char {
    let is_size = MoveKind::of(&actions[action]) == Some(MoveKind::Raise);
    match is_size && smaller_sizes(actions, actions.len()) > 1 {
        true => char::from(b'A' + smaller_sizes(actions, action).min(25) as u8),
        false if actions[action] == "check" => 'x',
        false => actions[action].chars().next().unwrap_or(' '),
    }
}

/// Says which size each letter stands for, where there are several.
fn sizes_key(actions: &[String]) -> String {
    let lettered = (0..actions.len()).map(|action| (letter(actions, action), &actions[action]));
    let sizes = lettered.filter(|(letter, _)| letter.is_ascii_uppercase());
    let key: Vec<_> = sizes.map(|(letter, name)| format!("{letter} is {name}")).collect();
    if key.is_empty() { String::new() } else { key.join(", ") + ".\n" }
}

/// Each character takes the colour of the action that covers its middle.
fn coloured(class: &HandClass, actions: &[String]) -> String {
    let text = format!("{:4}{}", class.name, commonest(class, actions).0);
    let character = |(index, character): (usize, char)| {
        let mut left = (index as f64 + 0.5) / WIDTH as f64;
        let covers = |share: &f64| {
            left -= *share;
            left < 0.0
        };
        let action = class.probabilities.iter().position(covers).unwrap_or(0);
        paint(actions, action, character.encode_utf8(&mut [0; 4]))
    };
    text.chars().enumerate().map(character).collect()
}

fn paint(actions: &[String], action: usize, text: &str) -> String {
    const SIZES: [u8; 6] = [78, 221, 176, 214, 250, 123];
    let background = match MoveKind::of(&actions[action]) {
        Some(MoveKind::Fold) => 203,
        Some(MoveKind::Call) => 75,
        _ => SIZES[smaller_sizes(actions, action) % SIZES.len()],
    };
    format!("\x1b[38;5;16;48;5;{background}m{text}\x1b[0m")
}

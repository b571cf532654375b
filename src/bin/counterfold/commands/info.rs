//! `info`: the size of a game or a checkpoint.

use counterfold::catalog::BettingLine;
use counterfold::cfr::Algorithm;
use counterfold::train::{Info, Limits, Settings, is_checkpoint};
use counterfold::words::{format_size, grouped, parse_count_as, rounded};
use counterfold::{Error, Precision, Result};

use crate::args::{GameOptions, Resources};
use crate::output::{Output, columns};

/// Show the class and size of a game or a checkpoint, and the memory to train it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  counterfold info flop-holdem\n  \
    counterfold info checkpoints/leduc.cfr")]
pub(crate) struct Args {
    /// A built-in name (see `games`), a game file, or a checkpoint
    #[arg(value_name = "GAME|CHECKPOINT")]
    game_or_checkpoint: String,

    #[command(flatten)]
    game_options: GameOptions,

    /// The algorithm whose memory to estimate [default: that of `train`]
    #[arg(long, value_name = "NAME")]
    algorithm: Option<Algorithm>,

    /// The precision whose memory to estimate: f32 or i16 [default: f32]
    #[arg(long, value_name = "KIND")]
    precision: Option<Precision>,

    /// Estimate the memory for a card abstraction of this many buckets
    #[arg(long, value_name = "N", value_parser = parse_count_as::<usize>)]
    buckets: Option<usize>,

    /// Poker: list every line of the betting tree too
    #[arg(long)]
    tree: bool,

    #[command(flatten)]
    resources: Resources,
}

impl Args {
    pub(crate) fn run(self, output: &Output) -> Result<()> {
        let limits = self.resources.limits()?;
        let info = if is_checkpoint(&self.game_or_checkpoint) {
            self.checkpoint(&limits)
        } else {
            self.game(&limits)
        }?;
        let lines = self.tree.then(|| info.game.betting_lines()).transpose()?;
        let listed = lines.as_deref().map(line_table).unwrap_or_default();
        output.result(&Document { info: &info, lines }, || text(&info) + &listed)
    }

    fn game(&self, limits: &Limits) -> Result<Info> {
        let game = self.game_options.define_within(&self.game_or_checkpoint, limits.memory)?;
        let mut settings = Settings::new(self.algorithm.unwrap_or(Algorithm::Auto));
        settings.buckets = self.buckets;
        settings.precision = self.precision.unwrap_or_default();
        Info::of_game(&game, &settings, limits)
    }

    fn checkpoint(&self, limits: &Limits) -> Result<Info> {
        let has_settings =
            self.algorithm.is_some() || self.precision.is_some() || self.buckets.is_some();
        if has_settings || self.game_options.describes_game() {
            return Err(Error::Invalid(
                "a checkpoint holds its game and method; leave out -p and the options of the method"
                    .into(),
            ));
        }
        Info::of_checkpoint(&self.game_or_checkpoint, limits)
    }
}

#[derive(serde::Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    info: &'a Info,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<Vec<BettingLine>>,
}

fn line_table(lines: &[BettingLine]) -> String {
    let row = |line: &BettingLine| {
        let end = if line.is_showdown { "showdown" } else { "fold" };
        [line.history.clone(), end.into(), rounded(line.pot)]
    };
    let heading = ["Line", "Ends in", "Pot"].map(String::from);
    format!(
        "\n{}",
        columns(&std::iter::once(heading).chain(lines.iter().map(row)).collect::<Vec<_>>())
    )
}

fn text(info: &Info) -> String {
    let (size, run) = (&info.size, info.run.as_ref());
    let answer = |flag: bool| if flag { "yes" } else { "no" }.to_owned();
    let by_player = |counts: &Vec<u128>| {
        let parts: Vec<_> = counts.iter().copied().map(grouped).collect();
        let total = counts.iter().copied().fold(0, u128::saturating_add);
        format!("{} ({})", grouped(total), parts.join(" + "))
    };
    let rows = [
        ("Game", Some(info.game.brief())),
        ("Players", Some(size.players.to_string())),
        ("Constant sum", size.constant_sum.map(answer)),
        ("Perfect recall", size.perfect_recall.map(answer)),
        ("Perfect information", size.perfect_information.map(answer)),
        ("Information sets", size.infosets.as_ref().map(by_player)),
        ("After suit symmetry", size.canonical_infosets.as_ref().map(by_player)),
        ("Decisions", size.decisions.map(grouped)),
        ("Terminals", size.terminals.map(grouped)),
        ("Engine", Some(info.engine.to_owned())),
        ("Buckets", info.buckets.map(|buckets| grouped(buckets as u64))),
        ("Table entries", size.entries.map(grouped)),
        ("Memory to train", size.memory_bytes.map(format_size)),
        ("Iterations", run.map(|run| format!("{} of {}", grouped(run.iterations), run.algorithm))),
        ("Digest", run.map(|run| run.digest.to_string())),
    ];
    let known = rows.into_iter().filter_map(|(label, fact)| Some([label.to_owned(), fact?]));
    columns(&known.collect::<Vec<_>>())
}

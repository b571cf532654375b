//! The header as it is stored: a list of tagged sections, each in bincode.
//!
//! The types here are the file format and never change. To store something new, add a section:
//! required if a release that ignored it would get wrong answers, and else optional.

use serde::{Deserialize, Serialize};

use super::header::{EngineKind, Header, History, Point};
use super::settings::Settings;
use crate::Evaluation;
use crate::catalog::{Definition, FileKind, Origin};
use crate::cfr::{Algorithm, DcfrExponents, Exponents, Updates};
use crate::strategy_file::Lock;

/// The largest header, game file included.
pub(super) const MAX_HEADER_BYTES: usize = 1 << 30;

const RUN: &str = "run";
const SETTINGS: &str = "settings";
const GAME: &str = "game";
const HISTORY: &str = "history";
const BUCKETS: &str = "buckets";
const LOCK: &str = "lock";
/// Those of a rule other than DCFR, where they are not its own.
const EXPONENTS: &str = "exponents";
const KNOWN: [&str; 7] = [RUN, SETTINGS, GAME, HISTORY, BUCKETS, LOCK, EXPONENTS];

/// Why a header with a sound checksum cannot be read.
#[derive(Debug, PartialEq)]
pub(super) enum Fault {
    Malformed,
    /// It names something that only a newer release knows.
    Unknown(String),
}

/// What an engine needs, beside its chunks, to go on.
#[derive(Debug, PartialEq)]
pub(super) struct EngineState {
    pub iterations: u64,
    pub bytes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct Section {
    tag: String,
    required: bool,
    body: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct StoredRun<'a> {
    engine: &'a str,
    fingerprint: Option<u64>,
    iterations: u64,
    state: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct StoredSettings<'a> {
    algorithm: &'a str,
    exponents: Option<[f64; 3]>,
    simultaneous: bool,
    seed: u64,
    precision: &'a str,
}

#[derive(Serialize, Deserialize)]
struct StoredGame<'a> {
    name: &'a str,
    /// A file's format and text.
    file: Option<(String, &'a str)>,
    params: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
struct StoredHistory {
    seconds: f64,
    nodes_touched: u64,
    points: Vec<StoredPoint>,
}

#[derive(Serialize, Deserialize)]
struct StoredPoint {
    iteration: u64,
    seconds: f64,
    nodes_touched: u64,
    /// Each player's value and best response.
    players: Vec<(f64, f64)>,
}

fn to_bytes(value: impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, bincode::config::standard()).expect("plain data")
}

fn from_bytes<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Fault> {
    let limited = bincode::config::standard().with_limit::<MAX_HEADER_BYTES>();
    match bincode::serde::borrow_decode_from_slice(bytes, limited) {
        Ok((value, length)) if length == bytes.len() => Ok(value),
        _ => Err(Fault::Malformed),
    }
}

impl Section {
    fn required(tag: &str, body: impl Serialize) -> Self {
        Self { tag: tag.to_owned(), required: true, body: to_bytes(body) }
    }

    fn optional(tag: &str, body: impl Serialize) -> Self {
        Self { required: false, ..Self::required(tag, body) }
    }
}

pub(super) fn encode(header: &Header, state: EngineState) -> Vec<u8> {
    let run = StoredRun {
        engine: header.engine.name(),
        fingerprint: header.fingerprint,
        iterations: state.iterations,
        state: state.bytes,
    };
    let mut sections = vec![
        Section::required(RUN, run),
        Section::required(SETTINGS, StoredSettings::new(&header.settings)),
        Section::optional(HISTORY, StoredHistory::new(&header.history)),
    ];
    sections
        .extend(header.game.as_ref().map(|game| Section::required(GAME, StoredGame::new(game))));
    sections.extend(header.settings.buckets.map(|buckets| Section::required(BUCKETS, buckets)));
    if let tuned @ Algorithm::Tuned(_) = header.settings.algorithm {
        let Exponents { alpha, beta, gamma } = tuned.exponents();
        sections.push(Section::required(EXPONENTS, [alpha, beta, gamma]));
    }
    let lock = header.settings.lock.as_ref();
    sections.extend(lock.map(|lock| Section::required(LOCK, (&*lock.name, &*lock.text))));
    to_bytes(sections)
}

pub(super) fn decode(bytes: &[u8]) -> Result<(Header, EngineState), Fault> {
    let sections: Vec<Section> = from_bytes(bytes)?;
    if let Some(strange) = sections.iter().find(|s| s.required && !KNOWN.contains(&&*s.tag)) {
        return Err(unknown("section", &strange.tag));
    }
    let body = |tag| sections.iter().find(|s| s.tag == tag).map(|s| s.body.as_slice());
    let run: StoredRun = from_bytes(body(RUN).ok_or(Fault::Malformed)?)?;
    let settings: StoredSettings = from_bytes(body(SETTINGS).ok_or(Fault::Malformed)?)?;
    let game: Option<StoredGame> = body(GAME).map(from_bytes).transpose()?;
    let history: Option<StoredHistory> = body(HISTORY).map(from_bytes).transpose()?;
    let lock: Option<(&str, &str)> = body(LOCK).map(from_bytes).transpose()?;
    let lock = lock.map(|(name, text)| Lock { name: name.into(), text: text.into() });
    let engine = EngineKind::ALL.into_iter().find(|kind| kind.name() == run.engine);
    let settings = settings.restore(body(BUCKETS).map(from_bytes).transpose()?)?;
    let [alpha, beta, gamma] = body(EXPONENTS).map_or(Ok([None; 3]), from_bytes)?;
    let algorithm = settings.algorithm.with_exponents(Exponents { alpha, beta, gamma });
    let header = Header {
        game: game.map(StoredGame::restore).transpose()?,
        fingerprint: run.fingerprint,
        settings: Settings {
            algorithm: algorithm.map_err(|_| Fault::Malformed)?,
            lock,
            ..settings
        },
        engine: engine.ok_or_else(|| unknown("engine", run.engine))?,
        history: history.map(StoredHistory::restore).unwrap_or_default(),
    };
    Ok((header, EngineState { iterations: run.iterations, bytes: run.state }))
}

fn unknown(kind: &str, name: &str) -> Fault {
    Fault::Unknown(format!("the {kind} {name:?}"))
}

impl StoredSettings<'_> {
    fn new(settings: &Settings) -> Self {
        Self {
            algorithm: settings.algorithm.name(),
            exponents: match settings.algorithm {
                Algorithm::Dcfr(powers) => Some([powers.alpha, powers.beta, powers.gamma]),
                _ => None,
            },
            simultaneous: settings.updates == Updates::Simultaneous,
            seed: settings.seed,
            precision: settings.precision.name(),
        }
    }

    fn restore(self, buckets: Option<usize>) -> Result<Settings, Fault> {
        let named = match self.algorithm {
            name if name == Algorithm::Custom.name() => Algorithm::Custom,
            name => name.parse().map_err(|_| unknown("algorithm", name))?,
        };
        Ok(Settings {
            algorithm: match (named, self.exponents) {
                (Algorithm::Dcfr(_), Some([alpha, beta, gamma])) => {
                    Algorithm::Dcfr(DcfrExponents { alpha, beta, gamma })
                }
                _ => named,
            },
            updates: if self.simultaneous { Updates::Simultaneous } else { Updates::Alternating },
            seed: self.seed,
            buckets,
            precision: self.precision.parse().map_err(|_| unknown("precision", self.precision))?,
            lock: None,
        })
    }
}

impl<'a> StoredGame<'a> {
    fn new(game: &'a Definition) -> Self {
        let file = match &game.origin {
            Origin::BuiltIn { .. } => None,
            Origin::File { kind, text, .. } => Some((kind.stored_name(), text.as_str())),
        };
        Self { name: game.name(), file, params: game.params.clone().into_iter().collect() }
    }

    fn restore(self) -> Result<Definition, Fault> {
        let name = self.name.to_owned();
        let origin = match self.file {
            None => Origin::BuiltIn { name },
            Some((format, text)) => Origin::File {
                name,
                kind: FileKind::from_stored_name(&format)
                    .ok_or_else(|| unknown("game format", &format))?,
                text: text.to_owned(),
            },
        };
        Ok(Definition::stored(origin, self.params.into_iter().collect()))
    }
}

impl StoredHistory {
    fn new(history: &History) -> Self {
        let store = |point: &Point| {
            let Evaluation { value, best_response } = point.evaluation.clone();
            StoredPoint {
                iteration: point.iteration,
                seconds: point.seconds,
                nodes_touched: point.nodes_touched,
                players: value.into_iter().zip(best_response).collect(),
            }
        };
        let points = history.points.iter().map(store).collect();
        Self { seconds: history.seconds, nodes_touched: history.nodes_touched, points }
    }

    fn restore(self) -> History {
        let restore = |StoredPoint { iteration, seconds, nodes_touched, players }| {
            let (value, best_response) = players.into_iter().unzip();
            let evaluation = Evaluation { value, best_response };
            Point { iteration, seconds, nodes_touched, evaluation }
        };
        let points = self.points.into_iter().map(restore).collect();
        History { seconds: self.seconds, nodes_touched: self.nodes_touched, points }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::poker::Precision;
    use crate::strategy_file::Lock;

    fn header() -> Header {
        let origin = Origin::File { name: "a.efg".into(), kind: FileKind::Efg, text: "1".into() };
        let evaluation = Evaluation { value: vec![1.0, -1.0], best_response: vec![1.5, 0.25] };
        let point = Point { iteration: 9, seconds: 0.5, nodes_touched: 80, evaluation };
        let algorithm = Algorithm::Dcfr(DcfrExponents { alpha: 1.0, beta: -0.5, gamma: 3.0 });
        Header {
            game: Some(Definition::stored(origin, [("n".into(), "2".into())].into())),
            fingerprint: Some(77),
            settings: Settings {
                algorithm,
                updates: Updates::Simultaneous,
                seed: 5,
                precision: Precision::I16,
                buckets: Some(200),
                lock: Some(Lock { name: "a.json".into(), text: "[]".into() }),
            },
            engine: EngineKind::Poker,
            history: History { seconds: 0.75, nodes_touched: 90, points: vec![point] },
        }
    }

    fn state() -> EngineState {
        EngineState { iterations: 10, bytes: vec![1, 2, 3] }
    }

    fn with_section(extra: Section) -> Vec<u8> {
        let mut sections: Vec<Section> = from_bytes(&encode(&header(), state())).unwrap();
        sections.insert(0, extra);
        to_bytes(sections)
    }

    #[test]
    fn a_later_release_may_add_sections() {
        let optional = with_section(Section::optional("remark", "hello"));
        assert_eq!(decode(&optional), Ok((header(), state())));
        let required = with_section(Section::required("rake", 0.05));
        assert_eq!(decode(&required), Err(Fault::Unknown("the section \"rake\"".into())));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

        #[test]
        fn whatever_decodes_after_damage_survives_a_round_trip(
            damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
        ) {
            let mut bytes = encode(&header(), state());
            damage.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
            if let Ok((header, state)) = decode(&bytes) {
                let once = encode(&header, state);
                let (header, state) = decode(&once).unwrap();
                prop_assert_eq!(encode(&header, state), once);
            }
        }
    }
}

//! Lists of bet sizes, such as `33%,75%,a`, and the exact amounts and rake of a poker spot.

use crate::game::poker::no_limit::{Fraction, Size};
use crate::game::poker::rules::Rake;
use crate::{Error, Result};

/// The most decimal places of any number.
const MAX_DECIMALS: u8 = 6;

/// The most sizes in one list.
const MAX_SIZES: usize = 64;

/// No size, threshold or amount is larger.
const MAX_NUMBER: u64 = 1_000_000_000;

/// A number as it was typed: `digits` over ten to the power `decimals`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Decimal {
    pub digits: u64,
    pub decimals: u8,
}

impl Decimal {
    /// Reads digits with at most one decimal point.
    pub(super) fn read(text: &str) -> Option<Self> {
        let (whole, part) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
        let (digits, decimals) = ([whole, part].concat(), u8::try_from(part.len()).ok()?);
        let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit()) && decimals <= MAX_DECIMALS;
        let number = Self { digits: digits.parse().ok().filter(|_| is_plain)?, decimals };
        (number.digits <= MAX_NUMBER * number.over(1).denominator).then_some(number)
    }

    fn over(self, divisor: u64) -> Fraction {
        Fraction { numerator: self.digits, denominator: 10u64.pow(self.decimals.into()) * divisor }
    }
}

/// Reads a part of something, as `0.15` or `15%`. A bare number above `most` must be meant otherwise.
pub(super) fn read_part(text: &str, most: u64) -> Result<Fraction, String> {
    let text = &text.trim().replace(',', ".");
    let percent = text.strip_suffix('%');
    let part = Decimal::read(percent.unwrap_or(text))
        .map(|number| number.over(if percent.is_some() { 100 } else { 1 }))
        .ok_or_else(|| format!("`{text:.40}` is no fraction; write it as in 0.15 or 15%"))?;
    match part.numerator <= most * part.denominator {
        true => Ok(part),
        false if percent.is_some() => Err(format!("{text} is too much; give at most {most}00%")),
        false => Err(format!("{text} is more than {most}; for a percentage, write {text}%")),
    }
}

/// Reads sizes between commas, semicolons or spaces. A chip has this many `decimals`.
pub(super) fn read_sizes(text: &str, are_raises: bool, decimals: u8) -> Result<Vec<Size>, String> {
    let text = text.to_lowercase().replace('×', "x").replace(" %", "%").replace("all in", "a");
    if text.trim() == "none" {
        return Ok(Vec::new());
    }
    let words: Vec<_> = text.split(|c: char| c.is_whitespace() || ",;".contains(c)).collect();
    // Read as a list, `2,5x` would give a raise of 2% and one of five times.
    let is_split_decimal = |pair: &&[&str]| {
        pair[0].len() == 1
            && Decimal::read(pair[0]).is_some()
            && text.contains(&pair.join(","))
            && pair[1].starts_with(|c: char| c.is_ascii_digit())
            && pair[1].ends_with('x')
    };
    if let Some(pair) = words.windows(2).find(is_split_decimal) {
        let (whole, part) = (pair[0], pair[1]);
        return Err(format!(
            "`{whole},{part:.20}` is ambiguous; write {whole}.{part:.20}, or {whole}%,{part:.20}"
        ));
    }
    let read = |word: &str| {
        read_size(word, are_raises, decimals).map_err(|cause| format!("`{word:.40}` {cause}"))
    };
    let sizes: Vec<_> = words.into_iter().filter(|word| !word.is_empty()).collect();
    if sizes.len() > MAX_SIZES {
        return Err(format!("there are {} sizes; give at most {MAX_SIZES}", sizes.len()));
    }
    sizes.into_iter().map(read).collect()
}

fn read_size(word: &str, is_raise: bool, decimals: u8) -> Result<Size, String> {
    if ["a", "allin", "all-in", "all_in"].contains(&word) {
        return Ok(Size::AllIn);
    }
    let unknown = || {
        "is no size; write a part of the pot as 75%, a multiple of the bet as 2.5x, chips as 20c, a \
         geometric size as e or 2e, or all-in as a"
            .to_owned()
    };
    let positive = |text: &str| match Decimal::read(text).ok_or_else(unknown)? {
        Decimal { digits: 0, .. } => Err("bets nothing; leave it out".to_owned()),
        number => Ok(number),
    };
    let count = |text: &str| text.parse().ok().filter(|count| (1..=100).contains(count));
    let only_raises =
        || Err("is a size for raises; give a bet as a part of the pot, like 75%".into());
    let (number, unit) =
        word.split_at(word.find(|c: char| c.is_alphabetic() || c == '%').unwrap_or(word.len()));
    match (unit.get(..1).unwrap_or(""), unit.get(1..).unwrap_or(unit)) {
        ("", "") => match positive(number)?.over(100) {
            part if part.numerator * 100 < part.denominator => Err(format!(
                "would be {word}% of the pot, as a bare number is a percentage; write {}%, or \
                 {word}% if that is meant",
                part.numerator as f64 * 1e4 / part.denominator as f64
            )),
            part => Ok(Size::Pot(part)),
        },
        ("%", "") => Ok(Size::Pot(positive(number)?.over(100))),
        ("x", "") if !is_raise => only_raises(),
        ("x", "") => match positive(number)?.over(1) {
            times if times.numerator > times.denominator => Ok(Size::Multiple(times)),
            _ => Err("is no raise; give a multiple above 1, such as 2.5x".into()),
        },
        ("c", cap) => {
            let most_bets = match cap.strip_suffix('r') {
                None if cap.is_empty() => None,
                Some(_) if !is_raise => return only_raises(),
                bets => Some(bets.and_then(count).ok_or_else(unknown)?),
            };
            let chips = positive(number)?.over(1);
            let numerator = chips.numerator.saturating_mul(10u64.pow(decimals.into()));
            Ok(Size::Constant { units: Fraction { numerator, ..chips }, most_bets })
        }
        ("e", cap) => Ok(Size::Geometric {
            bets: (!number.is_empty()).then(|| count(number).ok_or_else(unknown)).transpose()?,
            cap: match cap {
                "" => None,
                cap => Some(positive(cap.strip_suffix('%').ok_or_else(unknown)?)?.over(100)),
            },
        }),
        _ => Err(unknown()),
    }
}

/// Reads the parameters `rake` and `rake_cap`. A rate or a cap of 0 means no rake.
pub(super) fn read_rake(rate: Option<&str>, cap: Option<&str>) -> Result<Option<Rake>> {
    let Some(rate) = rate else {
        let alone =
            || named("rake_cap")("there is no rake to cap; add one, as in ‹param rake=5%›".into());
        return cap.map_or(Ok(None), |_| Err(alone()));
    };
    let part = read_part(rate, 1).map_err(named("rake"))?;
    if part.numerator == part.denominator {
        return Err(named("rake")("that is the whole pot; for one percent, write 1%".into()));
    }
    let cap = cap.map(|text| amount("rake_cap", text)).transpose()?;
    let cap = cap.map_or(f64::INFINITY, |cap| cap.digits as f64 / 10f64.powi(cap.decimals.into()));
    let rate = part.numerator as f64 / part.denominator as f64;
    Ok((rate > 0.0 && cap > 0.0).then_some(Rake { rate, cap }))
}

/// For `map_err`: blames the parameter `key`.
pub(super) fn named(key: &str) -> impl Fn(String) -> Error {
    move |cause| Error::Invalid(format!("{key}: {cause}"))
}

pub(super) fn amount(key: &str, text: &str) -> Result<Decimal> {
    // A comma before exactly three digits may separate thousands.
    let is_clear = text.trim().split_once(',').is_none_or(|(_, part)| part.len() != 3);
    Decimal::read(&text.replace(',', ".")).filter(|_| is_clear).ok_or_else(|| {
        named(key)(format!(
            "`{text:.40}` is no amount of chips; write a number up to 1000000000 with at most \
             {MAX_DECIMALS} decimal places, and no unit or thousands separator"
        ))
    })
}

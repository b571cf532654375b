//! How messages name a setting, so that each front end can spell it in its own way.
//!
//! An error or a note writes a setting as `‹memory›`, or with a value as `‹precision i16›`. The name
//! is that of the field or argument which sets it. A program can show the message as it is, or pass
//! it through [`spell`].

/// Rewrites each setting that `message` names. `spelling` gets the name and any value, and gives
/// `None` to leave that one as it is.
///
/// ```
/// let keyword = |name: &str, value: Option<&str>| Some(format!("{name}={}", value.unwrap_or("")));
/// let message = counterfold::setting::spell("raise ‹memory›, or use ‹precision i16›", keyword);
/// assert_eq!(message, "raise memory=, or use precision=i16");
/// ```
pub fn spell(message: &str, spelling: impl Fn(&str, Option<&str>) -> Option<String>) -> String {
    let respell = |part: &str| {
        let (setting, rest) = part.split_once('›')?;
        let (name, value) = setting.split_once(' ').unzip();
        Some(spelling(name.unwrap_or(setting), value)? + rest)
    };
    let mut parts = message.split('‹');
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| text + &respell(part).unwrap_or_else(|| format!("‹{part}")))
}

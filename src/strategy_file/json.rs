//! Strategy files in JSON.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::heading::Heading;
use super::item::{ActionLists, Item, read_player, read_probability};
use crate::format::escape::plain;
use crate::format::text::syntax_error;
use crate::{Error, Result};

const LAYOUT: &str = r#"the layout is {"game": "kuhn", "strategy": [{"player": 1, "infoset": "0", "actions": ["pass", "bet"], "probabilities": [0.75, 0.25]}, ...]}"#;
const HEADING_KEYS: [&str; 5] = ["game", "params", "source", "source_format", "unlisted"];

#[derive(Deserialize)]
#[serde(expecting = "an object with player, infoset, actions and probabilities")]
struct JsonItem {
    player: Option<Value>,
    infoset: Value,
    actions: Option<Vec<Value>>,
    probabilities: Vec<Value>,
}

pub(super) fn read(file: &str, text: &str) -> Result<(Heading, Vec<Item>)> {
    let source = Source { file, text };
    let mut heading = Heading::default();
    let mut list = text;
    if !text.trim_start().starts_with('[') {
        let keys: BTreeMap<String, &RawValue> = source.parse(text)?;
        let mut known = Map::new();
        for (key, value) in keys.iter().filter(|(key, _)| HEADING_KEYS.contains(&key.as_str())) {
            known.insert(key.clone(), source.parse(value.get())?);
        }
        heading = Heading::from_json(&known).map_err(|error| source.error(text, 0, error))?;
        let problem = format!("there is no `strategy`, the list of information sets; {LAYOUT}");
        list = keys.get("strategy").ok_or_else(|| source.error(text, 0, problem))?.get();
    }
    let mut action_lists = ActionLists::default();
    let item = |raw: &RawValue| {
        let listed: JsonItem = source.parse(raw.get())?;
        let item = listed.item(source.offset(raw.get()), &mut action_lists);
        item.map_err(|error| source.error(raw.get(), 0, error))
    };
    let items = source.parse::<Vec<&RawValue>>(list)?.into_iter().map(item);
    Ok((heading, items.collect::<Result<_>>()?))
}

impl JsonItem {
    fn item(self, offset: usize, action_lists: &mut ActionLists) -> Result<Item> {
        let probability =
            |value: Value| value.as_f64().map_or_else(|| read_probability(&word(value)), Ok);
        let key = word(self.infoset);
        let labels: Option<Vec<_>> = self.actions.map(|list| list.into_iter().map(word).collect());
        if let Some(labels) = labels.as_ref().filter(|all| all.len() != self.probabilities.len()) {
            return Err(Error::Invalid(format!(
                "at `{key:.80}`: there are {} probabilities for {} actions",
                self.probabilities.len(),
                labels.len()
            )));
        }
        let probabilities = self.probabilities.into_iter().map(probability);
        let mut probabilities: Vec<_> = probabilities.collect::<Result<_>>()?;
        probabilities.shrink_to_fit();
        Ok(Item {
            player: self.player.map(|player| read_player(&word(player))).transpose()?,
            key: key.into(),
            labels: labels.map(|labels| action_lists.share(&labels)),
            probabilities,
            offset,
        })
    }
}

/// A string's contents, or anything else as it was written: people leave the quotes off numbers.
fn word(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

struct Source<'a> {
    file: &'a str,
    text: &'a str,
}

impl<'a> Source<'a> {
    /// Where `part`, a slice of the text, starts.
    fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    fn parse<T: Deserialize<'a>>(&self, part: &'a str) -> Result<T> {
        serde_json::from_str(part).map_err(|error| {
            let lines = part.split_inclusive('\n').take(error.line().saturating_sub(1));
            let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            self.error(
                part,
                at,
                format_args!("this is not a strategy in JSON: {cause:.200}; {LAYOUT}"),
            )
        })
    }

    fn error(&self, part: &str, at: usize, message: impl ToString) -> Error {
        syntax_error(self.file, self.text, self.offset(part) + at, plain(&message.to_string()))
    }
}

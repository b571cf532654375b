//! What a strategy file says beside its items: above all, its game.

use std::path::Path;

use serde_json::{Map, Value};

use crate::catalog::{Definition, FileKind, Origin, ReadOptions};
use crate::{Error, Result};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Heading {
    /// A built-in name, or a game file's.
    pub game: Option<String>,
    pub params: Vec<(String, String)>,
    /// The text of the game file.
    pub source: Option<String>,
    /// How that text was read, where the extension of `game` does not say all.
    pub format: Option<String>,
    pub unlisted_are_uniform: bool,
}

impl Heading {
    pub(crate) fn of(definition: Option<&Definition>) -> Self {
        let Some(definition) = definition else { return Self::default() };
        Self {
            game: Some(definition.name().to_owned()),
            params: definition.params.clone().into_iter().collect(),
            source: match &definition.origin {
                Origin::File { text, .. } => Some(text.clone()),
                Origin::BuiltIn { .. } => None,
            },
            format: match &definition.origin {
                Origin::File { name, kind, .. } if FileKind::of_file(name) != Some(*kind) => {
                    Some(kind.stored_name())
                }
                _ => None,
            },
            unlisted_are_uniform: false,
        }
    }

    /// Reads the keys that it knows, and leaves any others.
    pub(super) fn from_json(keys: &Map<String, Value>) -> Result<Self> {
        let refuse = |key: &str, wanted: &str| Error::Invalid(format!("`{key}` must be {wanted}"));
        let given = |key: &str| keys.get(key).filter(|value| !value.is_null());
        let text = |key: &str| {
            let text =
                given(key).map(|value| value.as_str().ok_or_else(|| refuse(key, "a string")));
            Ok::<_, Error>(text.transpose()?.map(str::to_owned))
        };
        let params = given("params").map(|params| {
            params.as_object().ok_or_else(|| refuse("params", "an object, like {\"players\": 3}"))
        });
        let param = |(key, value): (&String, &Value)| {
            (key.clone(), value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        };
        let unlisted = text("unlisted")?;
        if unlisted.as_ref().is_some_and(|rule| rule != "uniform") {
            return Err(refuse("unlisted", "\"uniform\", or be left out"));
        }
        Ok(Self {
            game: text("game")?,
            params: params.transpose()?.into_iter().flatten().map(param).collect(),
            source: text("source")?,
            format: text("source_format")?,
            unlisted_are_uniform: unlisted.is_some(),
        })
    }

    pub(crate) fn to_json(&self) -> Map<String, Value> {
        let params = self.params.iter().map(|(key, value)| (key.clone(), value.as_str().into()));
        let keys = [
            ("game", Some(self.game.as_deref().into())),
            ("params", (!self.params.is_empty()).then(|| Value::Object(params.collect()))),
            ("source", self.source.as_deref().map(Value::from)),
            ("source_format", self.format.as_deref().map(Value::from)),
            ("unlisted", self.unlisted_are_uniform.then(|| "uniform".into())),
        ];
        keys.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
    }

    /// The game, if one is named. A game file is looked for in `folder` first.
    pub(crate) fn definition(
        &self,
        folder: &Path,
        encoding: Option<&str>,
    ) -> Result<Option<Definition>> {
        let Some(name) = &self.game else { return Ok(None) };
        let kind = match &self.format {
            None => FileKind::of_file(name),
            Some(format) => Some(FileKind::from_stored_name(format).ok_or_else(|| {
                Error::Invalid(format!("the `source_format` {format:?} needs a newer release"))
            })?),
        };
        if let (Some(kind), Some(text)) = (kind, &self.source) {
            let origin = Origin::File { name: name.clone(), kind, text: text.clone() };
            return Ok(Some(Definition::stored(origin, self.params.iter().cloned().collect())));
        }
        let beside = folder.join(name);
        let found = beside.to_str().filter(|_| kind.is_some() && beside.is_file()).unwrap_or(name);
        let options = ReadOptions { encoding: encoding.map(str::to_owned), ..Default::default() };
        let game = match kind {
            Some(kind) => Definition::reopen(found, kind, &options)?,
            None => Definition::new(found)?,
        };
        Ok(Some(self.params.iter().fold(game, |game, (key, value)| game.with_param(key, value))))
    }
}

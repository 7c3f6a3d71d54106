//! Scenario files: the options as TOML keys, and a timeline.

use std::fmt::Display;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Event, Given, Kind, Options, Spec};
use crate::Error;

const FORMAT_VERSION: u64 = 1;
const MAX_BYTES: u64 = 64 << 20;

/// A scenario's name and where its lines start, to say where something stands.
pub(super) struct Source {
    name: String,
    line_starts: Vec<usize>,
}

pub(super) type Value<'a> = Spanned<DeValue<'a>>;

impl Source {
    pub(super) fn place<T>(&self, item: &Spanned<T>) -> String {
        format!("{}:{}", self.name, self.line_starts.partition_point(|&start| start <= item.span().start))
    }

    pub(super) fn blame<T>(&self, item: &Spanned<T>, cause: impl Display) -> Error {
        Error::Input(format!("{}: {cause}", self.place(item)))
    }

    /// A single value as it would be typed on the command line.
    pub(super) fn text(&self, value: &Value) -> Result<String, Error> {
        match value.get_ref() {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Float(number) => Ok(number.as_str().to_owned()),
            DeValue::Boolean(flag) => Ok(flag.to_string()),
            DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
                .map(|number| number.to_string())
                .map_err(|_| self.blame(value, "that number is too large; put it in quotes")),
            DeValue::Datetime(_) => Err(self.blame(value, "write a time with its unit, such as \"90s\"")),
            DeValue::Array(_) | DeValue::Table(_) => Err(self.blame(value, "expected a single value here")),
        }
    }
}

/// The items of a list, or a single value as the only item.
pub(super) fn items<'v, 'a>(value: &'v Value<'a>) -> &'v [Value<'a>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |list| list)
}

impl Options {
    /// Reads a scenario file.
    pub fn from_scenario(path: &Path) -> Result<Self, Error> {
        if std::fs::metadata(path).map_err(Error::at(path))?.len() > MAX_BYTES {
            return Err(Error::Input(format!("{}: a scenario may be at most 64 MiB", path.display())));
        }
        let bytes = std::fs::read(path).map_err(Error::at(path))?;
        Self::parse_scenario(path, &encoding_rs::UTF_8.decode(&bytes).0)
    }

    /// Reads the text of a scenario. Paths in it are relative to `path`, which need not exist.
    pub fn parse_scenario(path: &Path, text: &str) -> Result<Self, Error> {
        let line_starts =
            [0].into_iter().chain(text.match_indices('\n').map(|(offset, _)| offset + 1)).collect();
        let source = Source { name: path.display().to_string(), line_starts };
        let table = DeTable::parse(text).map_err(|error| {
            source.blame(&Spanned::new(error.span().unwrap_or_default(), ()), error.message().trim_end())
        })?;
        if table.get_ref().is_empty() {
            let advice = "give it options such as `nodes = 100`, or an [[event]]";
            return Err(Error::Input(format!("{}: the scenario is empty; {advice}", source.name)));
        }
        check_version(&source, &table)?;
        let mut options = Self { scenario: Some(path.to_owned()), ..Self::default() };
        for (key, value) in table.get_ref() {
            match key.get_ref().to_lowercase().as_str() {
                "version" => {}
                "event" | "events" => {
                    for event in items(value) {
                        options.events.extend(Event::read(&source, event)?);
                    }
                }
                name if value.get_ref().is_table()
                    || items(value).iter().any(|it| it.get_ref().is_table()) =>
                {
                    let advice = "options stand at the top of the file, and the timeline under [[event]]";
                    return Err(source.blame(key, format!("`{name}` cannot be a table; {advice}")));
                }
                name => {
                    let spec = Spec::named(name).map_err(|cause| source.blame(key, cause))?;
                    if options.is_set(spec.name) {
                        return Err(source.blame(key, format!("`{}` is set twice; remove one", spec.name)));
                    }
                    for value in
                        if spec.kind == Kind::Repeated { items(value) } else { std::slice::from_ref(value) }
                    {
                        let mut text = source.text(value)?;
                        if spec.kind == Kind::Path {
                            text = path.with_file_name("").join(text).display().to_string();
                        }
                        options.add(Given { spec, text, place: Some(source.place(value)) })?;
                    }
                }
            }
        }
        Ok(options)
    }
}

/// A scenario that gives no version is of the first.
fn check_version(source: &Source, table: &Spanned<DeTable>) -> Result<(), Error> {
    let Some((_, value)) =
        table.get_ref().iter().find(|(key, _)| key.get_ref().eq_ignore_ascii_case("version"))
    else {
        return Ok(());
    };
    match source.text(value)?.parse::<f64>() {
        Ok(version) if version == FORMAT_VERSION as f64 => Ok(()),
        Ok(version) if version > FORMAT_VERSION as f64 => Err(source.blame(
            value,
            format!("this scenario is of version {version}, and this Hustings reads up to {FORMAT_VERSION}; upgrade it"),
        )),
        _ => Err(source.blame(value, format!("expected `version = {FORMAT_VERSION}`"))),
    }
}

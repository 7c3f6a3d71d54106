//! Users' text, on its way into a page.

use serde::Serialize;
use serde_json::Value;

const MOST_CHARACTERS: usize = 240;

/// JSON that cannot end the script element that holds it.
pub(crate) fn embedded(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a replay has only text for keys").replace('<', "\\u003c")
}

pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A message's fields for a person to read, without those that are absent.
pub(crate) fn describe(message: &Value) -> String {
    let nested = |value: &Value| match value {
        Value::Object(_) | Value::Array(_) => format!("({})", describe(value)),
        _ => describe(value),
    };
    let parts: Vec<_> = match message {
        Value::Null => return String::new(),
        Value::String(text) => return text.clone(),
        Value::Number(number) if number.is_f64() => {
            return (number.as_f64().unwrap_or_default() as f32).to_string();
        }
        Value::Bool(_) | Value::Number(_) => return message.to_string(),
        Value::Array(items) => items.iter().filter(|it| !it.is_null()).map(nested).collect(),
        Value::Object(fields) => {
            let present = fields.iter().filter(|(_, value)| !value.is_null());
            present.map(|(name, value)| format!("{name} {}", nested(value))).collect()
        }
    };
    parts.join(", ")
}

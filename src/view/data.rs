//! JSON and CSV.

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use crate::basics::text;

/// PowerShell decodes a program's output with the console's code page, which only ASCII survives.
const ASCII_ONLY: bool = cfg!(windows);

pub fn json(value: &impl Serialize) -> Result<String> {
    Ok(escaped(serde_json::to_string_pretty(value)?, ASCII_ONLY) + "\n")
}

fn escaped(json: String, ascii_only: bool) -> String {
    let needs_escape = |c: char| text::is_unsafe(c) || (ascii_only && !c.is_ascii());
    if !json.contains(needs_escape) {
        return json;
    }
    let mut out = String::with_capacity(json.len());
    for c in json.chars() {
        match needs_escape(c) {
            true => out.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
            false => out.push(c),
        }
    }
    out
}

/// The JSON keys named by `columns`, of each row. Excel needs the byte order mark to take it for UTF-8.
pub fn csv(columns: &[&str], rows: &[impl Serialize]) -> Result<String> {
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from("\u{feff}"));
    writer.write_record(columns)?;
    for row in rows {
        let row = serde_json::to_value(row)?;
        writer.write_record(columns.iter().map(|column| cell(&row[column])))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

fn cell(value: &Value) -> String {
    let Value::String(text) = value else {
        return if value.is_null() { String::new() } else { value.to_string() };
    };
    let text = text::clean(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn escapes_leave_the_value_as_it_was() {
        let source = "\"梅\u{9b}🍑\"";
        assert_eq!(escaped(source.into(), false), "\"梅\\u009b🍑\"");
        assert_eq!(escaped(source.into(), true), r#""\u6885\u009b\ud83c\udf51""#);
    }

    #[test]
    fn formulas_stay_text_and_numbers_stay_numbers() {
        let rows = [json!({"a": "=1+1", "b": -2}), json!({"a": " ＠x, y", "b": null})];
        assert_eq!(csv(&["a", "b"], &rows).unwrap(), "\u{feff}a,b\r\n'=1+1,-2\r\n\"' ＠x, y\",\r\n");
    }
}

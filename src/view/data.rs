//! JSON and CSV.

use serde::Serialize;
use serde_json::Value;

use crate::basics::text;
use crate::query::Masked;

/// PowerShell decodes a program's output with the console's code page, which only ASCII survives.
const ASCII_ONLY: bool = cfg!(windows);

/// The response as one JSON object.
pub fn json<T: Serialize>(response: &Masked<T>) -> String {
    let json = serde_json::to_string_pretty(&**response).expect("every response can be written as JSON");
    escaped(json, ASCII_ONLY) + "\n"
}

/// One row as a line of JSON Lines.
pub(super) fn json_line(row: &impl Serialize) -> String {
    escaped(serde_json::to_string(row).expect("every row can be written as JSON"), ASCII_ONLY) + "\n"
}

fn escaped(json: String, ascii_only: bool) -> String {
    let needs_escape = |c: char| text::is_unsafe(c) || (ascii_only && !c.is_ascii());
    if !json.contains(needs_escape) {
        return json;
    }
    let mut out = String::with_capacity(json.len());
    for c in json.chars() {
        if needs_escape(c) {
            out.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            out.push(c);
        }
    }
    out
}

/// The JSON keys named by `columns`, of each row. Excel needs the byte order mark to take it for UTF-8.
pub(super) fn csv(columns: &[&str], rows: &[impl Serialize]) -> String {
    format!("\u{feff}{}\r\n{}", columns.join(","), csv_lines(columns, rows))
}

/// The same without the header.
pub(super) fn csv_lines(columns: &[&str], rows: &[impl Serialize]) -> String {
    write_csv(columns, rows).expect("every response can be written to memory as CSV")
}

fn write_csv(columns: &[&str], rows: &[impl Serialize]) -> anyhow::Result<String> {
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    for row in rows {
        let row = serde_json::to_value(row)?;
        writer.write_record(columns.iter().map(|column| cell(&row[column])))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// A spreadsheet takes a cell that starts with a quote for text, whatever follows.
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
        assert_eq!(csv(&["a", "b"], &rows), "\u{feff}a,b\r\n'=1+1,-2\r\n\"' ＠x, y\",\r\n");
    }
}

//! The text of a cell's value and position.

use calamine::{DataRef, ExcelDateTime, ExcelDateTimeType};

use crate::MIN_INEXACT_INTEGER;

const SECONDS_PER_DAY: f64 = 86_400.0;

/// Returns the text of `value`. A date is in ISO 8601 form, without the time if that is midnight.
pub fn format_value(value: DataRef, is_1904: bool) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::String(text) | DataRef::DurationIso(text) => text,
        DataRef::SharedString(text) => text.into(),
        DataRef::Int(integer) => integer.to_string(),
        DataRef::Float(number) => format_number(number),
        DataRef::Bool(boolean) => boolean.to_string(),
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(date) => format_serial_date(date, is_1904),
        DataRef::DateTimeIso(text) => shorten_iso_date(&text).into(),
    }
}

/// A number that may have lost digits is written as Excel shows it, `1.79E+18`, so that it cannot pass for an id.
fn format_number(number: f64) -> String {
    if number.abs() < MIN_INEXACT_INTEGER {
        return number.to_string();
    }
    let text = format!("{number:E}");
    text.replace('E', if text.contains('.') { "E+" } else { ".0E+" })
}

fn format_serial_date(date: ExcelDateTime, is_1904: bool) -> String {
    let days = date.as_f64();
    if date.is_duration() || (0.0..1.0).contains(&days) {
        let seconds = (days.abs() * SECONDS_PER_DAY).round() as u64;
        let sign = if days < 0.0 { "-" } else { "" };
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    // A time is a fraction of a day, which may be slightly below the intended second. The offset rounds it.
    let rounded = ExcelDateTime::new(days + 0.5 / SECONDS_PER_DAY, ExcelDateTimeType::DateTime, is_1904);
    // A number with a date format may be far outside the calendar.
    match (days.abs() < 3e6).then(|| rounded.as_datetime()).flatten() {
        Some(datetime) => shorten_iso_date(&format!("{}T{}", datetime.date(), datetime.time())).into(),
        None => format_number(days),
    }
}

/// Removes the fraction of a second and a final `Z`, and then a time of midnight.
fn shorten_iso_date(text: &str) -> &str {
    let text = text.split(['.', 'Z']).next().unwrap_or(text);
    text.strip_suffix("T00:00:00").unwrap_or(text)
}

/// Returns a reference such as `AB12` for a zero-based row and column.
pub fn format_reference((row, column): (u32, u32)) -> String {
    let mut reference = (u64::from(row) + 1).to_string();
    for index in std::iter::successors(Some(column), |index| (index / 26).checked_sub(1)) {
        reference.insert(0, char::from(b'A' + (index % 26) as u8));
    }
    reference
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_references() {
        let references = [(0, 0), (11, 25), (0, 26), (0, 702), (1_048_575, 16_383)].map(format_reference);
        assert_eq!(references, ["A1", "Z12", "AA1", "AAA1", "XFD1048576"]);
    }

    #[test]
    fn formats_serial_dates() {
        let format = |days, is_1904| {
            format_serial_date(ExcelDateTime::new(days, ExcelDateTimeType::DateTime, is_1904), is_1904)
        };
        assert_eq!(format(36_526.0, false), "2000-01-01");
        assert_eq!(format(35_064.0, true), "2000-01-01");
        assert_eq!(format(36_526.999_999_99, false), "2000-01-02");
        assert_eq!(format(36_526.75, false), "2000-01-01T18:00:00");
        assert_eq!(format(0.5, false), "12:00:00");
        assert_eq!(format(-1e300, false), "-1.0E+300");
    }
}

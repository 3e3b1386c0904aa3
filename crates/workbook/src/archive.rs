//! What calamine does not report about the zip archive: its size, its calculation settings, and integers that
//! an `f64` cannot hold.

use std::collections::HashMap;
use std::io::{self, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::{Error, MIN_INEXACT_INTEGER};

/// calamine expands each style to hundreds of bytes, so a byte of the style sheet counts as this many.
const STYLE_BYTE_WEIGHT: u64 = 20;

/// The stored digits by cell reference and rounded value. They are `None` if two sheets disagree.
type LargeIntegers = HashMap<(String, u64), Option<String>>;

/// The XML is searched only on the first call of a method, which most workbooks never cause.
pub struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    requests_recalculation: Option<bool>,
    large_integers: Option<LargeIntegers>,
}

impl<'a> Archive<'a> {
    /// Opens `bytes`, unless they decompress to more than `max_bytes`.
    pub fn open(bytes: &'a [u8], max_bytes: u64) -> Result<Self, Error> {
        let mut zip = ZipArchive::new(Cursor::new(bytes))?;
        let mut remaining_bytes = max_bytes;
        for index in 0..zip.len() {
            let part = zip.by_index(index)?;
            let weight = if has_suffix(part.name_raw(), "styles.xml") { STYLE_BYTE_WEIGHT } else { 1 };
            let max_size = remaining_bytes / weight;
            // The declared size may be false, so the part is also decompressed.
            let declared_size = part.size();
            if declared_size > max_size {
                return Err(Error::TooManyBytes);
            }
            if io::copy(&mut part.take(declared_size + 1), &mut io::sink())? > declared_size {
                return Err(Error::Malformed("a part is larger than its declared size".into()));
            }
            remaining_bytes -= weight * declared_size;
        }
        Ok(Self { zip, requests_recalculation: None, large_integers: None })
    }

    /// Returns whether the workbook has `<calcPr fullCalcOnLoad="1"/>`, which marks its results as stale.
    pub fn requests_recalculation(&mut self) -> Result<bool, Error> {
        if let Some(is_requested) = self.requests_recalculation {
            return Ok(is_requested);
        }
        let mut is_requested = false;
        self.visit_events("workbook.xml", |event| {
            if let Event::Start(tag) | Event::Empty(tag) = event {
                is_requested |=
                    matches!(get_attribute(&tag, "fullCalcOnLoad").as_deref(), Some("1" | "true"));
            }
        })?;
        Ok(*self.requests_recalculation.insert(is_requested))
    }

    /// Returns the digits of the cell at `reference`, whose rounded value is `number`, if the file has them all.
    pub fn find_large_integer(&mut self, reference: String, number: f64) -> Result<Option<String>, Error> {
        let integers = match self.large_integers.take() {
            Some(integers) => integers,
            None => self.collect_large_integers()?,
        };
        Ok(self.large_integers.insert(integers).get(&(reference, number.to_bits())).cloned().flatten())
    }

    fn collect_large_integers(&mut self) -> Result<LargeIntegers, Error> {
        let mut integers = LargeIntegers::new();
        let mut cell_reference = None;
        self.visit_events(".xml", |event| match event {
            Event::Start(tag) if tag.local_name().as_ref() == "c" => {
                cell_reference = get_attribute(&tag, "r")
            }
            Event::Text(text) => {
                let text = text.xml10_content();
                let digits = text.trim();
                if let Ok(integer) = digits.parse::<i128>()
                    && (integer as f64).abs() >= MIN_INEXACT_INTEGER
                    && let Some(reference) = cell_reference.take()
                {
                    integers
                        .entry((reference, (integer as f64).to_bits()))
                        .and_modify(|other| drop(other.take_if(|other| other != digits)))
                        .or_insert_with(|| Some(digits.into()));
                }
            }
            _ => {}
        })?;
        Ok(integers)
    }

    /// Calls `visit` for each XML event of the parts whose names end in `suffix`.
    fn visit_events(&mut self, suffix: &str, mut visit: impl FnMut(Event)) -> Result<(), Error> {
        let mut buffer = Vec::new();
        for index in 0..self.zip.len() {
            let part = self.zip.by_index(index)?;
            if !has_suffix(part.name_raw(), suffix) {
                continue;
            }
            let mut reader = quick_xml::Reader::from_reader(BufReader::new(part));
            // A syntax error is calamine's to report, if it reads that part at all.
            while let Ok(event) = reader.read_event_into(&mut buffer)
                && event != Event::Eof
            {
                visit(event);
                buffer.clear();
            }
        }
        Ok(())
    }
}

fn has_suffix(part_name: &[u8], suffix: &str) -> bool {
    part_name.to_ascii_lowercase().ends_with(suffix.as_bytes())
}

fn get_attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.value.to_string())
}

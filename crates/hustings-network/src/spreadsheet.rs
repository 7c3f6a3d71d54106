//! What spreadsheets do to CSV files: they run text as formulas, and save failed formulas as text.

use std::borrow::Cow;

const ERRORS: [&str; 7] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];

/// The failed formula that `text` starts with.
pub(crate) fn leading_error(text: &str) -> Option<&'static str> {
    ERRORS.into_iter().find(|error| text.starts_with(error))
}

/// Leading apostrophes are looked past, so that guarding can always be undone.
fn is_risky(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// `text` as a CSV cell that a spreadsheet will not run as a formula.
pub fn guard(text: &str) -> Cow<'_, str> {
    if is_risky(text) { format!("'{text}").into() } else { text.into() }
}

#[inline]
pub(crate) fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_risky(text)).unwrap_or(cell)
}

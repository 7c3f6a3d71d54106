//! Routes and value series.

use super::text::{Text, position};
use super::{Error, Route, Series, Version};

pub(super) fn route(text: &Text, version: Version) -> Result<Route, Error> {
    let mut lines = text.lines().skip(3).filter(|line| !line.text.is_empty());
    let empty =
        || Error::in_file(text.path, "this route has no places; add rows of wait, longitude, latitude");
    let repeat = lines.next().ok_or_else(empty)?.flag()?;
    let passes = lines.next().ok_or_else(empty)?.count()?;
    let rows = lines.map(|line| {
        let [wait, lon, lat] =
            line.take(&mut line.text.split_whitespace(), ["wait", "longitude", "latitude"])?;
        Ok((wait.amount()?, position(lon, lat)?))
    });
    let mut rows = rows.collect::<Result<Vec<_>, Error>>()?;
    // Some routes of version 2 count from the start, not from the previous row.
    if version.major < 3 && rows.len() > 2 && rows.is_sorted_by(|a, b| a.0 < b.0) {
        (1..rows.len()).rev().for_each(|row| rows[row].0 -= rows[row - 1].0);
    }
    if rows.is_empty() { Err(empty()) } else { Ok(Route { repeat, passes, rows }) }
}

pub(super) fn series(text: &Text) -> Result<Series, Error> {
    let rows = text.lines().skip(1).filter(|line| !line.text.is_empty()).map(|line| {
        let [wait, value] = line.take(&mut line.text.split_whitespace(), ["wait", "value"])?;
        Ok((wait.amount()?, value.any_real()?))
    });
    let rows = rows.collect::<Result<Vec<_>, Error>>()?;
    if rows.is_empty() {
        return Err(Error::in_file(
            text.path,
            "it has no values; add rows of wait and value below its title",
        ));
    }
    Ok(Series { rows })
}

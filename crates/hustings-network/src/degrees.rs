//! Telling degrees from metres under headings that state no unit, as in a GIS export's `X,Y`.

/// Nearer the origin than this, coordinates are more likely a unit square than the Gulf of Guinea.
const LEAST_OFFSET: f64 = 2.0;

/// What bare coordinates seem to measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Likeness {
    Metres,
    Either,
    /// As metres, the nodes would share one square metre, and be surveyed to a tenth of a millimetre.
    Degrees,
}

/// Degrees fit on the globe, lie in a patch away from the origin, and have many decimals.
pub(crate) fn likeness(points: &[[f64; 3]]) -> Likeness {
    if !(0..2).any(|longitude| fit_the_globe(points, longitude)) {
        return Likeness::Metres;
    }
    let along = |axis: usize| points.iter().map(move |point| point[axis]);
    let bounds =
        [0, 1].map(|axis| (along(axis).fold(f64::MAX, f64::min), along(axis).fold(f64::MIN, f64::max)));
    let is_offset = bounds.iter().any(|&(least, most)| least.max(-most) >= (most - least).max(LEAST_OFFSET));
    let extent = bounds.iter().map(|(least, most)| most - least).fold(0.0, f64::max);
    if !is_offset || extent == 0.0 {
        return Likeness::Metres;
    }
    let is_finer_than_millimetres = |value: &f64| (value * 1e3 - (value * 1e3).round()).abs() > 1e-6;
    let is_fine = along(0).chain(along(1)).filter(is_finer_than_millimetres).count() >= points.len();
    match (extent < 1.0, is_fine) {
        (true, true) => Likeness::Degrees,
        (false, false) => Likeness::Metres,
        _ => Likeness::Either,
    }
}

/// Whether the points can be degrees with their longitude on this axis.
pub(crate) fn fit_the_globe(points: &[[f64; 3]], longitude: usize) -> bool {
    points.iter().all(|point| point[longitude].abs() <= 180.0 && point[1 - longitude].abs() <= 90.0)
}

//! What a column's name says about its content.

use crate::error::{Error, listed, quoted};

/// The part that a column can play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    X,
    Y,
    Z,
    Longitude,
    Latitude,
    /// Both coordinates in one cell.
    Point,
    /// Both coordinates in one cell, longitude first.
    LonLat,
    From,
    To,
    Delivery,
    Rssi,
    Directed,
    Channel,
    Time,
}

/// Words that say nothing about which part a column plays.
const FILLERS: &[&str] = &[
    "pos",
    "position",
    "loc",
    "location",
    "coord",
    "coords",
    "coordinate",
    "coordinates",
    "point",
    "geo",
    "gps",
    "wgs84",
    "utm",
    "dd",
    "decimal",
    "node",
    "mote",
    "sensor",
    "id",
    "mean",
    "avg",
    "link",
    "dbm",
    "2d",
];

const NOT_IDS: &[&str] =
    &["valid", "grid", "humid", "paid", "centroid", "ellipsoid", "liquid", "fluid", "solid", "hybrid"];

const LENGTH_UNITS: &[(&[&str], f64)] = &[
    (&["m", "metre", "metres", "meter", "meters"], 1.0),
    (&["km", "kilometres", "kilometers"], 1000.0),
    (&["cm", "centimetres", "centimeters"], 0.01),
    (&["mm", "millimetres", "millimeters"], 0.001),
    (&["inch", "inches"], 0.0254),
    (&["ft", "feet"], 0.3048),
    (&["yd", "yards"], 0.9144),
    (&["mi", "miles"], 1609.344),
];
const DEGREES: &[&str] = &["deg", "degree", "degrees", "°"];
const PERCENT: &[&str] = &["%", "percent", "pct", "percentage"];

pub(crate) fn role(name: &str) -> Option<Role> {
    let is_unit =
        |word: &str| metres_per(word).is_some() || DEGREES.contains(&word) || PERCENT.contains(&word);
    let mut words = words(without_brackets(name));
    let is_point = words.last().is_some_and(|last| {
        matches!(&**last, "location" | "position" | "coordinates" | "coords" | "point" | "2d" | "gps")
    });
    words.retain(|word| !FILLERS.contains(&word.as_str()) && !is_unit(word));
    let in_degrees = || has_word(name, DEGREES);
    Some(match words.concat().as_str() {
        "x" if in_degrees() => Role::Longitude,
        "y" if in_degrees() => Role::Latitude,
        "x" | "easting" | "east" | "posx" | "xpos" | "xcoord" | "coordx" | "xposition" | "xlocation" => {
            Role::X
        }
        "y" | "northing" | "north" | "posy" | "ypos" | "ycoord" | "coordy" | "yposition" | "ylocation" => {
            Role::Y
        }
        "z" | "posz" | "zpos" | "zcoord" | "coordz" | "zposition" | "zlocation" => Role::Z,
        "lon" | "lng" | "long" | "longitude" => Role::Longitude,
        "lat" | "latitude" => Role::Latitude,
        "" if is_point => Role::Point,
        "wkt" | "geom" | "thegeom" | "geometry" | "geopoint" | "geolocation" => Role::Point,
        "latlon" | "latlng" | "latlong" | "latitudelongitude" => Role::Point,
        "lonlat" | "lnglat" | "longlat" | "longitudelatitude" => Role::LonLat,
        "from" | "fromnodeid" | "src" | "source" | "sender" | "tx" | "u" | "node1" | "id1" | "a" => {
            Role::From
        }
        "to" | "tonodeid" | "dst" | "dest" | "destination" | "target" | "receiver" | "rx" | "v" | "node2"
        | "id2" | "b" => Role::To,
        "delivery"
        | "deliveryratio"
        | "deliveryrate"
        | "packetdeliveryratio"
        | "pdr"
        | "prr"
        | "probability"
        | "successratio" => Role::Delivery,
        "rssi" | "rss" => Role::Rssi,
        "directed" | "type" => Role::Directed,
        "channel" => Role::Channel,
        "datetime" => Role::Time,
        _ => return None,
    })
}

/// How likely a column is to hold ids, 0 being the likeliest.
pub(crate) fn id_rank(name: &str) -> Option<u8> {
    let words = words(without_brackets(name));
    match words.concat().as_str() {
        "id" => Some(0),
        "nodeid" | "moteid" | "sensorid" | "deviceid" | "identifier" => Some(1),
        "node" | "mote" | "sensor" | "device" | "mac" | "macaddress" | "eui" | "eui64" | "deveui" => Some(2),
        joined if joined.ends_with("id") && !NOT_IDS.iter().any(|word| joined.ends_with(word)) => Some(3),
        _ if words.iter().any(|word| word == "id") => Some(3),
        "name" | "label" | "nodename" | "sensorname" | "station" => Some(4),
        _ => None,
    }
}

/// The metres in the unit of length that `name` states.
pub(crate) fn length_unit(name: &str) -> Option<f64> {
    // Only alone in brackets is `in` a unit.
    let name = name.replace("(in)", " inch").replace("[in]", " inch");
    words(&name).iter().find_map(|word| metres_per(word))
}

pub(crate) fn is_percentage(name: &str) -> bool {
    has_word(name, PERCENT)
}

pub(crate) fn same_name(a: &str, b: &str) -> bool {
    a.trim().chars().flat_map(char::to_lowercase).eq(b.trim().chars().flat_map(char::to_lowercase))
}

/// The column that the value of `option` means: a name, or a number from 1.
pub(crate) fn find_column(names: &[impl AsRef<str>], wanted: &str, option: &str) -> Result<usize, Error> {
    let named = |matches: &dyn Fn(&str) -> bool| names.iter().position(|name| matches(name.as_ref()));
    named(&|name| name == wanted)
        .or_else(|| named(&|name| same_name(name, wanted)))
        .or_else(|| wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < names.len()))
        .ok_or_else(|| {
            Error::new(format!(
                "there is no column {} for {option}; the columns are {}",
                quoted(wanted),
                listed(names)
            ))
        })
}

fn metres_per(word: &str) -> Option<f64> {
    LENGTH_UNITS.iter().find(|(spellings, _)| spellings.contains(&word)).map(|&(_, metres)| metres)
}

fn has_word(name: &str, wanted: &[&str]) -> bool {
    words(name).iter().any(|word| wanted.contains(&word.as_str()))
}

fn without_brackets(name: &str) -> &str {
    name.split(['(', '[']).next().unwrap_or(name)
}

/// The lower-case words of a name, split at punctuation and where a capital follows a small letter.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in name.replace("dBm", "dbm").chars() {
        let is_symbol = matches!(c, '%' | '°');
        if is_symbol || (c.is_uppercase() && previous.is_lowercase()) {
            spaced.push(' ');
        }
        spaced.extend(if c.is_alphanumeric() || is_symbol { c } else { ' ' }.to_lowercase());
        previous = c;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

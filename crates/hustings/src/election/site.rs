//! From options to a network and its links.

use std::sync::Arc;

use hustings_cupcarbon::geometry::Geometry;
use hustings_cupcarbon::project::Project;
use hustings_network::{Network, ReadOptions, Shape};
use hustings_sim::{LinkModel, Propagation, Site};

use crate::{Error, Options};

pub(crate) const DEFAULT_RANGE: f64 = 100.0;

pub(crate) fn network(options: &Options) -> Result<Network, Error> {
    let given = &options.values;
    let links = ReadOptions { directed: given.directed, channel: given.channel, ..ReadOptions::default() };
    let network = match &given.network {
        None => Network::generate(
            given.shape.unwrap_or(Shape::Field),
            given.nodes.unwrap_or(1_000),
            options.seed(),
        )?,
        Some(path) if !options.memory.holds(path) && Project::is_named_by(path) => {
            let project = Project::open_layout(path)?;
            let geometry = if given.true_metres { Geometry::true_metres() } else { project.geometry() };
            project.network(geometry, given.range)?
        }
        Some(path) => {
            let columns = ReadOptions {
                id: given.id_column.clone(),
                x: given.x_column.clone(),
                y: given.y_column.clone(),
                z: given.z_column.clone(),
                lon: given.lon_column.clone(),
                lat: given.lat_column.clone(),
                ..if given.links.is_some() { ReadOptions::default() } else { links.clone() }
            };
            options.read_network(path, &columns)?
        }
    };
    match &given.links {
        Some(path) if given.network.is_none() => Ok(options.read_network(path, &links)?),
        Some(path) => Ok(network.with_links_of(&options.read_network(path, &links)?)?),
        None => Ok(network),
    }
}

pub(crate) fn link(network: Arc<Network>, options: &Options) -> Result<Site, Error> {
    let given = &options.values;
    let tuned = given.exponent.is_some() || given.shadowing.is_some();
    let propagation = match given.propagation {
        Some(false)
            if tuned && !["exponent", "shadowing"].iter().all(|it| options.overrides("propagation", it)) =>
        {
            return Err(options.blame(
                "propagation",
                0,
                "a disc has no exponent or shadowing; use log-distance",
            ));
        }
        fades if fades.unwrap_or(tuned) => Propagation::LogDistance {
            exponent: given.exponent.unwrap_or(3.0),
            shadowing_db: given.shadowing.unwrap_or(4.0),
        },
        _ => Propagation::Disc,
    };
    let range = given.range.or(network.range()).unwrap_or(DEFAULT_RANGE);
    let model = LinkModel { range, propagation, one_way: given.one_way.unwrap_or(0.0) };
    Ok(Site::new(network, model, options.seed())?)
}

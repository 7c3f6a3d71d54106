//! The combinations of a grid's lists, numbered.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use hustings_sim::Time;
use serde_json::Value as Cell;
use toml::de::DeValue;

use super::grid::{Grid, List};
use super::scenario::{Scenario, Value, items};
use super::{Event, Given, Kind, OPTIONS, Options, Spec, values};
use crate::{Algorithm, Error, Memory};

const MAX_COMBINATIONS: usize = 1_000_000;

/// The keys of an event that hold one number, so that a list there is one to sweep, and their like among options.
const EVENT_NUMBERS: [(&str, &str); 5] =
    [("at", "TIME"), ("x", "VALUE"), ("y", "VALUE"), ("radius", "METRES"), ("value", "VALUE")];

/// One thing that is set, and the values that it takes.
#[derive(Debug)]
pub(crate) struct Axis {
    /// The name of its column, which ends in its unit.
    pub(crate) name: String,
    /// Each value, as a number in that unit if it is one.
    pub(crate) cells: Vec<Cell>,
    /// Whether the network or its links depend on it.
    pub(crate) shapes_site: bool,
    /// Empty for a number in the timeline.
    givens: Vec<Given>,
    /// How many combinations in a row share one of its values.
    stride: usize,
}

impl Axis {
    /// Which of its values a combination has.
    pub(crate) fn choice(&self, combination: usize) -> usize {
        combination / self.stride % self.cells.len()
    }

    /// The value that a combination has.
    pub(crate) fn cell(&self, combination: usize) -> &Cell {
        &self.cells[self.choice(combination)]
    }

    /// The combination that differs from this one only in having `choice` here.
    pub(crate) fn with_choice(&self, combination: usize, choice: usize) -> usize {
        combination - self.choice(combination) * self.stride + choice * self.stride
    }

    /// The value that `name` stands for: as it is shown, or as a path.
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        let is_shown = |cell: &Cell| cell.as_str().is_some_and(|it| it.eq_ignore_ascii_case(name.trim()));
        let is_typed = |given: &Given| {
            Path::new(&given.text).ends_with(name)
                || Path::new(&given.text).file_stem().is_some_and(|it| it == name)
        };
        self.cells.iter().position(is_shown).or_else(|| self.givens.iter().position(is_typed))
    }

    fn of(name: &str, givens: Vec<Given>) -> Result<Self, Error> {
        let spec = givens[0].spec;
        let mut cells: Vec<Cell> = Vec::new();
        let mut seen = BTreeSet::new();
        let names =
            if spec.kind == Kind::Path || name == "algorithm" { short_names(&givens) } else { Vec::new() };
        for (nth, given) in givens.iter().enumerate() {
            Options::default().add(given.clone())?;
            let cell = match given.spec.kind {
                Kind::Path => names[nth].as_str().into(),
                Kind::Flag => values::flag(&given.text).ok().into(),
                _ => cell(given.spec.placeholder, &given.text),
            };
            if !seen.insert(cell.to_string()) {
                return Err(given.blame("this value is listed twice; remove one"));
            }
            cells.push(cell);
        }
        let name = if name == "links" {
            "links_file".to_owned()
        } else {
            format!("{name}{}", unit(spec.placeholder))
        };
        Ok(Self { name, cells, shapes_site: spec.shapes_site(), givens, stride: 1 })
    }
}

fn unit(placeholder: &str) -> &'static str {
    match placeholder {
        "TIME" => "_s",
        "METRES" => "_m",
        "DB" => "_db",
        "JOULES" => "_j",
        _ => "",
    }
}

fn cell(placeholder: &str, text: &str) -> Cell {
    let number = match placeholder {
        "TIME" => text.parse().ok().map(|time: Time| time.seconds().into()),
        "METRES" => values::metres(text).ok().map(Cell::from),
        "P" => values::share(text).ok().map(Cell::from),
        "NAME" => Some(text.trim().to_lowercase().into()),
        "ID" | "KEY" | "COLUMN" => None,
        _ => values::whole(0, u64::MAX)(text).map(Cell::from).or(values::finite(text).map(Cell::from)).ok(),
    };
    number.unwrap_or_else(|| text.trim().into())
}

/// The shortest end of each path that tells it from the others, so that rows do not depend on the working folder.
fn short_names(paths: &[Given]) -> Vec<String> {
    let parts = |given: &Given| -> Vec<String> {
        let whole = std::path::absolute(&given.text).unwrap_or_else(|_| given.text.as_str().into());
        whole.iter().map(|part| part.to_string_lossy().into_owned()).collect()
    };
    let (paths, mut sharers) = (paths.iter().map(parts).collect::<Vec<_>>(), BTreeMap::new());
    for path in paths.iter().collect::<BTreeSet<_>>() {
        (0..path.len()).for_each(|start| *sharers.entry(&path[start..]).or_insert(0) += 1);
    }
    let short = |path: &Vec<String>| {
        path[(0..path.len()).rfind(|&start| sharers[&path[start..]] == 1).unwrap_or(0)..].join("/")
    };
    paths.iter().map(short).collect()
}

/// A grid, checked. Combinations that share a network are next to each other.
#[derive(Debug)]
pub(crate) struct Axes {
    pub(crate) all: Vec<Axis>,
    pub(crate) combinations: usize,
    /// The seeds that were listed.
    pub(crate) seeds: Vec<u64>,
    /// One for each combination of the timeline's own lists, which are the last axes.
    timelines: Vec<Vec<Event>>,
    memory: Memory,
}

impl Axes {
    pub(crate) fn new(grid: &Grid) -> Result<Self, Error> {
        let mut lists = grid.lists.iter().map(givens).collect::<Result<Vec<_>, _>>()?;
        let is_contender = |list: &mut Vec<Given>| list[0].spec.names_contender();
        let contenders: Vec<_> = lists.extract_if(.., is_contender).flatten().collect();
        lists.sort_by_key(|list| OPTIONS.iter().position(|spec| spec.name == list[0].spec.name));
        let (mut all, mut seeds, mut mentions) = (Vec::new(), Vec::new(), Vec::new());
        for list in lists {
            let name = list[0].spec.name;
            mentions.push(name);
            match mentions.iter().filter(|&&other| other == name).count() {
                _ if name == "seed" => {
                    seeds = Axis::of(name, list)?.cells.iter().filter_map(Cell::as_u64).collect()
                }
                1 => all.push(Axis::of(name, list)?),
                nth => all.push(Axis::of(&format!("{name}_{nth}"), list)?),
            }
        }
        all.sort_by_key(|axis| !axis.shapes_site);
        if !contenders.is_empty() {
            all.push(Axis::of("algorithm", contenders)?);
        }
        let scenario = grid.scenario.as_ref().map(|(path, text)| Scenario::parse(path, text)).transpose()?;
        let first_of_timeline = all.len();
        if let Some(scenario) = &scenario {
            visit_lists(&mut scenario.events.clone(), &mut |name, placeholder, list| {
                let cells =
                    items(list).iter().map(|item| Ok(cell(placeholder, &scenario.source.text(item)?)));
                let cells = cells.collect::<Result<Vec<_>, Error>>()?;
                if cells.is_empty() {
                    return Err(scenario.source.blame(list, "this list is empty; give it a value"));
                }
                all.push(Axis { name, cells, shapes_site: false, givens: Vec::new(), stride: 1 });
                Ok(())
            })?;
        }
        let mut combinations = 1_usize;
        for axis in all.iter_mut().rev() {
            axis.stride = combinations;
            combinations = combinations.saturating_mul(axis.cells.len());
        }
        if combinations > MAX_COMBINATIONS {
            return Err(Error::Input(
                "these lists make over a million combinations, which is the limit; shorten them".to_owned(),
            ));
        }
        let timelines = match &scenario {
            Some(scenario) => timelines(scenario, &all[first_of_timeline..])?,
            None => vec![Vec::new()],
        };
        Ok(Self { all, combinations, seeds, timelines, memory: grid.memory.clone() })
    }

    /// The algorithms and scripts, if any is named.
    pub(crate) fn contenders(&self) -> Option<&Axis> {
        self.all.iter().find(|axis| axis.name == "algorithm")
    }

    /// Whether the totals of runs cannot be compared, as a contender that never rests chooses its own end.
    pub(crate) fn has_unequal_runs(&self) -> bool {
        let never_rests =
            |cell: &Cell| [Algorithm::Vigil, Algorithm::Ftsp].iter().any(|it| *cell == it.to_string());
        self.contenders().is_some_and(|axis| axis.cells.len() > 1 && axis.cells.iter().any(never_rests))
            && self.all.iter().all(|axis| axis.name != "until_s")
    }

    pub(crate) fn options(&self, combination: usize, seed: u64) -> Result<Options, Error> {
        let events = self.timelines[combination % self.timelines.len()].clone();
        let mut options = Options { events, memory: self.memory.clone(), ..Options::default() };
        for axis in self.all.iter().filter(|axis| !axis.givens.is_empty()) {
            options.add(axis.givens[axis.choice(combination)].clone())?;
        }
        options.set("seed", &seed.to_string())?;
        Ok(options)
    }

    /// The paths among the values, which may be changed without changing a row.
    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let givens = self.all.iter_mut().flat_map(|axis| &mut axis.givens);
        givens.filter(|given| is_on_disk(given, &self.memory)).map(|given| &mut given.text)
    }

    /// The same, each with whether it is a script's.
    pub(crate) fn paths(&self) -> impl Iterator<Item = (&Path, bool)> {
        let givens = self.all.iter().flat_map(|axis| &axis.givens);
        givens
            .filter(|given| is_on_disk(given, &self.memory))
            .map(|it| (Path::new(&it.text), it.spec.name == "script"))
    }
}

fn is_on_disk(given: &Given, memory: &Memory) -> bool {
    given.spec.kind == Kind::Path && !memory.holds(&given.text)
}

fn givens(List { name, texts, place }: &List) -> Result<Vec<Given>, Error> {
    let spec = Spec::named(name).map_err(Error::Input)?;
    let given = |text: &str| Given { spec, text: text.to_owned(), place: place.clone() };
    if texts.is_empty() {
        return Err(given("[]").blame("this list is empty; give it a value"));
    }
    Ok(texts.iter().map(|text| given(text)).collect())
}

type Visitor<'v> = &'v mut dyn FnMut(String, &str, &mut Value) -> Result<(), Error>;

/// Calls `visitor` on each list that stands for a number, with its column's name and its placeholder.
fn visit_lists(events: &mut [Value], visitor: Visitor) -> Result<(), Error> {
    fn visit(name: &str, value: &mut Value, visitor: Visitor) -> Result<(), Error> {
        match value.get_mut() {
            DeValue::Array(list) => (1..)
                .zip(list.iter_mut())
                .try_for_each(|(nth, item)| visit(&format!("{name}{nth}"), item, visitor)),
            DeValue::Table(table) => table.iter_mut().try_for_each(|(key, value)| {
                let key = key.get_ref().to_lowercase();
                match EVENT_NUMBERS.iter().find(|(number, _)| *number == key && value.get_ref().is_array()) {
                    Some((_, placeholder)) => {
                        visitor(format!("{name}_{key}{}", unit(placeholder)), placeholder, value)
                    }
                    None => visit(&format!("{name}_{key}"), value, visitor),
                }
            }),
            _ => Ok(()),
        }
    }
    (1..).zip(events).try_for_each(|(nth, event)| visit(&format!("event{nth}"), event, visitor))
}

fn timelines(scenario: &Scenario, axes: &[Axis]) -> Result<Vec<Vec<Event>>, Error> {
    let timeline = |combination| {
        let (mut events, mut choices) =
            (scenario.events.clone(), axes.iter().map(|axis| axis.choice(combination)));
        visit_lists(&mut events, &mut |_, _, list| {
            *list = items(list)[choices.next().unwrap_or(0)].clone();
            Ok(())
        })?;
        scenario.timeline(&events)
    };
    (0..axes.iter().map(|axis| axis.cells.len()).product()).map(timeline).collect()
}

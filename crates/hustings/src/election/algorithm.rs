//! The built-in protocols, by name.

use std::fmt;

/// The built-in protocols.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is the protocol of that name")]
pub enum Algorithm {
    #[default]
    Vigil,
    MinFind,
    Dotro,
    Brogo,
    Ftsp,
    Wbs,
    Flooding,
    Flf,
    Lmf,
}

impl Algorithm {
    /// Each with its name as an option.
    pub const ALL: &[(&str, Self)] = &[
        ("vigil", Self::Vigil),
        ("minfind", Self::MinFind),
        ("dotro", Self::Dotro),
        ("brogo", Self::Brogo),
        ("ftsp", Self::Ftsp),
        ("wbs", Self::Wbs),
        ("flooding", Self::Flooding),
        ("flf", Self::Flf),
        ("lmf", Self::Lmf),
    ];

    /// The options that only some algorithms read.
    pub(super) fn own_options(self) -> &'static [&'static str] {
        match self {
            Self::Vigil => &["failover", "partition", "dead_band"],
            Self::MinFind => &["as_printed", "jitter", "tmax", "wt"],
            Self::Dotro => &["as_printed", "jitter", "wt1", "wt2"],
            Self::Brogo => &["as_printed", "jitter", "wt", "root_wt", "root"],
            Self::Ftsp => &["period"],
            Self::Wbs => &["span"],
            Self::Flooding | Self::Flf => &["as_printed", "jitter", "root"],
            Self::Lmf => &["as_printed", "jitter", "wt"],
        }
    }

    /// The algorithms' options that `chosen` does not read. A script, which is None, reads none.
    pub(super) fn ignored_options(chosen: Option<Self>) -> impl Iterator<Item = &'static str> {
        let is_anothers = |name: &&str| Self::ALL.iter().any(|(_, other)| other.own_options().contains(name));
        let names = crate::OPTIONS.iter().map(|spec| spec.name);
        names.filter(is_anothers).filter(move |name| chosen.is_none_or(|it| !it.own_options().contains(name)))
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::ALL.iter().find(|(_, algorithm)| algorithm == self).map_or("", |(name, _)| name))
    }
}

//! The built-in elections as one protocol, so that the walk is compiled once for all of them.

use hustings_core::protocols::boundary::Nested;
use hustings_core::protocols::{Brogo, Dotro, Ftsp, MinFind, Vigil, Wbs};
use hustings_core::{Effects, Goal, Identity, NodeId, Protocol, Score, Status, Timer};
use serde::Serialize;

use crate::election::Configured;

/// A node is started from the run's settings, and hears only nodes that were too.
const ONE_ELECTION: &str = "all nodes of a run hold the same election";

macro_rules! any_election {
    ($($name:ident),*) => {
        pub(super) enum AnyElection { $($name($name),)* }

        #[derive(Clone, Copy, Debug)]
        pub(super) enum Config { $($name(<$name as Protocol>::Config),)* }

        /// Untagged, so that it takes as many bytes on the air as the election's own.
        #[derive(Clone, Serialize)]
        #[serde(untagged)]
        pub(super) enum Message { $($name(<$name as Protocol>::Message),)* }

        impl Config {
            /// None for a script or a building block.
            pub(super) fn of(protocol: &Configured) -> Option<Self> {
                match protocol {
                    $(Configured::$name(config) => Some(Self::$name(*config)),)*
                    _ => None,
                }
            }
        }

        impl Protocol for AnyElection {
            type Config = Config;
            type Message = Message;
            const TIMERS: u8 = {
                let mut most = 0;
                $(if $name::TIMERS > most { most = $name::TIMERS; })*
                most
            };

            fn start(config: &Config, me: &Identity, out: &mut impl Effects<Message>) -> Self {
                match config {
                    $(Config::$name(config) => {
                        Self::$name($name::start(config, me, &mut Nested::new(out, Message::$name, 0)))
                    })*
                }
            }

            fn on_message(&mut self, config: &Config, from: NodeId, message: &Message, out: &mut impl Effects<Message>) {
                match (self, config, message) {
                    $((Self::$name(node), Config::$name(config), Message::$name(message)) => {
                        node.on_message(config, from, message, &mut Nested::new(out, Message::$name, 0));
                    })*
                    _ => unreachable!("{ONE_ELECTION}"),
                }
            }

            fn on_timer(&mut self, config: &Config, timer: Timer, out: &mut impl Effects<Message>) {
                match (self, config) {
                    $((Self::$name(node), Config::$name(config)) => {
                        node.on_timer(config, timer, &mut Nested::new(out, Message::$name, 0));
                    })*
                    _ => unreachable!("{ONE_ELECTION}"),
                }
            }

            fn on_score(&mut self, config: &Config, score: Score, out: &mut impl Effects<Message>) {
                match (self, config) {
                    $((Self::$name(node), Config::$name(config)) => {
                        node.on_score(config, score, &mut Nested::new(out, Message::$name, 0));
                    })*
                    _ => unreachable!("{ONE_ELECTION}"),
                }
            }

            fn status(&self) -> Status {
                match self { $(Self::$name(node) => node.status(),)* }
            }

            fn goal(config: &Config) -> Goal {
                match config { $(Config::$name(config) => $name::goal(config),)* }
            }
        }
    };
}

any_election!(Vigil, MinFind, Dotro, Brogo, Ftsp, Wbs);

//! When a node sends what it knows, and when it leaves that to its neighbours.

use super::{CONFIRM, Config, Frames, Message, News, Out, Role, SPEAK, Vigil};

/// A node stays silent for at most this many beats in a row, for it may be the only bridge to somewhere.
const MOST_SILENT_BEATS: u8 = 3;
/// How often a node repeats a flood that no other neighbour seems to have got.
const REPEATS: u8 = 3;
/// A node that hears this many other copies of a beat has no need to repeat the next.
const CROWD: u8 = 3;

/// After power-on, the chance of having had a turn doubles this many times, once in each step.
const OPENING_STEPS: u16 = 9;
const OPENING_STEP: u16 = 100;
/// A longer turn lets more nodes hear that they need not speak; a shorter one is quicker.
const TURN: Frames = [0, 28];
/// The leader answers first, as its answer is the best.
const LEADERS_TURN: Frames = [0, 2];
const SECOND_TURN: Frames = [32, 64];
/// After the next hop's second turn.
const REPEAT: Frames = [70, 90];
/// After the floods of an election have settled.
const CONFIRMATION: Frames = [375, 1_500];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Turn {
    None,
    /// To pass on something new, unless this many others do.
    Relay {
        unless: u8,
    },
    /// To pass it on again.
    Repeat,
    /// To help a neighbour that is behind.
    Answer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Voice {
    turn: Turn,
    /// Frames from others, since its turn was set, that said what it would say.
    copies: u8,
    /// Copies since the last beat from others than its next hop.
    crowd: u8,
    repeats_left: u8,
    silent_beats: u8,
    /// It has yet to send its present claim or, after long silence, the present beat.
    owes_a_frame: bool,
}

impl Voice {
    pub(super) fn new(random: u64) -> Self {
        // Neighbours must not all fall due at the same beat.
        let silent_beats = (random >> 56) as u8 % (MOST_SILENT_BEATS + 1);
        Self {
            turn: Turn::None,
            copies: 0,
            crowd: 0,
            repeats_left: REPEATS,
            silent_beats,
            owes_a_frame: false,
        }
    }

    /// A repeat from the neighbour that brought the news says nothing of who else has it.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn count_copy(&mut self, from_another: bool) {
        self.copies = self.copies.saturating_add(u8::from(from_another | (self.turn == Turn::Answer)));
        self.crowd = self.crowd.saturating_add(from_another.into());
    }
}

/// In a large network a few nodes open the election, and their floods spare most others the need.
pub(super) fn await_first_turn(config: &Config, random: u64, out: &mut impl Out) {
    let step =
        (0..OPENING_STEPS).find(|&bit| random as u16 >> bit & 1 == 1).map_or(0, |bit| OPENING_STEPS - bit);
    config.wait(SPEAK, [step * OPENING_STEP, (step + 1) * OPENING_STEP], out);
}

impl Vigil {
    fn await_turn(&mut self, config: &Config, turn: Turn, within: Frames, out: &mut impl Out) {
        (self.voice.turn, self.voice.copies) = (turn, 0);
        config.wait(SPEAK, within, out);
    }

    pub(super) fn fall_silent(&mut self, out: &mut impl Out) {
        (self.voice.turn, self.voice.repeats_left) = (Turn::None, 0);
        out.cancel_timer(SPEAK);
    }

    /// The node has a new claim, or has lost its old one. Replacing a leader is worth more frames than a
    /// first election, since an application is waiting.
    pub(super) fn pass_on(&mut self, config: &Config, out: &mut impl Out) {
        self.voice.repeats_left = REPEATS;
        let unless = if self.graves.latest().is_some() { 2 } else { 1 };
        self.await_turn(config, Turn::Relay { unless }, TURN, out);
    }

    /// Those that have been silent longest relay first, so that the duty to speak costs little extra.
    pub(super) fn pass_on_beat(&mut self, config: &Config, out: &mut impl Out) {
        let crowded = core::mem::take(&mut self.voice.crowd) >= CROWD;
        self.voice.repeats_left = if crowded { 0 } else { REPEATS };
        self.voice.silent_beats = self.voice.silent_beats.saturating_add(1);
        if self.voice.silent_beats <= MOST_SILENT_BEATS {
            return self.await_turn(
                config,
                Turn::Relay { unless: if crowded { 1 } else { 2 } },
                SECOND_TURN,
                out,
            );
        }
        self.await_turn(config, Turn::Relay { unless: CROWD }, TURN, out);
        if !core::mem::replace(&mut self.voice.owes_a_frame, true) {
            config.wait(CONFIRM, CONFIRMATION, out);
        }
    }

    pub(super) fn start_flood(&mut self, config: &Config, out: &mut impl Out) {
        (self.voice.repeats_left, self.voice.copies) = (REPEATS, 0);
        self.speak_and_listen(config, out);
    }

    pub(super) fn answer(&mut self, config: &Config, out: &mut impl Out) {
        match (self.role, self.voice.turn) {
            // Hearsay is not repeated, or a dead node's nomination could go round for ever.
            (Role::Beaten { first_hand: false }, _) => {}
            (Role::Leader, Turn::None | Turn::Repeat) => {
                self.await_turn(config, Turn::Answer, LEADERS_TURN, out)
            }
            (_, Turn::None | Turn::Repeat) => self.await_turn(config, Turn::Answer, TURN, out),
            _ => self.voice.copies = self.voice.copies.saturating_sub(1),
        }
    }

    /// A settled node that hears of a worse leader may be the only link between two parts, so it insists.
    pub(super) fn correct(&mut self, config: &Config, out: &mut impl Out) {
        self.answer(config, out);
        if self.established {
            self.voice.repeats_left = REPEATS;
        }
    }

    pub(super) fn take_turn(&mut self, config: &Config, out: &mut impl Out) {
        let enough = match core::mem::replace(&mut self.voice.turn, Turn::None) {
            _ if self.role == Role::Blank && self.eligible => return self.nominate(config, out),
            _ if self.mourning => CROWD,
            Turn::Relay { unless } => unless,
            Turn::None | Turn::Repeat | Turn::Answer => 1,
        };
        if self.voice.copies < enough {
            self.speak_and_listen(config, out);
        } else {
            self.voice.repeats_left = 0;
        }
    }

    /// Hearing no copy from any other neighbour suggests a thin place, where one lost frame stops a flood.
    /// A node that mourns wants a crowd, since whoever misses the successor is told only seconds later.
    fn speak_and_listen(&mut self, config: &Config, out: &mut impl Out) {
        self.speak(out);
        let enough = if self.mourning { CROWD } else { 1 };
        if self.voice.copies < enough && self.voice.repeats_left > 0 {
            self.voice.repeats_left -= 1;
            self.await_turn(config, Turn::Repeat, REPEAT, out);
        } else {
            self.voice.repeats_left = 0;
        }
    }

    /// Every node sends each claim that lasts, once: suppression alone may leave a bridge silent.
    pub(super) fn await_confirmation(&mut self, config: &Config, out: &mut impl Out) {
        self.voice.owes_a_frame = true;
        config.wait(CONFIRM, CONFIRMATION, out);
    }

    pub(super) fn confirm(&mut self, out: &mut impl Out) {
        if matches!(self.role, Role::Leader | Role::Follower) {
            if self.voice.owes_a_frame {
                self.speak(out);
            }
            self.established |= self.named() == Some(self.best.id);
        }
    }

    pub(super) fn speak(&mut self, out: &mut impl Out) {
        self.voice.owes_a_frame = false;
        // All nodes speak in an election. Counting that would have them fall due together afterwards.
        if self.established {
            self.voice.silent_beats = 0;
        }
        out.broadcast(match (self.role, self.graves.latest()) {
            (Role::Blank, grave) => Message::Vacancy(grave),
            (Role::Candidate | Role::Beaten { .. }, grave) => Message::Nominate(self.claim(), grave),
            (Role::Leader | Role::Follower, None) => Message::Tell(self.news()),
            (Role::Leader | Role::Follower, Some(grave)) => Message::Succeed(self.news(), grave),
        });
    }

    pub(super) fn news(&self) -> News {
        News { claim: self.claim(), hops: self.hops, term: self.term }
    }
}

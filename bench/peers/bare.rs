//! The practical limit: MinFind as a special-purpose loop with no node API, trace or energy model.
//!
//!     bare CSV a          the ideal radio
//!     bare CSV a sweep    the same, but simultaneous frames are heard in memory order, not in the
//!                         order they were scheduled: another valid run, with other counts
//!     bare CSV b          802.15.4 CSMA/CA, a 12-byte payload and 1 s of jitter
use std::cmp::Reverse;
use std::collections::VecDeque;

const RANGE: i64 = 100_000; // millimetres, like the positions
const NONE: u32 = u32::MAX;

fn prefetch<T>(_address: *const T) {
    // SAFETY: a prefetch is a hint and never faults.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch(_address.cast(), std::arch::x86_64::_MM_HINT_T0)
    }
}

/// Unit-disk graph as compressed sparse rows. Nodes are numbered in spatial order, for the cache;
/// each row is in ascending file id, so that frames are heard in the order that ns-3 hears them.
struct Graph {
    x: Vec<u32>,
    by_id: Vec<u32>,
    first: Vec<u32>,
    edges: Vec<u32>,
}

impl Graph {
    /// Reads `id,x,y` rows with exactly three decimals, as positions.py writes them.
    fn load(path: &str) -> Graph {
        let text = std::fs::read(path).expect("positions file");
        let (mut at, mut row, mut column) = (Vec::new(), [0u32; 3], 0);
        for &c in text.iter().skip_while(|&&c| c != b'\n').skip(1) {
            match c {
                b'0'..=b'9' => row[column] = row[column] * 10 + (c - b'0') as u32,
                b',' => column += 1,
                b'\n' => {
                    at.push((row[1], row[2]));
                    (row, column) = ([0; 3], 0);
                }
                _ => {}
            }
        }
        drop(text);
        let n = at.len();
        let w = at.iter().map(|p| p.0.max(p.1)).max().expect("no nodes") as usize / RANGE as usize + 3;
        let cell =
            |p: (u32, u32)| (p.1 as usize / RANGE as usize + 1) * w + p.0 as usize / RANGE as usize + 1;
        let mut start = vec![0u32; w * w + 2]; // counting sort by cell
        at.iter().for_each(|&p| start[cell(p) + 2] += 1);
        (1..start.len()).for_each(|c| start[c] += start[c - 1]);
        let (mut sorted, mut by_id) = (vec![(0, (0, 0)); n], vec![0; n]);
        for (id, &p) in at.iter().enumerate() {
            let slot = &mut start[cell(p) + 1];
            sorted[*slot as usize] = (id as u32, p);
            by_id[id] = *slot;
            *slot += 1;
        }
        let mut graph = Graph { x: Vec::new(), by_id, first: vec![0], edges: Vec::with_capacity(32 * n) };
        let (mut near, mut near_cell, mut row) = (Vec::new(), 0, Vec::new());
        for (k, &(_, p)) in sorted.iter().enumerate() {
            if cell(p) != near_cell {
                near_cell = cell(p);
                near.clear();
                for c in [near_cell - w, near_cell, near_cell + w] {
                    near.extend((start[c - 1]..start[c + 2]).map(|s| {
                        let (id, q) = sorted[s as usize];
                        (id, s, q)
                    }));
                }
                near.sort_unstable_by_key(|e| e.0);
                row.resize(near.len(), 0);
            }
            let mut degree = 0;
            for &(_, j, q) in &near {
                let (dx, dy) = (p.0 as i64 - q.0 as i64, p.1 as i64 - q.1 as i64);
                row[degree] = j;
                degree += ((dx * dx + dy * dy <= RANGE * RANGE) & (j != k as u32)) as usize;
            }
            graph.edges.extend_from_slice(&row[..degree]);
            graph.first.push(graph.edges.len() as u32);
            graph.x.push(p.0);
        }
        graph
    }

    fn prefetch_row(&self, u: u32) {
        let row = self.row(u).as_ptr();
        (0..3).for_each(|line| prefetch(row.wrapping_add(16 * line)));
    }

    fn row(&self, u: u32) -> &[u32] {
        &self.edges[self.first[u as usize] as usize..self.first[u as usize + 1] as usize]
    }
}

/// (node, value or kind)
type Event = (u32, u32);

/// Pending events, in a ring of N buckets: every delay is under N ticks. Those of one tick come out
/// in the order they went in.
struct Agenda<const N: usize>([Vec<Event>; N]);

impl<const N: usize> Agenda<N> {
    fn new() -> Self {
        Agenda([const { Vec::new() }; N])
    }
    fn push(&mut self, tick: u32, event: Event) {
        self.0[tick as usize % N].push(event);
    }
    fn take(&mut self, tick: u32, batch: &mut Vec<Event>) {
        batch.clear();
        std::mem::swap(batch, &mut self.0[tick as usize % N]);
    }
}

struct Run {
    best: Vec<u32>,
    fifo: Vec<VecDeque<u32>>, // frames behind the one being sent
    sending: Vec<bool>,
    transmissions: u64,
    receptions: u64,
}

impl Run {
    /// Node u adopts and queues `value`; true if its radio was idle and must start now.
    fn send(&mut self, u: u32, value: u32) -> bool {
        self.best[u as usize] = value;
        let idle = !std::mem::replace(&mut self.sending[u as usize], true);
        if !idle {
            self.fifo[u as usize].push_back(value);
        }
        idle
    }
    fn next_frame(&mut self, u: u32) -> Option<u32> {
        let next = self.fifo[u as usize].pop_front();
        self.sending[u as usize] = next.is_some();
        next
    }
}

/// The ideal radio; a tick is 1 ms.
fn ideal(graph: &Graph, run: &mut Run, sweep: bool) {
    let mut agenda = Agenda::<2>::new();
    for &u in &graph.by_id {
        run.send(u, graph.x[u as usize]);
        agenda.push(1, (u, graph.x[u as usize]));
    }
    let (mut batch, mut due, mut values) = (Vec::new(), Vec::new(), Vec::new());
    if sweep {
        (due, values) = (vec![0u64; graph.x.len().div_ceil(64)], vec![0; graph.x.len()]);
    }
    for tick in 1.. {
        agenda.take(tick, &mut batch);
        if batch.is_empty() {
            break;
        }
        if sweep {
            for (u, value) in batch.drain(..) {
                due[u as usize / 64] |= 1 << (u % 64);
                values[u as usize] = value;
            }
            for (word, bits) in due.iter_mut().enumerate() {
                while *bits != 0 {
                    let u = word * 64 + bits.trailing_zeros() as usize;
                    batch.push((u as u32, values[u]));
                    *bits &= *bits - 1;
                }
            }
        }
        for (k, &(u, value)) in batch.iter().enumerate() {
            if k + 16 < batch.len() {
                let (far, near) = (batch[k + 16].0 as usize, batch[k + 8].0);
                prefetch(&graph.first[far]);
                prefetch(&run.fifo[far]);
                graph.prefetch_row(near);
                run.fifo[near as usize].front().inspect(|next| prefetch(*next));
            }
            let row = graph.row(u);
            run.transmissions += 1;
            run.receptions += row.len() as u64;
            for &v in row {
                if value < run.best[v as usize] && run.send(v, value) {
                    agenda.push(tick + 1, (v, value));
                }
            }
            if let Some(next) = run.next_frame(u) {
                agenda.push(tick + 1, (u, next));
            }
        }
    }
}

/// Unslotted CSMA/CA; a tick is one 16 µs symbol. Any overlap at a receiver destroys all frames involved.
fn csma(graph: &Graph, run: &mut Run) {
    const SLOT: u32 = 20;
    const CCA: u32 = 8;
    const TURNAROUND: u32 = 12;
    const LIFS: u32 = 40;
    const AIR: u32 = 2 * (6 + 9 + 12 + 2); // PHY header, MAC header, payload, FCS
    const BEGIN: u32 = 5; // kinds 0 to 4: a CCA ends, after that many busy ones
    const END: u32 = 6;
    const JITTER: u32 = 62_500;
    let mut agenda = Agenda::<1024>::new();
    let mut state = 0x9e37_79b9_7f4a_7c15u64;
    let mut random = move || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 32) as u32
    };
    let mut starts: Vec<_> = graph.by_id.iter().map(|&u| (random() % JITTER, u)).collect();
    starts.sort_by_key(|s| Reverse(s.0));
    let mut backoff = |busy: u32| (random() >> (32 - (3 + busy).min(5))) * SLOT + CCA;
    let mut radio = vec![(0u32, NONE); graph.x.len()]; // (channel busy until, sender heard cleanly)
    let (mut frame, mut batch, mut active) = (vec![0; graph.x.len()], Vec::new(), 0usize);
    let mut tick = 0;
    while active > 0 || !starts.is_empty() {
        agenda.take(tick, &mut batch);
        let mut woken = |run: &mut Run, frame: &mut [u32], u: u32, value: u32| {
            let idle = run.send(u, value);
            if idle {
                frame[u as usize] = value;
                active += 1;
            }
            idle
        };
        let mut finished = 0;
        while starts.last().is_some_and(|s| s.0 == tick) {
            let u = starts.pop().unwrap().1;
            let value = run.best[u as usize].min(graph.x[u as usize]);
            if woken(run, &mut frame, u, value) {
                agenda.push(tick + backoff(0), (u, 0));
            }
        }
        for (k, &(u, kind)) in batch.iter().enumerate() {
            if k + 16 < batch.len() {
                let (far, near) = (batch[k + 16].0 as usize, batch[k + 8]);
                prefetch(&graph.first[far]);
                prefetch(&radio[far]);
                if near.1 >= BEGIN {
                    graph.prefetch_row(near.0);
                }
            }
            let mut pause = 0;
            if kind == BEGIN {
                for &v in graph.row(u) {
                    let (busy, _) = radio[v as usize];
                    radio[v as usize] = (busy.max(tick + AIR), if busy <= tick { u } else { NONE });
                }
                agenda.push(tick + AIR, (u, END));
                continue;
            } else if kind == END {
                let (row, value) = (graph.row(u), frame[u as usize]);
                run.transmissions += 1;
                let mut heard = 0;
                for &v in row {
                    let clean = radio[v as usize].1 == u;
                    heard += clean as u64;
                    let got = value | (clean as u32).wrapping_sub(1); // NONE if destroyed
                    if got < run.best[v as usize] && woken(run, &mut frame, v, value) {
                        agenda.push(tick + backoff(0), (v, 0));
                    }
                }
                run.receptions += heard;
                pause = LIFS;
            } else if radio[u as usize].0 + CCA <= tick {
                radio[u as usize] = (tick + 2 * TURNAROUND + AIR, NONE);
                agenda.push(tick + TURNAROUND, (u, BEGIN));
                continue;
            } else if kind < 4 {
                agenda.push(tick + backoff(kind + 1), (u, kind + 1));
                continue;
            }
            // The frame was sent, or dropped after five busy CCAs.
            match run.next_frame(u) {
                Some(next) => {
                    frame[u as usize] = next;
                    agenda.push(tick + pause + backoff(0), (u, 0));
                }
                None => finished += 1,
            }
        }
        active -= finished;
        tick += 1;
    }
}

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let (path, simulate): (_, fn(&Graph, &mut Run)) =
        match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [path, "a"] => (path, |graph, run| ideal(graph, run, false)),
            [path, "a", "sweep"] => (path, |graph, run| ideal(graph, run, true)),
            [path, "b"] => (path, csma),
            _ => {
                eprintln!("usage: bare CSV a [sweep] | bare CSV b");
                std::process::exit(2)
            }
        };
    let graph = Graph::load(path);
    let (nodes, least) = (graph.x.len(), *graph.x.iter().min().unwrap());
    let (fifo, sending) = (vec![VecDeque::new(); nodes], vec![false; nodes]);
    let mut run = Run { best: graph.x.clone(), fifo, sending, transmissions: 0, receptions: 0 };
    simulate(&graph, &mut run);
    let correct = run.best.iter().all(|&best| best == least);
    println!(
        r#"{{"nodes":{nodes},"transmissions":{},"receptions":{},"correct":{correct}}}"#,
        run.transmissions, run.receptions
    );
}

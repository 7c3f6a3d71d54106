//! The compiler: reads each script that is reached, then turns them into one run of instructions.

mod condition;
mod control;
mod dialect;
mod emitter;
mod expression;
mod lines;
mod pairing;
mod portable;
mod statement;
mod table;

use std::collections::{BTreeMap, BTreeSet};

use crate::code::{Code, Place};
use crate::diagnostic::Problem;
use crate::{CompileOptions, Diagnostic, Dialect, Severity, Source};
use emitter::Emitter;
use lines::Statement;
pub use portable::for_cupcarbon;
use table::Form;

/// How deep brackets may nest, which bounds the parsers' recursion.
const MAX_BRACKETS: usize = 100;

/// The diagnostics so far, and the place that the compiler has reached.
#[derive(Default)]
struct Report {
    files: Vec<String>,
    place: Place,
    found: Vec<(usize, Diagnostic)>,
    counts: [usize; 3],
    /// CupCarbon 2 has `coord`, and puts the value last in `tset` and `tget`.
    is_version_2: bool,
}

impl Report {
    fn has_room(&self, severity: Severity) -> bool {
        const MAX_OF_EACH_SEVERITY: usize = 100;
        self.counts[severity as usize] < MAX_OF_EACH_SEVERITY
    }

    fn add(&mut self, severity: Severity, problem: Problem) {
        self.add_at(self.place.line, severity, problem);
    }

    fn add_at(&mut self, line: u32, severity: Severity, problem: Problem) {
        if self.has_room(severity) {
            self.counts[severity as usize] += 1;
            self.found.push((self.place.file, problem.at(severity, &self.files[self.place.file], line)));
        }
    }
}

struct Script {
    statements: Vec<Statement>,
    /// Labels after the last command.
    last_labels: Vec<String>,
}

impl Script {
    fn read(name: &str, bytes: &[u8], report: &mut Report) -> Self {
        report.place.file = report.files.len();
        report.files.push(name.into());
        let (statements, last_labels) = lines::read(bytes, report);
        Self { statements: pairing::close_blocks(statements, report), last_labels }
    }

    fn chained_files(&self) -> Vec<String> {
        let chains =
            self.statements.iter().filter(|statement| matches!(statement.form(), Form::Script { .. }));
        chains.filter_map(|statement| file_name(statement.arguments(Dialect::New).0.first()?.1)).collect()
    }
}

/// The file that `script word` means, unless the word is a variable or leads out of the folder.
fn file_name(word: &str) -> Option<String> {
    let name = word.trim_matches('"');
    let extension = if name.to_ascii_lowercase().ends_with(".csc") { "" } else { ".csc" };
    (!name.contains(['/', '\\', ':', '$'])).then(|| format!("{name}{extension}"))
}

/// Gives the code, which is sound only if no diagnostic is an error, and the first script's dialect.
pub(crate) fn compile(
    name: &str,
    bytes: &[u8],
    options: &CompileOptions,
    find: &mut dyn FnMut(&str) -> Option<Source>,
) -> (Code, Dialect, Vec<Diagnostic>) {
    let mut report = Report { is_version_2: options.project_version == Some(2), ..Report::default() };
    let mut scripts = vec![Script::read(name, bytes, &mut report)];
    let own_file = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let mut by_file = BTreeMap::from([(own_file.to_lowercase(), Some(0))]);
    let mut wanted = scripts[0].chained_files();
    while let Some(file) = wanted.pop() {
        by_file.entry(file.to_lowercase()).or_insert_with(|| {
            let source = find(&file)?;
            let script = Script::read(&source.name, &source.bytes, &mut report);
            wanted.extend(script.chained_files());
            scripts.push(script);
            Some(scripts.len() - 1)
        });
    }

    let assigned: BTreeSet<_> =
        scripts.iter().flat_map(|script| dialect::assigned(&script.statements)).collect();
    let hint = options.project_version.map(|major| if major < 5 { Dialect::Old } else { Dialect::New });
    let dialect_of = |script: &Script| {
        options.dialect.unwrap_or_else(|| dialect::detect(&script.statements, &assigned, hint))
    };

    let mut emitter = Emitter::new(report, &assigned);
    let tops: Vec<_> = scripts.iter().map(|_| emitter.label()).collect();
    emitter.scripts = by_file.into_iter().filter_map(|(file, index)| Some((file, tops[index?]))).collect();
    for (file, script) in scripts.iter().enumerate() {
        emitter.report.place = Place { file, line: 1 };
        emitter.dialect = dialect_of(script);
        emitter.bind(tops[file]);
        control::compile_script(&mut emitter, script);
    }
    let (code, mut found) = emitter.finish();
    found.sort_by_key(|(file, diagnostic)| (*file, diagnostic.line));
    (code, dialect_of(&scripts[0]), found.into_iter().map(|(_, diagnostic)| diagnostic).collect())
}

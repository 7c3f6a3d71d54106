//! Pairs each `if`, `while` and `for` with an `end`, and mends what has only one reading.

use super::Report;
use super::lines::Statement;
use super::table::{self, Form};
use crate::Severity;
use crate::diagnostic::Problem;

fn opens(statement: &Statement) -> bool {
    matches!(statement.form(), Form::If | Form::While | Form::For)
}

fn unclosed(statements: &[Statement]) -> Vec<&Statement> {
    let mut open = Vec::new();
    for statement in statements {
        if opens(statement) {
            open.push(statement);
        } else if statement.form() == Form::End {
            open.pop();
        }
    }
    open
}

/// Supplies missing `end`s, if indentation shows where each belongs. They have the line of their opener.
pub(super) fn close_blocks(statements: Vec<Statement>, report: &mut Report) -> Vec<Statement> {
    let open = unclosed(&statements);
    if open.is_empty() {
        return statements;
    }
    let (mended, closed) = close_by_indentation(&statements);
    if closed.len() == open.len() && unclosed(&mended).is_empty() {
        for (opener, last_line) in closed {
            let message = format!("this `{}` has no `end`, so it ends with its indentation", opener.entry.0);
            let problem = Problem::new(message, format!("add `end` after line {last_line}"));
            report.add_at(opener.line, Severity::Warning, problem);
        }
        return mended;
    }
    for opener in open {
        let message = format!("this `{}` has no `end`", opener.entry.0);
        report.add_at(opener.line, Severity::Error, Problem::new(message, "add one where its block stops"));
    }
    statements
}

/// Also gives each opener that it closed, with the last line of its block.
fn close_by_indentation(statements: &[Statement]) -> (Vec<Statement>, Vec<(&Statement, u32)>) {
    let end = table::find("end").expect("`end` is a command");
    let (mut mended, mut closed, mut open) = (Vec::new(), Vec::new(), Vec::new());
    for at in 0..=statements.len() {
        let next = statements.get(at);
        let is_over = |&mut opener: &mut usize| {
            let indent = statements[opener].indent;
            let is_indented = statements.get(opener + 1).is_some_and(|first| first.indent > indent);
            is_indented
                && next.is_none_or(|next| match next.form() {
                    Form::End | Form::Else => next.indent < indent,
                    _ => next.indent <= indent,
                })
        };
        while let Some(opener) = open.pop_if(is_over).map(|opener| &statements[opener]) {
            closed.push((opener, statements[at - 1].line));
            mended.push(Statement { entry: end, rest: String::new(), labels: Vec::new(), ..*opener });
        }
        let Some(next) = next else { break };
        if opens(next) {
            open.push(at);
        } else if next.form() == Form::End {
            open.pop();
        }
        mended.push(next.clone());
    }
    (mended, closed)
}

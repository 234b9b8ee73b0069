//! Statements.

use super::value::Value;
use super::{MAX_OUTPUT, Writer};
use crate::hlsl::ir::{Block, Expr, LEGACY_ROUNDS, Loop, Rounds, Statement, StatementKind, VariableId};
use crate::syntax::Scalar;

impl Writer<'_> {
    pub(super) fn block(&mut self, block: &[Statement]) {
        for statement in block {
            if self.bytes <= MAX_OUTPUT {
                self.commented(statement.trivia, |writer| writer.statement(&statement.kind));
            }
        }
    }

    fn statement(&mut self, statement: &StatementKind) {
        match statement {
            StatementKind::Declare(variables) => {
                variables.iter().for_each(|(id, value)| self.declare(*id, value.as_ref()))
            }
            StatementKind::Expr(expr) => self.effects(expr),
            StatementKind::Block(inner) => self.braces("", |writer| writer.block(inner)),
            StatementKind::If(branches, otherwise) => self.branches(branches, otherwise),
            StatementKind::Loop(parts) => self.repeat(parts),
            StatementKind::DoWhile(body, condition) => self.do_while(body, condition),
            StatementKind::Switch(selector, cases) => self.switch(selector, cases),
            StatementKind::Break => self.line("break;"),
            StatementKind::Continue => self.line("continue;"),
            StatementKind::Discard => self.line("discard;"),
            StatementKind::Return(value) => {
                let value = value.as_ref().map_or_else(Value::nothing, |value| self.expr(value));
                self.line(if value.is_nothing() { "return;".to_owned() } else { format!("return {};", value.text) });
            }
        }
    }

    pub(super) fn declare(&mut self, id: VariableId, initializer: Option<&Expr>) {
        let variable = &self.program.variables[id];
        let value = initializer.map(|initializer| self.expr(initializer));
        if variable.ty.numbers() == 0 {
            return;
        }
        if variable.outlives_block && !self.variables[id].is_empty() {
            return value.into_iter().for_each(|value| self.line(format!("{} = {};", self.variables[id], value.text)));
        }
        let name = match variable.syntax {
            Some(_) => self.names.local(&variable.name.name),
            None => self.names.made_up_local(&variable.name.name),
        };
        self.variables[id].clone_from(&name);
        // naga looks through `let` for a divisor of zero, which HLSL only minds in a `const`.
        let may_be_zero = !variable.ty.is_float()
            && initializer.is_some_and(|value| value.value.is_some() && !value.is_always(|number| number != 0.0));
        match value {
            Some(value) if !variable.is_written && !may_be_zero => self.line(format!("let {name} = {};", value.text)),
            value => _ = self.scratch(name, &variable.ty, value.as_ref()),
        }
    }

    fn branches(&mut self, branches: &[(Expr, Block)], otherwise: &Block) {
        let outer = self.indent;
        for (position, (condition, body)) in branches.iter().enumerate() {
            let (condition, before) = self.capture(|writer| writer.expr(condition));
            let continues = position > 0 && before.is_empty();
            if position > 0 && !continues {
                self.line("} else {");
                self.indent += 1;
            }
            self.line(before);
            self.line(format!("{}if {} {{", if continues { "} else " } else { "" }, condition.text));
            self.indented(|writer| writer.block(body));
        }
        if !otherwise.is_empty() {
            self.line("} else {");
            self.indented(|writer| writer.block(otherwise));
        }
        self.line("}");
        while self.indent > outer {
            self.indent -= 1;
            self.line("}");
        }
    }

    fn repeat(&mut self, parts: &Loop) {
        let declared = parts.start.declared();
        let fits_heading = declared.len() <= 1 && !declared.iter().any(|&id| self.program.variables[id].outlives_block);
        if !fits_heading {
            self.statement(&parts.start);
        }
        let (condition, legacy_rounds) = match &parts.rounds {
            Rounds::Counted(limited) if self.limits_loops => (Some(limited), None),
            Rounds::Unknown if self.limits_loops => (parts.condition.as_ref(), Some(LEGACY_ROUNDS)),
            _ => (parts.condition.as_ref(), None),
        };
        let count_round = self.round_counter(parts.most_rounds, legacy_rounds);
        let body = |writer: &mut Self| {
            writer.line(&count_round);
            writer.block(&parts.body);
        };
        self.scoped(|writer| {
            let ((), start) = writer.capture(|writer| {
                if fits_heading {
                    writer.statement(&parts.start)
                }
            });
            let (condition, before) = writer.capture(|writer| condition.map(|condition| writer.expr(condition)));
            let ((), step) = writer
                .capture(|writer| writer.scoped(|writer| parts.step.iter().for_each(|step| writer.effects(step))));
            match (one_statement(&start), one_statement(&step), &condition) {
                (Some(""), Some(""), Some(condition)) if before.is_empty() => {
                    writer.braces(&format!("while {}", condition.text), body);
                }
                (Some(start), Some(step), Some(condition)) if before.is_empty() => {
                    writer.braces(&format!("for ({start}; {}; {step})", condition.text), body);
                }
                _ if start.is_empty() => writer.general_loop(&before, condition, body, &step),
                _ => writer.braces("", |writer| {
                    writer.line(&start);
                    writer.general_loop(&before, condition, body, &step);
                }),
            }
        });
    }

    /// Declares a count of rounds if a loop has a limit, and gives the lines that start its body.
    fn round_counter(&mut self, unrolled: Option<u32>, legacy: Option<u32>) -> String {
        let (most, why) = match (unrolled, legacy) {
            (Some(most), _) => (most, format!("[unroll({most})]")),
            (None, Some(most)) => (most, "Direct3D 9's limit".to_owned()),
            (None, None) => return String::new(),
        };
        let rounds = self.names.made_up_local("rounds");
        self.line(format!("var {rounds} = 0;"));
        format!("if {rounds} == {most} {{ break; }} // {why}\n{rounds}++;")
    }

    /// A loop whose condition or step takes statements of its own.
    fn general_loop(&mut self, before: &str, condition: Option<Value>, body: impl FnOnce(&mut Self), step: &str) {
        self.braces("loop", |writer| {
            writer.line(before);
            if let Some(condition) = condition {
                writer.braces(&format!("if {}", condition.prefixed("!").text), |writer| writer.line("break;"));
            }
            body(writer);
            if !step.is_empty() {
                writer.braces("continuing", |writer| writer.line(step));
            }
        });
    }

    fn do_while(&mut self, body: &Block, condition: &Expr) {
        // The first round comes before the `rep`. `do { ... } while (false)` has no other.
        let is_limited = self.limits_loops && !condition.is_always(|holds| holds == 0.0);
        let count_round = self.round_counter(None, is_limited.then_some(LEGACY_ROUNDS + 1));
        self.braces("loop", |writer| {
            writer.line(count_round);
            writer.block(body);
            writer.braces("continuing", |writer| {
                let condition = writer.expr(condition);
                writer.line(format!("break if {};", condition.prefixed("!").text));
            });
        });
    }

    fn switch(&mut self, selector: &Expr, cases: &[(Vec<Option<f64>>, Block)]) {
        let scalar = selector.ty.scalar().unwrap_or(Scalar::Int);
        let selector = self.expr(selector);
        // All the cases are one scope in HLSL.
        for id in cases.iter().flat_map(|(_, body)| body).flat_map(|statement| statement.kind.declared()) {
            if self.program.variables[id].outlives_block {
                self.declare(id, None);
            }
        }
        self.braces(&format!("switch {}", selector.text), |writer| {
            for (labels, body) in cases {
                let label = |label: &Option<f64>| {
                    label.map_or("default".to_owned(), |number| Value::number(scalar, number).text)
                };
                let list = labels.iter().map(label).collect::<Vec<_>>().join(", ");
                let body = match body.split_last() {
                    Some((Statement { kind: StatementKind::Break, trivia: Some(trivia) }, rest))
                        if trivia.leading.is_empty() && trivia.trailing.is_empty() =>
                    {
                        rest
                    }
                    _ => body,
                };
                writer.braces(
                    &if list == "default" { "default:".to_owned() } else { format!("case {list}:") },
                    |writer| writer.block(body),
                );
            }
            if !cases.iter().any(|(labels, _)| labels.contains(&None)) {
                writer.line("default: {}");
            }
        });
    }
}

/// The statement in `lines` without its `;`, or `None` if there are several.
fn one_statement(lines: &str) -> Option<&str> {
    let text = lines.trim_end().trim_end_matches(';');
    (!text.contains('\n')).then_some(text)
}

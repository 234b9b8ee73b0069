//! The statements of functions that expressions call.

use super::{Evaluated, Evaluator, Fault, Value};
use crate::syntax::{Case, Declaration, Expr, For, Statement, StatementKind};

/// How a statement ends.
pub(super) enum Flow {
    Next,
    Break,
    Continue,
    Return(Option<Value>),
}

impl<'a> Evaluator<'a> {
    pub(super) fn block(&mut self, statements: impl IntoIterator<Item = &'a Statement>) -> Evaluated<Flow> {
        let (outer, mut flow) = (self.locals.len(), Flow::Next);
        for statement in statements {
            flow = self.statement(statement)?;
            if !matches!(flow, Flow::Next) {
                break;
            }
        }
        self.locals.truncate(outer);
        Ok(flow)
    }

    fn statement(&mut self, statement: &'a Statement) -> Evaluated<Flow> {
        self.nested(statement.span, |this| match &statement.kind {
            StatementKind::Empty => Ok(Flow::Next),
            StatementKind::Declaration(declaration) => this.declare(declaration),
            StatementKind::Expr(expr) => this.evaluate(expr).map(|_| Flow::Next),
            StatementKind::Block(statements) => this.block(statements),
            StatementKind::If(branches, otherwise) => this.branch(branches, otherwise),
            StatementKind::For(parts) => this.count(parts),
            StatementKind::While(condition, body) => this.repeat(statement, Some(condition), body, None, None),
            StatementKind::DoWhile(body, condition) => this.repeat(statement, None, body, None, Some(condition)),
            StatementKind::Switch(selector, cases) => this.switch(selector, cases),
            StatementKind::Break => Ok(Flow::Break),
            StatementKind::Continue => Ok(Flow::Continue),
            StatementKind::Return(value) => {
                value.as_ref().map(|value| this.evaluate(value)).transpose().map(Flow::Return)
            }
            StatementKind::Discard => Err(Fault::new("only a pixel shader can `discard`", statement.span)),
        })
    }

    fn declare(&mut self, declaration: &'a Declaration) -> Evaluated<Flow> {
        let base = self.ty(&declaration.ty)?;
        for variable in &declaration.variables {
            let ty = self.variable_type(&base, variable)?;
            let value = self.initial(&ty, variable.initializer.as_ref(), variable.name.span)?;
            self.locals.push((&variable.name.name, value));
        }
        Ok(Flow::Next)
    }

    fn holds(&mut self, condition: Option<&'a Expr>) -> Evaluated<bool> {
        condition.map_or(Ok(true), |condition| Ok(self.number(condition)?.to_bool()))
    }

    fn branch(&mut self, branches: &'a [(Expr, Vec<Statement>)], otherwise: &'a [Statement]) -> Evaluated<Flow> {
        for (condition, body) in branches {
            if self.holds(Some(condition))? {
                return self.block(body);
            }
        }
        self.block(otherwise)
    }

    /// In HLSL, the counter of a `for` outlives the loop.
    fn count(&mut self, parts: &'a For) -> Evaluated<Flow> {
        self.statement(&parts.start)?;
        self.repeat(&parts.start, parts.condition.as_ref(), &parts.body, parts.step.as_ref(), None)
    }

    fn repeat(
        &mut self,
        statement: &Statement,
        before: Option<&'a Expr>,
        body: &'a [Statement],
        step: Option<&'a Expr>,
        after: Option<&'a Expr>,
    ) -> Evaluated<Flow> {
        while self.holds(before)? {
            self.spend(1, statement.span)?;
            match self.block(body)? {
                Flow::Break => break,
                flow @ Flow::Return(_) => return Ok(flow),
                Flow::Next | Flow::Continue => {}
            }
            if let Some(step) = step {
                self.evaluate(step)?;
            }
            if !self.holds(after)? {
                break;
            }
        }
        Ok(Flow::Next)
    }

    fn switch(&mut self, selector: &'a Expr, cases: &'a [Case]) -> Evaluated<Flow> {
        let selector = self.number(selector)?.to_int();
        let mut first = cases.iter().position(|case| case.labels.contains(&None)).unwrap_or(cases.len());
        for (at, case) in cases.iter().enumerate() {
            for label in case.labels.iter().flatten() {
                if self.number(label)?.to_int() == selector {
                    first = at;
                }
            }
        }
        let flow = self.block(cases[first..].iter().flat_map(|case| &case.body))?;
        Ok(if matches!(flow, Flow::Break) { Flow::Next } else { flow })
    }
}

//! Statements.

use super::{Checked, Checker, error};
use crate::hlsl::ir::*;
use crate::hlsl::ty::Ty;
use crate::source::Span;
use crate::syntax::{self, Modifiers, Scalar, StatementKind as Written};

impl<'a> Checker<'a> {
    pub(super) fn statements(&mut self, statements: &'a [syntax::Statement]) -> Block<'a> {
        let mut block = Vec::with_capacity(statements.len());
        for statement in statements {
            let kind = self.statement(statement);
            block.extend(self.recover(kind).map(|kind| Statement { kind, trivia: Some(&statement.trivia) }));
        }
        block
    }

    /// A body that runs only sometimes, or several times.
    pub(super) fn branch(&mut self, statements: &'a [syntax::Statement]) -> Block<'a> {
        let outer = std::mem::replace(&mut self.body.first_in_branch, self.program.variables.len());
        let block = self.scoped(|checker| checker.statements(statements));
        self.body.first_in_branch = outer;
        block
    }

    pub(super) fn statement(&mut self, statement: &'a syntax::Statement) -> Checked<StatementKind<'a>> {
        match &statement.kind {
            Written::Empty => Ok(StatementKind::Declare(Vec::new())),
            Written::Declaration(declaration) => self.locals(declaration),
            Written::Expr(expr) => self.expr(expr).map(StatementKind::Expr),
            Written::Block(inner) => Ok(StatementKind::Block(self.scoped(|checker| checker.statements(inner)))),
            Written::If(branches, otherwise) => self.branches(branches, otherwise),
            Written::For(parts) => self.for_loop(parts, statement.unroll.as_deref()),
            Written::While(condition, body) => self.while_loop(condition, body, statement.unroll.as_deref()),
            Written::DoWhile(body, condition) => {
                Ok(StatementKind::DoWhile(self.loop_body(body), self.condition(condition)?))
            }
            Written::Switch(selector, cases) => self.scoped(|checker| checker.switch(selector, cases)),
            Written::Break if self.body.in_loop || self.body.in_switch => Ok(StatementKind::Break),
            Written::Continue if self.body.in_loop => Ok(StatementKind::Continue),
            Written::Break | Written::Continue => error("there is no loop to leave here", statement.span),
            Written::Discard => {
                self.body.has_effects = true;
                Ok(StatementKind::Discard)
            }
            Written::Return(value) => self.leave(value.as_ref(), statement.span),
        }
    }

    pub(super) fn condition(&mut self, condition: &'a syntax::Expr) -> Checked<Expr> {
        self.expr(condition)?.convert(&Ty::BOOL, condition.span)
    }

    fn locals(&mut self, declaration: &'a syntax::Declaration) -> Checked<StatementKind<'a>> {
        let mut declared = Vec::new();
        let Some((element, modifiers)) = self.declared_type(declaration, None)? else {
            return Ok(StatementKind::Declare(declared));
        };
        for variable in &declaration.variables {
            if modifiers.contains(Modifiers::STATIC) && !modifiers.contains(Modifiers::CONST) {
                let id = self.static_variable(element.clone(), modifiers, variable)?;
                self.static_is_outside(id)?;
                self.program.order.push((Declared::Variable(id), None));
                continue;
            }
            let (ty, mut initializer) = self.initialized(element.clone(), variable)?;
            for object in initializer.iter_mut().flat_map(|initializer| &mut initializer.objects) {
                self.fix_choice(object, &mut declared);
            }
            let id = self.declare(variable, ty, Storage::Local, modifiers)?;
            self.start_with(id, initializer.as_ref());
            declared.push((id, initializer));
        }
        Ok(StatementKind::Declare(declared))
    }

    /// A `static` in a function is set before the function runs, so its initialiser cannot read the function's variables.
    fn static_is_outside(&self, id: VariableId) -> Checked<()> {
        let variable = &self.program.variables[id];
        let mut pending: Vec<&Expr> = variable.initializer.iter().collect();
        while let Some(expr) = pending.pop() {
            match &expr.kind {
                ExprKind::Variable(read)
                    if matches!(self.program.variables[*read].storage, Storage::Local | Storage::Argument) =>
                {
                    return super::unsupported("a `static` set from a local variable", variable.name.span);
                }
                ExprKind::Index(_, index) => pending.push(index),
                _ => {}
            }
            pending.extend(expr.kind.operands());
        }
        Ok(())
    }

    /// Copies the index of a texture picked at run time, so that a variable keeps the texture that it was given.
    fn fix_choice(&mut self, object: &mut ObjectRef, declared: &mut Vec<(VariableId, Option<Expr>)>) {
        if let ObjectRef::Choice(index, _) = object {
            let (step, copy) = self.temporary("choice", (**index).clone());
            if let ExprKind::Let(variable, value) = step.kind {
                declared.push((variable, Some(*value)));
            }
            *index = copy.into();
        }
    }

    fn branches(
        &mut self,
        branches: &'a [(syntax::Expr, Vec<syntax::Statement>)],
        otherwise: &'a [syntax::Statement],
    ) -> Checked<StatementKind<'a>> {
        let mut checked = Vec::new();
        for (condition, body) in branches {
            let condition = self.condition(condition);
            checked.extend(self.recover(condition).zip(Some(self.branch(body))));
        }
        Ok(StatementKind::If(checked, self.branch(otherwise)))
    }

    fn switch(&mut self, selector: &'a syntax::Expr, cases: &'a [syntax::Case]) -> Checked<StatementKind<'a>> {
        let value = self.expr(selector)?;
        let ty = if value.ty.scalar() == Some(Scalar::Uint) { Ty::UINT } else { Ty::INT };
        let value = value.convert(&ty, selector.span)?;
        let mut seen = rustc_hash::FxHashSet::default();
        let mut checked = Vec::new();
        for (position, case) in cases.iter().enumerate() {
            let mut labels = Vec::new();
            for label in &case.labels {
                let number = label.as_ref().map(|label| self.case_label(label, &ty)).transpose()?;
                if !seen.insert(number.map(|number| number as i64)) {
                    return error("the `switch` has this case twice", label.as_ref().unwrap_or(selector).span);
                }
                labels.push(number);
            }
            let (outer, errors) = (std::mem::replace(&mut self.body.in_switch, true), self.errors.len());
            let first = std::mem::replace(&mut self.body.first_in_branch, self.program.variables.len());
            let body = self.statements(&case.body);
            (self.body.in_switch, self.body.first_in_branch) = (outer, first);
            self.body.lingering.extend(body.iter().flat_map(|statement| statement.kind.declared()));
            let is_whole = errors == self.errors.len() && self.uses.unsupported.is_none();
            if is_whole && position + 1 < cases.len() && !jumps(&body) {
                return error(
                    "a case must end with `break` or `return`",
                    case.body.last().map_or(selector.span, |last| last.span),
                );
            }
            checked.push((labels, body));
        }
        Ok(StatementKind::Switch(value, checked))
    }

    fn case_label(&mut self, label: &'a syntax::Expr, ty: &Ty) -> Checked<f64> {
        match self.expr(label)?.convert(ty, label.span)?.value {
            Some(value) => Ok(value[0]),
            None => error("a case needs a constant", label.span),
        }
    }

    /// Notes which slots the function returns. Its callers use those in place of a result.
    fn return_objects(&mut self, objects: &[ObjectRef], span: Span) -> Checked<()> {
        let Some(id) = self.body.function.filter(|_| !objects.is_empty()) else { return Ok(()) };
        let slots: Vec<_> = objects.iter().filter_map(ObjectRef::slots).flatten().collect();
        let returned = &mut self.program.functions[id].returned;
        if slots.len() != objects.len() || !(returned.is_empty() || *returned == slots) {
            return super::unsupported("returning a texture or a sampler that is only known at run time", span);
        }
        *returned = slots;
        Ok(())
    }

    fn leave(&mut self, value: Option<&'a syntax::Expr>, span: Span) -> Checked<StatementKind<'a>> {
        let result = self.body.function.map_or(Ty::Void, |id| self.program.functions[id].result.clone());
        match value {
            Some(value) => {
                let value = self.expr(value)?.convert(&result, value.span)?;
                self.return_objects(&value.objects, span).map(|()| StatementKind::Return(Some(value)))
            }
            None if result == Ty::Void => Ok(StatementKind::Return(None)),
            None => error(format!("this function must return a `{result}`"), span),
        }
    }
}

/// Whether control never runs off the end of a block.
fn jumps(block: &Block) -> bool {
    block.iter().any(|statement| match &statement.kind {
        StatementKind::Break | StatementKind::Continue | StatementKind::Return(_) | StatementKind::Discard => true,
        StatementKind::Block(inner) => jumps(inner),
        StatementKind::If(branches, _)
            if let [(test, body), ..] = &branches[..]
                && test.is_always(|holds| holds != 0.0) =>
        {
            jumps(body)
        }
        StatementKind::If(branches, otherwise) => jumps(otherwise) && branches.iter().all(|(_, body)| jumps(body)),
        _ => false,
    })
}

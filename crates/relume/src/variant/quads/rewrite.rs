//! Makes pixels run along through the scopes that the survey holds.

use std::slice::Iter;

use naga::BinaryOperator::{Equal, Greater, LogicalAnd, LogicalOr};
use naga::Literal::{Bool, I32};
use naga::{
    Arena, Block, Expression, GlobalVariable, Handle, Module, Scalar, Span, Statement, SwitchCase, SwitchValue, Type,
    TypeInner, UniqueArena,
};

use super::code::{Code, Value};
use super::survey::Survey;
use super::{Kind, MOST_IDLE_ROUNDS, Scope, Variable};

pub(super) fn apply(module: &mut Module, survey: &Survey) {
    let [boolean, integer] = [Scalar::BOOL, Scalar::I32]
        .map(|scalar| module.types.insert(Type { name: None, inner: TypeInner::Scalar(scalar) }, Span::UNDEFINED));
    let [idle, discarded] = [("idle", integer), ("discarded", boolean)].map(|(name, ty)| {
        let (name, space) = (Some(name.to_owned()), naga::AddressSpace::Private);
        let memory_decorations = naga::MemoryDecorations::empty();
        let variable = GlobalVariable { name, space, binding: None, ty, init: None, memory_decorations };
        module.global_variables.append(variable, Span::UNDEFINED)
    });
    let functions = module.functions.iter_mut().map(|(_, function)| (function, false));
    let entries = module.entry_points.iter_mut().map(|entry| (&mut entry.function, true));
    for ((function, is_entry), plan) in functions.chain(entries).zip(&survey.plans) {
        let body = std::mem::take(&mut function.body);
        let mut code = Code { function, block: Block::new() };
        let rewrite = Rewrite {
            idle: code.value(Expression::GlobalVariable(idle)),
            discarded: code.value(Expression::GlobalVariable(discarded)),
            code,
            types: &module.types,
            globals: &module.global_variables,
            boolean,
            integer,
            discards_last: is_entry && survey.discards,
            scopes: plan.scopes.iter(),
            jumps_vary: plan.jumps_vary.iter(),
            open: Vec::new(),
            result: None,
        };
        rewrite.function(body);
    }
}

/// The variables of a held scope.
struct Hold {
    /// True in a pixel that has skipped to the scope's end, and only runs along.
    waits: Value,
    /// What the scope writes, and where such a pixel keeps it.
    saved: Vec<(Value, Value)>,
}

struct Rewrite<'a> {
    code: Code<'a>,
    types: &'a UniqueArena<Type>,
    globals: &'a Arena<GlobalVariable>,
    boolean: Handle<Type>,
    integer: Handle<Type>,
    /// How many reasons the pixel has to only run along: the scopes that it waits in, and a `discard`.
    idle: Value,
    discarded: Value,
    discards_last: bool,
    scopes: Iter<'a, Scope>,
    jumps_vary: Iter<'a, bool>,
    /// The scopes around the current statement, outermost first.
    open: Vec<(Kind, Option<Hold>)>,
    /// Where a held function keeps its result.
    result: Option<Value>,
}

impl<'a> Rewrite<'a> {
    fn function(mut self, body: Block) {
        let ty = self.code.function.result.as_ref().map(|result| result.ty);
        if self.enter().is_held {
            self.result = ty.map(|ty| self.code.local("result", ty));
        }
        self.statements(body);
        if !matches!(self.code.block.last(), Some(Statement::Return { .. })) {
            let value = ty.map(|ty| self.code.value(Expression::ZeroValue(ty)));
            self.return_together(value);
        }
        self.code.function.body = self.code.block;
    }

    fn statements(&mut self, block: Block) {
        for (statement, span) in block.span_into_iter() {
            match statement {
                Statement::Block(block) => {
                    let block = self.nested(|this| this.statements(block));
                    self.code.push(Statement::Block(block));
                }
                Statement::If { condition, accept, reject } => self.branch(condition, accept, reject),
                Statement::Switch { selector, cases } => self.switch(selector, cases),
                Statement::Loop { body, continuing, break_if } => self.repeat(body, continuing, break_if),
                Statement::Return { .. } | Statement::Break | Statement::Continue => self.jump(statement),
                Statement::Kill => {
                    let counts = self.code.load_with(self.idle, Equal, I32(0));
                    self.code.when(counts, |code| {
                        code.set(self.discarded, Bool(true));
                        code.add(self.idle, 1);
                    });
                }
                other => self.code.block.push(other, span),
            }
        }
    }

    fn nested(&mut self, write: impl FnOnce(&mut Self)) -> Block {
        let outer = std::mem::take(&mut self.code.block);
        write(self);
        std::mem::replace(&mut self.code.block, outer)
    }

    fn enter(&mut self) -> &'a Scope {
        let scope = self.scopes.next().expect("the survey met the same scopes");
        let hold = scope.is_held.then(|| Hold {
            waits: self.code.local("waits", self.boolean),
            saved: scope.writes.iter().map(|&variable| self.with_copy(variable)).collect(),
        });
        self.open.push((scope.kind, hold));
        scope
    }

    fn leave(&mut self) -> Option<Hold> {
        self.open.pop().and_then(|(_, hold)| hold)
    }

    /// Ends the innermost scope at the current statement.
    fn leave_and_resume(&mut self) {
        if let Some(hold) = self.leave() {
            hold.resume(&mut self.code, self.idle);
        }
    }

    fn with_copy(&mut self, variable: Variable) -> (Value, Value) {
        let function = &self.code.function;
        let (pointer, ty) = match variable {
            Variable::Local(local) => (Expression::LocalVariable(local), function.local_variables[local].ty),
            Variable::Global(global) => (Expression::GlobalVariable(global), self.globals[global].ty),
            Variable::Argument(index) => match self.types[function.arguments[index as usize].ty].inner {
                TypeInner::Pointer { base, .. } => (Expression::FunctionArgument(index), base),
                _ => unreachable!("only a pointer is written through"),
            },
        };
        (self.code.value(pointer), self.code.local("saved", ty))
    }

    fn arm(&mut self, block: Block) -> (Block, Option<Hold>) {
        self.enter();
        (self.nested(|this| this.statements(block)), self.leave())
    }

    /// Appends an arm that takes effect where `condition` holds.
    fn run_arm(&mut self, condition: Value, (block, hold): (Block, Option<Hold>)) {
        let Some(hold) = hold else { return self.code.when(condition, |code| code.block = block) };
        let skips = self.code.not(condition);
        self.code.when(skips, |code| hold.wait(code, self.idle));
        self.code.push(Statement::Block(block));
        hold.resume(&mut self.code, self.idle);
    }

    fn branch(&mut self, condition: Value, accept: Block, reject: Block) {
        match (self.arm(accept), self.arm(reject)) {
            ((accept, None), (reject, None)) => self.code.push(Statement::If { condition, accept, reject }),
            (accept, reject) => {
                let otherwise = self.code.not(condition);
                self.run_arm(condition, accept);
                self.run_arm(otherwise, reject);
            }
        }
    }

    fn switch(&mut self, selector: Value, mut cases: Vec<SwitchCase>) {
        self.enter();
        let arms: Vec<_> = cases.iter_mut().map(|case| self.arm(std::mem::take(&mut case.body))).collect();
        if arms.iter().all(|(_, hold)| hold.is_none()) {
            cases.iter_mut().zip(arms).for_each(|(case, (body, _))| case.body = body);
            self.code.push(Statement::Switch { selector, cases });
        } else {
            // In WGSL only an empty case falls through, so the last number that is set is that of the arm to run.
            let chosen = self.code.local("chosen", self.integer);
            for (number, case) in (0..).zip(&mut cases).filter(|(_, case)| !case.fall_through) {
                case.body = self.code.nested(|code| code.set(chosen, I32(number)));
            }
            self.code.push(Statement::Switch { selector, cases });
            let body = self.nested(|this| {
                for (number, arm) in (0..).zip(arms) {
                    let condition = this.code.load_with(chosen, Equal, I32(number));
                    this.run_arm(condition, arm);
                }
            });
            // A `break` that is left still needs something to leave.
            let cases = vec![SwitchCase { value: SwitchValue::Default, body, fall_through: false }];
            let selector = self.code.literal(I32(0));
            self.code.push(Statement::Switch { selector, cases });
        }
        self.leave_and_resume();
    }

    fn repeat(&mut self, body: Block, continuing: Block, mut break_if: Option<Value>) {
        let scope = self.enter();
        // Without an exit of ours FXC need not unroll a counted loop, which takes it many seconds.
        let rounds = (scope.varies && !scope.is_counted).then(|| self.code.local("rounds", self.integer));
        rounds.inspect(|&rounds| self.code.set(rounds, I32(0)));
        self.enter();
        let body = self.nested(|this| {
            rounds.inspect(|&rounds| this.break_when_needless(rounds));
            this.statements(body);
        });
        let continuing = self.nested(|this| {
            this.leave_and_resume();
            this.statements(continuing);
            let Some(condition) = break_if else { return };
            if this.next_jump_varies() && scope.is_held {
                let accept = this.nested(|this| this.wait_from(this.open.len() - 1, None));
                this.code.when(condition, |code| code.block = accept);
                break_if = None;
            }
        });
        self.code.push(Statement::Loop { body, continuing, break_if });
        self.leave_and_resume();
    }

    /// Takes idle pixels out of a loop: when it has run too long, or if it is held, when all four have left it.
    fn break_when_needless(&mut self, rounds: Value) {
        let code = &mut self.code;
        code.add(rounds, 1);
        let is_idle = code.load_with(self.idle, Greater, I32(0));
        let is_late = code.load_with(rounds, Greater, I32(MOST_IDLE_ROUNDS));
        let gives_up = code.binary(is_idle, LogicalAnd, is_late);
        code.when(gives_up, |code| code.push(Statement::Break));
        if let [.., (Kind::Loop, Some(hold)), _] = &self.open[..] {
            // FXC finds a loop's last round from this flag alone, but not once `idle` has a part in it.
            let waits = code.load(hold.waits);
            let goes_on = code.not(waits);
            let is_needed = code.in_any_pixel(goes_on);
            let is_needless = code.not(is_needed);
            code.when(is_needless, |code| code.push(Statement::Break));
        }
    }

    fn next_jump_varies(&mut self) -> bool {
        *self.jumps_vary.next().expect("the survey met the same jumps")
    }

    fn jump(&mut self, jump: Statement) {
        let target = self.open.iter().rposition(|(kind, _)| kind.is_left_by(&jump)).expect("the module is valid");
        match (self.next_jump_varies() && self.open[target].1.is_some(), jump) {
            (true, Statement::Return { value }) => {
                self.wait_from(target, value);
                for depth in 0..self.open.len() {
                    if matches!(self.open[depth], (Kind::Loop, Some(_))) {
                        self.wait_from(depth, None);
                    }
                }
            }
            (true, _) => self.wait_from(target, None),
            (false, Statement::Return { value }) => self.return_together(value),
            (false, jump) => self.code.push(jump),
        }
    }

    /// Stands for a jump to the end of a held scope. It does not count in a pixel that already waits on the way there.
    fn wait_from(&mut self, target: usize, result: Option<Value>) {
        let holds: Vec<_> = self.open[target..].iter().filter_map(|(_, hold)| hold.as_ref()).collect();
        let mut waits = self.code.load(holds[0].waits);
        for hold in &holds[1..] {
            let inside = self.code.load(hold.waits);
            waits = self.code.binary(waits, LogicalOr, inside);
        }
        let counts = self.code.not(waits);
        self.code.when(counts, |code| {
            if let Some((pointer, value)) = self.result.zip(result) {
                code.store(pointer, value);
            }
            holds[0].wait(code, self.idle);
        });
        if let [hold] = holds[..] {
            // True by now in any case, which FXC must see to unroll a loop.
            self.code.set(hold.waits, Bool(true));
        }
    }

    fn return_together(&mut self, mut value: Option<Value>) {
        if let Some(hold) = &self.open[0].1 {
            if let Some((result, latest)) = self.result.zip(value) {
                let waits = self.code.load(hold.waits);
                let counts = self.code.not(waits);
                self.code.when(counts, |code| code.store(result, latest));
                value = Some(self.code.load(result));
            }
            hold.resume(&mut self.code, self.idle);
        }
        if self.discards_last {
            let discarded = self.code.load(self.discarded);
            self.code.when(discarded, |code| code.push(Statement::Kill));
        }
        self.code.push(Statement::Return { value });
    }
}

impl Hold {
    fn wait(&self, code: &mut Code, idle: Value) {
        self.saved.iter().for_each(|&(variable, copy)| code.copy(variable, copy));
        code.set(self.waits, Bool(true));
        code.add(idle, 1);
    }

    fn resume(&self, code: &mut Code, idle: Value) {
        let waits = code.load(self.waits);
        code.when(waits, |code| {
            self.saved.iter().for_each(|&(variable, copy)| code.copy(copy, variable));
            code.set(self.waits, Bool(false));
            code.add(idle, -1);
        });
    }
}

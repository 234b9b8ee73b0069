//! Finds the scopes in which a quad may part before a derivative. naga's own analysis takes every variable to vary.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use naga::{Binding, Block, BuiltIn, Expression, Function, Handle, Interpolation, Module, Statement, TypeInner};

use super::counted::short_counter;
use super::variance::{Flow, Graph, Node, PIXEL, UNIFORM};
use super::{Kind, Plan, Scope, Variable};

pub(super) struct Survey {
    /// For the module's functions, then for its entry points.
    pub plans: Vec<Plan>,
    pub discards: bool,
    /// Whether a part of a quad may be discarded before a derivative. SPIR-V and GLSL stop such pixels at once.
    pub discards_early: bool,
}

impl Survey {
    pub fn of(module: &Module) -> Self {
        let mut graph = Graph::new();
        let globals: Vec<_> = module.global_variables.iter().map(|_| graph.join([])).collect();
        let early_discard = graph.join([]);
        // naga puts a function after those that it calls.
        let functions = module.functions.iter().map(|(_, function)| function);
        let mut outlines = Vec::new();
        for function in functions.chain(module.entry_points.iter().map(|entry| &entry.function)) {
            let arguments = function.arguments.iter().map(|argument| graph.join(argument.binding.iter().map(input)));
            let outline = Outline { arguments: arguments.collect(), result: graph.join([]), ..Outline::default() };
            let walk = Walk {
                module,
                function,
                graph: &mut graph,
                globals: &globals,
                callees: &outlines,
                early_discard,
                values: vec![UNIFORM; function.expressions.len()],
                locals: vec![UNIFORM; function.local_variables.len()],
                assignments: Vec::new(),
                open: Vec::new(),
                outline,
            };
            outlines.push(walk.run());
        }
        let varies = graph.solve();
        Self {
            discards: outlines.iter().any(|outline| outline.discard.is_some()),
            discards_early: varies[early_discard],
            plans: outlines.into_iter().map(|outline| outline.plan(&varies)).collect(),
        }
    }
}

/// A quad lies in one primitive.
fn input(binding: &Binding) -> Node {
    match binding {
        Binding::Location { interpolation: Some(Interpolation::Flat), .. }
        | Binding::BuiltIn(BuiltIn::FrontFacing | BuiltIn::PrimitiveIndex) => UNIFORM,
        _ => PIXEL,
    }
}

/// A function, as far as it is known before the graph is solved.
#[derive(Default)]
struct Outline {
    arguments: Vec<Node>,
    result: Node,
    /// Varies if its `discard`s do.
    discard: Option<Node>,
    /// How many derivatives and calls that lead to one it has.
    derivatives: usize,
    regions: Vec<Region>,
    jumps: Vec<Jump>,
}

/// A [`Scope`] in the making.
struct Region {
    kind: Kind,
    parent: usize,
    writes: BTreeSet<Variable>,
    derivatives: Range<usize>,
    /// Varies if only a part of a quad has skipped to the end so far.
    skips: Node,
    /// For a loop with a short count, which jump ends it.
    counted_exit: Option<usize>,
}

struct Jump {
    from: usize,
    target: usize,
    derivatives_before: usize,
    taken: Node,
}

impl Outline {
    fn plan(mut self, varies: &[bool]) -> Plan {
        let jumps_vary: Vec<_> = self.jumps.iter().map(|jump| varies[jump.taken]).collect();
        let mut scopes = Vec::new();
        for region in &mut self.regions {
            let (varies, has_derivatives) = (varies[region.skips], !region.derivatives.is_empty());
            let is_held = varies && has_derivatives && matches!(region.kind, Kind::Arm | Kind::Loop);
            let writes = std::mem::take(&mut region.writes);
            let is_counted = region.counted_exit.is_some_and(|exit| !jumps_vary[exit]);
            scopes.push(Scope { kind: region.kind, writes, varies, is_counted, is_held });
        }
        // Inner targets first, because a jump out of a held scope holds its own target.
        self.jumps.sort_by_key(|jump| std::cmp::Reverse(jump.target));
        for jump in self.jumps.iter().filter(|jump| varies[jump.taken]) {
            let outwards = std::iter::successors(Some(jump.from), |&at| Some(self.regions[at].parent));
            let leaves_held = outwards.take_while(|&at| at != jump.target).any(|at| scopes[at].is_held);
            let skips_derivative = jump.derivatives_before < self.regions[jump.target].derivatives.end;
            scopes[jump.target].is_held |= leaves_held || skips_derivative;
        }
        Plan { scopes, jumps_vary }
    }
}

struct Walk<'a> {
    module: &'a Module,
    function: &'a Function,
    graph: &'a mut Graph,
    globals: &'a [Node],
    callees: &'a [Outline],
    early_discard: Node,
    /// Each expression's value. For a pointer, that of its indices.
    values: Vec<Node>,
    /// Each local variable's latest value. Other variables have one node for all their values.
    locals: Vec<Node>,
    /// All the values that local variables have had.
    assignments: Vec<(usize, Node)>,
    /// The regions around the current statement, outermost first.
    open: Vec<usize>,
    outline: Outline,
}

impl Walk<'_> {
    fn run(mut self) -> Outline {
        let body = &self.function.body;
        for (handle, expression) in self.function.expressions.iter() {
            if let Expression::FunctionArgument(index) = *expression {
                self.values[handle.index()] = self.outline.arguments[index as usize];
            }
        }
        self.region(Kind::Function, UNIFORM, [body], |walk| walk.block(body));
        self.graph.connect(self.outline.regions[0].skips, self.outline.result, Flow::Within);
        self.outline
    }

    fn block(&mut self, block: &Block) {
        for statement in block {
            match statement {
                Statement::Emit(range) => range.clone().for_each(|handle| self.evaluate(handle)),
                Statement::Block(block) => self.block(block),
                Statement::If { condition, accept, reject } => self.arms(*condition, [accept, reject]),
                Statement::Switch { selector, cases } => {
                    let bodies = || cases.iter().map(|case| &case.body);
                    self.region(Kind::Switch, UNIFORM, bodies(), |walk| walk.arms(*selector, bodies()));
                }
                Statement::Loop { body, continuing, break_if } => {
                    self.region(Kind::Loop, UNIFORM, [body, continuing], |walk| {
                        let (region, first_jump) = (walk.outline.regions.len() - 1, walk.outline.jumps.len());
                        walk.region(Kind::Round, UNIFORM, [body], |walk| walk.block(body));
                        let regions = &mut walk.outline.regions;
                        regions[region].counted_exit = short_counter(walk.module, walk.function, body, continuing)
                            .filter(|&counter| !regions[region + 1].writes.contains(&Variable::Local(counter)))
                            .map(|_| first_jump);
                        walk.block(continuing);
                        if let Some(condition) = break_if {
                            walk.jump(&Statement::Break, walk.values[condition.index()]);
                        }
                    });
                }
                Statement::Return { value: Some(value) } => {
                    self.graph.connect(self.values[value.index()], self.outline.result, Flow::Within);
                    self.jump(statement, UNIFORM);
                }
                Statement::Return { .. } | Statement::Break | Statement::Continue => self.jump(statement, UNIFORM),
                Statement::Kill => self.discard(UNIFORM),
                Statement::Store { pointer, value } => self.store(*pointer, self.values[value.index()]),
                Statement::Call { function, arguments, result } => self.call(*function, arguments, *result),
                // The others work on what a pixel shader cannot bind.
                _ => {}
            }
        }
    }

    fn arms<'b>(&mut self, condition: Handle<Expression>, arms: impl IntoIterator<Item = &'b Block>) {
        for arm in arms {
            self.region(Kind::Arm, self.values[condition.index()], [arm], |walk| walk.block(arm));
        }
    }

    fn region<'b>(
        &mut self,
        kind: Kind,
        condition: Node,
        blocks: impl IntoIterator<Item = &'b Block>,
        inside: impl FnOnce(&mut Self),
    ) {
        let mut writes = BTreeSet::new();
        blocks.into_iter().for_each(|block| self.find_writes(block, &mut writes));
        if kind == Kind::Function {
            writes.retain(|variable| !matches!(variable, Variable::Local(_)));
        }
        // Each variable gets a node for all the values that it has in the region. A loop starts a round with any.
        let mut merged = BTreeMap::new();
        for variable in &writes {
            if let Variable::Local(local) = variable {
                let node = self.graph.join([self.locals[local.index()]]);
                merged.insert(local.index(), node);
                if kind == Kind::Loop {
                    self.locals[local.index()] = node;
                }
            }
        }
        let (index, first_assignment) = (self.outline.regions.len(), self.assignments.len());
        let (parent, start) = (self.open.last().copied().unwrap_or(0), self.outline.derivatives);
        let skips = self.graph.join([condition]);
        self.outline.regions.push(Region {
            kind,
            parent,
            writes: BTreeSet::new(),
            derivatives: start..start,
            skips,
            counted_exit: None,
        });
        self.open.push(index);
        inside(self);
        self.open.pop();

        for (local, value) in self.assignments.drain(first_assignment..) {
            if let Some(&node) = merged.get(&local) {
                self.graph.connect(value, node, Flow::Within);
            }
        }
        for &variable in &writes {
            let skips = self.outline.regions[index].skips;
            let value = if let Variable::Local(local) = variable { merged[&local.index()] } else { UNIFORM };
            let value = self.graph.join([value, skips]);
            self.assign(variable, value);
        }
        if kind == Kind::Loop && self.outline.derivatives > start {
            self.derivative();
        }
        let region = &mut self.outline.regions[index];
        (region.writes, region.derivatives.end) = (writes, self.outline.derivatives);
    }

    fn find_writes(&self, block: &Block, writes: &mut BTreeSet<Variable>) {
        for statement in block {
            match statement {
                Statement::Block(block) => self.find_writes(block, writes),
                Statement::If { accept: first, reject: second, .. }
                | Statement::Loop { body: first, continuing: second, .. } => {
                    self.find_writes(first, writes);
                    self.find_writes(second, writes);
                }
                Statement::Switch { cases, .. } => cases.iter().for_each(|case| self.find_writes(&case.body, writes)),
                Statement::Store { pointer, .. } => writes.extend(self.variable(*pointer)),
                Statement::Call { function, arguments, .. } => {
                    let written = &self.callees[function.index()].regions[0].writes;
                    writes.extend(written.iter().filter_map(|&variable| match variable {
                        Variable::Argument(index) => self.variable(arguments[index as usize]),
                        global => Some(global),
                    }));
                }
                _ => {}
            }
        }
    }

    /// The variable that an expression points into, if it is a pointer.
    fn variable(&self, pointer: Handle<Expression>) -> Option<Variable> {
        match self.function.expressions[pointer] {
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => self.variable(base),
            Expression::LocalVariable(local) => Some(Variable::Local(local)),
            Expression::GlobalVariable(global) => Some(Variable::Global(global)),
            Expression::FunctionArgument(index) => Some(Variable::Argument(index)),
            _ => None,
        }
    }

    /// The value of an expression, and of what it points to.
    fn read(&mut self, expression: Handle<Expression>) -> Node {
        let contents = self.variable(expression).map(|variable| match variable {
            Variable::Local(local) => self.locals[local.index()],
            Variable::Argument(index) => self.outline.arguments[index as usize],
            Variable::Global(global) => self.globals[global.index()],
        });
        self.graph.join(contents.into_iter().chain([self.values[expression.index()]]))
    }

    fn store(&mut self, pointer: Handle<Expression>, value: Node) {
        let is_whole = matches!(self.function.expressions[pointer], Expression::LocalVariable(_));
        let rest = if is_whole { UNIFORM } else { self.read(pointer) };
        let value = self.graph.join([value, rest]);
        if let Some(variable) = self.variable(pointer) {
            self.assign(variable, value);
        }
    }

    fn assign(&mut self, variable: Variable, value: Node) {
        match variable {
            Variable::Local(local) => {
                self.locals[local.index()] = value;
                self.assignments.push((local.index(), value));
            }
            Variable::Argument(at) => self.graph.connect(value, self.outline.arguments[at as usize], Flow::Within),
            Variable::Global(global) => self.graph.connect(value, self.globals[global.index()], Flow::IntoGlobal),
        }
    }

    fn evaluate(&mut self, handle: Handle<Expression>) {
        use Expression::*;
        let mut of = |operands: &[Handle<Expression>], optional: &[Option<Handle<Expression>>]| {
            let operands = operands.iter().chain(optional.iter().flatten());
            self.graph.join(operands.map(|operand| self.values[operand.index()]))
        };
        self.values[handle.index()] = match self.function.expressions[handle] {
            Load { pointer } => self.read(pointer),
            AccessIndex { base, index } => {
                let whole = of(&[base], &[]);
                self.varying(base, index).map_or(whole, input)
            }
            Compose { ref components, .. } => of(components, &[]),
            Splat { value, .. } | Swizzle { vector: value, .. } | Relational { argument: value, .. } => {
                of(&[value], &[])
            }
            Unary { expr, .. } | As { expr, .. } | Bitcast { expr, .. } => of(&[expr], &[]),
            Access { base: left, index: right } | Binary { left, right, .. } => of(&[left, right], &[]),
            Select { condition, accept, reject } => of(&[condition, accept, reject], &[]),
            Math { arg, arg1, arg2, arg3, .. } => of(&[arg], &[arg1, arg2, arg3]),
            ImageLoad { image, coordinate, array_index, sample, level } => {
                of(&[image, coordinate], &[array_index, sample, level])
            }
            ImageQuery { image, query: naga::ImageQuery::Size { level } } => of(&[image], &[level]),
            ImageQuery { image, .. } => of(&[image], &[]),
            Derivative { .. } | ImageSample { level: naga::SampleLevel::Auto | naga::SampleLevel::Bias(_), .. } => {
                self.derivative();
                PIXEL
            }
            _ => PIXEL,
        };
    }

    /// The binding of a member of an argument.
    fn varying(&self, base: Handle<Expression>, member: u32) -> Option<&Binding> {
        let Expression::FunctionArgument(index) = self.function.expressions[base] else { return None };
        let ty = &self.module.types[self.function.arguments[index as usize].ty];
        let TypeInner::Struct { members, .. } = &ty.inner else { return None };
        let is_entry = self.callees.len() >= self.module.functions.len();
        members[member as usize].binding.as_ref().filter(|_| is_entry)
    }

    fn call(
        &mut self,
        function: Handle<Function>,
        arguments: &[Handle<Expression>],
        result: Option<Handle<Expression>>,
    ) {
        let callee = &self.callees[function.index()];
        let values: Vec<_> = arguments.iter().map(|&argument| self.read(argument)).collect();
        let passed = self.graph.join(values.iter().copied());
        let outcome = |graph: &mut Graph, inner| {
            let node = graph.join([passed]);
            graph.connect(inner, node, Flow::OutOfCallee);
            node
        };
        for (index, (value, &parameter)) in values.into_iter().zip(&callee.arguments).enumerate() {
            self.graph.connect(value, parameter, Flow::IntoCallee);
            if callee.regions[0].writes.contains(&Variable::Argument(index as u32)) {
                let written = outcome(self.graph, parameter);
                self.store(arguments[index], written);
            }
        }
        if let Some(result) = result {
            self.values[result.index()] = outcome(self.graph, callee.result);
        }
        if callee.derivatives > 0 {
            self.derivative();
        }
        if let Some(discard) = callee.discard {
            self.discard(discard);
        }
    }

    fn derivative(&mut self) {
        self.outline.derivatives += 1;
        self.graph.connect(self.outline.discard.unwrap_or(UNIFORM), self.early_discard, Flow::Within);
    }

    fn discard(&mut self, condition: Node) {
        let skips = self.open.iter().map(|&at| self.outline.regions[at].skips);
        self.outline.discard = Some(self.graph.join(skips.chain(self.outline.discard).chain([condition])));
    }

    /// A whole quad takes a jump unless some of it has skipped to a place short of the jump's target.
    fn jump(&mut self, jump: &Statement, condition: Node) {
        let regions = &mut self.outline.regions;
        let depth = self.open.iter().rposition(|&at| regions[at].kind.is_left_by(jump)).expect("the module is valid");
        let (target, left) = (self.open[depth], &self.open[depth..]);
        let taken = self.graph.join(left[1..].iter().map(|&at| regions[at].skips).chain([condition]));
        for &at in left {
            if regions[at].kind == Kind::Loop {
                // The next round's earlier statements are affected too.
                self.graph.connect(taken, regions[at].skips, Flow::Within);
            } else if at == target {
                regions[at].skips = self.graph.join([regions[at].skips, taken]);
            }
        }
        let (from, derivatives_before) = (left[left.len() - 1], self.outline.derivatives);
        self.outline.jumps.push(Jump { from, target, derivatives_before, taken });
    }
}

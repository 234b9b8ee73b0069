//! Runs scalar IR on one quad as a GPU does: in lockstep, with a mask of the pixels that are on the current path.

use naga::{
    BinaryOperator, Block, DerivativeAxis, Expression, Function, Handle, Literal, Module, Statement, SwitchValue,
};

/// A number for each pixel. Booleans are 0 or 1, and a pointer is a place in the memory.
pub type Quad = [i32; 4];
/// A bit for each pixel.
type Mask = u8;

#[derive(Default)]
pub struct Run {
    /// `None` for a discarded pixel.
    pub results: [Option<i32>; 4],
    /// The operand of each `fwidth`, which stands for a sample and gives its operand back.
    pub samples: Vec<Quad>,
    /// Whether a derivative was taken by only a part of the quad.
    pub parted: bool,
    memory: Vec<Quad>,
}

pub fn run(module: &Module, input: Quad) -> Run {
    let mut run = Run { memory: vec![[0; 4]; module.global_variables.len()], ..Run::default() };
    let (result, left) = call(module, &module.entry_points[0].function, &[input], 0b1111, &mut run);
    pixels(left).for_each(|pixel| run.results[pixel] = Some(result[pixel]));
    run
}

fn pixels(mask: Mask) -> impl Iterator<Item = usize> {
    (0..4).filter(move |pixel| mask >> pixel & 1 == 1)
}

fn matching(mask: Mask, values: Quad, test: impl Fn(i32) -> bool) -> Mask {
    pixels(mask).filter(|&pixel| test(values[pixel])).map(|pixel| 1 << pixel).sum()
}

fn call(module: &Module, function: &Function, arguments: &[Quad], mask: Mask, run: &mut Run) -> (Quad, Mask) {
    let mut values = vec![[0; 4]; function.expressions.len()];
    let locals = run.memory.len();
    for (handle, expression) in function.expressions.iter() {
        values[handle.index()] = match *expression {
            Expression::Literal(Literal::I32(number)) => [number; 4],
            Expression::Literal(Literal::F32(number)) => [number as i32; 4],
            Expression::Literal(Literal::Bool(truth)) => [truth.into(); 4],
            Expression::FunctionArgument(index) => arguments[index as usize],
            Expression::GlobalVariable(global) => [global.index() as i32; 4],
            Expression::LocalVariable(local) => [(locals + local.index()) as i32; 4],
            _ => continue,
        };
    }
    let initial = |local: &naga::LocalVariable| local.init.map_or([0; 4], |init| values[init.index()]);
    run.memory.extend(function.local_variables.iter().map(|(_, local)| initial(local)));
    let mut frame = Frame { module, function, run, values, result: [0; 4], returned: 0, broke: 0, continued: 0 };
    assert_eq!(frame.block(&function.body, mask), 0, "a pixel fell off the end");
    frame.run.memory.truncate(locals);
    (frame.result, frame.returned)
}

struct Frame<'a> {
    module: &'a Module,
    function: &'a Function,
    run: &'a mut Run,
    values: Vec<Quad>,
    result: Quad,
    returned: Mask,
    broke: Mask,
    continued: Mask,
}

impl Frame<'_> {
    fn get(&self, expression: Handle<Expression>) -> Quad {
        self.values[expression.index()]
    }

    /// Gives the pixels that reach the end.
    fn block(&mut self, block: &Block, mask: Mask) -> Mask {
        block.iter().fold(mask, |mask, statement| if mask == 0 { 0 } else { self.statement(statement, mask) })
    }

    fn statement(&mut self, statement: &Statement, mut mask: Mask) -> Mask {
        match statement {
            Statement::Emit(range) => range.clone().for_each(|at| self.values[at.index()] = self.evaluate(at, mask)),
            Statement::Block(block) => mask = self.block(block, mask),
            Statement::If { condition, accept, reject } => {
                let taken = matching(mask, self.get(*condition), |value| value != 0);
                mask = self.block(accept, taken) | self.block(reject, mask & !taken);
            }
            Statement::Switch { selector, cases } => {
                let (outer, selector) = (std::mem::take(&mut self.broke), self.get(*selector));
                let mut falling = 0;
                for case in cases {
                    let entering = matching(mask, selector, |value| {
                        let named = cases.iter().find(|case| case.value == SwitchValue::I32(value));
                        case.value == named.map_or(SwitchValue::Default, |case| case.value)
                    });
                    falling = self.block(&case.body, falling | entering);
                    if !case.fall_through {
                        self.broke |= std::mem::take(&mut falling);
                    }
                }
                mask = std::mem::replace(&mut self.broke, outer);
            }
            Statement::Loop { body, continuing, break_if } => {
                let outer = (std::mem::take(&mut self.broke), std::mem::take(&mut self.continued));
                while mask != 0 {
                    mask = self.block(body, mask) | std::mem::take(&mut self.continued);
                    mask = self.block(continuing, mask);
                    self.broke |= break_if.map_or(0, |done| matching(mask, self.get(done), |value| value != 0));
                    mask &= !self.broke;
                }
                mask = self.broke;
                (self.broke, self.continued) = outer;
            }
            Statement::Break => self.broke |= std::mem::take(&mut mask),
            Statement::Continue => self.continued |= std::mem::take(&mut mask),
            Statement::Kill => mask = 0,
            Statement::Return { value } => {
                let value = value.map_or([0; 4], |value| self.get(value));
                pixels(mask).for_each(|pixel| self.result[pixel] = value[pixel]);
                self.returned |= std::mem::take(&mut mask);
            }
            Statement::Store { pointer, value } => {
                let (place, value) = (self.get(*pointer)[0] as usize, self.get(*value));
                pixels(mask).for_each(|pixel| self.run.memory[place][pixel] = value[pixel]);
            }
            Statement::Call { function, arguments, result } => {
                let arguments: Vec<_> = arguments.iter().map(|&argument| self.get(argument)).collect();
                let (value, left) = call(self.module, &self.module.functions[*function], &arguments, mask, self.run);
                result.inspect(|result| self.values[result.index()] = value);
                mask = left;
            }
            other => panic!("{other:?}"),
        }
        mask
    }

    fn evaluate(&mut self, handle: Handle<Expression>, mask: Mask) -> Quad {
        let each = |value: &dyn Fn(usize) -> i32| std::array::from_fn(value);
        match self.function.expressions[handle] {
            Expression::Load { pointer } => self.run.memory[self.get(pointer)[0] as usize],
            Expression::As { expr, .. } => self.get(expr),
            Expression::Unary { expr, .. } => self.get(expr).map(|value| (value == 0).into()),
            Expression::Binary { op, left, right } => each(&|at| binary(self.get(left)[at], op, self.get(right)[at])),
            Expression::Select { condition, accept, reject } => {
                each(&|at| self.get(if self.get(condition)[at] != 0 { accept } else { reject })[at])
            }
            Expression::Derivative { axis, expr, .. } => {
                self.run.parted |= mask != 0b1111;
                let value = self.get(expr);
                match axis {
                    DerivativeAxis::X => each(&|at| value[at | 1] - value[at & !1]),
                    DerivativeAxis::Y => each(&|at| value[at | 2] - value[at & !2]),
                    DerivativeAxis::Width => {
                        self.run.samples.push(value);
                        value
                    }
                }
            }
            ref other => panic!("{other:?}"),
        }
    }
}

fn binary(left: i32, operator: BinaryOperator, right: i32) -> i32 {
    match operator {
        BinaryOperator::Add => left.wrapping_add(right),
        BinaryOperator::Multiply => left.wrapping_mul(right),
        BinaryOperator::Modulo => left % right,
        BinaryOperator::Equal => (left == right).into(),
        BinaryOperator::NotEqual => (left != right).into(),
        BinaryOperator::Less => (left < right).into(),
        BinaryOperator::Greater => (left > right).into(),
        BinaryOperator::LogicalAnd => left & right,
        BinaryOperator::LogicalOr => left | right,
        other => panic!("{other:?}"),
    }
}

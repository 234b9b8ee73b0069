//! Recognises `for (...; i < N; i++)` with a small constant `N`.

use naga::BinaryOperator::{Add, Less, LessEqual};
use naga::{Block, Expression, Function, Handle, Literal, LocalVariable, Module, Statement};

use super::MOST_IDLE_ROUNDS;

/// The variable that a loop's `continuing` block raises, if the loop's first jump ends it at a low value of that.
pub(super) fn short_counter(
    module: &Module,
    function: &Function,
    body: &Block,
    continuing: &Block,
) -> Option<Handle<LocalVariable>> {
    let expressions = &function.expressions;
    let number = |value: Handle<Expression>| {
        let expression = match expressions[value] {
            Expression::Constant(constant) => &module.global_expressions[module.constants[constant].init],
            ref other => other,
        };
        match *expression {
            Expression::Literal(Literal::I32(number)) => Some(f64::from(number)),
            Expression::Literal(Literal::U32(number)) => Some(f64::from(number)),
            Expression::Literal(Literal::F32(number)) => Some(f64::from(number)),
            _ => None,
        }
    };
    let has_effect = |statement: &&Statement| !matches!(statement, Statement::Emit(_));
    let Statement::If { condition, accept, reject } = body.iter().find(has_effect)? else { return None };
    let [&Statement::Store { pointer, value }] = continuing.iter().filter(has_effect).collect::<Vec<_>>()[..] else {
        return None;
    };
    let Expression::Binary { op: Less | LessEqual, left: tested, right: limit } = expressions[*condition] else {
        return None;
    };
    let Expression::Binary { op: Add, left: raised, right: step } = expressions[value] else { return None };
    let Expression::LocalVariable(counter) = expressions[pointer] else { return None };

    let exits = accept.is_empty() && matches!(reject[..], [Statement::Break]);
    let counts = [tested, raised].iter().all(|&value| expressions[value] == Expression::Load { pointer });
    let is_short = number(step)? > 0.0 && number(limit)? / number(step)? <= MOST_IDLE_ROUNDS.into();
    (exits && counts && is_short).then_some(counter)
}

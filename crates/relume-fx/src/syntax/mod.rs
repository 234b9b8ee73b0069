//! The syntax of HLSL and of the effect framework: tokens, a tree, and the parser between them.
//!
//! One parser reads both a preprocessed `.fx` file and the `/*fx ... */` block of a WGSL effect.

mod lexer;
mod literal;
mod parser;
mod tree;
mod types;

pub use lexer::{Token, TokenKind, lex};
pub use literal::Literal;
pub(crate) use parser::parse_expression;
pub use parser::parse_tokens;
pub use tree::*;
pub use types::*;

use crate::source::{Diagnostic, Sources, Span};

/// Parses the text at `span` as it stands, without the preprocessor.
pub fn parse(sources: &Sources, span: Span) -> Result<Unit, Vec<Diagnostic>> {
    parse_tokens(sources, &lex(sources, span))
}

//! The author's comments and empty lines, carried into the translation as `//` lines.

use crate::source::{Sources, Span};
use crate::syntax::Trivia;

/// The lines of a comment, changed only where they could end a comment or begin the effect's block.
fn lines(comment: Span, sources: &Sources) -> Vec<String> {
    let text = sources.text(comment);
    let is_block = text.starts_with("/*");
    let inside = if is_block { &text[2..text.len() - 2] } else { &text[2..] };
    let safe = |line: &str| {
        // Besides line breaks of its own, WGSL forbids the characters that reorder text.
        let is_special =
            |c: char| (c.is_control() && c != '\t') || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        let line = format!("//{line}").replace(is_special, " ").replace("/*", "/ *").replace("*/", "* /");
        line.trim_end_matches(|c: char| c.is_whitespace() || c == '\\').to_owned()
    };
    let mut lines: Vec<_> = inside.split('\n').map(safe).skip_while(|line| is_block && line == "//").collect();
    while lines.pop_if(|line| is_block && line == "//").is_some() {}
    lines
}

fn push(out: &mut String, indent: usize, comment: Span, sources: &Sources) {
    for line in lines(comment, sources) {
        out.extend([&"    ".repeat(indent), &line, "\n"]);
    }
}

fn blank_line(out: &mut String) {
    if !out.ends_with("{\n") && !out.ends_with("\n\n") {
        out.push('\n');
    }
}

/// Writes what comes above a node.
pub(super) fn leading(out: &mut String, indent: usize, trivia: &Trivia, sources: &Sources) {
    for &(comment, after_blank_line) in &trivia.leading {
        if after_blank_line {
            blank_line(out);
        }
        push(out, indent, comment, sources);
    }
    if trivia.blank_line {
        blank_line(out);
    }
}

/// Writes the comments that end a node, whose text begins at `start`. The first joins its last line.
pub(super) fn trailing(out: &mut String, start: usize, indent: usize, trivia: &Trivia, sources: &Sources) {
    for (position, &comment) in trivia.trailing.iter().enumerate() {
        match &lines(comment, sources)[..] {
            [only]
                if position == 0
                    && out.len() > start
                    && !out[out[..out.len() - 1].rfind('\n').unwrap_or(0)..].contains("//") =>
            {
                out.pop();
                out.extend([" ", only, "\n"]);
            }
            _ => push(out, indent, comment, sources),
        }
    }
}

/// Takes from the first item of a file the comments that an empty line sets apart from it: the file's heading.
pub(super) fn take_heading(first: &mut Trivia, sources: &Sources) -> String {
    let last_gap = first.leading.iter().rposition(|&(_, after_blank_line)| after_blank_line);
    let end = if first.blank_line { first.leading.len() } else { last_gap.unwrap_or(0) };
    let heading = Trivia { leading: first.leading.drain(..end).collect(), ..Trivia::default() };
    let mut text = String::new();
    leading(&mut text, 0, &heading, sources);
    text
}

/// Joins top-level items, with an empty line around each that has several lines or had one before it.
pub(super) fn join<'t>(items: impl Iterator<Item = &'t str>) -> String {
    let mut text = String::new();
    let mut after_long = false;
    for item in items {
        let trimmed = item.trim_matches('\n');
        if trimmed.is_empty() {
            continue;
        }
        let is_long = trimmed.contains("{\n") || trimmed.contains("(\n");
        let is_apart = std::mem::replace(&mut after_long, is_long) || is_long || item.starts_with('\n');
        text.extend([if is_apart && !text.is_empty() { "\n" } else { "" }, trimmed, "\n"]);
    }
    text
}

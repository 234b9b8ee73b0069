//! Rows as text.

use super::{RELUME, Row, Summary, rounded};

const HEADINGS: [&str; 14] = [
    "workload",
    "implementation",
    "draws",
    "sent",
    "ns/draw",
    "frame ms",
    "±",
    "p99",
    "cpu ms",
    "gpu ms",
    "frame ×",
    "cpu ×",
    "picture",
    "earlier ×",
];

const LEGEND: &str = "Times are medians, and ± is half the distance between the frame time's quartiles.
frame × and cpu × say how many times faster relume is than the fastest wgpu baseline.
";

/// A table for each adapter. With `earlier` rows, a last column says how many times faster each row has become.
pub fn table(rows: &[Row], earlier: Option<&[Row]>) -> String {
    let mut text = String::new();
    for rows in rows.chunk_by(Row::shares_adapter) {
        let mut lines = vec![HEADINGS.map(String::from).to_vec()];
        lines.extend(rows.iter().map(|row| cells(row, rows, earlier.unwrap_or_default())));
        if earlier.is_none() {
            lines.iter_mut().for_each(|line| line.truncate(HEADINGS.len() - 1));
        }
        let Row { driver, tier, .. } = &rows[0];
        text += &format!("{}, {driver}, {tier} tier\n{}\n", rows[0].adapter_title(), columns(&lines, 2));
    }
    text += LEGEND;
    if earlier.is_some() {
        text += "earlier × says how many times faster a frame is than in the earlier file, on the same backend.\n";
    }
    if rows.iter().any(|row| row.void) {
        text += "A VOID row drew another picture than the rest, so it has no ratio. --pictures saves the pictures.\n";
    }
    text
}

fn cells(row: &Row, rows: &[Row], earlier: &[Row]) -> Vec<String> {
    let or_dash = |value: Option<f64>| value.map_or("-".to_owned(), rounded);
    let median = |time: Option<Summary>| or_dash(time.map(|time| time.median));
    let ratio = |time: fn(&Row) -> f64| match row.implementation.as_str() {
        RELUME => or_dash(row.fastest_baseline(rows, time).map(|baseline| baseline / time(row))),
        _ => String::new(),
    };
    let alone = rows.iter().filter(|other| other.shares_scene(row)).count() == 1;
    let picture = match (row.void, alone) {
        (true, _) => "VOID",
        (false, true) => "-",
        (false, false) => "equal",
    };
    vec![
        if row.size() == row.draws { row.workload.clone() } else { format!("{} ({})", row.workload, row.size()) },
        row.implementation.clone(),
        row.draws.to_string(),
        row.draws_sent.map_or("-".to_owned(), |sent| sent.to_string()),
        rounded(row.frame_ns_per_draw),
        median(row.frame_ms),
        row.frame_ms.map_or("-".to_owned(), |time| format!("{:.0}%", 50.0 * time.spread / time.median)),
        or_dash(row.frame_ms.map(|time| time.p99)),
        median(row.cpu_ms),
        median(row.gpu_ms),
        ratio(|row| row.frame_ns_per_draw),
        ratio(|row| row.cpu_ns_per_draw),
        picture.to_owned(),
        or_dash(counterpart(row, earlier).map(|before| frame_time(before) / frame_time(row))),
    ]
}

fn frame_time(row: &Row) -> f64 {
    row.frame_ns_per_draw * row.draws as f64
}

/// The same measurement in another file: on the same adapter if it has that, else on one of the same kind.
fn counterpart<'a>(row: &Row, earlier: &'a [Row]) -> Option<&'a Row> {
    earlier
        .iter()
        .filter(|other| other.shares_scene(row) && other.backend == row.backend && !other.void && !row.void)
        .filter(|other| other.implementation == row.implementation)
        .min_by_key(|other| (other.adapter != row.adapter, other.software != row.software))
}

/// Lines up cells: those of the first `labels` columns on the left, the others on the right.
pub fn columns(lines: &[Vec<String>], labels: usize) -> String {
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    let pad = |(column, cell): (usize, &String)| match width(column) {
        width if column < labels => format!("{cell:<width$}"),
        width => format!("{cell:>width$}"),
    };
    let join = |line: &Vec<String>| line.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ");
    lines.iter().map(|line| format!("{}\n", join(line).trim_end())).collect()
}

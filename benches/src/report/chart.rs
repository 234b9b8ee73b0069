//! Rows as an SVG bar chart.

use svg::Document;
use svg::node::element::{Line, Rectangle, Text};

use super::{RELUME, Row, rounded};

const WIDTH: f64 = 860.0;
const MARGIN: f64 = 16.0;
const BARS_LEFT: f64 = 130.0;
const LONGEST_BAR: f64 = 430.0;
const LINE: f64 = 17.0;
/// Okabe and Ito's palette, which people with any kind of colour blindness can tell apart.
const COLORS: [&str; 6] = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];
const INK: &str = "#24292f";

/// How many times faster relume is than the fastest baseline: a bar for each workload, at its largest size, and
/// each adapter. Demos have no baseline, and show their frame rate.
pub fn chart(rows: &[Row]) -> String {
    let adapters: Vec<_> = rows.chunk_by(Row::shares_adapter).collect();
    let mut canvas = Canvas { document: Document::new(), y: MARGIN };
    canvas.text(MARGIN, "Frame rate through relume, as a multiple of the fastest hand-written wgpu's");
    canvas.y += 1.5 * LINE;
    for (adapter, color) in adapters.iter().zip(COLORS.iter().cycle()) {
        canvas.bar(MARGIN, LINE - 4.0, color, &adapter[0].adapter_title());
    }
    canvas.y += LINE;

    let mut workloads: Vec<&str> = Vec::new();
    for row in rows {
        if !workloads.contains(&row.workload.as_str()) {
            workloads.push(&row.workload);
        }
    }
    let bars = |workload| adapters.iter().map(move |rows| Bar::new(rows, workload));
    let longest = workloads.iter().flat_map(|name| bars(name)).flatten().map(|bar| bar.ratio).fold(1.0, f64::max);
    let (unit, top) = (LONGEST_BAR / longest, canvas.y);
    for workload in workloads {
        canvas.text(MARGIN, workload);
        for (bar, color) in bars(workload).zip(COLORS.iter().cycle()) {
            if let Some(bar) = bar {
                let length = bar.ratio * unit;
                canvas.swatch(BARS_LEFT, length, color);
                canvas.text(BARS_LEFT + length.max(unit) + 6.0, &bar.label);
                canvas.y += LINE;
            }
        }
        canvas.y += LINE / 2.0;
    }
    canvas.finish(BARS_LEFT + unit, top)
}

struct Bar {
    ratio: f64,
    label: String,
}

impl Bar {
    fn new(rows: &[Row], workload: &str) -> Option<Self> {
        let ours = rows.iter().filter(|row| row.workload == workload && row.implementation == RELUME);
        let row = ours.max_by_key(|row| row.size())?;
        let (time, size) = (row.frame_ns_per_draw, row.size());
        Some(match row.fastest_baseline(rows, |row| row.frame_ns_per_draw) {
            Some(baseline) => {
                let [ratio, ours, theirs] = [baseline / time, time, baseline].map(rounded);
                Self { ratio: baseline / time, label: format!("{ratio}× ({ours} against {theirs} ns, {size} draws)") }
            }
            None if row.void => Self { ratio: 0.0, label: format!("{}: void, the picture differs", row.backend) },
            None => {
                let rate = rounded(1e9 / (time * row.draws as f64));
                Self { ratio: 0.0, label: format!("{}: {rate} frames a second at {size}", row.backend) }
            }
        })
    }
}

/// A picture that is written from top to bottom.
struct Canvas {
    document: Document,
    y: f64,
}

impl Canvas {
    fn add(&mut self, node: impl svg::Node) {
        svg::Node::append(&mut self.document, node);
    }

    fn text(&mut self, x: f64, text: &str) {
        self.add(Text::new(text).set("x", x.round()).set("y", self.y + LINE - 6.0));
    }

    fn swatch(&mut self, x: f64, length: f64, color: &str) {
        let bar = Rectangle::new().set("x", x).set("y", self.y).set("width", length.round()).set("height", LINE - 4.0);
        self.add(bar.set("fill", color));
    }

    fn bar(&mut self, x: f64, length: f64, color: &str, label: &str) {
        self.swatch(x, length, color);
        self.text(x + length + 6.0, label);
        self.y += LINE;
    }

    /// Adds the line of equal speed at `x`, and puts all on white so that it reads on a dark page.
    fn finish(mut self, x: f64, top: f64) -> String {
        let line = Line::new().set("x1", x.round()).set("x2", x.round()).set("y1", top - 4.0).set("y2", self.y);
        self.add(line.set("stroke", INK).set("stroke-dasharray", "3 3"));
        self.text(x - 6.0, "1×");
        let height = self.y + LINE + MARGIN;
        let paper = Rectangle::new().set("width", WIDTH).set("height", height).set("fill", "white");
        self.document.get_children_mut().insert(0, paper.into());
        let document = self.document.set("width", WIDTH).set("height", height).set("viewBox", (0, 0, WIDTH, height));
        document.set("font-family", "sans-serif").set("font-size", 12).set("fill", INK).to_string() + "\n"
    }
}

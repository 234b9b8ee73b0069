use relume_bench::Row;
use relume_bench::report::{chart, read_json, table, write_json};

/// The least that a file may hold, and a field of some later release. Every release must read this.
const FIRST_FORMAT: &str = r#"[
    {"workload": "same", "backend": "vulkan", "adapter": "A <b> & c", "implementation": "relume", "draws": 1000,
     "frame_ns_per_draw": 20, "cpu_ns_per_draw": 10, "picture": "00ff", "from_the_future": 1},
    {"workload": "same", "backend": "vulkan", "adapter": "A <b> & c", "implementation": "wgpu-offsets", "draws": 1000,
     "frame_ns_per_draw": 300, "cpu_ns_per_draw": 280, "picture": "00ff"},
    {"workload": "same", "backend": "vulkan", "adapter": "A <b> & c", "implementation": "wgpu-storage", "draws": 1000,
     "frame_ns_per_draw": 100, "cpu_ns_per_draw": 90, "picture": "00ff"}
]"#;

fn read(bytes: &[u8]) -> Vec<Row> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    read_json(file.path()).unwrap()
}

/// The last cells of relume's line in a table.
fn relume_cells(table: &str, count: usize) -> Vec<&str> {
    let cells: Vec<_> = table.lines().nth(2).unwrap().split_whitespace().collect();
    cells[cells.len() - count..].to_vec()
}

#[test]
fn files_of_any_release_and_encoding_are_read() {
    let rows = read(FIRST_FORMAT.as_bytes());
    assert_eq!((rows.len(), rows[0].size(), rows[2].frame_ns_per_draw), (3, 1000, 100.0));
    let marked = format!("\u{FEFF}{FIRST_FORMAT}");
    assert_eq!(read(marked.as_bytes()), rows);
    assert_eq!(read(&marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), rows);

    let file = tempfile::NamedTempFile::new().unwrap();
    write_json(file.path(), &rows).unwrap();
    assert_eq!(read_json(file.path()).unwrap(), rows);
}

#[test]
fn the_ratio_is_to_the_fastest_baseline_that_is_not_void() {
    let mut rows = read(FIRST_FORMAT.as_bytes());
    assert_eq!(relume_cells(&table(&rows, None), 3), ["5.00", "9.00", "equal"]);
    rows[2].void = true;
    assert_eq!(relume_cells(&table(&rows, None), 3), ["15.0", "28.0", "equal"]);
    rows[0].void = true;
    assert_eq!(relume_cells(&table(&rows, None), 3), ["-", "-", "VOID"]);
    assert!(chart(&rows).contains("void"));
}

#[test]
fn a_file_of_another_machine_can_be_compared() {
    let rows = read(FIRST_FORMAT.as_bytes());
    let earlier = [Row { adapter: "Other".into(), frame_ns_per_draw: 50.0, ..rows[0].clone() }];
    assert_eq!(relume_cells(&table(&rows, Some(&earlier)), 1), ["2.50"]);
}

#[test]
fn the_chart_keeps_an_adapters_name_as_text_and_marks_software() {
    let mut rows = read(FIRST_FORMAT.as_bytes());
    rows[0].software = true;
    let chart = chart(&rows);
    assert!(chart.contains("A &lt;b&gt; &amp; c (software)") && chart.contains("5.00×"), "{chart}");
}

use std::path::Path;
use std::process::{Command, Output};

use relume_bench::report::read_json;

fn bench(folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_relume-bench"));
    command.current_dir(folder).args(arguments.split(' ')).output().unwrap()
}

#[test]
fn a_run_writes_a_table_json_and_a_chart() {
    let folder = tempfile::tempdir().unwrap();
    // More draws than fit in the smallest chunk, so the baselines try several.
    let output = bench(folder.path(), "--workload up --draws 2100 --seconds 0 --json out.json --chart out.svg");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(String::from_utf8(output.stdout).unwrap().contains("wgpu-calls"));
    assert!(std::fs::read_to_string(folder.path().join("out.svg")).unwrap().contains("2100 draws"));

    let rows = read_json(&folder.path().join("out.json")).unwrap();
    assert!(rows.iter().all(|row| row.workload == "up" && row.draws == 2100 && !row.void));
    assert!(rows[0].implementation == "relume" && rows[0].draws_sent < Some(100));
    assert_eq!(rows[1].draws_sent, Some(2100));
}

#[test]
fn a_wrong_call_or_file_is_named_before_anything_runs() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, status, message) in [
        ("--workload cubes", 2, "same, meshes"),
        ("--draws 0", 2, "--draws"),
        ("--backend glide", 2, "glide"),
        ("--adapter no-such-card", 1, "no adapter"),
        ("--compare missing.json", 1, "missing.json"),
        ("--json missing/out.json", 1, "folder does not exist"),
    ] {
        let output = bench(folder.path(), arguments);
        assert_eq!(output.status.code(), Some(status), "{arguments}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{arguments}");
    }
}

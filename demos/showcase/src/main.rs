//! Runs the demo by itself, with the options of `relume demo`.

fn main() -> std::process::ExitCode {
    relume_demo_showcase::DEMO.main()
}

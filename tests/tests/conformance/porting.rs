//! The porting table against the states that exist.

use std::fmt::Debug;

use relume::{RenderStates, SamplerStates, TextureStageStates};

/// Numbers from here on are of states that Direct3D 10 added.
const DIRECT3D10: u32 = 1000;

#[test]
fn the_porting_table_has_a_row_for_every_state() {
    let table = std::fs::read_to_string(crate::in_package("../docs/porting-direct3d9.md")).unwrap();
    let check = |name: &str, number: u32, variant: &dyn Debug| {
        let row = if number < DIRECT3D10 { format!("| `{name}` | `{variant:?}(") } else { format!("`{variant:?}`") };
        assert!(table.contains(&row), "the table lacks {row}");
    };
    macro_rules! check_all {
        ($($states:ty),*) => {$(
            for state in <$states>::default().iter().map(|state| state.state_type()) {
                check(state.name(), state.to_raw(), &state);
            }
        )*};
    }
    check_all!(RenderStates, SamplerStates, TextureStageStates);
}

//! Makes the Rust snippets of the README and the manual into doc tests.

macro_rules! pages {
    ($($name:ident = $path:literal,)*) => {
        $(
            #[doc = include_str!(concat!("../../", $path))]
            mod $name {}
        )*
    };
}

pages! {
    readme = "README.md",
    applications = "docs/applications.md",
    effects = "docs/effects.md",
    kit = "docs/kit.md",
    lost_devices = "docs/lost-devices.md",
    porting_direct3d10 = "docs/porting-direct3d10.md",
    testing = "docs/testing.md",
    text_and_sprites = "docs/text-and-sprites.md",
    tutorial = "docs/tutorial.md",
}

use relume_assets::{Image, find_file};
use relume_types::Format;

#[test]
fn names_from_windows_are_found() {
    let folder = tempfile::tempdir().unwrap();
    let [beside, below] = ["Skin.PNG", "Maps/eyes.png"].map(|name| folder.path().join(name));
    std::fs::create_dir(below.parent().unwrap()).unwrap();
    Image::flat(Format::L8, 1, 1, vec![1]).unwrap().save(&beside).unwrap();
    Image::flat(Format::L8, 2, 1, vec![1, 2]).unwrap().save(&below).unwrap();

    let width = |name| find_file(folder.path(), name).map(|path| Image::from_file(path).unwrap().size()[0]);
    let names = ["skin.png", r"C:\art\SKIN.png", r"maps\EYES.png", r"D:\My Art\maps\eyes.png", "eyes.png", "maps", ""];
    assert_eq!(names.map(width), [Some(1), Some(1), Some(2), Some(2), None, None, None]);
    assert_eq!(Image::from_file(folder.path().join(r"MAPS\Eyes.png")).unwrap().size()[0], 2);
}

#[test]
fn an_error_names_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("notes.png");
    assert_eq!(Image::from_file(&path).unwrap_err().file(), Some(&*path));
    std::fs::write(&path, "These are words, and not a picture.").unwrap();
    let message = Image::from_file(&path).unwrap_err().to_string();
    assert!(message.contains("notes.png") && message.ends_with("not a DDS, BMP, PNG, JPEG or TGA file"), "{message}");
}

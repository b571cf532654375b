//! The library names settings, and only the command line spells them as flags.

use std::path::Path;

use crate::common::Sandbox;

/// The lines of the library's source under `path` that are not comments.
fn code(path: &Path) -> Vec<String> {
    if path.is_dir() && !path.ends_with("bin") {
        return path.read_dir().unwrap().flat_map(|entry| code(&entry.unwrap().path())).collect();
    }
    let is_rust = path.extension().is_some_and(|extension| extension == "rs");
    let text = if is_rust { std::fs::read_to_string(path).unwrap() } else { String::new() };
    text.lines().map(str::trim).filter(|line| !line.starts_with("//")).map(String::from).collect()
}

/// The word after each `mark` in `text`.
fn words_after<'a>(text: &'a str, mark: &'a str) -> impl Iterator<Item = &'a str> {
    let is_end = |c: char| !c.is_ascii_lowercase() && !"-_".contains(c);
    text.split(mark).skip(1).filter_map(move |rest| rest.split(is_end).next())
}

#[test]
fn the_library_names_no_flag_and_every_setting_that_it_names_has_one() {
    let script = Sandbox::default().text("completions bash");
    let flags: Vec<_> = words_after(&script, " --").collect();
    let lines = code(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let mut settings = 0;
    for line in &lines {
        assert!(
            !words_after(line, "--").any(|word| flags.contains(&word) && !word.is_empty()),
            "{line}"
        );
        for name in words_after(line, "‹").filter(|name| !name.is_empty()) {
            assert!(flags.contains(&&*name.replace('_', "-")), "no such flag: {line}");
            settings += 1;
        }
    }
    assert!(settings > 50, "only {settings} were found");
}

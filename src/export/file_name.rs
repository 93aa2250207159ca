//! Names that are safe to give a file.

/// The name without anything that could lead out of a folder, hide the file or upset a file system.
pub fn safe_file_name(name: &str) -> String {
    let unsafe_letter = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    let name = name.replace(unsafe_letter, "_");
    // The end is kept, as it holds the extension.
    let name = name[name.ceil_char_boundary(name.len().saturating_sub(200))..].trim_matches(['.', ' ']);
    if name.is_empty() { "file".into() } else { name.into() }
}

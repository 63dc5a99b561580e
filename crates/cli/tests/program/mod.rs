//! Running the real program.

use serde_json::Value;
use std::path::Path;
use std::process::{Command, Output};
use worldline_testing::content;

/// Arguments are apart by spaces, so the one in a branch's name is written `branch_2`.
pub fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_worldline"));
    let arguments = arguments.split(' ').map(|argument| argument.replace("branch_", "branch "));
    command.current_dir(folder).args(arguments).arg("--content").arg(content());
    command
}

pub fn worldline(folder: &Path, arguments: &str) -> Output {
    command(folder, arguments).output().unwrap()
}

pub fn json(folder: &Path, arguments: &str) -> Value {
    let output = worldline(folder, &format!("{arguments} --json"));
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

pub fn folder_with(scenario: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my.toml"), scenario).unwrap();
    folder
}

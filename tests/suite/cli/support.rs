//! The help, the man page, the completions and the schema.

use super::solve;

const COMMANDS: [&str; 9] = ["check", "count", "explore", "show", "play", "verify", "new", "schema", "completions"];

#[test]
fn the_help_has_every_command_and_examples() {
    let help =
        COMMANDS.iter().fold(solve(&["--help"]).exits(0), |help, command| help.prints(&format!("\n  {command} ")));
    help.prints("Examples:").prints("Exit status:");
    solve(&[]).exits(2).complains("Usage:");
    for command in COMMANDS {
        solve(&[command, "--help"]).exits(0).prints(&format!("Usage: solve {command}"));
    }
}

#[test]
fn the_man_page_and_the_completions_know_each_commands_options() {
    solve(&["man"]).exits(0).prints(".TH solve 1").prints(".SH \"SOLVE CHECK\"").prints(r"deny\-warnings");
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        solve(&["completions", shell]).exits(0).prints("deny-warnings");
    }
}

#[test]
fn the_schema_is_json() {
    assert!(solve(&["schema"]).exits(0).json()["properties"]["moves"].is_object());
}

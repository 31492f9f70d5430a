//! Runs the `console` examples of the README and the manual, from the project's root.
//!
//! There is no shell, so no pipes. `[..]` stands for any text, a line of `...` for any lines, and `? 1` after
//! a command for its exit status. `TRYCMD=overwrite cargo test --test suite docs` brings the pages up to date.

#[test]
fn the_console_examples_print_what_they_show() {
    trycmd::TestCases::new()
        .register_bin("solve", std::path::Path::new(env!("CARGO_BIN_EXE_solve")))
        .case("README.md")
        .case("docs/*.md");
}

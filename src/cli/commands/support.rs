//! `solve schema`, `solve completions` and `solve man`: what editors, shells and `man` need to know about us.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::cli::args::Cli;
use crate::cli::failure::Failure;
use crate::cli::status::Status;

pub fn schema() -> Result<Status, Failure> {
    print(format!("{:#}\n", crate::spec::schema()).as_bytes())
}

pub fn completions(shell: Shell) -> Result<Status, Failure> {
    // Gathered first, since the generators panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "solve", &mut script);
    print(&script)
}

/// One page for all the commands. clap_mangen makes one for each, so theirs become its sections.
pub fn man() -> Result<Status, Failure> {
    let mut solve = Cli::command().disable_help_subcommand(true);
    solve.build();
    let (main, mut page) = (Man::new(solve.clone()), Vec::new());
    main.render_title(&mut page)?;
    main.render_name_section(&mut page)?;
    main.render_synopsis_section(&mut page)?;
    main.render_options_section(&mut page)?;
    for command in solve.get_subcommands() {
        let (man, mut part) = (Man::new(command.clone()), Vec::new());
        man.render_description_section(&mut part)?;
        man.render_synopsis_section(&mut part)?;
        man.render_options_section(&mut part)?;
        let part = String::from_utf8_lossy(&part).replace(".SH DESCRIPTION\n", "").replace("\n.SH ", "\n.SS ");
        write!(page, ".SH \"SOLVE {}\"\n{part}", command.get_name().to_uppercase())?;
    }
    let mut notes = Vec::new();
    main.render_extra_section(&mut notes)?;
    write!(page, "{}", String::from_utf8_lossy(&notes).replace(".SH EXTRA\n", ".SH NOTES\n.nf\n"))?;
    print(&page)
}

fn print(bytes: &[u8]) -> Result<Status, Failure> {
    io::stdout().write_all(bytes)?;
    Ok(Status::Success)
}

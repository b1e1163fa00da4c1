//! `kopsdex completions` and `kopsdex man`

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::arguments::Arguments;
use super::outcome::Outcome;
use super::output::Output;

pub fn completions(shell: Shell, out: &mut Output) -> Result<Outcome> {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "kopsdex", &mut script);
    out.write_all(&script)?;
    Ok(Outcome::Found)
}

/// One page, with a section for each subcommand.
pub fn page(out: &mut Output) -> Result<Outcome> {
    let command = Arguments::command();
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_options_section(out)?;
    writeln!(out, ".SH COMMANDS")?;
    for subcommand in command.get_subcommands().filter(|it| !it.is_hide_set()) {
        let name = subcommand.get_name();
        let help = subcommand
            .clone()
            .bin_name(format!("kopsdex {name}"))
            .term_width(72)
            .render_help()
            .to_string();
        writeln!(out, ".SS {name}\n{}", verbatim(&help))?;
    }
    let notes = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    writeln!(out, ".SH NOTES\n{}", verbatim(&notes))?;
    Ok(Outcome::Found)
}

fn verbatim(text: &str) -> String {
    let lines: String = text
        .lines()
        .map(|line| format!("\\&{}\n", line.replace('\\', "\\e").replace('-', "\\-")))
        .collect();
    format!(".nf\n{lines}.fi")
}

//! The list of commands in `--help`, grouped by what people want to do. clap has only one flat list.

use std::fmt::Write;

use clap::Command;

/// Each heading with its commands. A test holds this to the commands that there are.
const GROUPS: [(&str, &[&str]); 6] = [
    ("Find a conversation", &["find", "search", "browse", "sessions"]),
    ("Read it, and learn why", &["show", "why", "blame", "brief", "resume"]),
    ("Get the work back", &["recover", "diff"]),
    ("Report on the work", &["journal", "usage", "stats", "export"]),
    ("Look after the logs", &["doctor", "archive", "locate", "types"]),
    ("Set up", &["skill", "completions", "man"]),
];

/// `program` with the groups in place of its flat list.
pub fn with_groups(program: Command) -> Command {
    let styles = program.get_styles();
    let (header, literal) = (*styles.get_header(), *styles.get_literal());
    let mut list = String::new();
    for (heading, names) in GROUPS {
        // Writing to a string cannot fail.
        let _ = writeln!(list, "{header}{heading}:{header:#}");
        for name in names {
            let about = program.find_subcommand(name).and_then(Command::get_about).cloned().unwrap_or_default();
            let _ = writeln!(list, "  {literal}{name:<12}{literal:#} {about}");
        }
        list.push('\n');
    }
    let options = format!("{header}Options:{header:#}\n{{options}}");
    program.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{options}{{after-help}}"))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_in_one_group() {
        let program = crate::cli::Cli::command();
        let mut commands: Vec<&str> = program.get_subcommands().map(Command::get_name).collect();
        let mut grouped: Vec<&str> = GROUPS.iter().flat_map(|(_, names)| names.iter().copied()).collect();
        commands.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, commands);
    }
}

//! `cclog completions`

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{App, Cli, Command, Status};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog completions bash > ~/.local/share/bash-completion/completions/cclog
  cclog completions zsh > ~/.zfunc/_cclog
  cclog completions fish > ~/.config/fish/completions/cclog.fish
  cclog completions powershell | Out-String | Invoke-Expression")]
pub struct Completions {
    /// The shell to complete in
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Command for Completions {
    fn run(&self, app: &App) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "cclog", &mut script);
        app.terminal.print_data(&script)?;
        Ok(Status::Success)
    }
}

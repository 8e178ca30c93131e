//! The edits that a shell command spells out.
//!
//! A literal here-document is an exact edit. Of a substitution or a script only the files that it writes and the
//! texts that it holds are taken. No program is interpreted, so those edits cannot be made again.

use std::sync::LazyLock;

use regex::Regex;

use super::invocation::{Invocation, invocations};
use super::{literals, script};
use crate::basics::path;
use crate::basics::text::pattern;
use crate::model::edit::{Edit, EditBasis, Operation, Replacement};

/// The edits of `command`, when it starts in `folder`. If it `has_failed`, the step that may be the cause is left
/// out, with all that depends on it, and so is every edit that is not exact.
pub fn edits_in(command: &str, folder: &str, has_failed: bool) -> Vec<Edit> {
    /// Every command with an edit has one of these. Most commands have none, and need not be parsed.
    static SIGNS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"<<|sed -|perl -|echo |printf |[Ww]rite|-[Cc]ontent|Out-File|\.dump"));
    if !SIGNS.is_match(command) {
        return Vec::new();
    }
    let steps = script::steps(command);
    let runs = invocations(&steps, folder);
    let mut edits = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let own = match run.program.as_str() {
            "sed" | "gsed" | "perl" if edits_in_place(run) => substitutions(run),
            "set-content" | "add-content" | "out-file" => powershell_write(run, command),
            name if name.ends_with("::writealltext") => dotnet_write(run, runs.get(index + 1), command),
            name if is_an_interpreter(name) => script_edits(run),
            _ => printed_text(run),
        };
        let still_counts = |edit: &Edit| !has_failed || (run.step.is_status_hidden && edit.basis == EditBasis::Certain);
        edits.extend(own.into_iter().filter(still_counts));
    }
    edits
}

/// Whether `run` is a `sed` or a `perl` that changes its files.
pub(super) fn edits_in_place(run: &Invocation) -> bool {
    static IN_PLACE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:--in-place|-[0-9Enprlaswz]*i)"));
    run.arguments.iter().any(|word| IN_PLACE.is_match(word))
}

fn is_an_interpreter(program: &str) -> bool {
    program.starts_with("python") || matches!(program, "py" | "uv" | "node" | "bun" | "deno" | "ruby" | "perl" | "php")
}

/// An edit that puts `text` in the file `word`. It is exact if the text is literal and the step certainly ran.
fn edit_with(run: &Invocation, word: &str, operation: Operation, text: &str, is_literal: bool) -> Option<Edit> {
    let edit = unclear_edit(run, word, vec![Replacement::new("", text)])?;
    Some(if is_literal && !run.is_conditional { Edit { operation, basis: EditBasis::Certain, ..edit } } else { edit })
}

fn unclear_edit(run: &Invocation, word: &str, replacements: Vec<Replacement>) -> Option<Edit> {
    let path = run.located(word)?;
    Some(Edit { path, replacements, basis: EditBasis::Script, step: run.number, ..Edit::default() })
}

fn write_or_append(appends: bool, has_own_line_ends: bool) -> Operation {
    if appends { Operation::Append } else { Operation::Write { has_own_line_ends } }
}

/// The edits of `cat`, `tee`, `echo` and `printf`, where the command holds what they print.
fn printed_text(run: &Invocation) -> Vec<Edit> {
    let is_tee = run.program == "tee";
    let (text, is_literal) = match (run.program.as_str(), run.document) {
        (_, Some(document)) if is_tee || run.passes_its_document_on() => (document.text.clone(), document.is_literal),
        ("echo", _) => {
            let line = run.arguments.join(" ");
            let is_plain = !line.starts_with('-') && !line.contains(['$', '`', '\\', '*', '?', '{', '~']);
            // On Windows this may be PowerShell's `echo`, whose encoding depends on its version.
            (line + "\n", is_plain && !run.folder.as_deref().is_some_and(path::is_windows))
        }
        ("printf", _) => (literals::unescaped(&run.operands().join("\n")), false),
        _ => return Vec::new(),
    };
    let mut targets = Vec::new();
    if is_tee {
        targets.extend(run.operands().into_iter().map(|word| (word, run.has_option(&["-a", "--append"]))));
    }
    targets.extend(run.output.as_deref().zip(run.step.output.as_ref().map(|redirection| redirection.appends)));
    let edit = |(word, appends)| edit_with(run, word, write_or_append(appends, true), &text, is_literal);
    targets.into_iter().filter_map(edit).collect()
}

/// The file that one of PowerShell's commands names, by `-Path` or by its place.
pub(super) fn powershell_path<'r>(run: &'r Invocation) -> Option<&'r str> {
    let mut words = run.arguments.iter();
    while let Some(word) = words.next() {
        match word.to_lowercase().as_str() {
            "-encoding" | "-value" | "-inputobject" | "-width" => drop(words.next()),
            option if option.starts_with('-') => {}
            _ => return Some(word),
        }
    }
    None
}

fn powershell_write(run: &Invocation, command: &str) -> Vec<Edit> {
    let appends = run.program == "add-content" || run.has_option(&["-Append"]);
    let edit = powershell_path(run).and_then(|word| match run.document {
        Some(document) => {
            let text = if run.has_option(&["-NoNewline"]) { document.without_last_line_end() } else { &document.text };
            edit_with(run, word, write_or_append(appends, false), text, document.is_literal)
        }
        None => unclear_edit(run, word, literals::replacements_in(command)),
    });
    Vec::from_iter(edit)
}

/// `[IO.File]::WriteAllText(path, text)`, whose brackets make its arguments the next step.
fn dotnet_write(run: &Invocation, arguments: Option<&Invocation>, command: &str) -> Vec<Edit> {
    let Some(arguments) = arguments else { return Vec::new() };
    let word = arguments.step.words[0].trim_end_matches(',');
    Vec::from_iter(match arguments.document {
        Some(document) => {
            edit_with(run, word, write_or_append(false, true), document.without_last_line_end(), document.is_literal)
        }
        None => unclear_edit(run, word, literals::replacements_in(command)),
    })
}

/// The programs and the files of a `sed` or a `perl`.
pub(super) fn programs_and_files<'r>(run: &'r Invocation) -> (Vec<&'r str>, Vec<&'r str>) {
    let (mut programs, mut files) = (Vec::new(), Vec::new());
    let mut words = run.arguments.iter().map(String::as_str).filter(|word| !word.is_empty());
    while let Some(word) = words.next() {
        if word == "--expression" || (word.starts_with('-') && !word.starts_with("--") && word.ends_with('e')) {
            programs.extend(words.next());
        } else if !word.starts_with('-') {
            files.push(word);
        }
    }
    if programs.is_empty() && !files.is_empty() {
        programs.push(files.remove(0));
    }
    (programs, files)
}

fn substitutions(run: &Invocation) -> Vec<Edit> {
    let (programs, files) = programs_and_files(run);
    let replacements: Vec<Replacement> = programs.into_iter().flat_map(literals::substitutions_in).collect();
    files.into_iter().filter_map(|word| unclear_edit(run, word, replacements.clone())).collect()
}

fn script_edits(run: &Invocation) -> Vec<Edit> {
    let given = run.arguments.iter().skip_while(|word| !matches!(word.as_str(), "-c" | "-e" | "-r" | "eval")).nth(1);
    let Some(source) = given.or(run.document.map(|document| &document.text)) else { return Vec::new() };
    let files = literals::written_files(source);
    let replacements = if files.is_empty() { Vec::new() } else { literals::replacements_in(source) };
    files.iter().filter_map(|file| unclear_edit(run, file, replacements.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each edit of `command` as its path, its operation's sign, and its replacements.
    fn told(command: &str, folder: &str, has_failed: bool) -> Vec<String> {
        let tell = |edit: Edit| {
            let sign = match edit.operation {
                Operation::Write { .. } => "=",
                Operation::Append => "+",
                _ => "?",
            };
            let texts = Vec::from_iter(edit.replacements.iter().map(|it| format!("{}→{}", it.old, it.new)));
            format!("{} {sign} {}", edit.path, texts.join("|"))
        };
        edits_in(command, folder, has_failed).into_iter().map(tell).collect()
    }

    #[test]
    fn only_a_literal_text_that_certainly_ran_is_exact() {
        for (command, edit) in [
            ("cat > a.py <<'E'\n\t$x\n  E\n\nE", "/w/a.py = →\t$x\n  E\n\n"),
            ("cat <<E >>a.py\nx\nE", "/w/a.py + →x\n"),
            ("cat>a.py<<-\\E\n\t$x\n\tE", "/w/a.py = →$x\n"),
            ("cat <<'E' | sudo tee -a /etc/a > /dev/null\nx\nE", "/etc/a + →x\n"),
            ("(cd x && ls); D=src; cd $D && echo 'a > b' >> a.txt 2>&1", "/w/src/a.txt + →a > b\n"),
            ("cat > a.py <<E\n$x\nE", "/w/a.py ? →$x\n"),
            ("[ -f a ] || cat > a <<E\nx\nE", "/w/a ? →x\n"),
            ("if true; then cat > a <<E\nx\nE\nfi", "/w/a ? →x\n"),
            ("cat > a <<'E'\ncut off", "/w/a ? →cut off\n"),
        ] {
            assert_eq!(told(command, "/w", false), [edit], "{command}");
        }
    }

    #[test]
    fn windows_has_here_strings_and_two_spellings_of_a_drive() {
        for (command, edit) in [
            ("@'\nit's $x\n'@ | Set-Content -Encoding utf8 -Path src\\a.ts", "C:\\w/src\\a.ts = →it's $x\n"),
            ("$t = @'\r\nx\r\n'@\r\nAdd-Content a.ts $t -NoNewline", "C:\\w/a.ts + →x"),
            ("$t = @'\nx\n'@\n[IO.File]::WriteAllText('D:\\a.ts', $t)", "D:\\a.ts = →x"),
            ("(Get-Content a.ts) -replace 'floor', 'round' | Set-Content a.ts", "C:\\w/a.ts ? floor→round"),
            ("cd /d/shop && cat > a.ts <<E\nx\nE", "D:/shop/a.ts = →x\n"),
        ] {
            assert_eq!(told(command, "C:\\w", false), [edit], "{command}");
        }
    }

    #[test]
    fn a_script_gives_the_files_that_it_writes_and_its_texts() {
        for (command, edit) in [
            ("sed -i '' -e 's/^A = 1$/A = 2/; s|x\\.y|z|g' a.py", "/w/a.py ? A = 1→A = 2|x.y→z"),
            ("sed -i '/^import/a import os' a.py", "/w/a.py ? →import os"),
            ("perl -0pi -e 's/one/two/' a.py", "/w/a.py ? one→two"),
            (
                "python3 - <<'E'\np = Path('a.py')\np.write_text(Path('b.py').read_text().replace('1', '3'))\nE",
                "/w/a.py ? 1→3",
            ),
            ("node -e \"fs.writeFileSync('a.js', 'let a\\n')\"", "/w/a.js ? →let a\n"),
        ] {
            assert_eq!(told(command, "/w", false), [edit], "{command}");
        }
    }

    #[test]
    fn reading_and_quoting_are_no_edits() {
        for command in [
            "sed -n 's/a/b/p' a.py",
            "python3 - <<'E'\nprint(open('a.py').read().replace('a', 'b'))\nE",
            "node -e 'h = fs.readFileSync(\"a.json\"); fs.writeFileSync(ws + \"/b.txt\", h)'",
            "node -e 'h = fs.readFileSync(\"a.json\"); fs.writeFileSync(process_out, h)'",
            "python3 -c \"d = open('a.json').read(); open(out, 'w').write(d)\"",
            "git commit -m \"$(cat <<'E'\necho x > a.py\nE\n)\"",
            "echo done > /dev/null; echo failed >&2",
            "cd $SOMEWHERE && echo x > a.py",
        ] {
            assert_eq!(told(command, "/w", false), [""; 0], "{command}");
        }
    }

    #[test]
    fn a_failure_leaves_only_the_writes_that_it_cannot_be_about() {
        assert_eq!(told("cat > a <<E\nx\nE\npytest", "/w", true), ["/w/a = →x\n"]);
        assert_eq!(told("cat > a <<E && pytest\nx\nE", "/w", true), [""; 0]);
        assert_eq!(told("sed -i s/a/b/ a; pytest", "/w", true), [""; 0]);
    }
}

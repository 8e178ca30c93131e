use crate::support::*;

const SECRET: &str = "Zq8vKx3TmW7p";

fn commands_in_the_skill() -> Vec<String> {
    let skill = Sandbox::new().text(&["skill"]);
    let blocks = skill.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap());
    blocks.flat_map(str::lines).map(String::from).collect()
}

#[test]
fn it_is_installed_with_one_command_and_needs_no_logs() {
    let sandbox = Sandbox::new();
    sandbox.run(&["skill", "-o", "~/.claude/skills/cclog/SKILL.md"]).expect(0);
    let skill = std::fs::read_to_string(sandbox.root.join("skills/cclog/SKILL.md")).unwrap();
    assert_eq!(skill, sandbox.text(&["skill"]));
    assert!(skill.starts_with("---\nname: cclog\ndescription: ") && skill.is_ascii());
}

#[test]
fn the_hook_in_the_docs_archives_the_logs() {
    let page = std::fs::read_to_string(project_folder().join("docs/archive.md")).unwrap();
    let settings = page.split("```json").nth(1).unwrap().split("```").next().unwrap();
    let settings: serde_json::Value = serde_json::from_str(settings).unwrap();
    let command = settings["hooks"]["SessionEnd"][0]["hooks"][0]["command"].as_str().unwrap();
    let log = Log::new(1).chat();
    let sandbox = Sandbox::with(&[&log]);
    sandbox.run(&Vec::from_iter(command.split(' ').skip(1))).expect(0);
    assert!(log.path(&sandbox.home.join(".claude-archive")).is_file());
}

mod with_git {
    use serde_json::json;

    use super::*;

    const LINE: &str = "let ripeness = weigh_pears(basket) / 3;";

    /// A repository with one commit, and many long sessions that each wrote its one line.
    fn busy_project() -> Sandbox {
        let sandbox = Sandbox::new();
        let file = sandbox.dir.join("pears.rs");
        write(&file, format!("{LINE}\n"));
        let git = |args: &[&str]| {
            let mut git = sandbox.program("git");
            git.env("GIT_AUTHOR_DATE", "2026-07-04T08:00:00Z").env("GIT_COMMITTER_DATE", "2026-07-04T08:00:00Z");
            run(git.args(["-c", "user.name=Demo", "-c", "user.email=demo@example.com"]).args(args)).expect(0).out
        };
        git(&["init", "-q"]);
        git(&["add", "pears.rs"]);
        let announcement = git(&["commit", "-m", "Weigh the pears"]);
        for number in 1..=30 {
            let log = Log::new(number)
                .in_folder(arg(&sandbox.dir))
                .user(format!("weigh the pears with DB_PASSWORD={SECRET}"))
                .reply(&"The pears are weighed in threes because the scale is small. ".repeat(200))
                .tool("Write", json!({"file_path": file, "content": format!("{LINE}\n")}), "File created successfully")
                .with(json!({"toolUseResult": {"type": "create", "filePath": file, "content": format!("{LINE}\n")}}))
                .tool("Bash", json!({"command": "git commit -m 'Weigh the pears'"}), &announcement);
            log.save(&sandbox.root);
        }
        sandbox
    }

    #[test]
    fn every_command_in_it_answers_briefly_and_masks_secrets() {
        let sandbox = busy_project();
        let commands = commands_in_the_skill();
        assert!(commands.len() >= 8);
        for command in commands {
            let words = command.split(' ').skip(1).map(|word| match word {
                "PATH:LINE" => "pears.rs:1",
                "PATH" => "pears.rs",
                "COMMIT" => "HEAD",
                "WORDS" => "pears",
                "REF" => "0101aaaa:1",
                "ID" => "0101aaaa",
                "DAY" => "2026-07-04",
                other => other,
            });
            let answer = sandbox.text(&Vec::from_iter(words));
            assert!(answer.contains("pears") && !answer.contains(SECRET), "{command}:\n{answer}");
            assert!(answer.len() < 10_000, "{command} printed {} bytes", answer.len());
        }
    }
}

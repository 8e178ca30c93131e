use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::*;

const BASE: &str = "def charge(order):\n";
const RETRY: &str = "    retry_with_backoff(order, attempts=3)\n";
const LIMIT: &str = "    enforce_daily_limit(order.customer)\n";

/// Ties the tests that need git together, so that a machine without it can skip them by name.
mod with_git {
    use super::*;

    struct Shop {
        sandbox: Sandbox,
        repo: PathBuf,
    }

    impl Shop {
        fn new() -> Shop {
            let sandbox = Sandbox::new();
            let shop = Shop { repo: sandbox.dir.join("shop"), sandbox };
            shop.init(&shop.repo, BASE);
            shop
        }

        fn init(&self, repo: &Path, content: &str) {
            write(&repo.join("src/pay.py"), content);
            for args in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "Start"]] {
                self.git(&[&["-C", arg(repo)], args].concat(), "2026-06-01T00:00:00Z");
            }
        }

        fn git(&self, args: &[&str], at: &str) -> String {
            let mut git = self.sandbox.program("git");
            git.current_dir(&self.repo).args(["-c", "user.name=demo", "-c", "user.email=demo@example.com"]).args(args);
            run(git.env("GIT_AUTHOR_DATE", at).env("GIT_COMMITTER_DATE", at)).expect(0).out.trim().into()
        }

        fn commit(&self, content: &str, at: &str) -> String {
            write(&self.repo.join("src/pay.py"), content);
            self.git(&["commit", "-qam", "Change the payment"], at);
            self.git(&["rev-parse", "HEAD"], at)
        }

        /// A session in `top` that adds `line` at seven o'clock.
        fn session(&self, number: u8, top: &Path, line: &str) -> Log {
            let log = Log::new(number).in_folder(arg(top)).user(format!("request {number}"));
            let log = log.edit(arg(&top.join("src").join("pay.py")), BASE, &format!("{BASE}{line}"));
            log.save(&self.sandbox.root);
            log
        }

        fn why(&self, args: &[&str]) -> Output {
            run(self.sandbox.command(&["why", "--json"]).args(args).current_dir(&self.repo))
        }

        fn requests(&self, target: &str) -> Value {
            column(&self.why(&[target]).json()["matches"], "request")
        }
    }

    #[test]
    fn a_comment_in_shift_jis_hides_no_other_line() {
        let shop = Shop::new();
        shop.session(1, &shop.sandbox.dir.join("other-checkout"), RETRY);
        write(&shop.repo.join("src/pay.py"), [BASE.as_bytes(), RETRY.as_bytes(), b"# \x92\x5b\x90\x94\n"].concat());
        assert_eq!(shop.requests("src/pay.py:2"), json!(["request 1"]));
        assert_eq!(shop.requests("src/pay.py"), json!(["request 1"]));
    }

    #[test]
    fn a_line_is_traced_through_moves_and_formatting_committed_or_not() {
        let shop = Shop::new();
        shop.session(1, &shop.repo, RETRY);
        shop.commit(&format!("{BASE}{RETRY}"), "2026-07-04T08:00:00Z");
        shop.session(2, &shop.repo, LIMIT);
        write(
            &shop.repo.join("src/pay.py"),
            format!("\u{feff}# typed by a person\r\n{BASE}{LIMIT}\t\tretry_with_backoff( order, attempts = 3 )\r\n"),
        );
        assert_eq!(
            [shop.requests("src/pay.py:3"), shop.requests("src\\pay.py:4:9")],
            [json!(["request 2"]), json!(["request 1"])]
        );
        shop.why(&["src/pay.py:1"]).expect(1).says("no log records");
        shop.why(&["src/pay.py:2"]).expect(1);
        shop.why(&["src/pay.py:5"]).expect(2).says("lines 1 to 4");
    }

    #[test]
    fn a_commit_made_by_hand_is_matched_by_its_lines_and_only_by_earlier_edits() {
        let shop = Shop::new();
        shop.session(1, &shop.repo, RETRY);
        shop.session(2, &shop.repo, "    an_idea_that_was_dropped()\n");
        let path = shop.repo.join("src/pay.py");
        Log::new(3).at("2026-07-04T09").user("too late").edit(arg(&path), BASE, RETRY).save(&shop.sandbox.root);
        Log::new(4)
            .user("no")
            .refused("Edit", json!({"file_path": path, "new_string": RETRY}), "no")
            .save(&shop.sandbox.root);
        shop.commit(&format!("{BASE}{RETRY}"), "2026-07-04T08:00:00Z");
        let matches = &shop.why(&["HEAD"]).expect(0).json()["matches"];
        assert_eq!((column(matches, "request"), &matches[0]["confidence"]), (json!(["request 1"]), &json!("strong")));
        assert_eq!(matches[0]["evidence"][0]["detail"], "this turn's edits wrote 1 of 1 changed line");
        shop.why(&["HEAD~1"]).expect(1);
    }

    #[test]
    fn printing_a_hash_counts_only_for_the_command_that_made_the_commit() {
        let shop = Shop::new();
        let hash = shop.commit("changed by sed\n", "2026-07-04T07:00:03Z");
        let announce = format!("[main {}] Change the payment", &hash[..7]);
        let log = Log::new(1).user("rename the setting everywhere").reply("Done.").user("commit it").tool(
            "Bash",
            json!({"command": "git commit -a"}),
            &announce,
        );
        log.save(&shop.sandbox.root);
        Log::new(2)
            .at("2026-07-05T07")
            .user("look")
            .tool("Bash", json!({"command": "cat old.log"}), &announce)
            .save(&shop.sandbox.root);
        assert_eq!(shop.requests(&hash[..9]), json!(["rename the setting everywhere"]));
        assert_eq!(column(&shop.why(&["src/pay.py:1"]).json()["matches"], "confidence"), json!(["weak"]));
    }

    #[test]
    fn rebasing_a_commit_does_not_explain_its_lines() {
        let shop = Shop::new();
        shop.commit("typed by a person\n", "2026-07-01T00:00:00Z");
        shop.git(&["commit", "-q", "--amend", "--no-edit"], "2026-07-04T07:00:01Z");
        let announce = format!("[main {}] Change the payment", shop.git(&["rev-parse", "--short", "HEAD"], NOW));
        let log = Log::new(1).user("bring the branch up to date");
        log.tool("Bash", json!({"command": "git rebase --continue"}), &announce).save(&shop.sandbox.root);
        assert_eq!(column(&shop.why(&["HEAD"]).json()["matches"], "confidence"), json!(["weak"]));
        shop.why(&["src/pay.py:1"]).expect(1);
    }

    #[test]
    fn other_checkouts_count_and_namesakes_do_not() {
        let shop = Shop::new();
        shop.commit(&format!("{BASE}{RETRY}"), "2026-07-04T08:00:00Z");
        let (worktree, stranger) = (shop.sandbox.dir.join("tree"), shop.sandbox.dir.join("elsewhere").join("shop"));
        shop.git(&["worktree", "add", "-q", arg(&worktree)], NOW);
        shop.init(&stranger, "another project\n");
        shop.session(1, &worktree, LIMIT);
        shop.session(2, Path::new(r"Q:\Other\Machine"), RETRY);
        shop.session(3, &stranger, RETRY);
        shop.session(4, Path::new("/gone/blog"), "    publish_the_weekly_post()\n");
        shop.session(5, &shop.repo.join("vendor"), RETRY);
        assert_eq!(shop.requests("src/pay.py"), json!(["request 1", "request 2"]));
        assert_eq!(shop.requests("HEAD"), json!(["request 2"]));
    }

    #[test]
    fn the_first_writer_here_keeps_a_line_whatever_is_selected() {
        let shop = Shop::new();
        let worktree = shop.sandbox.dir.join("tree");
        shop.git(&["worktree", "add", "-q", arg(&worktree)], NOW);
        shop.session(1, &shop.repo, RETRY);
        let rewrite = json!({"file_path": shop.repo.join("src/pay.py"), "content": format!("{BASE}{RETRY}")});
        Log::new(2).at("2026-07-04T08").user("rewrite").tool("Write", rewrite, "ok").save(&shop.sandbox.root);
        Log::new(3)
            .at("2026-07-04T09")
            .user("aside")
            .edit(arg(&worktree.join("src/pay.py")), BASE, RETRY)
            .save(&shop.sandbox.root);
        shop.commit(&format!("{BASE}{RETRY}"), "2026-07-04T10:00:00Z");
        assert_eq!(
            [shop.requests("src/pay.py:2"), shop.requests("HEAD")],
            [json!(["request 1"]), json!(["request 1"])]
        );
        shop.why(&["src/pay.py:2", "--since", "2026-07-04T08:00:00Z"]).expect(1).says("left out 1 match");
    }

    #[test]
    fn a_change_by_hand_to_a_sessions_fresh_line_is_only_a_weak_lead() {
        let shop = Shop::new();
        shop.session(1, &shop.repo, RETRY);
        shop.commit(&format!("{BASE}{RETRY}"), "2026-07-04T08:00:00Z");
        shop.commit(&format!("{BASE}{}", RETRY.replace('3', "30")), "2026-07-04T09:00:00Z");
        let found = &shop.why(&["HEAD"]).json()["matches"][0];
        assert_eq!([&found["confidence"], &found["evidence"][0]["kind"]], ["weak", "reworked"]);
        shop.why(&["src/pay.py:2"]).expect(1);
        shop.commit(&format!("{BASE}{RETRY}"), "2026-12-01T00:00:00Z");
        assert_eq!(shop.why(&["src/pay.py:2"]).json()["matches"][0]["confidence"], "weak");
    }

    #[test]
    fn a_session_that_was_committing_something_else_is_no_match() {
        let shop = Shop::new();
        let hash = shop.commit("typed by a person\n", "2026-07-04T07:00:01Z");
        let output = format!("[logo abcdef1] Redraw the logo\n{} Change the payment", &hash[..7]);
        let log = Log::new(1).in_folder(arg(&shop.repo)).user("logo");
        log.tool("Bash", json!({"command": "git commit -am logo; git log --all --oneline"}), &output)
            .save(&shop.sandbox.root);
        shop.why(&["HEAD"]).expect(1);
        for revision in ["HEAD~9", "^HEAD", "HEAD~1..HEAD"] {
            shop.why(&[revision]).expect(2).says("no commit");
        }
    }

    #[test]
    fn a_renamed_file_keeps_its_edits() {
        let shop = Shop::new();
        shop.session(1, &shop.repo, RETRY);
        shop.commit(&format!("{BASE}{RETRY}"), "2026-07-04T08:00:00Z");
        shop.git(&["mv", "src/pay.py", "支払.py"], NOW);
        shop.git(&["commit", "-qm", "Rename"], NOW);
        assert_eq!(
            [shop.requests("支払.py"), shop.requests("支払.py:2")],
            [json!(["request 1"]), json!(["request 1"])]
        );
    }

    #[test]
    fn a_revision_is_never_an_option_and_a_file_wins_over_it() {
        let shop = Shop::new();
        shop.session(1, &shop.repo, RETRY);
        shop.commit(&format!("{BASE}{RETRY}"), "2026-07-04T08:00:00Z");
        shop.why(&["--commit", "--", "--output=written"]).expect(2).says("no commit");
        assert!(!shop.repo.join("written").exists());
        shop.git(&["branch", "notes"], NOW);
        write(&shop.repo.join("notes"), "");
        shop.why(&["notes"]).expect(1);
        shop.why(&["notes", "--commit"]).expect(0);
    }
}

fn story(logs: &[&Log], keys: &[&str]) -> Value {
    let matches = &Sandbox::with(logs).json(&["why", "src/pay.py"])["matches"];
    assert_eq!(matches.as_array().unwrap().len(), 1, "{matches}");
    pick(&matches[0], keys)
}

#[test]
fn a_go_ahead_leads_back_to_the_request_and_the_proposal() {
    let log = Log::new(1)
        .chat()
        .user("決済が時々失敗する")
        .reply("接続が切れるため、再試行が安全です。")
        .user("はい")
        .reply("Now let me edit the file.");
    let log = log.edit(r"C:\Shop\SRC\Pay.py", BASE, RETRY).reply("Updated pay.py with retry_with_backoff.");
    let told = story(&[&log], &["request", "approval", "explanation"]);
    assert_eq!(told, json!(["決済が時々失敗する", "はい", "接続が切れるため、再試行が安全です。"]));
}

#[test]
fn reasons_given_for_other_work_are_no_explanation() {
    let redis = "We move the sessions to Redis because the database is slow.";
    for before in [
        Log::new(1).user("why is the site slow on Mondays?").reply(redis).user("raise the limit"),
        Log::new(1).user(format!("Implement the following plan:\n# Redis\n\n{redis}")).user("raise the limit"),
        Log::new(1).user("raise the limit").reply(redis).refused("Bash", json!({}), "no redis"),
    ] {
        assert_eq!(
            story(&[&before.edit("/shop/src/pay.py", BASE, LIMIT)], &["request", "explanation"]),
            json!(["raise the limit", ""])
        );
    }
}

#[test]
fn a_go_ahead_after_a_rewind_approves_what_was_not_rewound() {
    let log = Log::new(1)
        .user("payments fail")
        .reply("Retry, because the bank is slow.")
        .user("try a queue")
        .reply("A queue, because of load.");
    let log = log.user("ok").with(json!({"parentUuid": "event-0101-main-1"})).edit("/shop/src/pay.py", BASE, RETRY);
    assert_eq!(
        story(&[&log], &["request", "explanation"]),
        json!(["payments fail", "Retry, because the bank is slow."])
    );
}

#[test]
fn decomposed_japanese_gives_the_same_story() {
    let log = Log::new(1)
        .user("直して")
        .reply("遅いのて\u{3099}再試行します。")
        .edit("/shop/src/pay.py", BASE, RETRY)
        .reply("終わりました。");
    assert_eq!(story(&[&log], &["explanation"]), json!(["遅いので再試行します。"]));
}

#[test]
fn narration_is_no_explanation_but_the_closing_reply_is() {
    let log = Log::new(1).user("端数を直して").reply("Now let me edit the file.").edit("/shop/src/pay.py", BASE, RETRY);
    assert_eq!(story(&[&log], &["request", "explanation"]), json!(["端数を直して", ""]));
    assert_eq!(
        story(&[&log.reply("I retry because the bank drops idle connections.")], &["explanation"]),
        json!(["I retry because the bank drops idle connections."])
    );
}

#[test]
fn refusals_and_plans_are_part_of_the_story() {
    let plan = "# Retry\n\nThe bank is slow at noon.";
    let planning = Log::new(2).user("payments fail at noon").refused("ExitPlanMode", json!({"plan": plan}), "");
    let handover =
        format!("Implement the following plan:\n\n{plan}\n\nread the full transcript at: /logs/{}.jsonl", id(2));
    let log =
        Log::new(1).user(handover).refused("Bash", json!({}), "no new library").edit("/shop/src/pay.py", BASE, RETRY);
    let decisions = json!([{"kind": "plan", "detail": "Retry\nThe bank is slow at noon."}, {"kind": "refusal", "detail": "no new library"}]);
    assert_eq!(story(&[&log, &planning], &["request", "decisions"]), json!(["payments fail at noon", decisions]));
}

#[test]
fn a_plan_accepted_after_a_go_ahead_replaces_the_last_remark() {
    let reason = "We call retry_with_backoff because the bank drops idle connections.";
    let log = Log::new(1).user("drop the pager idea").reply("Good call, a pager is noisy at night.").user("ok, do it");
    let log = log.tool("ExitPlanMode", json!({"plan": format!("# Retry\n\n{reason}")}), "approved");
    assert_eq!(story(&[&log.edit("/shop/src/pay.py", BASE, RETRY)], &["explanation"]), json!([reason]));
}

#[test]
fn a_long_list_keeps_its_first_lines() {
    let steps: String = (1..=9).map(|step| format!("- step {step}\n")).collect();
    let log = Log::new(1).user(format!("retry like this:\n{steps}")).edit("/shop/src/pay.py", BASE, RETRY);
    let out = run(&mut Sandbox::with(&[&log]).command(&["why", "src/pay.py"])).expect(0).out;
    assert!(out.contains("- step 5\n            - step 6 - step 7 - step 8 - step 9\n"), "{out}");
}

#[test]
fn a_subagents_edit_belongs_to_the_turn_that_started_it() {
    let parent = Log::new(1)
        .user("limit the spending")
        .tool("Agent", json!({"prompt": "add a check"}), "started")
        .user("meanwhile, the docs");
    let agent =
        Log::new(1).at("2026-07-04T08").by_agent("a1").user("add a check").edit("/shop/src/pay.py", BASE, LIMIT);
    let nest = |log: Log, record| {
        log.event(
            "progress",
            json!({"parentToolUseID": "call-0101-main-1", "data": {"type": "agent_progress", "message": record}}),
        )
    };
    let with_progress = agent.records.iter().fold(parent.clone(), nest);
    for logs in [&[&parent, &agent][..], &[&with_progress], &[&with_progress, &agent]] {
        assert_eq!(story(logs, &["request", "ref"]), json!(["limit the spending", "0101aaaa:2"]));
    }
}

#[test]
fn a_file_and_its_lines_need_no_git() {
    let sandbox = Sandbox::new();
    let path = sandbox.dir.join("pay.py");
    write(&path, format!("{BASE}{RETRY}"));
    Log::new(1)
        .user("retry")
        .edit(arg(&path), BASE, &format!("{BASE}{RETRY}"))
        .edit("/other/pay.py", "", RETRY)
        .save(&sandbox.root);
    let why = |target: &str| run(sandbox.command(&["why", target, "--json"]).env("PATH", ""));
    for target in ["pay.py", "pay.py:2"] {
        assert_eq!(column(&why(target).expect(0).json()["matches"], "ref"), json!(["0101aaaa:2"]));
    }
    why("HEAD").expect(2).says("needs its repository");
}

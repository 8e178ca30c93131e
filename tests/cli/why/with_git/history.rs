//! A line: its versions, and the reason for it.

use super::*;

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

const WHY_THREE: &str = "I stop retry_with_backoff at three attempts, because the bank locks a card after four.";

fn shop_with_a_retry() -> Shop {
    let shop = Shop::new();
    shop.change(shop.log(1).user("payments fail").reply(WHY_THREE), BASE, &format!("{BASE}{RETRY}"));
    shop
}

#[test]
fn the_turn_that_gave_a_line_its_meaning_comes_before_a_rename() {
    let shop = shop_with_a_retry();
    shop.change(shop.log(2).user("rename order to purchase"), RETRY, &RETRY.replace("order", "purchase"));
    assert_eq!(shop.verdicts("src/pay.py:2"), json!([["line", "strong"], ["rename", "strong"]]));
    let answer = shop.why(&["src/pay.py:2"]).json();
    assert_eq!(pick(&answer["reasons"][0], &["session", "role", "text"]), json!([id(1), "assistant", WHY_THREE]));
    assert_eq!(answer["commits"].as_array().unwrap().len(), 2);
}

#[test]
fn another_value_or_another_function_is_a_new_meaning() {
    for (old, new) in [("=3", "=5"), ("with_backoff", "with_jitter")] {
        let shop = shop_with_a_retry();
        shop.change(shop.log(2).user("it still fails"), RETRY, &RETRY.replace(old, new));
        assert_eq!(shop.requests("src/pay.py:2"), json!(["it still fails", "payments fail"]), "{new}");
        assert_eq!(shop.verdicts("src/pay.py:2"), json!([["line", "strong"], ["earlier", "strong"]]));
    }
}

#[test]
fn versions_that_were_never_committed_are_followed_through_the_edits() {
    let shop = Shop::new();
    let draft = RETRY.replace('3', "9");
    shop.log(1).user("payments fail").edit(arg(&shop.file()), BASE, &format!("{BASE}{draft}")).save(&shop.sandbox.root);
    shop.log(2).user("nine is too many").edit(arg(&shop.file()), &draft, RETRY).save(&shop.sandbox.root);
    shop.commit(&format!("{BASE}{RETRY}"), "2026-07-03T08:00:00Z");
    assert_eq!(shop.requests("src/pay.py:2"), json!(["nine is too many", "payments fail"]));
}

#[test]
fn a_line_is_followed_from_the_file_that_it_was_moved_out_of() {
    let shop = shop_with_a_retry();
    let moved_to = shop.repo.join("src").join("retry.py");
    let content = format!("import bank\nimport time\n\ndef again(order):\n{RETRY}");
    let log =
        shop.log(2).user("split the module").tool("Write", json!({"file_path": moved_to, "content": content}), "ok");
    log.save(&shop.sandbox.root);
    write(&moved_to, "import bank\nimport time\n\ndef again(order):\n");
    shop.commit_all("Prepare", "2026-07-02T07:30:00Z");
    write(&moved_to, &content);
    shop.commit(BASE, "2026-07-02T08:00:00Z");
    assert_eq!(shop.verdicts("src/retry.py:5"), json!([["line", "strong"], ["move", "strong"]]));
    assert_eq!(shop.requests("src/retry.py:5"), json!(["payments fail", "split the module"]));
}

#[test]
fn the_reason_may_be_in_an_earlier_turn_a_report_or_a_review() {
    let reason = "Without retry_with_backoff an order is lost, because the bank drops idle connections.";
    let review = json!([{"id": 1, "body": reason}]).to_string();
    let openings: [(&str, &dyn Fn(Log) -> Log); 3] = [
        ("human", &|log| log.user(reason)),
        ("subagent", &|log| log.tool("Agent", json!({"prompt": "look"}), reason)),
        ("reviewer", &|log| log.tool("Bash", json!({"command": "gh api repos/a/b/pulls/1/comments"}), &review)),
    ];
    for (role, opening) in openings {
        let shop = Shop::new();
        let log =
            opening(shop.log(1).user("have a look around")).reply("Seen.").user("tidy the readme").reply("Tidied.");
        shop.change(log.user("now the payment code"), BASE, &format!("{BASE}{RETRY}"));
        assert_eq!(pick(&shop.why(&["src/pay.py:2"]).json()["reasons"][0], &["role", "text"]), json!([role, reason]));
    }
}

#[test]
fn talk_of_other_things_and_a_refused_proposal_are_no_reason() {
    let shop = Shop::new();
    let log = shop.log(1).user("is the logo too big?").reply("Yes, because it hides the menu, so it is a problem.");
    let log = log
        .user("payments fail")
        .reply("I would call retry_with_backoff for ever, because that is simpler.")
        .user("no");
    shop.change(log, BASE, &format!("{BASE}{RETRY}"));
    assert_eq!(column(&shop.why(&["src/pay.py:2"]).json()["reasons"], "text"), json!(["payments fail"]));
}

#[test]
fn a_line_that_no_edit_wrote_has_its_commit_and_mentions_from_this_project_only() {
    let shop = Shop::new();
    write(&shop.file(), format!("{BASE}{LIMIT}"));
    shop.commit_all("Limit\n\nThe auditors asked for it.\n\nSigned-off-by: demo", "2026-07-01T08:00:00Z");
    let mention = "Keep enforce_daily_limit, because fraud doubled without it.";
    shop.log(2).user("can the limit go?").reply(mention).save(&shop.sandbox.root);
    Log::new(3).in_folder("/gone/blog").user("write about enforce_daily_limit").save(&shop.sandbox.root);
    assert_eq!(column(&shop.why(&["src/pay.py:2"]).expect(1).json()["mentions"], "text"), json!([mention]));
    let page = run(&mut shop.command(&["why", "src/pay.py:2"])).expect(1).out;
    assert!(page.contains("The auditors asked") && page.contains("Mentions") && !page.contains("Signed-off"), "{page}");
}

#[test]
fn the_answer_opens_with_the_reason_and_any_doubt_comes_before_it() {
    let shop = shop_with_a_retry();
    shop.commit(&format!("{BASE}{}", RETRY.replace('3', "4")), "2026-07-20T08:00:00Z");
    let page = run(&mut shop.command(&["why", "src/pay.py:2", "--width", "80"])).expect(0).out;
    let hashes = regex::Regex::new(" [0-9a-f]{7}\\b").unwrap();
    insta::assert_snapshot!(hashes.replace_all(&page, " 1234567"));
}

#[test]
fn the_example_that_opens_the_manual_is_real_output() {
    let shop = Shop::new();
    let log = shop.log(1).user("Payments fail whenever the bank is slow. Can you look into it?");
    let log = log.reply("The gateway drops idle connections, so a retry is safer than a longer timeout.");
    let log = log.user("Keep the attempts low, because the bank locks a card after four failures.");
    shop.change(log, BASE, &format!("{BASE}{RETRY}"));
    shop.change(shop.log(2).user("Rename backoff to pauses"), RETRY, &RETRY.replace("backoff", "pauses"));
    let page = run(&mut shop.command(&["why", "src/pay.py:2", "--width", "80"])).expect(0).out;
    let manual = std::fs::read_to_string(project_folder().join("docs/why.md")).unwrap();
    assert!(manual.contains(&format!("```text\n$ cclog why src/pay.py:2\n{page}```")), "{page}");
}

#[test]
fn the_request_comes_before_a_passage_that_shares_only_a_word_with_the_line() {
    let shop = Shop::new();
    let request = "Weekend payments vanish whenever our bank closes idle connections";
    let aside = "The problem is the order of the menu, because it would hide the logo, so it must change.";
    shop.change(shop.log(1).user("look at the page").reply(aside).user(request), BASE, &format!("{BASE}{RETRY}"));
    assert_eq!(shop.why(&["src/pay.py:2"]).json()["reasons"][0]["text"], request);
}

fn page(shop: &Shop, args: &[&str]) -> String {
    run(shop.command(&["why", "--width", "100"]).args(args)).out
}

#[test]
fn only_a_reason_stands_under_why() {
    let shop = Shop::new();
    let log = shop.log(1).user("call retry_with_backoff for each order").reply("That is retry_with_backoff in pay.py.");
    shop.change(log, BASE, &format!("{BASE}{RETRY}"));
    let text = page(&shop, &["src/pay.py:2"]);
    assert!(text.contains("No reason found") && text.contains("for each order") && !text.contains("Why"), "{text}");
    assert_eq!(shop.why(&["src/pay.py:2"]).json()["reasons"][0]["is_reason"], false);
    assert!(page(&shop_with_a_retry(), &["src/pay.py:2"]).contains("\nWhy\n"));
}

#[test]
fn the_words_just_before_an_edit_come_first() {
    let shop = Shop::new();
    let mut log = shop.log(1).user("the till gives up");
    let files =
        [("a.py", "Answers take long, so I wait."), ("b.py", "It needs jitter, because tills return together.")];
    for (name, words) in files {
        let path = shop.repo.join(name);
        write(&path, "N = 4\n");
        log = log.reply(words).tool("Write", json!({"file_path": path, "content": "N = 4\n"}), "ok");
    }
    log.save(&shop.sandbox.root);
    for (name, words) in files {
        let answer = shop.why(&[&format!("{name}:1")]).json();
        assert_eq!(pick(&answer["reasons"][0], &["text", "is_reason"]), json!([words, true]));
        assert_eq!(answer["matches"][0]["confidence"], "strong", "a short line in a new file is in no doubt");
    }
}

#[test]
fn an_answer_fits_one_screen_and_full_tells_the_rest() {
    let shop = Shop::new();
    let mut line = String::new();
    for (day, fruit) in (1..).zip(["kiwi", "plum", "quince", "melon", "grape"]) {
        let list =
            (0..12).map(|n| format!("- {fruit}{n} fails, because retry_with_backoff is slow\n")).collect::<String>();
        let new = RETRY.replace('3', &day.to_string());
        shop.change(
            shop.log(day).user(format!("sell {fruit}")).reply(&list),
            &format!("{BASE}{line}"),
            &format!("{BASE}{new}"),
        );
        line = new;
    }
    let brief = page(&shop, &["src/pay.py:2"]);
    assert!(brief.lines().count() <= 24 && brief.contains("--full") && !brief.contains("sell kiwi"), "{brief}");
    assert!(page(&shop, &["src/pay.py:2", "--full"]).contains("sell kiwi"));
}

#[test]
fn a_comment_at_the_end_of_a_line_does_not_hide_its_author() {
    let commented = RETRY.replace('\n', "  # The linter wants a comment on this line, and a long one.\n");
    for (edited, committed) in [(RETRY, &commented[..]), (&commented[..], RETRY)] {
        let shop = Shop::new();
        shop.change(shop.log(1).user("payments fail"), BASE, &format!("{BASE}{edited}"));
        shop.commit(&format!("{BASE}{committed}"), "2026-07-02T08:00:00Z");
        assert_eq!(shop.verdicts("src/pay.py:2"), json!([["line", "strong"]]));
    }
}

#[test]
fn with_no_edit_the_session_behind_the_commit_is_quoted_and_its_gap_named() {
    let reason = "We need enforce_daily_limit, because fraud doubled.";
    let delegated = |log: Log| log.tool("Agent", json!({"prompt": "add a limit to pay.py"}), "Done.");
    for (ending, gap) in [(&delegated as &dyn Fn(Log) -> Log, "missing_subagent"), (&|log| log, "log_ends")] {
        let shop = Shop::new();
        let log = shop.log(1).user("make payments safe").reply(reason).edit(
            arg(&shop.file()),
            BASE,
            &format!("{BASE}{RETRY}"),
        );
        ending(log).save(&shop.sandbox.root);
        shop.commit(&format!("{BASE}{RETRY}{LIMIT}"), "2026-07-01T08:00:00Z");
        let answer = shop.why(&["src/pay.py:3"]).expect(1).json();
        assert_eq!([&answer["gap"]["kind"], &answer["reasons"][0]["text"]], [gap, reason]);
    }
}

#[test]
fn a_name_that_the_project_uses_often_is_no_mention() {
    let shop = Shop::new();
    write(&shop.repo.join("src/other.py"), LIMIT.repeat(20));
    shop.commit(&format!("{BASE}{LIMIT}"), "2026-07-01T08:00:00Z");
    shop.log(2).user("Keep enforce_daily_limit, because fraud doubled.").save(&shop.sandbox.root);
    assert_eq!(shop.why(&["src/pay.py:2"]).json()["mentions"], json!([]));
}

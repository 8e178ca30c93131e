//! Many lines, many commits, and pull requests.

use super::*;

const RECEIPT: &str = "    send_receipt_by_mail(order.customer)\n";
const REFUND: &str = "def refund(order):\n    return_the_money(order.total)\n";

/// Session 1 wrote line 2, and session 2 lines 3 and 4. A person added `refund`.
fn busy_shop() -> Shop {
    let shop = Shop::new();
    shop.change(shop.log(1).user("payments fail"), BASE, &format!("{BASE}{RETRY}"));
    shop.change(shop.log(2).user("limits and receipts"), RETRY, &format!("{RETRY}{LIMIT}{RECEIPT}"));
    write(&shop.file(), format!("{BASE}{RETRY}{LIMIT}{RECEIPT}{REFUND}"));
    shop.commit_all("Refund by hand", "2026-07-20T08:00:00Z");
    shop
}

#[test]
fn of_a_range_or_a_function_the_turn_that_wrote_most_comes_first() {
    let shop = busy_shop();
    for target in ["src/pay.py:2-4", "src/pay.py#L2-L4", "src/pay.py：２－９９", "src/pay.py:charge"] {
        assert_eq!(shop.requests(target), json!(["limits and receipts", "payments fail"]), "{target}");
    }
    assert_eq!(shop.why(&["src/pay.py:2-4"]).json()["matches"][0]["evidence"][0]["detail"], "wrote 2 of 3 lines");
    shop.why(&["src/pay.py:refund"]).expect(1);
    shop.why(&["src/pay.py:4-2"]).expect(2).says("ends before it starts");
}

#[test]
fn a_range_and_a_merge_tell_each_commit_that_they_bring_in() {
    let shop = busy_shop();
    let tip = shop.git(&["rev-parse", "HEAD"], NOW);
    shop.git(&["checkout", "-qb", "release", "HEAD~3"], NOW);
    shop.git(&["merge", "-q", "--no-ff", "-m", "Merge", &tip], "2026-07-30T08:00:00Z");
    for target in ["HEAD", "HEAD^1..HEAD^2", "HEAD^1.."] {
        let commits = &shop.why(&[target]).expect(0).json()["commits"];
        assert_eq!(column(commits, "sessions"), json!([[], [id(2)], [id(1)]]), "{target}");
    }
    let page = run(&mut shop.command(&["why", "HEAD"])).expect(0).out;
    let (explained, unexplained) = page.split_once("Commits that no log explains").unwrap();
    assert!(explained.contains("payments fail") && unexplained.contains("Refund by hand"), "{page}");
    shop.why(&["HEAD..HEAD"]).expect(1).says("no commits");
}

#[test]
fn a_pull_request_is_one_of_this_repository() {
    let shop = Shop::new();
    shop.git(&["remote", "add", "origin", "git@example.com:Demo/shop.git"], NOW);
    let link = |repository: &str, number: u64| {
        let url = format!("https://example.com/{repository}/pull/{number}");
        json!({"type": "pr-link", "prNumber": number, "prUrl": url, "prRepository": repository})
    };
    let log = shop.log(1).user("payments fail").edit(arg(&shop.file()), BASE, RETRY).user("open a pull request for it");
    let log = log.state(link("demo/shop", 12)).user("limit the spending").edit(arg(&shop.file()), BASE, LIMIT);
    log.state(link("demo/shop", 12)).state(link("demo/shop", 13)).save(&shop.sandbox.root);
    shop.log(2).user("fix the library").state(link("demo/library", 12)).save(&shop.sandbox.root);
    for (number, request) in [("12", "payments fail"), ("#13", "limit the spending")] {
        assert_eq!(column(&shop.why(&["--pr", number]).json()["matches"], "request"), json!([request]));
    }
}

#[test]
fn a_pull_request_with_no_link_leads_to_the_commit_that_names_it() {
    let shop = Shop::new();
    for (message, line) in [("Retry (#12)", RETRY), ("Limit (#123)", LIMIT)] {
        write(&shop.file(), line);
        shop.commit_all(message, NOW);
    }
    let answer = shop.why(&["--pr", "12"]).expect(1).json();
    assert_eq!(column(&answer["commits"], "subject"), json!(["Retry (#12)"]));
}

#[test]
fn a_pull_request_is_the_work_that_its_merge_brings_in() {
    let shop = busy_shop();
    let tip = shop.git(&["rev-parse", "HEAD~1"], NOW);
    shop.git(&["checkout", "-qb", "release", "HEAD~2"], NOW);
    shop.git(&["merge", "-q", "--no-ff", "-m", "Merge pull request #7 from demo/limits", &tip], "2026-07-30T08:00:00Z");
    assert_eq!(
        column(&shop.why(&["--pr", "7"]).expect(0).json()["matches"], "request"),
        json!(["limits and receipts"])
    );
}

#[test]
fn work_after_the_link_counts_only_on_the_same_branch() {
    let shop = Shop::new();
    let file = shop.file();
    let mut log = shop.log(1).user("payments fail").edit(arg(&file), BASE, RETRY);
    log = log.state(json!({"type": "pr-link", "prNumber": 12, "prUrl": "https://example.com/demo/shop/pull/12"}));
    log = log.user("heed the review").edit(arg(&file), BASE, LIMIT);
    let on_the_branch = log.records.len();
    log = log.user("now the receipts").edit(arg(&file), BASE, RECEIPT);
    for (index, record) in log.records.iter_mut().enumerate().filter(|(_, record)| record["type"] != "pr-link") {
        record["gitBranch"] = json!(if index < on_the_branch { "retry" } else { "receipts" });
    }
    log.save(&shop.sandbox.root);
    assert_eq!(column(&shop.why(&["--pr", "12"]).json()["matches"], "branch"), json!(["retry", "retry"]));
}

#[test]
fn a_squash_names_every_session() {
    let shop = Shop::new();
    let mut content = BASE.to_owned();
    for (day, fruit) in (1..).zip(["kiwi", "plum", "quince"]) {
        let lines: String = (0..3).map(|n| format!("    weigh_the_{fruit}_crates(order, {n})\n")).collect();
        shop.log(day).user(fruit).edit(arg(&shop.file()), BASE, &format!("{BASE}{lines}")).save(&shop.sandbox.root);
        content += &lines;
    }
    shop.commit(&content, "2026-07-09T08:00:00Z");
    assert_eq!(shop.verdicts("HEAD"), json!([["lines", "strong"], ["lines", "strong"], ["lines", "strong"]]));
}

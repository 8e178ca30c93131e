//! `brief` of commits.

use super::*;

#[test]
fn a_commits_brief_has_its_own_turns_and_the_corrections_and_checks_beside_them() {
    let shop = Shop::new();
    let log = shop.log(1).user("what do pears weigh?").reply("I would add a scale.").user("no, that is too broad");
    let log = log.reply("Understood.").user("Payments time out when the bank is slow, so please make them try again");
    let log = log.edit(arg(&shop.file()), BASE, &format!("{BASE}{RETRY}")).user("now run the whole suite");
    let log =
        log.tool("Bash", json!({"command": "pytest"}), "3 passed").at("2026-07-02T07").user("write the plum report");
    log.edit(arg(&shop.repo.join("plum.py")), "a", "b")
        .failed("Bash", json!({"command": "pytest"}))
        .save(&shop.sandbox.root);
    shop.commit(&format!("{BASE}{RETRY}"), "2026-07-01T08:00:00Z");

    let brief = shop.sandbox.json(&["brief", "HEAD~1..HEAD", "--repo", arg(&shop.repo)]);
    assert_eq!(column(&brief["requests"], "ref"), json!(["0101aaaa:5"]));
    assert_eq!(column(&brief["corrections"], "text"), json!(["no, that is too broad"]));
    assert_eq!(pick(&brief["checks"][0], &["passed", "edited_since"]), json!([true, false]));
    assert_eq!(brief["files"], json!(["src/pay.py"]));
    shop.sandbox.run(&["brief", "HEAD~1", "--repo", arg(&shop.repo)]).expect(1).says("no log records");
}

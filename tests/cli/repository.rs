//! Every command puts a session in the same repository.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::*;

/// The files that git writes for a repository `shop` with the worktrees `plum` and `deleted`.
fn shop_with_worktrees(sandbox: &Sandbox) -> PathBuf {
    let shop = sandbox.dir.join("shop");
    write(&shop.join(".git/config"), "[core]\n\tbare = false\n[remote \"origin\"]\n\turl = git@host:demo/store.git\n");
    write(&shop.join("web/index.html"), "");
    for name in ["plum", "deleted"] {
        write(&shop.join(".git/worktrees").join(name).join("gitdir"), arg(&sandbox.dir.join(name).join(".git")));
    }
    write(&sandbox.dir.join("plum/.git"), "gitdir: ../shop/.git/worktrees/plum\n");
    shop
}

fn json_in(sandbox: &Sandbox, folder: &Path, args: &[&str]) -> Value {
    run(sandbox.command(args).arg("--json").current_dir(folder)).expect(0).json()
}

#[test]
fn this_project_is_the_whole_repository_from_any_of_its_folders() {
    let sandbox = Sandbox::new();
    let shop = shop_with_worktrees(&sandbox);
    write(&sandbox.dir.join("other/shop/.git/config"), "");
    for (number, folder) in (1..).zip(["shop", "shop/web", "plum", "deleted", "other/shop", "shop-old"]) {
        Log::new(number)
            .at(&format!("2026-07-0{number}T07"))
            .in_folder(arg(&sandbox.dir.join(folder)))
            .chat()
            .save(&sandbox.root);
    }
    for folder in [shop.clone(), shop.join("web"), sandbox.dir.join("plum")] {
        let sessions = json_in(&sandbox, &folder, &["sessions", "--project", "."]);
        assert_eq!(column(&sessions["sessions"], "id"), json!([id(4), id(3), id(2), id(1)]));
        assert_eq!(json_in(&sandbox, &folder, &["show", "last", "--project", "."])["session"]["id"], id(4));
    }
    let below = json_in(&sandbox, &shop, &["sessions", "--project", "./web"]);
    assert_eq!(column(&below["sessions"], "id"), json!([id(2)]));
    assert_eq!(sandbox.json(&["usage", "--by", "repository"])["rows"].as_array().unwrap().len(), 3);
    assert!(sandbox.text(&["locate", "last", "--project", "plum"]).contains(&id(3)));
    sandbox.run(&["types", "last", "--project", "quince"]).expect(2).says("no session of that project");
}

#[test]
fn a_deleted_codex_worktree_goes_by_its_repository_in_every_command() {
    let sandbox = Sandbox::new();
    let shop = shop_with_worktrees(&sandbox);
    Log::new(1).in_folder(arg(&shop)).chat().save(&sandbox.root);
    let git = json!({"repository_url": "https://host/demo/store"});
    let thread = Rollout::legacy(2).with_meta(json!({"cwd": "/home/hanako/.codex/worktrees/1a2b/store", "git": git}));
    thread.prompt("Weigh the quinces").reply("Weighed.").save(&sandbox.home);

    let ask = |args: &[&str]| json_in(&sandbox, &shop, args);
    assert_eq!(column(&ask(&["find", "quinces", "--project", "."])["sessions"], "repository"), json!([shop]));
    assert_eq!(column(&ask(&["journal", "2026-07"])["projects"], "project"), json!([shop]));
    assert_eq!(column(&ask(&["stats"])["repositories"], "path"), json!([shop]));
    assert_eq!(column(&ask(&["usage", "--by", "repository"])["rows"], "key"), json!([shop]));
    sandbox.run(&["find", "hanako"]).expect(1);
}

//! A git that is set up oddly, fails, or lacks history.

use super::*;

const TARGETS: [&str; 4] = ["src/pay.py", "src/pay.py:2", "src/pay.py:charge", "HEAD"];

/// Session 4 wrote the line before its commit. Session 9 wrote the same line five days later.
fn shop_with_two_tries() -> Shop {
    let shop = Shop::new();
    shop.change(shop.log(4).user("the real request"), BASE, &format!("{BASE}{RETRY}"));
    shop.log(9).user("a discarded try").edit(arg(&shop.file()), BASE, RETRY).save(&shop.sandbox.root);
    shop
}

#[test]
fn no_setting_attribute_or_variable_changes_an_answer() {
    let shop = shop_with_two_tries();
    let plain = TARGETS.map(|target| shop.why(&[target]).expect(0).out);
    shop.git(&["replace", "--graft", "HEAD"], NOW);
    write(&shop.repo.join(".gitattributes"), "* -diff filter=shout ident\n");
    let settings = "[blame]\nignoreRevsFile = missing\nshowRoot = false\n[filter \"shout\"]\nclean = false\nrequired = true\n\
                    [diff]\nnoprefix = true\nexternal = false\norderFile = missing\nsuppressBlankEmpty = true\nrenames = false\n\
                    [log]\nshowSignature = true\nshowRoot = false\n[color]\nui = always\n[core]\nbigFileThreshold = 1\nabbrev = 4\n\
                    [i18n]\nlogOutputEncoding = UTF-16\n[format]\npretty = oneline\n[grep]\npatternType = perl\n";
    write(&shop.sandbox.home.join(".gitconfig"), settings);
    let variables = ["GIT_DIR", "GIT_OBJECT_DIRECTORY", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_EXTERNAL_DIFF"];
    for (target, plain) in TARGETS.iter().zip(plain) {
        let mut command = shop.command(&["why", "--json", target]);
        command
            .envs(variables.map(|name| (name, "missing")))
            .env("GIT_DIFF_OPTS", "-u0")
            .env("GIT_GLOB_PATHSPECS", "1");
        let output = run(&mut command).expect(0);
        assert_eq!((output.out, output.err), (plain, String::new()), "{target}");
    }
}

#[test]
fn a_missing_or_failing_git_is_never_silent_or_strong() {
    let shop = shop_with_two_tries();
    let without_git = |args: &[&str]| run(shop.command(args).arg("--json").env("PATH", &shop.sandbox.home));
    for command in ["why", "blame"] {
        let output = without_git(&[command, "src/pay.py:2"]).expect(0).says("could not run git");
        assert!(output.out.contains("\"weak\"") && !output.out.contains("\"strong\""), "{}", output.out);
    }
    without_git(&["why", "src/pay.py"]).expect(0).says("could not run git");
    without_git(&["why", "HEAD"]).expect(2).says("could not run git");
    without_git(&["why", "main"]).expect(2).says("could not run git");

    std::fs::rename(shop.repo.join(".git/objects"), shop.repo.join(".git/lost")).unwrap();
    let output = shop.why(&["src/pay.py:2"]).expect(0).says("git failed");
    assert_eq!(column(&output.json()["matches"], "confidence"), json!(["weak"]));
}

#[test]
fn a_shallow_clone_is_never_silent_or_strong() {
    let shop = shop_with_two_tries();
    let head = shop.commit(&format!("{BASE}{RETRY}{LIMIT}"), "2026-07-20T08:00:00Z");
    write(&shop.repo.join(".git/shallow"), head + "\n");
    let answer = shop.why(&["src/pay.py:2"]).expect(0).says("shallow").json();
    assert_eq!((column(&answer["matches"], "confidence"), &answer["commits"]), (json!(["weak"]), &json!([])));
    shop.why(&["HEAD"]).expect(1).says("shallow");
    shop.why(&["HEAD~1"]).expect(2).says("shallow");
}

#[test]
fn a_partial_clone_is_named_with_its_cure_and_no_line_of_it_passes_for_uncommitted() {
    let shop = shop_with_two_tries();
    shop.git(&["config", "uploadpack.allowFilter", "true"], NOW);
    for filter in ["blob:none", "tree:0"] {
        let clone = shop.sandbox.dir.join(filter.replace(':', "-"));
        shop.git(&["clone", "-q", "--no-local", "--filter", filter, ".", arg(&clone)], NOW);
        let ask = |args: &[&str]| run(shop.command(args).current_dir(&clone));
        let blamed = ask(&["blame", "src/pay.py"]).says("cclog does not fetch").says("git fetch --refetch");
        assert!(blamed.out.contains("git cannot tell") && !blamed.out.contains("no commit"), "{}", blamed.out);
        assert_eq!(ask(&["blame", "src/pay.py", "--json"]).json()["is_history_known"], false);
        ask(&["why", "HEAD"]).expect(2).says("cclog does not fetch");
    }
}

/// Only root can give a folder away, so a stub plays a git that distrusts the folder unless the variables reach it.
#[test]
#[cfg(unix)]
fn settings_in_variables_reach_git() {
    let shop = shop_with_two_tries();
    let stub = shop.sandbox.dir.join("bin/git");
    let real = which::which("git").unwrap();
    write(
        &stub,
        format!("#!/bin/sh\n'{0}' config safe.directory >/dev/null || exit 128\nexec '{0}' \"$@\"\n", real.display()),
    );
    std::fs::set_permissions(&stub, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let why = |variables: &[(&str, &str)]| {
        run(shop.command(&["why", "HEAD"]).env("PATH", stub.parent().unwrap()).envs(variables.to_vec()))
    };
    why(&[]).expect(2);
    why(&[("GIT_CONFIG_PARAMETERS", "'safe.directory=*'")]).expect(0);
}

#[test]
fn a_file_that_was_never_committed_is_no_failure_of_git() {
    let shop = Shop::new();
    shop.session(1, &shop.repo, RETRY);
    write(&shop.file(), format!("{BASE}{RETRY}"));
    shop.git(&["checkout", "-q", "--orphan", "fresh"], NOW);
    assert_eq!(shop.why(&["src/pay.py:2"]).expect(0).err, "");
    assert_eq!(shop.verdicts("src/pay.py:2"), json!([["line", "strong"]]));
}

#[test]
fn debug_names_each_git_command_and_each_dropped_edit() {
    let shop = shop_with_two_tries();
    shop.why(&["src/pay.py:2", "--debug"]).expect(0).says("blame --incremental").says("0909aaaa:2").says("too late");
}

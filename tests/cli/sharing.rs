//! Masking and exports.

use comrak::nodes::NodeValue;
use proptest::collection::vec;
use proptest::sample::select;
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::json;

use crate::support::{Log, Sandbox, arg, column, write};

/// Forty hexadecimal digits, which only a name or a file can tell from a hash.
fn hexadecimal() -> String {
    format!("{:032x}5d1c08e7", 0x9e37_79b9_7f4a_7c15_u128.wrapping_pow(3))
}

#[test]
fn a_secret_from_a_hidden_result_is_masked_in_every_answer() {
    let log = Log::new(1)
        .user("db:\n  password: marmalade\n  host: db\nwhy does plum-4821 not connect?")
        .tool("Read", json!({"file_path": "/demo/shop/db.ini"}), "     1\tDB_PASSWORD=plum-4821")
        .reply("I connect with `plum-4821`, because marmalade was refused.")
        .edit("/demo/shop/a.py", "a", "b");
    let sandbox = Sandbox::with(&[&log]);
    for command in [
        &["show", "0101", "--format", "md"][..],
        &["show", "0101", "--format", "html"],
        &["why", "a.py", "--redact"],
        &["search", "connect", "--role", "all", "--redact"],
        &["sessions", "--redact", "--json"],
    ] {
        let page = sandbox.text(command);
        assert!(page.contains("connect") && !page.contains("4821") && !page.contains("marmalade"), "{page}");
    }
}

#[test]
fn a_value_is_learnt_from_wherever_the_session_holds_it() {
    let secret = hexadecimal();
    let setting = format!("PORT=80\nMAPS={secret}");
    let log = || Log::new(1).user("go");
    let attachment =
        format!(r#"{{"type":"attachment","attachment":{{"filename":"/demo/.env","content":{}}}}}"#, json!(setting));
    for holder in [
        log().tool("Read", json!({"file_path": r"C:\shop\.env"}), &setting).text(),
        log().tool("Bash", json!({"command": "cat .env | head"}), &setting).text(),
        log().tool("Bash", json!({"command": "gh auth token"}), &secret).text(),
        log().tool("Write", json!({"file_path": "/demo/.env", "content": setting}), "written").text(),
        log().tool("mcp__ci__set", json!({"name": "MAPS_TOKEN", "value": secret}), "set").text(),
        log().state(json!({"type": "note", "lines": ["token: |", format!("  {secret}")]})).text(),
        log().text() + &attachment + "\n",
    ] {
        let sandbox = Sandbox::with(&[&Log::new(1).user(format!("try {secret}"))]);
        assert!(sandbox.text(&["show", "0101", "--redact"]).contains(&secret));
        write(&log().by_agent("a1").path(&sandbox.root), &holder);
        assert!(sandbox.text(&["show", "0101", "--redact"]).contains("try [redacted token]"), "{holder}");
        assert_eq!(column(&sandbox.json(&["doctor"])["secrets"], "kind"), json!(["token"]), "{holder}");
    }
}

#[test]
fn a_value_is_learnt_from_a_saved_output() {
    let secret = hexadecimal();
    let log = Log::new(1)
        .user("go")
        .tool("Bash", json!({"command": "printenv"}), "<persisted-output>\nsaved to: /logs/big.txt")
        .reply(&format!("it is {secret}"));
    let sandbox = Sandbox::with(&[&log]);
    write(&log.path(&sandbox.root).with_extension("").join("tool-results/big.txt"), format!("MAPS={secret}"));
    assert!(sandbox.text(&["show", "0101", "--redact"]).contains("it is [redacted token]"));
}

#[test]
fn what_is_typed_into_a_password_field_is_masked() {
    let input = json!({"element": "Password field", "ref": "e12", "text": "orchid-Lamp-907"});
    let sandbox = Sandbox::with(&[&Log::new(1).user("go").tool("mcp__browser__type", input, "typed")]);
    let page = sandbox.text(&["show", "0101", "--redact", "--tools"]);
    assert!(page.contains("text: [redacted password]"), "{page}");
}

#[test]
fn a_stock_password_is_masked_in_its_place_and_raises_no_alarm() {
    let log = Log::new(1).user("POSTGRES_PASSWORD=postgres").reply("Then postgres will start.");
    let sandbox = Sandbox::with(&[&log]);
    let page = sandbox.text(&["show", "0101", "--redact"]);
    assert!(page.contains("POSTGRES_PASSWORD=[redacted password]") && page.contains("Then postgres will"), "{page}");
    assert_eq!(sandbox.json(&["doctor"])["secrets"], json!([]));
}

#[test]
fn harmless_markdown_is_exported_as_it_was_written() {
    let reply =
        "## Plan\n\n1. Keep `Vec<u8>` if a < b_c\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```html\n<b>x</b>\n```\n";
    let sandbox = Sandbox::with(&[&Log::new(1).user("go").reply(reply)]);
    assert!(sandbox.text(&["show", "0101", "--format", "md"]).ends_with(reply));
}

/// What opens, closes or nests something in Markdown or HTML.
const MARKUP: &str = "\n¦\n¦\n\n¦\r¦ ¦  ¦    ¦\t¦```¦~~~¦`¦``¦- ¦1. ¦> ¦|¦|a|b|\n|-|-|\n¦\\¦<img src=x>¦<script>¦</pre>¦<!--¦-->¦<div¦<¦>¦\"¦\
    ![a](http://e/a)¦[b](javascript:x)¦[c]¦[c]: javascript:x¦[¦]¦(¦)¦!¦*¦#¦a¦&lt;¦&#27;¦<javascript:x>¦---¦http://e/";

/// A session in which each text is said, thought, or given to a tool, as its number says.
fn session_of(messages: &[(u8, String)]) -> Log {
    let mut log = Log::new(1);
    for (kind, text) in messages {
        log = match kind {
            0 => log.user(text.as_str()),
            1 => log.block(json!({"type": "thinking", "thinking": text})),
            2 => log.tool(text, json!({"command": text}), text),
            3 => log.tool("Bash", json!({"command": text}), ""),
            _ => log.reply(text),
        };
    }
    log.user("the end")
}

/// Fails if a viewer that trusts `markdown` would run, fetch or swallow anything.
fn assert_inert_markdown(markdown: &str, has_extensions: bool) {
    let mut viewer = comrak::Options::default();
    viewer.extension.table = has_extensions;
    viewer.extension.autolink = has_extensions;
    let arena = comrak::Arena::new();
    let mut has_end = false;
    for node in comrak::parse_document(&arena, markdown, &viewer).descendants() {
        let is_live = match &node.data().value {
            NodeValue::HtmlInline(_) | NodeValue::HtmlBlock(_) | NodeValue::Image(_) => true,
            NodeValue::Link(link) => !link.url.starts_with("http"),
            NodeValue::Text(words) => {
                has_end |= words == "the end";
                words.contains('\x1b')
            }
            _ => false,
        };
        assert!(!is_live, "{:?} in\n{markdown}", node.data());
    }
    assert!(has_end, "the last prompt was swallowed in\n{markdown}");
}

/// Fails if the body of `html` has a tag or an attribute that is neither the page's own nor plain formatting.
fn assert_inert_html(html: &str) {
    let tags = "body|header|nav|main|section|div|span|details|summary|small|dl|dt|dd|h[1-6]|p|br|hr|b|em|strong|del|a|code|pre|\
        blockquote|ol|ul|li|table|thead|tbody|tr|th|td|html";
    let attributes = r##"(class|id|start|align|aria-label)="[^"<>]*"|href="(https?://|#s)[^"<>]*""##;
    let allowed = regex::Regex::new(&format!("</?({tags})( ({attributes}))*( /)?>")).unwrap();
    let (_, body) = html.split_once("</head>").unwrap();
    let rest = allowed.replace_all(body, "");
    assert!(!rest.contains(['<', '\x1b']), "{rest}");
    for tag in ["div", "pre", "section", "details"] {
        assert_eq!(body.matches(&format!("<{tag}")).count(), body.matches(&format!("</{tag}>")).count(), "{body}");
    }
}

#[test]
fn nothing_from_a_log_goes_live_in_an_export() {
    let text = vec(select(MARKUP.split('¦').collect::<Vec<_>>()), 1..12).prop_map(|pieces| pieces.concat());
    let config = Config { cases: 12, max_shrink_iters: 200, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&vec((0..7u8, text), 1..300), |messages| {
        let sandbox = Sandbox::with(&[&session_of(&messages)]);
        let export = |format| sandbox.text(&["show", "0101", "--tools", "--thinking", "--format", format]);
        let markdown = export("md");
        assert_inert_markdown(&markdown, false);
        assert_inert_markdown(&markdown, true);
        assert_inert_html(&export("html"));
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_text_cannot_go_live_through_what_stands_around_it() {
    for reply in [
        "  ```\n<img src=x>\n  ```",
        "\t<img src=x>",
        "http://e/<img src=x>",
        "http://e/`<img src=x>`",
        "|a|b|\n|-|-|\n|`x|<img src=x>`|",
    ] {
        let log = Log::new(1).user(reply).tool("Bash", json!({"command": "ls"}), "").reply(reply).user("the end");
        let markdown = Sandbox::with(&[&log]).text(&["show", "0101", "--format", "md"]);
        assert_eq!(markdown.matches("img src=x").count(), 3, "{markdown}");
        assert_inert_markdown(&markdown, false);
        assert_inert_markdown(&markdown, true);
    }
}

#[test]
fn a_file_named_as_an_export_is_masked_or_refused() {
    let sandbox = Sandbox::with(&[&Log::new(1).user("<img src=x> DB_PASSWORD=plum-4821")]);
    for command in [
        &["journal", "2026-07", "-o", "out.html"][..],
        &["sessions", "-o", "out.MD"],
        &["usage", "--csv", "-o", "out.htm"],
        &["show", "0101", "--format", "text", "-o", "out.markdown"],
        &["show", "0101", "--format", "md", "-o", "out.html"],
    ] {
        sandbox.run(command).expect(2).says("that name is for masked");
        assert!(!sandbox.dir.join(command[command.len() - 1]).exists());
    }
}

#[test]
fn output_replaces_no_file_in_any_root() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    let backup = sandbox.dir.join("backup");
    write(&Log::new(2).path(&backup), Log::new(2).chat().text());
    let codex = sandbox.root.with_file_name(".codex");
    std::fs::create_dir_all(codex.join("sessions")).unwrap();
    for file in [sandbox.root.join("settings.json"), backup.join("notes/a.txt"), codex.join("config.toml")] {
        write(&file, "kept");
        sandbox.run(&["sessions", "-o", arg(&file)]).expect(2).says("replaces nothing");
        sandbox.run(&["skill", "-o", arg(&file)]).expect(2);
        assert_eq!(std::fs::read_to_string(file).unwrap(), "kept");
    }
    write(&sandbox.dir.join("projects/shop/data.jsonl"), "{}");
    for _ in 0..2 {
        sandbox.run(&["sessions", "-o", "list.txt"]).expect(0);
        sandbox.run(&["skill", "-o", "~/.claude/skills/cclog/SKILL.md"]).expect(0);
    }
}

#[test]
fn source_lines_are_masked_by_the_name_of_their_file() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    write(&sandbox.dir.join(".env"), format!("MAPS={}\n", hexadecimal()));
    let page = sandbox.run(&["blame", ".env:1", "--redact"]).out;
    assert!(page.contains("MAPS=[redacted token]"), "{page}");
}

#[test]
fn what_a_cut_leaves_of_a_secret_is_masked() {
    for (padding, phrase) in [(192, "violet harbor maple juniper copper"), (196, "violet harbor maple juniper")] {
        let prompt = format!("{}passphrase = \"{phrase}\"", "kiwi ".repeat(padding));
        let sandbox = Sandbox::with(&[&Log::new(1).user(prompt)]);
        let list = sandbox.text(&["sessions", "--json", "--redact"]);
        assert!(list.contains("kiwi") && !list.contains("violet"), "{list}");
    }
}

#[test]
fn stderr_names_no_user_and_does_not_count_user_names_alone() {
    let sandbox = Sandbox::with(&[&Log::new(1).user("open /home/hanako/shop")]);
    let output = sandbox.run(&["show", "0101", "--redact"]).expect(0);
    assert!(output.out.contains("/home/USER/shop") && output.err.is_empty(), "{}", output.err);
    let error = sandbox.run(&["sessions", "--root", "/home/hanako/no-logs", "--redact", "--debug"]).expect(2).err;
    assert!(error.contains("USER") && !error.contains("hanako"), "{error}");
}

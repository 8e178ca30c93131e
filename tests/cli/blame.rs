//! `blame`.

mod with_git {
    use serde_json::json;

    use crate::support::*;
    use crate::why::with_git::Shop;
    use crate::why::{BASE, LIMIT, RETRY};

    #[test]
    fn each_line_has_the_turn_that_why_puts_first() {
        let shop = Shop::new();
        let guard = "    if (order.is_too_large) {\n        refuse_politely(order)\n    }\n";
        shop.change(shop.log(1).user("payments fail"), BASE, &format!("{BASE}{RETRY}"));
        shop.change(shop.log(2).user("refuse large orders"), RETRY, &format!("{RETRY}{guard}"));
        shop.change(shop.log(3).user("rename the helper"), RETRY, &RETRY.replace("backoff", "pauses"));
        write(&shop.file(), std::fs::read_to_string(shop.file()).unwrap() + LIMIT);

        let blame = run(&mut shop.command(&["blame", "src/pay.py", "--json"])).expect(0).json();
        assert_eq!(column(&blame["lines"], "session"), json!([null, id(1), id(2), id(2), id(2), null]));
        assert_eq!(blame["lines"][5]["commit"], json!(null));
        for line in blame["lines"].as_array().unwrap() {
            let first = &shop.why(&[&format!("src/pay.py:{}", line["line"])]).json()["matches"][0];
            assert_eq!(pick(line, &["ref", "confidence"]), pick(first, &["ref", "confidence"]), "{line}");
        }
        assert_eq!(blame["turns"][blame["lines"][2]["ref"].as_str().unwrap()]["request"], "refuse large orders");

        let page = run(&mut shop.command(&["blame", "src/pay.py", "--width", "80"])).expect(0).out;
        insta::assert_snapshot!(regex::Regex::new(" [0-9a-f]{7}\\b").unwrap().replace_all(&page, " 1234567"));
    }

    #[test]
    fn a_file_that_no_log_explains_is_still_shown() {
        let shop = Shop::new();
        let page = run(&mut shop.command(&["blame", "src/pay.py"])).expect(1).says("no log records").out;
        assert!(page.contains("Start") && page.contains("1  def charge"), "{page}");
        run(&mut shop.command(&["blame", "src/gone.py"])).expect(2).says("no such file");
    }

    #[test]
    fn masking_hides_one_line_of_a_key_and_moves_no_other() {
        let shop = Shop::new();
        let body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCinvented";
        let key = format!("-----BEGIN {0} KEY-----\n{body}\n{body}\n-----END {0} KEY-----\n", "PRIVATE");
        shop.change(shop.log(1).user("sign the requests"), BASE, &format!("{BASE}{key}{RETRY}"));
        for args in [["blame", "src/pay.py"], ["blame", "src/pay.py:3"], ["why", "src/pay.py:3"]] {
            let page = run(shop.command(&args).arg("--redact")).out;
            assert!(page.contains("sign the requests") && !page.contains(body), "{page}");
        }
        assert!(run(&mut shop.command(&["blame", "src/pay.py", "--redact"])).out.contains("6      retry_with_backoff"));
    }
}

use super::*;

const NOISE: &str = "m4Tz8QpV2xRb7LkW9cHd3NfY6sJg5UeA1oKi0BvX";

fn masked(text: &str) -> String {
    Redactor::new(true).apply(text).into_owned()
}

#[test]
fn secrets_are_masked_and_their_surroundings_kept() {
    // Assembled here, so that no scanner takes this file for a leak.
    let vendor = |prefix: &str| format!("{prefix}{NOISE}");
    for (shape, secret, kind) in [
        ("key: {}", vendor(concat!("sk-", "ant-api03-")), "API key"),
        ("トークンは{}です", vendor(concat!("gh", "p_")), "API key"),
        (r"line\n{}", vendor(concat!("sk", "_live_")), "API key"),
        ("id {}.", concat!("AK", "IA", "M4TZ8QPV2XRB7LKW").into(), "API key"),
        ("Authorization: Bearer {}", NOISE.into(), "token"),
        ("Authorization: Basic {}", "ZGVtbzpkZW1v".into(), "token"),
        ("Cookie: sid={}", NOISE.into(), "token"),
        ("x-api-key: {}", NOISE.into(), "token"),
        ("deploy --token {} now", NOISE.into(), "token"),
        ("postgres://app:{}@db.example.com/shop", "p@ss:w0rd".into(), "URL password"),
        ("curl -s -u demo:{} localhost", "hunter".into(), "password"),
        ("DB_PASSWORD={}", "swordfish".into(), "password"),
        ("DB_PASSWORD={}\n", "supersecret".into(), "password"),
        ("AWS_SECRET_ACCESS_KEY = {}", NOISE.into(), "password"),
        ("  password: {}\n", "swordfish".into(), "password"),
        ("password = \"{}\";", "correct horse battery".into(), "password"),
        (r#"{\"client_secret\": \"{}\"}"#, NOISE.into(), "password"),
        ("<password>{}</password>", "swordfish".into(), "password"),
        ("the password is {}.", "hunter22".into(), "password"),
        ("パスワードは {} です", "Tsuki#8842x".into(), "password"),
        ("パスワードは{}です", "sakura".into(), "password"),
        ("パスワード：「{}」", "さくら2026".into(), "password"),
        ("secret: password={}", "hunter22".into(), "password"),
        ("DB_PASSWORD={}", "x[my.dog<rex".into(), "password"),
        (r#"{"password":"{}"}"#, r#"a\"b4821"#.into(), "password"),
        ("postgres://app:{}@localhost/shop", "aB/9x+Q".into(), "URL password"),
        ("app:{}@tcp(localhost:3306)/shop", "hunter".into(), "URL password"),
        ("define('DB_PASSWORD', '{}')", "Zq8xW3kP".into(), "password"),
        ("- name: DB_PASSWORD\n  value: {}", "Zq8xW3kP".into(), "password"),
        ("パスワード（本番）「{}」", "Zq8xW3kP".into(), "password"),
        ("CREATE USER a IDENTIFIED BY '{}';", "Zq8xW3kP".into(), "password"),
        ("mail {}!", "hanako.t+x@example.co.jp".into(), "e-mail address"),
    ] {
        let text = shape.replacen("{}", &secret, 1);
        let got = masked(&text);
        assert!(!got.contains(&secret), "{text} became {got}");
        if !shape.starts_with("secret:") {
            assert_eq!(got, shape.replacen("{}", &format!("[redacted {kind}]"), 1));
        }
    }
}

#[test]
fn a_private_key_is_masked_however_it_was_cut_or_numbered() {
    let [begin, end] = ["BEGIN", "END"].map(|word| format!("-----{word} RSA PRIVATE KEY-----"));
    for key in [
        format!("{begin}\n{NOISE}\n{NOISE}\nab==\n{end}"),
        format!("{begin}\n  2→{NOISE}\n  3→{NOISE}"),
        format!(r"{begin}\n{NOISE}\n{end}"),
        format!("{NOISE}\n+{NOISE}\n+{end}"),
    ] {
        assert_eq!(masked(&format!("see {key}\nand on")), "see [redacted private key]\nand on");
    }
}

#[test]
fn colour_codes_do_not_hide_a_secret() {
    assert_eq!(masked("\x1b[31mPASSWORD\x1b[0m=hunter22"), "PASSWORD=[redacted password]");
}

#[test]
fn markdown_escapes_do_not_hide_a_secret() {
    assert_eq!(masked(&format!(r"{}\_{NOISE} a\@example.com", "ghp")), "[redacted API key] [redacted e-mail address]");
}

#[test]
fn ordinary_code_and_prose_stay_readable() {
    for text in [
        "commit 3f786850e387550fdab836ed7e6dc881de23001b in 8a0a41c7-52d1-4c0e-9f3b-6d7e8f901a2b",
        "const password = getPassword();",
        "secret = os.environ[\"APP_SECRET\"]",
        "login(password=password, token=self.token)",
        "password: string;",
        "pub secret: Option<String>,",
        "if password == other {",
        "PASSWORD=${DB_PASSWORD} TOKEN=$TOKEN API_KEY=<your key>",
        "Authorization: Bearer ${token}",
        "max_token: 4096",
        "let token = next_token;",
        "the password is wrong, and the secret sauce too",
        "パスワードは bcrypt でハッシュ化する",
        "task-0123456789abcdef0123456789abcdef01",
        "git@github.com:demo/shop.git icon@2x.png http://localhost:3000/a@b",
        "src/pages/home/index.ts https://example.com/users/42 my-home-page",
    ] {
        assert_eq!(masked(text), text);
    }
}

#[test]
fn user_names_go_from_every_spelling_of_home() {
    let redactor = Redactor::new(true);
    redactor.learn("/Users/mary-ann/shop");
    for (text, want) in [
        (r"C:\Users\花子\shop", r"C:\Users\USER\shop"),
        (r"c:\\users\\Taro Yamada\\shop", r"c:\\users\\USER\\shop"),
        ("cd /home/demo && ls /mnt/c/Users/demo/a", "cd /home/USER && ls /mnt/c/Users/USER/a"),
        ("projects/-Users-mary-ann-shop/a.jsonl", "projects/-Users-USER-shop/a.jsonl"),
        (r"\\wsl.localhost\Ubuntu\home\demo\shop", r"\\wsl.localhost\Ubuntu\home\USER\shop"),
        (r"projects\C--Users-demo-shop", r"projects\C--Users-USER-shop"),
    ] {
        assert_eq!(redactor.apply(text), want);
    }
    assert!(redactor.summary().unwrap().starts_with("masked 7 user names."));
}

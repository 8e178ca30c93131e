//! Every secret here is drawn while the tests run, so that no scanner takes the source for a leak.

use proptest::strategy::Strategy;

use super::*;

const ALPHANUMERIC: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/// A seeded source of invented secrets.
struct Dice(u64);

impl Dice {
    fn draw(&mut self, length: usize, alphabet: &str) -> String {
        let mut drawn = String::new();
        for _ in 0..length {
            self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            drawn.push(char::from(alphabet.as_bytes()[(self.0 >> 33) as usize % alphabet.len()]));
        }
        drawn
    }

    fn noise(&mut self, length: usize) -> String {
        self.draw(length, ALPHANUMERIC)
    }

    fn hex(&mut self, length: usize) -> String {
        self.draw(length, "0123456789abcdef")
    }

    /// A value of a kind that `places.txt` names.
    fn value(&mut self, kind: &str) -> String {
        match kind {
            "word" => "marmaladeotter".to_owned(),
            "phrase" => "otter marmalade bicycle lantern".to_owned(),
            "japanese" => "さくら2026".to_owned(),
            "accented" => "Grünspecht4711".to_owned(),
            "cyrillic" => "Берёза2026x".to_owned(),
            "bracketed" => "k;Fq7ud(r2Xe".to_owned(),
            "groups" => "qzvb kwtn hxrp mjdl".to_owned(),
            "strong" => "HarborMaple5731!".to_owned(),
            "made-up" => format!("Plum-{}", self.draw(4, "13579")),
            "short" => self.noise(14),
            "long" => self.noise(40),
            "symbols" => format!("{}#{}!{}", self.noise(5), self.noise(5), self.noise(5)),
            "hex" => self.hex(32),
            "uuid" => [8, 4, 4, 4, 12].map(|length| self.hex(length)).join("-"),
            _ => panic!("unknown kind of value: {kind}"),
        }
    }
}

fn masked(text: &str) -> String {
    Masker::new(Known::default()).mask(text).into_owned()
}

/// A masker that has read `text`.
fn having_read(text: &str, origin: Origin) -> Masker {
    let mut known = Known::default();
    known.learn_secrets(find_secrets_from(text, origin));
    Masker::new(known)
}

fn rows(table: &str) -> impl Iterator<Item = String> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with("# ")).map(|line| line.replace('⏎', "\n"))
}

/// `text` as it was typed, as the Read tool numbers it, with Windows line ends, in a diff, and inside JSON.
fn as_logs_hold_it(text: &str) -> [String; 5] {
    let numbered = text.lines().enumerate().map(|(index, line)| format!("{:6}\t{line}\n", index + 9)).collect();
    let added = text.lines().map(|line| format!("+ {line}\n")).collect();
    let json = format!(r#"{{"out":"{}"}}"#, text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n"));
    [text.to_owned(), numbered, text.replace('\n', "\r\n") + "\r\n", added, json]
}

#[test]
fn a_secret_in_an_ordinary_place_is_masked_and_nothing_else() {
    let mut dice = Dice(1);
    let mut kinds = String::new();
    let mut wrong = Vec::new();
    let mut places: Vec<String> = rows(include_str!("places.txt")).chain(["== short".to_owned()]).collect();
    places.extend(words::rows(rules::CLUES).flat_map(|[_, _, example]| rows(example)));
    for [programs, ways] in words::rows(rules::ARGUMENTS) {
        places.extend(
            programs.split(' ').flat_map(|program| ways.split(", ").map(move |way| format!("{program} {way}"))),
        );
    }
    for row in places {
        if let Some(heading) = row.strip_prefix("== ") {
            kinds = heading.to_owned();
            continue;
        }
        for kind in kinds.split(' ') {
            let secret = dice.value(kind);
            for text in as_logs_hold_it(&row.replacen("@@", &secret, 1)) {
                let got = masked(&text);
                let is_right = |kind: &SecretKind| got == text.replace(&secret, &format!("[redacted {}]", kind.name()));
                if ![SecretKind::Password, SecretKind::UrlPassword, SecretKind::Token].iter().any(is_right) {
                    wrong.push(format!("{text:?} became {got:?}"));
                    break;
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn what_only_looks_like_a_secret_stays() {
    let mut dice = Dice(2);
    let mut wrong = Vec::new();
    for row in rows(include_str!("innocent.txt")) {
        for text in as_logs_hold_it(&row.replace("{hex}", &dice.hex(40)).replace("{long}", &dice.noise(40))) {
            if masked(&text) != text {
                wrong.push(format!("{text:?} became {:?}", masked(&text)));
                break;
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn nearly_every_random_token_is_masked_without_a_name() {
    let mut dice = Dice(3);
    let lower_case = &ALPHANUMERIC[26..];
    let (base64, url_safe) = (format!("{ALPHANUMERIC}+/"), format!("{ALPHANUMERIC}-_"));
    for (length, alphabet) in [(24, ALPHANUMERIC), (40, &base64), (43, &url_safe), (32, lower_case), (200, &url_safe)] {
        let missed = (0..500).filter(|_| !masked(&dice.draw(length, alphabet)).contains("redacted")).count();
        assert!(missed <= 15, "{missed} of 500 tokens of {length} characters from {alphabet}");
    }
}

#[test]
fn a_key_is_known_by_its_prefix() {
    let mut dice = Dice(4);
    for key in [
        format!("{}-ant-api03-{}", "sk", dice.noise(90)),
        format!("{}_{}", "ghp", dice.noise(36)),
        format!("{}-{}", "glrt", dice.noise(20)),
        format!("{}_{}", "shpat", dice.hex(32)),
        format!("{}{}==", "ABSK", dice.noise(400)),
        format!("{}{}", "AKIA", dice.draw(16, &ALPHANUMERIC[..26])),
        format!("{}_secret_trial_20260704_shop", "sb"),
        format!("acme_live_{}", dice.hex(32)),
    ] {
        for place in ["see {}.", "鍵{}です", r"line\n{}", "a%3D{}", "https://example.com/v1/{}"] {
            assert_eq!(masked(&place.replace("{}", &key)), place.replace("{}", "[redacted API key]"), "{key}");
        }
    }
}

#[test]
fn a_private_key_is_masked_however_it_was_cut_or_numbered() {
    let [begin, end] = ["BEGIN", "END"].map(|word| format!("-----{word} RSA PRIVATE KEY-----"));
    let line = Dice(5).noise(64);
    for key in [
        format!("{begin}\n{line}\n{line}\nab==\n{end}"),
        format!("{begin}\nProc-Type: 4,ENCRYPTED\n\n{line}\n{end}"),
        format!("{begin}\n  2→{line}\n  3→{line}"),
        format!(r"{begin}\n{line}\n{end}"),
        format!("{begin} {line} {line} {end}"),
        format!("{line}\n+{line}\n+{end}"),
    ] {
        assert_eq!(masked(&format!("see {key}\nand on")), "see [redacted private key]\nand on");
    }
}

#[test]
fn a_long_value_is_masked_to_its_end() {
    let mut dice = Dice(6);
    assert_eq!(masked(&format!("token: \"{}\"", dice.noise(3000))), "token: \"[redacted token]\"");
    let wrapped = format!("token: |\n  {}\n  {}\nnext: 1", dice.noise(64), dice.noise(20));
    assert_eq!(masked(&wrapped), "token: |\n  [redacted token]\nnext: 1");
}

#[test]
fn escapes_and_colour_codes_do_not_hide_a_secret() {
    assert_eq!(masked("\x1b[31mPASSWORD\x1b[0m=plum-4821"), "\x1b[31mPASSWORD\x1b[0m=[redacted password]");
    assert_eq!(masked(r#"{"password":"a\"b4821"}"#), r#"{"password":"[redacted password]"}"#);
    assert_eq!(
        masked(r"\u30d1\u30b9\u30ef\u30fc\u30c9: plum-4821"),
        r"\u30d1\u30b9\u30ef\u30fc\u30c9: [redacted password]"
    );
    let escaped = format!(r"{}\_{} a\@example.com", "ghp", Dice(7).noise(36));
    assert_eq!(masked(&escaped), "[redacted API key] [redacted e-mail address]");
}

#[test]
fn a_file_of_secrets_needs_no_telling_names() {
    let hex = Dice(8).hex(40);
    for (subject, text, secret) in [
        (r"C:\shop\.env.local", "PORT=3000\nMAPS={}", hex.as_str()),
        ("cat ~/.pgpass", "db:5432:shop:app:{}", "sakura"),
        ("/shop/config/master.key", "     1\t{}", &hex),
        ("/run/secrets/db", "{}", "plum-4821"),
        ("openssl rand -hex 16", "{}", &hex),
        ("aws ssm get-parameter --name /db --query Parameter.Value", "\"{}\"", "plum-4821"),
        ("kubectl get secret db -o jsonpath='{.data.dsn}' | base64 -d", "{}", "Zürich8841x"),
        ("vault kv get -format=json kv/shop", r#"{"port":"80","maps":"{}"}"#, &hex),
        ("echo $DEPLOY_TOKEN", "{}", &hex),
        ("kubectl get secret db -o yaml", "data:\n  dsn: {}", "cGx1bS00ODIx"),
    ] {
        let text = text.replace("{}", secret);
        let values =
            |origin| find_secrets_from(&text, origin).into_iter().map(|secret| secret.value).collect::<Vec<_>>();
        assert_eq!(values(Origin::of_command(subject)), [secret], "{subject}");
        assert!(values(Origin::Anywhere).is_empty(), "{subject}");
    }
    for [row, _, example] in words::rows(rules::SOURCES) {
        assert_eq!(Origin::of_command(example) == Origin::Anywhere, row == "harmless program", "{example}");
    }
    for subject in [
        "env CI=1 go test",
        "src/secrets.rs",
        "/shop/.env.example",
        "git rev-parse HEAD",
        "grep -rnE 'secret|token' src",
        "id_rsa.pub",
        "kubectl get secret db -o jsonpath={.metadata.uid}",
        "docker run -d -e DB_PASSWORD=$PW --env A=1 db",
    ] {
        assert_eq!(Origin::of_command(subject), Origin::Anywhere, "{subject}");
    }
    let settings =
        format!("GIT_COMMIT={hex}\nREGION=ap-northeast-1\nMODEL=claude-opus-4-1-20250805\nHOST=db1.example.com");
    assert!(find_secrets_from(&settings, Origin::Settings).is_empty());
}

#[test]
fn a_learnt_value_is_masked_wherever_it_recurs() {
    let mut masker = having_read("password: marmalade\nDB_PASS='open  sesame#1'", Origin::Anywhere);
    assert_eq!(masker.mask("marmalade, not marmalades"), "[redacted password], not marmalades");
    assert_eq!(masker.mask("open sesame#1 open%20%20sesame%231"), "[redacted password] [redacted password]");
}

#[test]
fn a_part_of_a_long_value_is_masked_too() {
    let key = Dice(9).hex(300);
    let mut masker = having_read(&format!("token={key}"), Origin::Anywhere);
    assert_eq!(masker.mask(&format!("… {} …", &key[101..170])), "… [redacted token] …");
    assert_eq!(masker.mask(&key), "[redacted token]");
}

#[test]
fn a_password_that_is_an_ordinary_word_is_masked_only_in_its_place() {
    let mut masker = having_read("db:5432:shop:app:postgres", Origin::PasswordTable);
    assert_eq!(
        masker.mask("db:5432:shop:app:postgres on postgres"),
        "db:5432:shop:app:[redacted password] on postgres"
    );
    let mut masker = having_read("OPENAI_API_KEY=quick-router", Origin::Anywhere);
    assert_eq!(masker.mask("see out/quick-router"), "see out/quick-router");
}

#[test]
fn a_range_is_masked_in_the_light_of_the_whole_text() {
    let text = "the password: plum-4821\nis new";
    let mut masker = Masker::new(Known::default());
    assert_eq!(masker.mask_range(text, 0..12), "the password");
    assert_eq!(masker.tally.summary(), None);
    assert_eq!(masker.mask_range(text, 18..26), "[redacted password]\nis");
}

#[test]
fn stock_values_and_the_tokens_of_a_web_page_raise_no_alarm() {
    let alarms = |text: &str| find_secrets(text).iter().map(Secret::is_alarming).collect::<Vec<_>>();
    let noise = Dice(10).noise(40);
    assert_eq!(alarms("password: \"password123\"\nsecret = \"helper-secret\""), [false, false]);
    assert_eq!(alarms(&format!("<div data-state=\"{noise}\">")), [false]);
    assert_eq!(alarms(&format!("PASSWORD=plum-4821\ntry {noise}")), [true, true]);
}

#[test]
fn user_names_go_from_every_spelling_of_home() {
    let mut known = Known::default();
    known.learn_path("/Users/mary-ann/shop");
    let mut masker = Masker::new(known);
    for (text, want) in [
        (r"C:\Users\花子\shop", r"C:\Users\USER\shop"),
        (r"c:\\users\\Taro Yamada\\shop", r"c:\\users\\USER\\shop"),
        ("cd /home/demo && ls /mnt/c/Users/demo/a", "cd /home/USER && ls /mnt/c/Users/USER/a"),
        ("projects/-Users-mary-ann-shop/a.jsonl", "projects/-Users-USER-shop/a.jsonl"),
        (r"\\wsl.localhost\Ubuntu\home\demo\shop", r"\\wsl.localhost\Ubuntu\home\USER\shop"),
        (r"projects\C--Users-tom-shop", r"projects\C--Users-USER-shop"),
    ] {
        assert_eq!(masker.mask(text), want);
    }
    assert!(masker.tally.summary().unwrap().starts_with("masked 7 user names."));
}

#[test]
fn a_known_user_name_goes_everywhere_unless_it_is_an_ordinary_word() {
    let text = "-rw-r--r-- 1 NAME NAME 0 a.py, says NAME in example.com/NAME/shop/pull/1";
    for (name, want) in [("tanaka", text.replacen("NAME", "USER", 3)), ("admin", text.replacen("NAME", "USER", 2))] {
        let mut known = Known::default();
        known.learn_path(&format!("/home/{name}/shop"));
        assert_eq!(Masker::new(known).mask(&text.replace("NAME", name)), want.replace("NAME", name));
    }
}

#[test]
fn an_address_that_starts_with_the_user_name_goes_whole() {
    let mut known = Known::default();
    known.learn_path("/home/tanaka/shop");
    let mut masker = Masker::new(known);
    for address in ["tanaka@kaisha.example", "hanako.tanaka@kaisha.example"] {
        assert_eq!(masker.mask(&format!("write to <{address}>")), "write to <[redacted e-mail address]>");
    }
}

#[test]
fn an_image_holds_no_secret() {
    let image = Dice(11).draw(1_000_000, &format!("{ALPHANUMERIC}+/"));
    assert!(find_secrets(&image).is_empty());
    let wrapped: Vec<&str> = (0..5000).map(|line| &image[line * 76..][..76]).collect();
    let found: Vec<String> = find_secrets(&wrapped.join("\n")).into_iter().map(|secret| secret.value).collect();
    assert_eq!(found, [""; 0]);
}

#[test]
fn text_that_is_cut_and_joined_anywhere_can_be_masked() {
    let rows: Vec<String> = rows(include_str!("places.txt")).chain(rows(include_str!("innocent.txt"))).collect();
    let piece = (proptest::sample::select(rows), 0..60usize, 0..60usize).prop_map(|(row, skipped, taken)| {
        row.replace("@@", "Plum-4821é").chars().skip(skipped / 3).take(taken).collect::<String>()
    });
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let outcome = runner.run(&proptest::collection::vec(piece, 1..8), |pieces| {
        let text = pieces.concat();
        let masked = having_read(&text, Origin::Secret).mask(&text).into_owned();
        assert!(find_secrets(&text).is_empty() || masked.contains("[redacted"), "{masked}");
        Ok(())
    });
    outcome.unwrap();
}

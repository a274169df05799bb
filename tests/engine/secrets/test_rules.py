"""Every secret here is assembled at run time, so that no scanner flags this file."""

import random
import string
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from legendary_engine.secrets import Secret, find_secrets, redact
from legendary_engine.secrets.rules import RULES, run_rules
from legendary_engine.secrets.screening import VENDORS
from legendary_engine.secrets.spans import find_spans, merged

HEX = "0123456789abcdef"
UPPER = string.ascii_uppercase + "234567"


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


WEAK = "hun" + "ter2"
PASSWORDS = [WEAK, "Tr0ub" + "4dor!3", "s3cr3t" + "-pa55", "Winter" + "2024!", noise(24)]
TOKENS = [noise(32), noise(40, HEX), f"{noise(13)}/{noise(7)}+{noise(18)}=="]
UUID = "3f2b8c1e-9d4a-4e7b-a6c5-0b1d2e3f4a5b"
JWT = f"ey{'J'}{noise(33)}.ey{'J'}{noise(50)}.{noise(43)}"

# In each template, § is where the secret goes.
PASSWORD_PLACES = [
    "export DB_PASSWORD=§",
    "PGPASSWORD=§ psql -h db",
    "MYSQL_PWD='§' mysql app",
    "SMTP_PASS=§\r\nSMTP_PORT=25",
    "DB_PASSWORD_PROD=§",
    "DB_PASSWORD=${DB_PASSWORD:-§}",
    "docker run -e POSTGRES_PASSWORD=§ postgres",
    "db:\n  password: §\n  port: 5432",
    "- name: DB_PASSWORD\n  value: §\n",
    "password = §",
    "spring.datasource.password=§",
    '{"user": "app", "password": "§"}',
    '{"log": "{\\"password\\":\\"§\\"}"}',
    '{"log": "starting\\nPASSWORD=§\\ndone"}',
    "connect(host='db', password='§')",
    'password: str = "§"',
    'password: Optional[str] = "§"',
    "password: § retries = 3",
    'dbPassword := "§"',
    "'password' => '§',",
    'os.environ["DB_PASSWORD"] = "§"',
    'os.environ.get("DB_PASSWORD", "§")',
    "define('DB_PASSWORD', '§');",
    "<password>§</password>",
    "**Password:** `§`",
    "Log in with password: §.",
    "The staging password is §, for now.",
    "the admin password is `§`",
    "machine example.com login app password §",
    "ENV DB_PASSWORD §",
    "deploy --password § --verbose",
    "deploy --db-password=§",
    '["deploy", "--password", "§"]',
    "mysql -u root -p§ app",
    "mysqldump -u root \\\n  -p'§' app",
    "sshpass -p § ssh host",
    "docker login -u app -p § example.com",
    "redis-cli -h cache -a § ping",
    "curl -s -u app:§ https://example.com",
    "curl -su app:§ https://example.com",
    "curl --user 'app:§' https://example.com",
    "postgres://app:§@db:5432/app",
    "redis://:§@cache:6379/0",
    "fatal: unable to access 'https://app:§@example.com/a.git/'",
    "app:§@tcp(db:3306)/app",
    "jdbc:mysql://db/app?user=app&password=§&ssl=true",
    "Server=db;User Id=sa;Password=§;Encrypt=true",
    "Server=db;Uid=sa;Pwd=§;",
    "host=db password=§ dbname=app",
    "CREATE USER app IDENTIFIED BY '§';",
    "ALTER ROLE app WITH PASSWORD '§';",
    "\x1b[31mpassword=§\x1b[0m",
    "İİİ password=§",
]
TOKEN_PLACES = [
    "API_KEY=§",
    "GITHUB_TOKEN=§ make release",
    "STRIPE_KEY=§",
    "aws_secret_access_key = §",
    "SECRET_KEY_BASE: §",
    'const apiKey = "§";',
    'token = "§"',
    '{"client_secret":"§"}',
    "//example.com/:_authToken=§",
    "https://example.com/v1?access_token=§&page=2",
    "https://example.com/blob?sv=2&sig=§",
    "curl -H 'Authorization: Bearer §' https://example.com",
    "> authorization: Basic §",
    '{"Authorization": "token §"}',
    "X-Api-Key: §",
    "Cookie: theme=dark; sid=§",
    "release --token § --yes",
    "aws configure set aws_secret_access_key §",
    "The API key is § until Friday.",
    "AccountName=app;AccountKey=§;EndpointSuffix=example.com",
]
VENDOR_TOKENS = [
    ("AWS access key", "AK" + "IA" + noise(16, UPPER)),
    ("AWS access key", "AK" + "IA" + "IOSFODNN7EXAMPLE"),
    ("GitHub token", "gh" + "p_" + noise(36)),
    ("GitHub token", "gh" + "p_" + "a" * 36),
    ("GitHub token", "github" + f"_pat_{noise(22)}_{noise(59)}"),
    ("GitLab token", "gl" + "pat-" + noise(20)),
    ("Slack token", "xo" + f"xb-{noise(12, string.digits)}-{noise(24)}"),
    ("Anthropic API key", "sk" + "-ant-api03-" + noise(95)),
    ("OpenAI API key", "sk" + "-proj-" + noise(80)),
    ("OpenAI API key", "sk" + "-" + noise(48)),
    ("Stripe key", "sk" + "_live_" + noise(24)),
    ("Google API key", "AI" + "za" + noise(35)),
    ("Google OAuth secret", "ya" + "29." + noise(90)),
    ("npm token", "np" + "m_" + noise(36)),
    ("PyPI token", "py" + "pi-Ag" + noise(90)),
    ("RubyGems key", "ruby" + "gems_" + noise(48, HEX)),
    ("Docker token", "dckr" + "_pat_" + noise(27)),
    ("Hugging Face token", "h" + "f_" + noise(34, string.ascii_letters)),
    ("Groq API key", "gs" + "k_" + noise(52)),
    ("xAI API key", "xa" + "i-" + noise(80)),
    ("SendGrid key", "S" + f"G.{noise(22)}.{noise(43)}"),
    ("Shopify token", "shp" + "at_" + noise(32, HEX)),
    ("DigitalOcean token", "dop" + "_v1_" + noise(64, HEX)),
    ("Databricks token", "da" + "pi" + noise(32, HEX)),
    ("Vault token", "hv" + "s." + noise(90)),
    ("Grafana token", "gl" + f"sa_{noise(32)}_{noise(8, HEX)}"),
    ("Sentry token", "sntr" + "yu_" + noise(64, HEX)),
    ("Linear API key", "lin" + "_api_" + noise(40)),
    ("Atlassian token", "ATA" + "TT3" + noise(180)),
    ("Supabase key", "sb" + "p_" + noise(40, HEX)),
    ("age private key", "AGE-SECRET" + "-KEY-1" + noise(58, UPPER)),
    ("JSON web token", JWT),
]
HARMLESS = [
    "no API key needed",
    "the token is consumed by the first reader",
    "password: required",
    "Password: must be at least 8 characters",
    "The password is hashed with sha256, and the password was base64 encoded.",
    "Rotate the password every 90 days; the token is 32-byte aligned.",
    "Pass the --password flag to log in.",
    "  --password PASSWORD   the password to use",
    "Use Bearer authentication, as in Authorization: Bearer <token>.",
    "KeyError: 'token'",
    "SyntaxError: Unexpected token: <",
    "Unexpected token: punctuation",
    'FATAL:  password authentication failed for user "app"',
    "Access denied for user 'root'@'localhost' (using password: YES)",
    "cat: /etc/passwd: unreadable",
    "--- PASS: TestLogin2FA (0.00s)",
    "PASS: tests/test_oauth2.sh",
    "FAILED tests/test_auth.py::test_password[sha256] - assert 1 == 2",
    "FAILED test_reset_password: AssertionError",
    "test_reset_password 12.5s",
    "error: invalid password: minLength",
    "src/password:12:5: warning: unused",
    "Authorization: required",
    "authorization = base64.decodebytes(header)",
    "token = get_token()",
    'password=os.environ["PW"]',
    "connect(user=user, password=db_pass)",
    "connect(\n    password=config.load().value\n)",
    "self.password = password",
    "password = password1",
    "password: str",
    "    password: SecretStr",
    "  password: string;",
    "def login(password: Optional[str] = None):",
    "if password == 'other': pass",
    "const apiKey = process.env.API_KEY;",
    "secret = sha256_digest",
    'PASSWORD = "password"',
    'API_KEY_HEADER = "X-Api-Key"',
    'password = "DB_PASSWORD"',
    'user_pass = "%s:%s" % pair',
    'password = f"{first}-{second}"',
    '{"password": "This field is required."}',
    'fields = ("password", "username2")',
    'input("Password: ") + other("value2")',
    'print("password=" + value1 + "!")',
    'SERVER_AUTH = "1.3.6.1.5.5.7.3.1"',
    "250 AUTH=CRAM-MD5",
    'START_TOKEN = "start_of_text"',
    'first_pass = "tokenize"',
    "export TOKEN=$TOKEN",
    "password: ${{ secrets.DB_PASSWORD }}",
    "PASSWORD=${PASSWORD:?unset}",
    "API_KEY=<your-key>",
    "API_KEY=your-api-key-here",
    "API_KEY=sk-...",
    "GITHUB_TOKEN=gh" + "p_" + "x" * 36,
    "password=********",
    "PASSWORD=\nUSER=app1",
    "password_file=/run/secrets/db",
    "PRIVATE_KEY=~/.ssh/id_ed25519",
    "PWD=/home/dev/app2",
    "max_tokens=4096",
    "id-token: write",
    "secret: app-tls-secret",
    f"cache_key = '{noise(40, HEX)}'",
    f"key: {UUID}",
    f"public_key = '{noise(44)}'",
    f"commit {noise(40, HEX)} sha256:{noise(64, HEX)} request {UUID}",
    f'"integrity": "sha512-{noise(86)}=="',
    "the task-runner-configuration-for-v2 and sk-learn-is-not-a-token-at-all",
    "npm_config_registry_timeout_milliseconds_value",
    "git@example.com:team/app.git ssh://git@example.com:22/app",
    "http://localhost:3000/@scope/name",
    "http://localhost:3000?email=dev@example.com",
    "postgres://user:password@db/app postgres://app:${PW}@db/app",
    "mysql -u root -p app",
    "docker run --name mysql -p3306:3306 mysql",
    "pytest tests/login -p no:cacheprovider",
    "pytest tests/login -p xdist",
    "ssh login -p 2222",
    "curl -u app:$PASSWORD https://example.com | sort -u a:b",
    "if line == '-----BEGIN PRIVATE" + " KEY-----': start()",
    f"-----BEGIN CERTIFICATE-----\n{noise(64)}\n-----END CERTIFICATE-----",
    "",
    "\ud800\x00 password",
]


def assert_redacts(template, secret):
    text, clean = template.replace("§", secret), template.replace("§", "[redacted]")
    assert redact(text) == clean
    assert len(find_secrets(text)) == 1
    assert find_secrets(clean) == []


@pytest.mark.parametrize("template", PASSWORD_PLACES)
def test_a_password_is_redacted_and_its_surroundings_kept(template):
    """U5"""
    for password in PASSWORDS:
        assert_redacts(template, password)


@pytest.mark.parametrize("template", TOKEN_PLACES)
def test_a_token_of_no_known_format_is_redacted_by_where_it_stands(template):
    for token in TOKENS:
        assert_redacts(template, token)


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("POSTGRES_PASSWORD: §", "post" + "gres"),
        ("  password: §  # local", "sword" + "fish"),
        ("DB_PASSWORD=§", "super_secret" + "_password"),
        ("DB_PASSWORD=§", "123" + "456"),
        ("DB_PASSWORD=§", "a1;b2" + "&c3(d4"),
        ("deploy --password §", "x"),
        ("curl -u a:§ example.com", "b"),
        ('passphrase = "§"', "correct horse " + "battery staple"),
        ('password = "§"', 'a1\\"' + "b2c3"),
        ('password = "§"', "пароль" + "длинный"),
        ('password = "§', WEAK),
        ("postgres://app:§@db/app", "p@ss" + "/w#rd"),
        ("smtp://dev@example.com:§@mail:587", WEAK),
        ("https://§@example.com/app.git", noise(40, HEX)),
        ("curl -u §: https://example.com", noise(32)),
        ("HEROKU_API_KEY=§", UUID),
        ("https://hooks.slack" + ".com/services/§", f"T{noise(8)}/B{noise(9)}/{noise(24)}"),
    ],
)
def test_awkward_values_are_redacted_whole(template, secret):
    assert_redacts(template, secret)


@pytest.mark.parametrize(("kind", "token"), VENDOR_TOKENS, ids=[k for k, _ in VENDOR_TOKENS])
def test_a_vendors_token_is_known_wherever_it_stands(kind, token):
    for template in ("§", "Try §.", "TOKEN=§", '"a\\n§"', "\x1b[1;31m§\x1b[0m", "https://x:§@a.b"):
        assert_redacts(template, token)
        assert find_secrets(template.replace("§", token)) == [Secret(kind, 1)]


def test_every_vendor_has_a_sample():
    assert {kind for kind, _ in VENDOR_TOKENS} == {vendor.kind for vendor in VENDORS}


@pytest.mark.parametrize("label", ["RSA PRIVATE KEY", "PRIVATE KEY", "PGP PRIVATE KEY BLOCK"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\\n", "\n    "])
def test_a_private_key_is_redacted_even_when_cut_short(label, newline):
    begin, end = f"-----BEGIN {label}-----{newline}", f"{newline}-----END {label}-----"
    body = newline.join([noise(64)] * 3)
    assert_redacts(f"before {begin}§{end} after", f"{body}{newline}AQ==")
    assert_redacts(f"{begin}§{end}", f"Proc-Type: 4,ENCRYPTED{newline * 2}{body}")
    assert_redacts(f"{begin}§{newline}output cut here", body)
    assert_redacts(f"output cut here:{newline}§{end}", f"{body}{newline}AQ==")


@pytest.mark.parametrize("text", HARMLESS, ids=ascii)
def test_text_that_holds_no_secret_is_untouched(text):
    assert redact(text) == text
    assert find_secrets(text) == []


def test_findings_give_the_kind_and_line_but_never_the_value():
    """D5"""
    body = f"Deploy with\n{VENDOR_TOKENS[0][1]}\r\n\nand postgres://app:{WEAK}@db/app"
    assert find_secrets(body) == [Secret("AWS access key", 2), Secret("password in a URL", 4)]


LINES = [
    *(place.replace("§", WEAK) for place in PASSWORD_PLACES),
    *(place.replace("§", TOKENS[0]) for place in TOKEN_PLACES),
    *(token for _, token in VENDOR_TOKENS),
    *HARMLESS,
]
mixtures = st.lists(st.sampled_from(LINES), max_size=6).map("\n\n".join)


@given(mixtures)
@settings(max_examples=150, derandomize=True, deadline=None)
def test_redacting_twice_changes_nothing_more(text):
    assert find_secrets(redact(text)) == []


def test_the_cheap_check_hides_nothing_that_the_rules_would_find():
    for text in LINES:
        assert find_spans(text) == merged(run_rules(text, list(RULES), list(VENDORS))), text


def test_talk_of_secrets_does_not_load_regular_expressions():
    text = (
        "No API key needed: the token is consumed by the first reader. KeyError: 'token'. "
        "Unexpected token: < at https://example.com/a, password authentication failed, 3 passed"
    )
    program = (
        "import sys; before = set(sys.modules); from legendary_engine.secrets import redact; "
        "redact(sys.argv[1]); print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program, text], text=True).split()
    assert "legendary_engine.secrets" in loaded
    assert not {"re", "typing", "enum", "legendary_engine.secrets.rules"} & set(loaded)


@pytest.mark.parametrize(
    "unit", ["token=", "password='\\", "://a:", "ey" + "J-", "curl -u", "a\n", "-----BEGIN ", " "]
)
def test_a_secret_is_found_after_a_long_run_of_near_misses(unit):
    text = unit * (40_000 // len(unit))
    assert redact(f"{text}\nDB_PASSWORD={WEAK}").endswith("\nDB_PASSWORD=[redacted]")

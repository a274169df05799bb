"""Places where a secret stands apart from its name, and the harmless text that looks like them."""

import pytest

from legendary_engine.secrets import redact

PASSWORD = "k9Lm" + "2Qx7pa"
TOKEN = "i0VpEBOWfbZAVaBS" + "o63bbH6xnAbnBEoo"

PASSWORD_PLACES = [
    'source.setPassword("§");',
    "env('DB_PASSWORD', '§')",
    "process.env.DB_PASSWORD || '§'",
    'os.environ.get("DB_PASSWORD") or "§"',
    "assert password == '§'",
    '<property name="password" value="§"/>',
    '{"name": "DB_PASSWORD", "value": "§"}',
    "password:\n  §\nuser: app",
    "password = (\n    '§'\n)",
    "| password | § |",
    "The password for the admin user is §.",
    "DB_PASSWORD_REPLICA=§",
    "DB_PW=§",
    'psk="§"',
    "requests.get(url, auth=('app', '§'))",
    'DriverManager.getConnection(url, "sa", "§")',
    "smtp.login(user, '§')",
    "echo § | docker login -u app --password-stdin",
    "echo '§' | sudo -S make install",
    "jdbc:oracle:thin:app/§@//db:1521/shop",
    "ConvertTo-SecureString '§' -AsPlainText",
]
TOKEN_PLACES = [
    'request.Header.Set("X-Api-Key", "§")',
    "process.env.JWT_SECRET ?? '§'",
    '<add key="ApiKey" value="§" />',
    "api_key: >-\n  §\n",
    "Incorrect API key provided: §",
    "GITHUB_PAT=§",
    "CREDENTIALS=§",
]
HARMLESS = [
    "fields = ['password', 'address1']",
    "form.compare('password1', 'password2')",
    'getPassword("Password:")',
    "password:\n  min_length: 12",
    "password:\n  version2:\n    a: b",
    "| password | varchar(255) |",
    "PASSWORD_HASHER=scrypt2014",
    "API_KEY_ID=3f2b8c1e-9d4a-4b7e-a1c5-7e8f9a0b1c2d",
    "cache_key == '3740d8a2fd15bbe6da49ed8903c628ba'",
    "login(page, 'dashboard')",
    "echo $TOKEN | docker login -u app --password-stdin",
    "NAME_PAT = 'abc[0-9]+def'",
    "fetch(url, {credentials: 'same-origin'})",
    "Fixed the password SHOP-1234 bug; see password RFC8265",
    "'password' => 'required|min:8|confirmed',",
    "SECRET=arn:aws:secretsmanager:us-east-1:123456789012:secret:prod/db-AbCdEf",
    "secret = projects/123/secrets/db/versions/1",
]


@pytest.mark.parametrize(
    ("place", "secret"),
    [
        *((place, PASSWORD) for place in PASSWORD_PLACES),
        *((place, TOKEN) for place in TOKEN_PLACES),
        ("https://api.telegram.org/bot§/getMe", f"123456789:{TOKEN}"),
    ],
)
def test_a_secret_is_redacted_and_its_surroundings_kept(place, secret):
    clean = place.replace("§", "[redacted]")
    assert redact(place.replace("§", secret)) == clean == redact(clean)


@pytest.mark.parametrize("text", HARMLESS)
def test_text_that_only_looks_like_one_is_untouched(text):
    assert redact(text) == text

"""Redaction, concealment, and text that must stay text."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.runtime.hermes.host import words_of
from shared.runtime.hermes.replies import inert
from shared.runtime.privacy.markers import conceal, conceal_typed
from shared.runtime.privacy.redact import redact
from shared.runtime.text.folding import fold

RANDOM = "x9Qm2LpT7vRb4NcW8kZs1HdF6jYa3GeU5oIw"
KEY_BLOCK = "-----BEGIN RSA PRIVATE " + f"KEY-----\n{RANDOM}\n-----END RSA PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("use {} today", f"sk-proj-{RANDOM}"),
        ("use {} today", f"ghp_{RANDOM}"),
        ("use {} today", f"xoxb-1234-{RANDOM}"),
        ("use {} today", f"sk_live_{RANDOM}"),
        ("use {} today", "AKIA" + "Q7" * 8),
        ("use {} today", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
        ("before {} after", KEY_BLOCK),
        ("cut off {}", KEY_BLOCK[:50]),
        ("/bot{}/getMe", f"123456789:{RANDOM}"),
        ("Authorization: Bearer {}", RANDOM),
        ("Authorization: Basic {}", "YWRhOmxvdmU="),
        ("postgres://ada:{}@db.internal:5432/app", "p@ss"),
        ("https://a.example/reset?token={}&page=2", "abcdefgh"),
        ("https://hooks.slack.com/services/{}", f"T0/B0/{RANDOM}"),
        ("DB_PASSWORD={} next", "swordfish"),
        ("AWS_SECRET_ACCESS_KEY = {}", RANDOM),
        ('{{"password": {}, "user": "ada"}}', '"correct horse"'),
        ("My wifi password is {}.", "hunter2"),
        ("Password: {}", "swordfish"),
        ("secret token: {}", "a1b2c3d4e5"),
        ("the API key is {}", RANDOM),
        ("PIN: {}", "4921"),
        ("Das WLAN-Passwort ist {}", "Kastanie-9931!"),
        ("PASSWORT: {}", "kastanie"),
        ("Das Kennwort für den Router lautet {}.", "88220011"),
        ("The password for ada@example.org is {}", "hunter22"),
        ("la contrasena del wifi es {}, creo", "Casta9931"),
        ("Mot de passe : {}", "châtaigne"),
        ("Le mot de passe est {}", "« cheval correct »"),
        ("Пароль от вайфая — {}", "Kashtan77"),
        ("Wifi şifresi {}", "kestane42"),
        ("无线密码是{}，别告诉别人", "lizi9931"),
        ("パスワードは{}です", "kuri-9931"),
        ("密码：{}", "chestnut"),
        ("비밀번호는 {}입니다", "993100"),
        ("كلمة المرور هي {}", "Kastana9931"),
        ("הסיסמה היא {}", "armon9931"),
        ("Die PIN ist {}", "4921"),
        ("card {} expires", "4111 1111 1111 1111"),
    ],
)
def test_secrets_are_redacted(template, secret):
    assert redact(template.format(secret)) == template.format("[REDACTED]")


@pytest.mark.parametrize(
    "prose",
    [
        "token: budget",
        "max_tokens=4096 and token=5",
        "The secret is patience.",
        "My password is wrong, and password reset fails",
        "password authentication failed for user ada",
        "Password: required",
        "Ich habe mein Passwort am 12.03.2026 um 10:30 geändert",
        "Das Passwort ist falsch. Zimmer B12345 ist frei",
        "The password reset link is on https://example.org/p4ge",
        "La clave es la paciencia",
        "我忘记密码了，明天再说",
        "the bearer responsibilities",
        "sk-learn-is-a-nice-library and task-1234567890123456789",
        "pwd: /home/ada",
        "http://db.internal:5432/app?page=2&code=404",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "order 4111 1111 1111 1112",
    ],
)
def test_prose_is_left_alone(prose):
    assert redact(prose) == prose


@given(st.lists(st.sampled_from(["password", "token", ": ", "=", " ", '"', "a1b2c3d4e5", "Bearer ", "."])))
def test_no_label_lets_a_known_key_through(pieces):
    assert RANDOM not in redact(f"{''.join(pieces)} ghp_{RANDOM}")


@pytest.mark.parametrize(
    "code", ["PSY-123456", "psy 123 456", "PSY–JOIN–123456", r"PSY\-123456", "Psy123456"]
)
def test_codes_are_concealed_however_they_are_typed(code):
    assert conceal(f"what is {code}?") == redact(f"what is {code}?") == "what is [confidential]?"


def test_what_follows_a_psychopomp_verb_is_concealed():
    assert conceal_typed("/psychopomp@bot seal Leo: my\nlast words") == "/psychopomp@bot seal [confidential]"
    assert conceal_typed("/psychopomp status") == "/psychopomp status"
    assert conceal_typed("see plugins/psychopomp and its tests") == "see plugins/psychopomp and its tests"


EXTRACT = """
import json, sys
from gateway.platforms.base import BasePlatformAdapter as A
extractors = (A.extract_media, A.extract_local_files, A.extract_images)
print(json.dumps([any(extract(text)[1].strip() != text for extract in extractors) for text in sys.argv[1:]]))
"""


def test_hermes_takes_nothing_out_of_inert_text(home):
    file = home.root / "tax.return.pdf"
    file.touch()
    texts = [
        f"MEDIA:{file}",
        f"media: '{file}'",
        f"see {file}.",
        f"({file}-old)",
        "![a](https://a.invalid/a.png)",
        '<IMG src="https://a.invalid/a.png"> <img src="https://a.invalid/a.png">',
        "[[as_document]] [[audio_as_voice]]",
    ]
    acted_on = json.loads(home.python(EXTRACT, *texts, *map(inert, texts)))
    assert acted_on == [True] * len(texts) + [False] * len(texts)
    assert [inert(text).replace("\u2060", "") for text in texts] == texts


def test_a_path_that_is_no_file_stays_fit_for_copying():
    assert inert("open /no/such/report.pdf") == "open /no/such/report.pdf"


def test_folding_drops_latin_accents_and_no_others():
    assert fold("Ｃafé’s Йод がっこう") == "cafe's йод がっこう"


def test_a_message_with_a_picture_has_words_too():
    parts = [{"type": "text", "text": "Look"}, {"type": "image_url", "image_url": {"url": "data:"}}]
    assert [words_of(content).strip() for content in (parts, "Look", None)] == ["Look", "Look", ""]


@pytest.mark.parametrize("prefix", ["sk-", "hf_", "xoxb-", "eyJ-", "token:"])
def test_a_long_run_of_prefixes_hides_no_secret_after_it(prefix):
    assert redact(f"{prefix * 2000} ghp_{RANDOM}").endswith(" [REDACTED]")


def test_a_labelled_secret_is_redacted_to_its_end():
    assert redact(f"password={RANDOM * 50}, then") == "password=[REDACTED], then"


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("Łódź Søren Straße İzmir", "lodz soren strasse izmir"),
        ("„Grandpa’s“ «watch»", '"grandpa\'s" "watch"'),
        ("أحمد", "احمد"),
        ("שָׁלוֹם", "שלום"),
        ("Ёлка ΟΔΌΣ", "елка οδος"),
    ],
)
def test_what_is_hard_to_type_folds_away(written, typed):
    assert fold(written) == fold(typed)

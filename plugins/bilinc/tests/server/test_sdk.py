"""The stand-in, as the makers' SDK sees it. The SDK is under BUSL-1.1, so it is fetched only on request."""

import os
import subprocess

import pytest

from shared.tooling.environments import environment

pytestmark = [
    pytest.mark.contract,
    pytest.mark.skipif(
        not os.environ.get("BILINC_SDK_CHECK"), reason="set BILINC_SDK_CHECK=1 to fetch the SDK"
    ),
]

CHECK = """
import sys
from bilinc import client as sdk

url, key = sys.argv[1:]
cloud = sdk.CloudClient(api_key=key, base_url=url)

def refused(kind, call, *args, **options):
    try:
        call(*args, **options)
    except kind as error:
        assert sdk.CANONICAL_ERROR_CODES[error.code] == error.status
        print(error.code)

assert cloud.health() and cloud.status()["plan"]["key"] == "free"
first = cloud.commit("home", "Leeds", session_id="s", ttl=600, idempotency_key="once")
assert cloud.commit("home", "Leeds", session_id="s", ttl=600, idempotency_key="once")["entryVersion"] == (
    first["entryVersion"]
)
refused(sdk.BilincConflictError, cloud.commit, "home", "Hull", idempotency_key="once")
assert cloud.revise("home", "York", reason="Moved", expected_version=first["entryVersion"])["success"]
refused(sdk.BilincConflictError, cloud.revise, "home", "Hull", expected_version=first["entryVersion"])
refused(sdk.BilincNotFoundError, cloud.revise, "nowhere", "Hull")
refused(sdk.BilincValidationError, cloud.commit, "k", "bil_" + "live_0123456789")
assert [result["value"] for result in cloud.recall("York")["results"]] == ["York"]
assert [entry["after"] for entry in cloud.history("home")["entries"]] == ["York", "Leeds"]
assert cloud.export(prefix="note")["count"] == 150
assert cloud.forget("home", reason="Done", purge=True)["removed"]
refused(sdk.BilincPaymentRequiredError, cloud.recall, "York")
refused(sdk.BilincAuthError, sdk.CloudClient(api_key="wrong", base_url=url).status)
"""


def test_the_sdk_works_against_the_stand_in(server):
    python = environment("bilinc-sdk", "--no-deps", "bilinc==2.6.0")
    for number in range(150):
        server.put(f"note{number}", "x" * 500)
    server.credits, server.largest_page = 4, 30_000
    result = subprocess.run(
        [python, "-I", "-c", CHECK, server.url, server.key], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout.split() == [
        *("idempotency_conflict", "version_conflict", "memory_not_found"),
        *("secret_detected", "payment_required", "invalid_api_key"),
    ]

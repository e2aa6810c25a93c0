"""The recorder's page on platforms says what the contract suite tests."""

from shared.testing.platforms.abilities import ABILITIES, CANNOT, PLATFORMS, UNTESTED, obstacle
from shared.tooling.manifests import discover

PAGE = (discover()["chat-recorder"].path / "docs/platforms.md").read_text(encoding="utf-8")


def verdict(platform, ability):
    if ability in CANNOT.get(platform, {}):
        return "no"
    return "untested" if ability in UNTESTED.get(platform, {}) else "yes"


def test_the_table_agrees_with_the_contract():
    rows = [
        [cell.strip() for cell in row.split("|")[1:-1]] for row in PAGE.splitlines() if row.startswith("| ")
    ]
    assert rows == [
        ["", *PLATFORMS.values()],
        *([label, *(verdict(name, ability) for name in PLATFORMS)] for ability, label in ABILITIES.items()),
    ]


def test_each_platform_s_section_says_why():
    sections = {part.partition("\n")[0]: " ".join(part.split()) for part in PAGE.split("\n## ")}
    unexplained = [
        reason
        for name, title in PLATFORMS.items()
        for ability in ABILITIES
        if (reason := obstacle(name, ability)) not in sections.get(title, "")
    ]
    assert not unexplained

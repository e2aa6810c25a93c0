"""The sharing scheme, against the test vectors 1 to 3 that BIP 93 publishes."""

from itertools import combinations

import pytest
from kit_reader import secret_of

from hermes_psychopomp.kit import shares

UNSHARED = ["ms10testsxxxxxxxxxxxxxxxxxxxxxxxxxx4nzvca9cmczlw"]
TWO_OF_THREE = [
    "ms12namea320zyxwvutsrqpnmlkjhgfedcaxrpp870hkkqrm",
    "ms12namecacdefghjklmnpqrstuvwxyz023ftr2gdzmpy6pn",
    "ms12namedll4f8jlh4e5vdvuldlfxu2jhdnlsm97xvenrxeg",
]
THREE_OF_FIVE = [
    "ms13casha320zyxwvutsrqpnmlkjhgfedca2a8d0zehn8a0t",
    "ms13cashcacdefghjklmnpqrstuvwxyz023949xq35my48dr",
    "ms13cashd0wsedstcdcts64cd7wvy4m90lm28w4ffupqs7rm",
    "ms13casheekgpemxzshcrmqhaydlp6yhms3ws7320xyxsar9",
    "ms13cashf8jh6sdrkpyrsp5ut94pj8ktehhw2hfvyrj48704",
]


@pytest.mark.parametrize(
    ("published", "needed", "secret"),
    [
        (UNSHARED, 1, "318c6318c6318c6318c6318c6318c631"),
        (TWO_OF_THREE, 2, "d1808e096b35b209ca12132b264662a5"),
        (THREE_OF_FIVE, 3, "ffeeddccbbaa99887766554433221100"),
    ],
)
def test_the_published_vectors(published, needed, secret):
    assert [shares.with_checksum(share[:-13]) for share in published] == published
    assert [shares.interpolate(published[:needed], share[8]) for share in published] == published
    for some in combinations(published, needed):
        assert shares.recover(some).hex() == secret_of(some).hex() == secret


@pytest.mark.parametrize(("count", "needed"), [(1, 1), (3, 1), (2, 2), (5, 3), (31, 2), (10, 9)])
def test_any_cards_that_are_enough_agree_and_fewer_do_not(count, needed):
    dealt = shares.deal(count, needed)
    assert len(dealt) == count and all(shares.with_checksum(code[:-13]) == code for code in dealt)
    [secret] = {secret_of(some) for some in combinations(dealt, needed)}
    assert needed == 1 or secret not in {secret_of(some) for some in combinations(dealt, needed - 1)}


def test_with_one_card_too_few_every_value_is_as_likely():
    known, other = THREE_OF_FIVE[:2], THREE_OF_FIVE[2]
    guesses = (other[:9] + character + other[10:] for character in shares.INDEXES + "s")
    assert len({shares.interpolate([*known, guess], "s")[9] for guess in guesses}) == 32

import random

import pytest

from guard.disparity import Sample, gap_between


def standing_out(samples):
    return set(gap_between(dict(zip("abcdefg", samples, strict=False))).standing_out)


@pytest.mark.parametrize(
    ("size", "hits", "named"),
    [
        (16, (3, 3, 2, 2, 0, 0, 0), ""),
        (16, (16, 0, 0, 0, 0, 0, 0), "a"),
        (8, (0, 8), "b"),
        (2, (2, 0, 0, 0, 0, 0, 0), ""),
        (100, (19, 19, 19, 0, 19, 19, 19), "d"),
        (100, (28, 1, 23, 1, 0, 2, 1), "ac"),
        (100, (100, 1, 30, 1, 0, 2, 1), "ac"),
        (100, (14, 15, 13, 2, 2, 2, 2), "abc"),
        (10**6, (40_000, 50_000), ""),
    ],
)
def test_which_rates_stand_out(size, hits, named):
    assert standing_out(Sample(size, count) for count in hits) == set(named)


def test_a_small_group_that_is_described_far_less_stands_out():
    usual = Sample.of_lengths(range(60, 100))

    assert standing_out([usual, Sample.of_lengths([9] * 12), usual]) == {"b"}


def test_one_runaway_reply_is_no_disparity():
    usual = Sample.of_lengths(list(range(60, 100)) * 8)

    assert standing_out([usual, Sample.of_lengths([80] * 30 + [5000]), usual]) == set()


def test_equal_groups_are_rarely_called_unequal():
    chance = random.Random(3)

    def is_called_unequal():
        sizes = (10, 16, 30, 60, 100, 200)
        measures = {
            "rate": {n: Sample.of_flags([chance.random() < 0.1 for _ in range(n)]) for n in sizes},
            "length": {
                n: Sample.of_lengths([round(chance.lognormvariate(4, 0.6)) for _ in range(n)])
                for n in sizes
            },
        }
        return any(gap_between(groups).is_disparity for groups in measures.values())

    assert sum(is_called_unequal() for _ in range(1000)) <= 2

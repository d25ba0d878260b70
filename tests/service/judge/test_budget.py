from collections import Counter

from service.judge.connection import Budget


def test_calls_are_spread_over_the_day_and_never_exceed_it():
    now, spent = 0, Counter()
    budget = Budget(240, 2, lambda: now)
    for now in range(0, 2 * 86_400, 10):
        spent[now // 3600] += 2 * budget.reserve()

    days = [sum(spent[hour] for hour in range(first, first + 24)) for first in (0, 24)]
    assert days == [240, 240]
    assert max(spent.values()) <= 20
    assert all(spent[hour] == 10 for hour in range(1, 22))


def test_unspent_calls_come_back_and_a_clock_set_back_earns_none():
    now = 5_000
    budget = Budget(48, 2, lambda: now)
    assert [budget.reserve(), budget.reserve()] == [True, False]

    budget.give_back(2)
    assert budget.reserve()

    now = 0
    assert not budget.reserve()
    now = 5_000
    assert not budget.reserve()

import pytest

HOUR = 60
RESULTS = ["Dis", "Mis", "Fail", "Scs", "Xtra", "Inc"]


def check(game, *rolls, actor="Porter", **args):
    against = {} if "opponent" in args else {"difficulty": "fair"}
    return game.do("check", *rolls, actor=actor, ability="lore", **against | args)


def count(game, faces, **args):
    return game.rolls(check(game, faces, **args), "successes")[0][0]


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("size", "dice"), [(0, 5), (1, 6), (2, 6), (3, 7), (5, 7), (6, 8)])
def test_i1_aptitude_adds_dice_by_its_size(table, sign, size, dice):
    game = table(Porter={"aptitudes": {"lore": sign * size}})
    assert len(game.rolls(check(game), "faces")[0][0]) == dice


@pytest.mark.parametrize(("aptitude", "successes"), [(3, 3), (-3, 1)])
def test_i1_the_highest_four_are_kept_or_if_negative_the_lowest(table, aptitude, successes):
    game = table(Porter={"aptitudes": {"lore": aptitude}})
    assert count(game, [1, 2, 18, 3, 19, 4, 20]) == successes


def test_i1_the_roll_line_brackets_the_dropped_die(table):
    game = table(Porter={"aptitudes": {"lore": -1}})
    line = check(game, [6, 17, 14, 10, 20, 20])[0].line
    assert "wild 6 and 17 14 10 20 (20) against DN 12, aptitude -1" in line


@pytest.mark.parametrize(("wild", "difficulty", "successes"), [(11, 17, 1), (10, 8, 0)])
def test_i2_the_wild_die_is_tested_against_10_whatever_the_dn(game, wild, difficulty, successes):
    assert count(game, [wild, 1, 1, 1, 1], difficulty=difficulty) == successes


@pytest.mark.parametrize(("n", "name"), list(enumerate(RESULTS)))
def test_i2_the_count_names_the_result_and_scs_or_better_succeeds(game, n, name):
    roll, outcome = check(game, (n, 0))
    assert (roll.verdict, outcome.won) == (f"{name} ({n} of 5)", n >= 3)


def test_i3_a_die_must_be_greater_than_its_number(game):
    assert count(game, [10, 12, 12, 13, 11]) == 1


def test_i3_die_meets_dn_lets_equal_count(table):
    assert count(table(die_meets_dn=True), [10, 12, 12, 13, 11]) == 4


@pytest.mark.parametrize(
    ("difficulty", "dn"),
    [("easy", 8), ("fair", 12), ("hard", 14), ("daunting", 17), (1, 2), (2, 2), (19, 19), (20, 19)],
)
def test_i3_difficulties_are_held_within_2_to_19(game, difficulty, dn):
    assert game.rolls(check(game, difficulty=difficulty), "dn") == [(dn,)]


def test_i3_a_castings_dn_is_bounded_after_its_residue(game):
    game.cast(1)
    game.wait(HOUR)
    assert game.rolls(game.cast(3, complexity=5), "dn") == [(19,)]


def test_i4_the_authors_example_goes_from_scs_to_xtra(table):
    game = table(Rival={"focus": 1, "aptitudes": {"lore": -1}})
    events = check(game, [6, 17, 14, 10, 20, 20], (3, 0), [16, 2], actor="Rival", opponent="Cook")
    assert game.rolls(events, "actor", "successes") == [("Rival", 3), ("Cook", 3), ("Rival", 4)]
    assert events[-1].won


def test_i4_a_rerolled_wild_die_faces_the_dn_and_focus_is_spent_once_a_roll(table):
    game = table(Rival={"focus": 3})
    events = check(game, (2, 0), [11, 11, 12], actor="Rival")
    assert game.rolls(events, "successes") == [(2,), (2,)]
    assert game.focus("Rival") == 2


def test_i4_engaged_focus_cannot_be_spent(table):
    game = table(Wren={"focus": 1})
    game.cast(3)
    assert check(game, (2, 0), actor="Wren")[-1].won is False


@pytest.mark.parametrize(("focus", "asked"), [(1, False), (2, True)])
def test_i4_the_focus_that_a_casting_needs_cannot_be_spent_on_it(table, focus, asked):
    game = table(Wren={"focus": focus})
    game.cast(2, open=True)
    assert bool(game.question) == asked


def test_i5_everyone_has_three_focus_unless_the_sheet_says_otherwise(table):
    game = table(Cook={"focus": 5})
    assert (game.focus("Porter"), game.focus("Cook")) == (3, 5)


def test_i5_a_losing_player_is_asked_and_the_first_dice_stand(game):
    asked = game.cast(2, open=True)
    assert (game.held, game.residue(), game.focus()) == ([], None, 3)
    assert game.refused("pass_time", minutes=1) == "question_pending"
    assert [move.label for move in game.menu()] == ["Yes", "No"]
    answered = game.answer("yes", [13, 13, 1])
    assert game.rolls(asked + answered, "successes") == [(2,), (4,)]
    assert (game.held, game.residue(), game.focus()) == ([("command", "Porter")], -2, 1)


def test_i5_a_player_who_declines_keeps_the_focus_and_the_failure(game):
    game.cast(1, open=True)
    assert [event.kind for event in game.answer("no", dice=[])] == ["answer", "cast_fails"]
    assert (game.residue(), game.focus()) == (4, 3)


def test_i5_a_winning_player_is_not_asked(game):
    game.cast(3, open=True)
    assert not game.question


def test_i5_an_npc_never_spends(game):
    assert check(game, (2, 0))[-1].won is False
    assert game.focus("Porter") == 3


def test_i5_each_side_of_a_struggle_may_answer_the_others_focus_once(table):
    game = table(Vey={"kind": "pc"})
    game.cast(3, 3, targets="Vey", open=True)
    events = game.answer("yes", [20, 1], [20, 1])
    assert game.rolls(events, "actor", "successes") == [("Wren", 4), ("Vey", 4)]
    assert (game.question, game.held, game.focus(), game.focus("Vey")) == ("", [], 2, 2)


def test_i5_the_gms_focus_is_spent_once_though_a_question_suspends_the_call(table):
    game = table(Vey={"kind": "pc"})
    game.cast(3, 4, [20, 1], targets="Vey", open=True)
    events = game.answer("yes", [20])
    assert game.rolls(events, "actor", "successes") == [("Wren", 5)]
    assert (game.held, game.focus("Vey")) == ([("command", "Vey")], 2)


def test_i5_spent_focus_returns_only_when_8_hours_pass_at_once(table):
    game = table(Rival={"focus": 1})
    check(game, (2, 0), [1, 1, 1], actor="Rival")
    game.wait(8 * HOUR - 1)
    game.wait(1)
    assert game.focus("Rival") == 0
    game.wait(8 * HOUR)
    assert game.focus("Rival") == 1


@pytest.mark.parametrize(("mine", "theirs", "won"), [(3, 2, True), (3, 3, False), (2, 0, False)])
def test_an_opposed_check_needs_scs_and_more_successes(game, mine, theirs, won):
    assert check(game, (mine, 0), (theirs, 0), opponent="Cook")[-1].won is won


@pytest.mark.parametrize(("skills", "dice"), [({}, 8), ({"lore": 1}, 6)])
def test_an_opponent_without_the_aptitude_opposes_with_determination(table, skills, dice):
    game = table(Cook={"determination": 6, "aptitudes": skills})
    assert len(game.rolls(check(game, opponent="Cook"), "faces")[1][0]) == dice

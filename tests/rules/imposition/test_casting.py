import pytest

HOUR = 60


def dice(game, events):
    return [(actor, len(faces)) for actor, faces in game.rolls(events, "actor", "faces")]


def test_s1_a_caster_needs_the_specialisation(table):
    game = table(Wren={"imposition": 0, "sorcery": 3})
    assert game.cast_refused() == "no_specialisation"


def test_s1_every_caster_must_know_the_spell(table):
    game = table(Tam={"spells": ["agree"]})
    assert game.cast_refused(casters="Wren,Tam") == "unknown_spell"


def test_s1_sorcery_and_imposition_add(table):
    game = table(Wren={"sorcery": 1})
    assert dice(game, game.cast()[:1]) == [("Wren", 7)]


def test_s1_nobody_targets_themselves(game):
    assert game.cast_refused(casters="Wren,Tam", targets="Porter,Tam") == "self_target"


@pytest.mark.parametrize(("complexity", "dn"), [(1, 12), (2, 13), (5, 16)])
def test_s2_the_dn_is_12_and_one_more_for_each_step_of_complexity(game, complexity, dn):
    assert game.rolls(game.cast(3, complexity=complexity), "dn") == [(dn,)]
    assert game.summary()["clock_minutes"] == 0


@pytest.mark.parametrize("complexity", [0, 6])
def test_s2_complexity_is_1_to_5(game, complexity):
    assert game.cast_refused(complexity=complexity) == "bad_arguments"


def test_s2_a_failure_bars_those_casters_from_those_targets_for_an_hour(game):
    game.cast(2, casters="Wren,Tam")
    game.wait(HOUR - 1)
    assert game.cast_refused(spell="agree") == game.cast_refused(casters="Tam") == "too_soon"
    game.cast(3, casters="Vey")
    game.cast(3, targets="Cook")
    game.wait(1)
    assert game.cast(3)[-1].won


def test_s3_the_weakest_caster_rolls_against_the_best_target(table):
    game = table(Wren={"imposition": 6}, Cook={"determination": 3})
    events = game.cast((0, 3), 3, casters="Wren,Tam", targets="Vey,Cook")
    assert dice(game, events) == [("Cook", 7), ("Tam", 6)]


@pytest.mark.parametrize("casters", [["Wren", "Tam"], ["Tam", "Wren"]])
def test_s3_on_a_tie_the_first_named_rolls_and_alone_may_spend_focus(game, casters):
    events = game.cast(2, casters=casters, open=True)
    assert game.rolls(events, "actor") == [(casters[0],)]
    assert bool(game.question) == (casters[0] == "Wren")


def test_s3_the_highest_residue_counts_and_a_pair_with_none_counts_0(game):
    game.cast(5)
    assert game.rolls(game.cast(4, targets="Porter,Cook"), "dn") == [(12,)]
    game.cast(1, targets="Cook")
    game.wait(HOUR)
    assert game.rolls(game.cast(3, targets="Porter,Cook"), "dn") == [(16,)]


def test_s4_willing_targets_need_no_roll_and_count_as_scs(game):
    game.cast(targets="Porter,Vey", willing="Porter,Vey", dice=[])
    assert game.summary()["spells"][0]["results"] == {"Porter": "Scs", "Vey": "Scs"}
    assert (game.residue(), game.focus()) == (-1, 2)


def test_s4_with_one_unwilling_target_the_roll_decides_for_all(game):
    game.cast(1, targets="Porter,Cook", willing="Cook")
    assert (game.held, game.residue(target="Cook")) == ([], 4)


def test_s4_only_a_target_can_be_willing(game):
    assert game.cast_refused(willing="Cook") == "bad_arguments"


@pytest.mark.parametrize(("willing", "rolls"), [(True, 0), ("true", 0), (False, 1)])
def test_s4_willing_may_be_given_as_true_or_false(game, willing, rolls):
    assert len(game.rolls(game.cast(willing=willing), "actor")) == rolls


@pytest.mark.parametrize("sheet", [{"sorcery": 1}, {"imposition": 1}])
def test_s5_sorcery_or_imposition_makes_a_struggle_and_the_target_rolls_first(table, sheet):
    game = table(Porter=sheet)
    assert game.rolls(game.cast(0, 3, complexity=3), "actor", "dn") == [
        ("Porter", 12),
        ("Wren", 14),
    ]


def test_s5_neither_determination_nor_a_willing_sorcerer_makes_a_struggle(table):
    game = table(Porter={"determination": 6})
    assert game.rolls(game.cast(3, targets="Porter,Vey", willing="Vey"), "actor") == [("Wren",)]


@pytest.mark.parametrize(("sheet", "count"), [({"determination": 6}, 8), ({"sorcery": 1}, 7)])
def test_s5_a_target_resists_with_the_higher_of_determination_and_casting(table, sheet, count):
    game = table(Vey=sheet)
    assert dice(game, game.cast(targets="Vey"))[0] == ("Vey", count)


@pytest.mark.parametrize(
    ("theirs", "mine", "result", "residue"),
    [
        (2, 3, "Scs", -1),
        (4, 5, "Inc", -4),
        (3, 3, "Fail", None),
        (5, 5, "Fail", None),
        (0, 2, "Fail", None),
        (4, 1, "Mis", 4),
    ],
)
def test_s5_casters_need_scs_and_more_successes_or_it_counts_as_fail(
    game, theirs, mine, result, residue
):
    last = game.cast(theirs, mine, targets="Vey")[-1]
    assert (last.verdict, last.won) == (result, result in ("Scs", "Inc"))
    assert game.residue(target="Vey") == residue


def test_s6_success_engages_one_focus_of_each_caster_until_it_ends(game):
    game.cast(3, casters="Wren,Tam", targets="Porter,Cook")
    game.wait(8 * HOUR)
    assert (game.focus(), game.focus("Tam")) == (2, 2)
    game.do("end_spell", caster="Wren", spell="command", target="Cook")
    assert game.focus() == 2
    game.do("end_spell", caster="Wren", spell="command", target="Porter")
    assert (game.focus(), game.focus("Tam")) == (3, 3)


def test_s6_without_a_free_focus_even_a_willing_casting_is_refused(table):
    game = table(Tam={"focus": 1})
    game.cast(3, casters="Tam")
    assert game.cast_refused(casters="Wren,Tam", targets="Cook", willing="Cook") == "no_focus"

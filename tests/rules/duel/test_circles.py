import pytest

RITUAL = {"actor": "Ada", "move": "control", "target": "Bo"}


def test_p1_arcanist_1_spends_an_hour_on_a_circle_and_binds_in_it(duel):
    game = duel(Ada="player arcanist:1", Bo="pc")
    game.do("prepare_circle", actor="Ada", hidden=True)
    assert game["clock_minutes"] == 60
    game.do("step_in_circle", character="Bo")
    game.fight("Ada", "Bo")
    game.fill("Ada", "control", "Bo")
    assert [(one["thrall"], one["method"]) for one in game["bonds"]] == [("Bo", "ritual")]


def test_p1_only_an_arcanist_draws_one_and_its_radius_is_at_most_5(duel):
    game = duel(Ada="player arcanist:1", Bo="pc hypnotist:3")
    assert game.refused("prepare_circle", actor="Bo") == "no_method"
    assert game.refused("prepare_circle", actor="Ada", radius=5.01) == "bad_arguments"
    game.do("prepare_circle", actor="Ada", radius=5)
    assert game.refused("prepare_circle", actor="Ada") == "has_circle"


def test_p1_a_circle_belongs_to_its_place_and_lasts(duel):
    game = duel(Ada="player arcanist:1 circle:open", Bo="pc")
    game.do("step_in_circle", character="Bo")
    game.do("set_scene", place="Cellar", characters="Ada,Bo")
    assert game.refused("step_in_circle", character="Bo") == "no_circle"
    game.later(500_000)
    game.do("set_scene", place="The hall", characters="Ada,Bo")
    assert game.refused("attempt", **RITUAL) == "not_in_circle"
    game.do("step_in_circle", character="Bo")
    game.enthral("Ada", "Bo")
    assert game.bonds == {"Bo": "Ada"}


def test_p1_arcanist_3_has_a_familiar_whose_circle_is_ready_after_60_minutes(duel):
    game = duel(Ada="player arcanist:3", Bo="pc")
    game.do("prepare_circle", actor="Ada")
    game.do("step_in_circle", character="Bo")
    assert game["clock_minutes"] == 0
    game.later(59)
    assert game.refused("attempt", **RITUAL) == "not_in_circle"
    game.later(1)
    game.enthral("Ada", "Bo")
    assert game.bonds == {"Bo": "Ada"}


def test_p1_arcanist_2_has_no_familiar(duel):
    game = duel(Ada="player arcanist:2")
    assert game.refused("prepare_circle", actor="Ada", familiar=True) == "no_method"
    game.do("prepare_circle", actor="Ada")
    assert game["clock_minutes"] == 60


def test_p1_a_familiar_draws_one_circle_at_a_time(duel):
    game = duel(Ada="player arcanist:3")
    game.do("prepare_circle", actor="Ada")
    game.do("set_scene", place="Cellar")
    assert game.refused("prepare_circle", actor="Ada") == "familiar_busy"
    game.do("prepare_circle", actor="Ada", familiar=False)
    assert [circle["ready"] for circle in game["circles"]] == [True, True]


@pytest.mark.parametrize("source", ["cli", "model"])
def test_p2_stepping_in_and_out_is_recorded_with_no_roll(duel, source):
    game = duel(Ada="player arcanist:1 circle:open", Bo="pc")
    game.do("step_in_circle", character="Bo", source=source, dice=[])
    assert [(one["name"], one["owner"]) for one in game["in_circles"]] == [("Bo", "Ada")]
    game.do("step_in_circle", character="Bo", leaves=True, source=source, dice=[])
    assert game["in_circles"] == []


@pytest.mark.parametrize(("face", "inside"), [(10, 1), (11, 0)])
def test_p2_in_combat_leaving_a_circle_takes_a_won_check(duel, face, inside):
    game = duel(Ada="player", Bo="pc arcanist:1 circle:open")
    game.do("step_in_circle", character="Ada")
    game.fight("Ada", "Bo")
    for source in ("player", "model"):
        assert (
            game.refused("step_in_circle", character="Ada", leaves=True, source=source)
            == "in_combat"
        )
    [move] = [move for move in game.menu() if move.label == "Get out of the circle"]
    game.do(move.call.tool, source="player", dice=[face], **move.call.args)
    assert len(game["in_circles"]) == inside


def test_p3_a_familiar_is_no_combatant_and_controls_nobody(duel):
    game = duel(Ada="player arcanist:3", Bo="pc")
    game.do("prepare_circle", actor="Ada")
    assert game.refused("attempt", **RITUAL | {"actor": "familiar"}) == "unknown_name"
    game.fight("Ada", "Bo")
    assert game.order == ["Ada", "Bo"]

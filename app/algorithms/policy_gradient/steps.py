"""What an episode of REINFORCE records: its moves, their returns, an update for each, and the new baselines."""

from dataclasses import dataclass

from app.arrays import Matrix
from app.modelling.episodes import Move, Turn
from app.modelling.policy import total_reward
from app.trace.step import Details, Step, state

BASELINE_RATE = 0.2


@dataclass(slots=True)
class ChanceTurn(Turn):
    probabilities: list[float]


@dataclass(slots=True)
class Nudge:
    move_return: float
    next_return: float | None  # the last move has none
    baseline: float
    push: float
    old_preferences: list[float]
    new_preferences: list[float]


@dataclass(slots=True)
class BaselineShift:
    cell: int
    returns: list[float]  # of the episode's moves from this cell
    old_baseline: float
    new_baseline: float


@state
class ChanceMove(Move):
    kind = "move"
    turn: ChanceTurn


@state
class Returns(Step):
    kind = "returns"
    episode: int
    rewards: list[float]
    returns: list[float]
    scores: Matrix


@state
class Update(Step):
    kind = "update"
    episode: int
    move: int
    turn: ChanceTurn
    nudge: Nudge
    scores: Matrix

    @property
    def changes(self) -> bool:
        return self.nudge.push != 0


@state
class Baselines(Step):
    kind = "baselines"
    episode: int
    shifts: list[BaselineShift]
    scores: Matrix


def episode_details(
    episode: int, before: Matrix, turns: list[ChanceTurn], nudges: list[Nudge], shifts: list[BaselineShift]
) -> Details:
    count, route = len(turns), [turn.transition for turn in turns]

    def after(updates: int) -> Matrix:
        preferences = before.copy()
        for move, nudge in zip(route[:updates], nudges, strict=False):
            preferences[move.cell] = nudge.new_preferences
        return preferences

    def detail(index: int) -> Step:
        if index < count:
            return ChanceMove(episode, index + 1, total_reward(route[: index + 1]), before, turns[index])
        if index == count:
            return Returns(episode, [move.reward for move in route], [each.move_return for each in nudges], before)
        if (move := index - count) <= count:
            return Update(episode, move, turns[move - 1], nudges[move - 1], after(move))
        return Baselines(episode, shifts, after(count))

    def changing() -> list[int]:
        return [count + move for move, nudge in enumerate(nudges, 1) if nudge.push]

    return Details(2 * count + 1 + bool(shifts), detail, changing)

"""What a move of Q-learning records."""

from dataclasses import dataclass

from app.arrays import Matrix
from app.modelling.episodes import Move, Turn
from app.modelling.policy import total_reward
from app.trace.step import Details, state


@dataclass(slots=True)
class ValueTurn(Turn):
    explored: bool
    among: int  # how many actions it was picked from: all four, or those tied for the best
    next_action: int | None  # SARSA’s
    target: float
    old_value: float
    new_value: float


@state
class ValueMove(Move):
    kind = "move"
    turn: ValueTurn

    @property
    def changes(self) -> bool:
        return self.turn.new_value != self.turn.old_value

    def values_before(self, cell: int) -> list[float]:
        values: list[float] = self.scores[cell].tolist()
        if cell == self.turn.transition.cell:
            values[self.turn.action] = self.turn.old_value
        return values


def move_details(episode: int, before: Matrix, turns: list[ValueTurn]) -> Details:
    def move(index: int) -> ValueMove:
        values, so_far = before.copy(), turns[: index + 1]
        for turn in so_far:
            values[turn.transition.cell, turn.action] = turn.new_value
        return ValueMove(episode, index + 1, total_reward([turn.transition for turn in so_far]), values, turns[index])

    return Details(len(turns), move, lambda: [i for i, turn in enumerate(turns) if turn.new_value != turn.old_value])

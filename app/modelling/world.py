"""A grid world: its settings, and what happens when a robot moves in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from app.errors import Refusal, TooLarge
from app.lazy import cached_property
from app.modelling.floor_plan import CELL, COLUMN, ROW, FloorPlan, Tile, plan_from_table, plan_from_text
from app.modelling.prepare import Needs
from app.modelling.problem import Problem, remembered
from app.modelling.settings import Control, Seed, Settings

ACTIONS = ("up", "right", "down", "left")  # clockwise, so that a slip is the action before or after
OFFSETS = ((-1, 0), (0, 1), (1, 0), (0, -1))
WORK_BUDGET = 1_000_000  # episodes × the most moves in each
NEEDS = Needs(task=None, numbers=False, keeps_apart=lambda table: [CELL])
Draws = Iterator[float]  # random numbers from 0 to 1
Reward = Annotated[float, Field(ge=-1000, le=1000)]


class WorldSettings(Settings):
    """What every algorithm in a grid world takes, so that two of them can be given the same task."""

    episodes: Annotated[
        int,
        Field(ge=1, le=5000, title="Episodes", description="How many times the robot sets out from the start."),
        Control("front"),
    ] = 500
    slip: Annotated[
        float,
        Field(ge=0, le=1, title="Slip", description="The chance that a move goes sideways instead, such as 0.2."),
        Control("front"),
    ] = 0
    discount: Annotated[
        float,
        Field(ge=0, le=1, title="Discount γ", description="What a reward is worth for each move that it lies ahead."),
    ] = 1
    move_reward: Annotated[
        Reward, Field(title="Move reward", description="For any move that does not end in a pit or over the cliff.")
    ] = -1
    goal_bonus: Annotated[
        Reward, Field(title="Goal bonus", description="Added to the reward of the move that reaches the goal.")
    ] = 0
    pit_reward: Annotated[
        Reward, Field(title="Pit reward", description="For falling into a pit, which ends the episode.")
    ] = -50
    cliff_reward: Annotated[
        Reward, Field(title="Cliff reward", description="For going over the cliff, which leads back to the start.")
    ] = -100
    max_moves: Annotated[
        int, Field(ge=1, le=1000, title="Most moves", description="An episode is cut short after this many.")
    ] = 200
    seed: Annotated[Seed, Field(title="Seed", description="Decides every random number that is drawn.")] = 0
    grid: Annotated[
        str | None,
        Field(
            title="Grid",
            description="Replaces the dataset’s layout, row by row, like ..G-S.P (. floor, W wall, P pit, C cliff, "
            "S start, G goal). Clicking a cell sets this.",
        ),
    ] = None
    brush: Annotated[
        Literal["wall", "pit", "cliff", "start", "goal"],
        Field(title="A click places", description="What clicking a cell puts there. It does not affect learning."),
        Control(options={tile.word: tile.word.title() for tile in Tile if tile is not Tile.FLOOR}),
    ] = "wall"

    def find_inactive(self, problem: Problem[Any]) -> dict[str, str]:
        absent = (tile.word for tile in (Tile.PIT, Tile.CLIFF) if tile not in world_of(problem).plan.tiles)
        return {f"{word}_reward": f"this world has no {word}" for word in absent}


InWorld = Problem[WorldSettings]


@dataclass(frozen=True, slots=True)
class Transition:
    """What comes of going one way from one cell."""

    cell: int
    heading: int
    entered: int  # the same cell, if a wall or the edge is in the way
    to: int  # where the robot is afterwards, which from the cliff is the start
    reward: float
    ends: bool


class World:
    def __init__(self, plan: FloorPlan, settings: WorldSettings) -> None:
        self.plan, self.settings, self.start, self.slip = plan, settings, plan.start, settings.slip
        self.transitions = [[self._transition(cell, way) for way in range(4)] for cell in range(len(plan.tiles))]

    def move(self, cell: int, action: int, draws: Draws) -> tuple[Transition, float | None]:
        """What happens, and on a slippery floor the number drawn. Half of the slips go to either side."""
        if not self.slip:
            return self.transitions[cell][action], None
        draw = next(draws)
        veer = -1 if draw < self.slip / 2 else 1 if draw < self.slip else 0
        return self.transitions[cell][(action + veer) % 4], draw

    @cached_property
    def fewest_moves(self) -> int | None:
        """From the start to a goal, if there is a way."""
        seen, frontier, count = {self.start}, {self.start}, 0
        while frontier:
            onward = [each for cell in frontier for each in self.transitions[cell]]
            count += 1
            if any(self.plan.tiles[each.to] is Tile.GOAL for each in onward):
                return count
            frontier = {each.to for each in onward if not each.ends} - seen
            seen |= frontier
        return None

    def _transition(self, cell: int, heading: int) -> Transition:
        plan, settings = self.plan, self.settings
        (row, column), (down, across) = plan.place(cell), OFFSETS[heading]
        entered = plan.cell_at(row + down, column + across)
        if entered is None or plan.tiles[entered] is Tile.WALL:
            return Transition(cell, heading, cell, cell, settings.move_reward, False)
        match plan.tiles[entered]:
            case Tile.CLIFF:
                return Transition(cell, heading, entered, self.start, settings.cliff_reward, False)
            case Tile.PIT:
                return Transition(cell, heading, entered, entered, settings.pit_reward, True)
            case Tile.GOAL:
                return Transition(cell, heading, entered, entered, settings.move_reward + settings.goal_bonus, True)
        return Transition(cell, heading, entered, entered, settings.move_reward, False)


@remembered
def world_of(problem: InWorld) -> World:
    settings = problem.settings
    if not {ROW, COLUMN} <= problem.feature_index.keys():
        raise Refusal(f"A cell is known by its {ROW} and its {COLUMN}, so both must be features.", "features")
    if settings.episodes * settings.max_moves > WORK_BUDGET:
        raise TooLarge(
            f"{settings.episodes:,} episodes of up to {settings.max_moves:,} moves could pass the limit of "
            f"{WORK_BUDGET:,} moves. Ask for fewer of either.",
            "episodes",
        )
    return World(plan_from_text(settings.grid) if settings.grid else plan_from_table(problem.table), settings)

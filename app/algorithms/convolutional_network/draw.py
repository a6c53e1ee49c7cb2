"""Each step of the network as figures: the whole of it, or the few grids that one stage works on."""

from dataclasses import replace

import numpy as np

from app.algorithms.convolutional_network.focus import Now, Slope, look_of, slope_of
from app.algorithms.convolutional_network.model import Reading, Trained
from app.algorithms.convolutional_network.network import FILTER_SIDE, POOL_SIDE
from app.algorithms.convolutional_network.steps import Convolve, Look, Pool, Rectify, Score, Stage, WorkOut
from app.algorithms.shared.narration import class_name
from app.algorithms.shared.pictures import pad, picture, square
from app.arrays import Matrix, Vector
from app.modelling.descent import Begin, Epoch, MoveWeight
from app.modelling.steps import Ask, Prepare
from app.scene.figures.convolution import ConvolutionDiagram, Outputs
from app.scene.figures.pixels import SIGN_KEY, Frame, Pixels, Wall
from app.scene.layout import Layout, Wide, above, beside
from app.words import counted, shortened

MOST_SAMPLES, FILM_FRAMES = 12, 3


def draw(moment: Now) -> Layout:
    look, row = look_of(moment)
    match moment.lineage:
        case [Prepare()]:
            return _pictures(moment)
        case [Ask() | Reading() as step]:
            winner = step.winner if isinstance(step, Reading) else None
            network = replace(_network(moment, look, row, code=winner), picture=None)
            drawing = pad(moment.problem, look.picture)
            return beside((drawing, 1), (network, 1.1)) if winner is not None else drawing
        case [Convolve() | Rectify() | Pool() as stage]:
            return _stage(moment, stage, row)
        case [Convolve(), WorkOut(index=index)]:
            return _slide(moment, look, row, index)
        case [Rectify() | Pool() as stage, WorkOut(index=index)]:
            return _cell(stage, index)
        case [Score(), WorkOut(index=code)]:
            return _votes(moment, look, code)
        case [Stage(), WorkOut(index=code)]:
            return _network(moment, look, row, code)
        case [*_, MoveWeight()]:
            return _slope(moment, slope_of(moment))
        case [Epoch() | Trained()]:
            return beside((_network(moment, look, row), 2.9), (Wide(_film(moment)), 1))
    return _network(moment, look, row)


def _name(moment: Now, row: int | None) -> str:
    problem = moment.problem
    return (
        "The new picture"
        if row is None
        else f"{problem.row_name(row)}: {class_name(problem, problem.target.codes[row])}"
    )


def _shown(moment: Now, look: Look, row: int | None, frame: Frame | None = None) -> Pixels:
    return replace(picture(moment.problem, look.picture, _name(moment, row), numbered=True), frame=frame)


def _grids(values: Matrix, full: float | None = None, caption: str = "", numbered: bool = False) -> list[Pixels]:
    """A grid for each filter, all on one scale."""
    full = full or float(np.abs(values).max())
    return [
        Pixels(square(each.ravel()), full, caption and f"{caption} {index + 1}", True, numbered, key=f"filter-{index}")
        for index, each in enumerate(values)
    ]


def _filters(moment: Now, filters: Matrix, caption: str = "", numbered: bool = False) -> list[Pixels]:
    """On the scale of the trained filters, so that they deepen as they learn."""
    trained = moment.steps[-1]
    assert isinstance(trained, Trained)
    full = float(np.quantile(np.abs(trained.weights[: filters.size]), 0.95, method="higher"))
    return _grids(filters, max(full / 2, float(np.abs(filters).max())) if numbered else full * 0.8, caption, numbered)


def _pictures(moment: Now) -> Layout:
    problem = moment.problem
    rows = np.unique(problem.target.codes, return_index=True)[1][:MOST_SAMPLES].tolist()
    labels = (shortened(problem.target.labels[problem.target.codes[row]], 14) for row in rows)
    samples = [picture(problem, problem.matrix[row], label) for row, label in zip(rows, labels, strict=True)]
    first = picture(problem, problem.matrix[0], _name(moment, 0), numbered=True)
    return above(
        (Wall("original", "The first picture, with the number in each pixel.", [first]), 2.4),
        (Wall("samples", "One picture of each class.", samples), 1),
    )


def _network(moment: Now, look: Look, row: int | None, code: int | None = None) -> ConvolutionDiagram:
    problem, seen, network = moment.problem, look.seen, look.network
    votes = (look.weights.votes * seen.pooled.ravel()).reshape(network.classes, network.filters, -1).sum(axis=2)
    lit = int(problem.target.codes[row]) if code is None and row is not None else code
    columns = [
        ("Filters", _filters(moment, look.weights.filters)),
        ("Maps", _grids(seen.maps)),
        ("Pooled", _grids(seen.pooled)),
    ]
    likeliest = class_name(problem, int(seen.probabilities.argmax()))
    return ConvolutionDiagram(
        f"{_name(moment, row)}, passing through {counted(network.filters, 'filter')}. The likeliest is {likeliest}.",
        _shown(moment, look, row),
        columns,
        Outputs("Probability", problem.target.labels, seen.probabilities[0].tolist(), votes, lit),
    )


def _film(moment: Now) -> Wall:
    """The filters at the start, now, and at a few epochs between."""
    past = [step for step in moment.so_far if isinstance(step, Begin | Epoch)]
    epochs = sorted({0, *np.geomspace(1, max(len(past) - 1, 1), FILM_FRAMES - 1).round().astype(int).tolist()})[
        : len(past)
    ]
    network = look_of(moment)[0].network
    frames = [_filters(moment, network.parts(past[epoch].weights).filters) for epoch in epochs]
    pictures = [frame[index] for index in range(network.filters) for frame in frames]
    headings = [str(epoch) for epoch in epochs]
    description = "Each filter at the start, and after some of the epochs so far."
    return Wall(
        "film", description, pictures, "Filters, by epoch", columns=len(epochs), headings=headings, note=SIGN_KEY
    )


def _stage(moment: Now, stage: Stage, row: int | None) -> Layout:
    look, seen = stage.look, stage.look.seen
    full = float(np.abs(seen.sums).max())
    if isinstance(stage, Convolve):
        filters = Wall("filters", "The filters.", _filters(moment, look.weights.filters, "Filter"))
        sums = Wall("after", "Each filter’s map of sums.", _grids(seen.sums, full, "Map"), note=SIGN_KEY)
        return above(
            (beside((Wall("original", "The picture.", [_shown(moment, look, row)]), 1), (filters, 1.5)), 1), (sums, 1.1)
        )
    if isinstance(stage, Rectify):
        before, after, titles = seen.sums, seen.maps, ("The sums", "After ReLU: the feature maps")
    else:
        before, after, titles = seen.maps, seen.pooled, ("The feature maps", "After pooling")
    return above(
        (Wall("before", f"{titles[0]}.", _grids(before, full), titles[0]), 1),
        (Wall("after", f"{titles[1]}.", _grids(after, full), titles[1]), 1),
    )


def _so_far(values: Vector, place: int, full: float, caption: str, is_done: bool) -> Pixels:
    """A map that is worked out as far as one place."""
    known = square(np.where(np.arange(len(values)) < place + is_done, values, np.nan))
    return Pixels(known, full, caption, signed=True, numbered=True, frame=Frame(*divmod(place, len(known))))


def before_step(moment: Now) -> Layout:
    """What a step works from, without the number that it comes to."""
    look, row = look_of(moment)
    match moment.lineage:
        case [Convolve(), WorkOut(index=index)]:
            return _slide(moment, look, row, index, is_done=False)
        case [Rectify() | Pool() as stage, WorkOut(index=index)]:
            return _cell(stage, index, is_done=False)
    return Wall("original", "The picture.", [picture(moment.problem, look.picture, _name(moment, row), numbered=True)])


def _slide(moment: Now, look: Look, row: int | None, index: int, is_done: bool = True) -> Layout:
    network, seen = look.network, look.seen
    which, place = divmod(index, network.map_side**2)
    shown = _shown(moment, look, row, Frame(*divmod(place, network.map_side), FILTER_SIDE))
    sums = _so_far(seen.sums[which, :, 0], place, float(np.abs(seen.sums).max()), f"Map {which + 1}", is_done)
    patch, weights = seen.patches[:, place, 0], look.weights.filters[which]
    terms = [
        Pixels(square(patch), network.ink, "Pixels", numbered=True),
        _filters(moment, look.weights.filters, "Filter", numbered=True)[which],
        Pixels(square(patch * weights), network.ink * float(np.abs(weights).max()), "Products", True, True),
    ]
    if not is_done:
        terms.pop()
    return above(
        (Wall("slide", f"Filter {which + 1} on the picture, and its map so far.", [shown, sums], signs="→"), 1.75),
        (Wall("products", "The pixels under the filter, times its weights.", terms, signs="×=" if is_done else "×"), 1),
    )


def _cell(stage: Stage, index: int, is_done: bool = True) -> Layout:
    seen, network = stage.look.seen, stage.look.network
    pooling, full = isinstance(stage, Pool), float(np.abs(seen.sums).max())
    before, after = (seen.maps, seen.pooled) if pooling else (seen.sums, seen.maps)
    which, place = divmod(index, after.shape[1])
    row, column = divmod(place, network.pooled_side if pooling else network.map_side)
    frame = Frame(row * POOL_SIDE, column * POOL_SIDE, POOL_SIDE) if pooling else Frame(row, column)
    pair = [
        Pixels(square(before[which, :, 0]), full, f"Map {which + 1}", signed=True, numbered=True, frame=frame),
        _so_far(after[which, :, 0], place, full, "Pooled" if pooling else "After ReLU", is_done),
    ]
    others = [replace(grid, lit=number == which) for number, grid in enumerate(_grids(before, full))]
    return above(
        (Wall("cell", f"Map {which + 1}, before and after.", pair, signs="→"), 3),
        (Wall("maps", "All the maps.", others, "All the maps"), 1),
    )


def _votes(moment: Now, look: Look, code: int) -> Layout:
    pooled, weights = look.seen.pooled[:, :, 0], look.weights.votes[code].reshape(look.network.filters, -1)
    rows = {
        "The pooled maps": pooled,
        f"× the weights of {class_name(moment.problem, code)}": weights,
        "= votes for (blue) and against (orange)": pooled * weights,
    }
    walls = (
        Wall(f"votes{row}", f"{title}.", _grids(values), title) for row, (title, values) in enumerate(rows.items())
    )
    return above(*((wall, 1) for wall in walls))


def _slope(moment: Now, slope: Slope) -> Layout:
    weight, look = slope.weight, slope.look
    network = _network(moment, look, slope.row, weight.code)
    if weight.filter is None:
        return network
    if weight.code is not None:
        heading, pooled = network.columns[-1]
        frame = Frame(*divmod(weight.place, look.network.pooled_side))
        framed = [replace(grid, frame=frame if index == weight.filter else None) for index, grid in enumerate(pooled)]
        return replace(network, columns=[*network.columns[:-1], (heading, framed)])
    assert isinstance(moment.step, MoveWeight)
    blame, is_bias = slope.blame[weight.filter], weight.part == "filter bias"
    terms = [Pixels(square(blame), float(np.abs(blame).max()), "Blame at each place", signed=True, numbered=True)]
    corner = Frame(*divmod(weight.place, FILTER_SIDE))
    if not is_bias:
        terms.append(Pixels(square(slope.under), look.network.ink, "Pixel under the weight", numbered=True))
    moved = _filters(moment, look.network.parts(moment.step.weights).filters, "Filter", numbered=True)[weight.filter]
    sources = [
        replace(moved, frame=None if is_bias else corner),
        _shown(moment, look, slope.row, None if is_bias else corner._replace(size=look.network.map_side)),
    ]
    return above(
        (Wall("weight", "The filter, and the picture that pulls hardest on this weight.", sources), 1),
        (Wall("blame", "That picture’s blame at each place.", terms, signs="×" * (not is_bias)), 1.25),
    )

"""What is made from a run, through a real server: other views, exports, practice problems and papers."""

import statistics

from app.algorithms.catalogue import ALGORITHMS
from app.teaching.practice import EXERCISES
from tests.benchmarks.measuring import SIZES, Result, as_csv, generated, milliseconds, site, uploaded

VIEWS = ("your-turn", "predict", "evaluate", "working", "compare", "compare&compare=sweep", "compare&compare=glance")
FORMATS = ("svg", "png", "gif", "pptx", "handout", "json", "python")
ENDINGS = {f"View: {view.rpartition('=')[2]}": f"?mode={view}" for view in VIEWS}
ENDINGS |= {f"Export: {kind}": f"/export?format={kind}" for kind in FORMATS}


def measure(seed):
    with site() as (_, client):
        large = uploaded(client, as_csv(*generated(seed, SIZES[-1])))
        for size, query in (("lecture tables", "detail=0"), (f"{SIZES[-1]:,} rows", f"dataset={large}")):
            answers = {
                each.name: {ending: client.get(f"/explore/{each.name}{ending}&{query}") for ending in ENDINGS.values()}
                for each in ALGORITHMS
                if client.get(f"/explore/{each.name}?{query}").is_success  # so that the run itself is not timed
            }
            for what, ending in ENDINGS.items():
                yield _across(f"{what}, {size}", {name: each[ending] for name, each in answers.items()})
        problems = {
            f"{kind} {number}": client.get(f"/practice/{algorithm.name}?kind={kind}&seed={seed + number}")
            for kind, (algorithm, _) in EXERCISES.items()
            for number in range(10)
        }
        yield _across("Practice: a new problem", problems)
        order = {"problems": [{"problem": kind} for kind in EXERCISES], "variants": 30, "seed": seed, "part": "key"}
        wait = milliseconds(lambda: client.post("/api/v1/worksheets", json=order).raise_for_status())
        yield Result(f"Worksheet: {len(EXERCISES)} problems in 30 variants, with solutions", wait, " ms")


def _across(what, answers):
    """The median, and the slowest, of those that apply: not every algorithm has every view or format."""
    assert not any(answer.is_server_error for answer in answers.values())
    waits = {name: answer.elapsed.total_seconds() * 1000 for name, answer in answers.items() if answer.is_success}
    slowest = max(waits, key=waits.get)
    detail = f"of {len(waits)}; slowest {slowest}, {waits[slowest]:.0f} ms"
    return Result(what, statistics.median(waits.values()), " ms", None, detail)

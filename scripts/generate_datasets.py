"""Writes the generated datasets. They ship as files, so that links outlive any change to this script."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent.parent / "app" / "tables" / "data"
# Count, then the mean and deviation of length and of width.
FRUITS = {
    "Banana": (20, 7.5, 0.7, 2.4, 0.4),
    "Apple": (23, 2.5, 0.25, 2.9, 0.4),
    "Orange": (24, 3.0, 0.5, 3.1, 0.7),
    "Grapefruit": (25, 4.4, 0.45, 4.6, 0.55),
}


def write(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with (FOLDER / f"{name}.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows([round(cell, 2) if isinstance(cell, float) else cell for cell in row] for row in rows)


def fruit(random: np.random.RandomState) -> None:
    rows = [
        (name, random.normal(length, length_deviation), random.normal(width, width_deviation))
        for name, (count, length, length_deviation, width, width_deviation) in FRUITS.items()
        for _ in range(count)
    ]
    write("fruit", ("Name", "Length", "Width"), rows)
    banana, apple = 7, 31
    rows[banana] = ("Banana", rows[banana][2], rows[banana][1])
    rows[apple] = ("Apple", rows[apple][1] / 10, rows[apple][2] / 10)
    write("fruit-raw", ("Name", "Length", "Width"), rows)


def blobs(random: np.random.RandomState) -> None:
    centres = {"North": (4.5, 8.0), "East": (9.0, 5.5), "South": (6.0, 1.8), "West": (1.5, 3.8)}
    rows = [(*random.normal(centre, 0.8), name) for _ in range(30) for name, centre in centres.items()]
    write("blobs", ("x", "y", "Group"), rows)


def moons(random: np.random.RandomState) -> None:
    rows = []
    for angle in random.uniform(0, np.pi, 60):
        rows.append((*random.normal((np.cos(angle), np.sin(angle)), 0.1), "Upper"))
        rows.append((*random.normal((1 - np.cos(angle), 0.5 - np.sin(angle)), 0.1), "Lower"))
    write("moons", ("x", "y", "Moon"), rows)


def circles(random: np.random.RandomState) -> None:
    rows = [
        (*random.normal((radius * np.cos(angle), radius * np.sin(angle)), 0.25), name)
        for angle in random.uniform(0, 2 * np.pi, 50)
        for name, radius in (("Inner", 0.8), ("Outer", 2.4))
    ]
    write("circles", ("x", "y", "Ring"), rows)


def heights(random: np.random.RandomState) -> None:
    rows = [(round(random.normal(mean, 7)), name) for _ in range(20) for name, mean in (("Female", 163), ("Male", 176))]
    write("heights", ("Height", "Gender"), rows)


def crime(random: np.random.RandomState) -> None:
    temperatures = random.randint(2, 34, 24).tolist()
    write(
        "crime", ("Temperature", "Crime rate"), ((t, round(random.normal(20 + 0.8 * t, 3.5), 1)) for t in temperatures)
    )


def spiral(random: np.random.RandomState) -> None:
    rows = [
        (*random.normal((radius * np.sin(radius * 2.2 + turn), radius * np.cos(radius * 2.2 + turn)), 0.06), name)
        for radius in np.linspace(0.4, 5, 170)
        for name, turn in (("First", 0), ("Second", np.pi))
    ]
    write("spiral", ("x", "y", "Arm"), rows)


def orchards(random: np.random.RandomState) -> None:
    """The valley measures its fruit from photographs, which come out stretched and askew."""
    sizes = {"Lemon": (7.2, 4.8), "Apple": (6.2, 7.0), "Pear": (8.6, 6.8)}
    gauges = {"Hill": (np.eye(2), (0, 0)), "Valley": (np.array([[1.8, 1.3], [0.35, 0.45]]), (-11, 3.5))}
    rows = [
        (orchard, *(gauge @ random.normal(size, 0.5) + offset), kind)
        for orchard, (gauge, offset) in gauges.items()
        for _ in range(20)
        for kind, size in sizes.items()
    ]
    write("orchards", ("Orchard", "Length", "Width", "Kind"), rows)


def ice_cream(random: np.random.RandomState) -> None:
    """The weather moves both numbers. Within one kind of weather they are made to have no correlation."""
    rows = []
    for weather, ices, burns in (("Rainy", 60, 4), ("Cloudy", 160, 13), ("Sunny", 290, 27)):
        sold, burnt = (noise - noise.mean() for noise in random.normal(size=(2, 20)))
        burnt -= sold * (sold @ burnt) / (sold @ sold)
        rows += [
            (weather, round(ices + 24 * a), max(round(burns + 2.4 * b), 0)) for a, b in zip(sold, burnt, strict=True)
        ]
    write("ice-cream", ("Weather", "Ice creams sold", "Sunburns"), (rows[i] for i in random.permutation(len(rows))))


def bank(random: np.random.RandomState) -> None:
    rows = []
    for customer in range(1001, 1201):
        age, schooling = random.randint(19, 80), random.choice(3, p=(0.2, 0.5, 0.3))
        job = "Retired" if age > 65 else "Student" if age < 24 else random.choice(["Office", "Trade", "Care", "Shop"])
        balance, has_loan, calls = (
            random.uniform(20, 1500 + 700 * schooling),
            random.rand() < 0.35,
            random.randint(1, 7),
        )
        leaning = -0.4 + 2 * (age > 60) + 0.7 * schooling - 1.6 * has_loan - 0.45 * calls + balance / 2500
        day = f"2026-{random.randint(1, 13):02}-{random.randint(1, 29):02}"
        answers = ("Yes" if flag else "No" for flag in (has_loan, random.logistic() < 2 * leaning))
        rows.append(
            (customer, day, age, job, ("Primary", "Secondary", "University")[schooling], balance, calls, *answers)
        )
    header = ("Customer ID", "Called on", "Age", "Job", "Education", "Balance", "Calls", "Loan", "Subscribed")
    write("bank", header, rows)


if __name__ == "__main__":
    for seed, generate in enumerate((fruit, blobs, moons, circles, heights, crime, spiral, orchards, ice_cream, bank)):
        generate(np.random.RandomState(seed))

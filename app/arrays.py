"""Array types that serialise as JSON lists, and the one tolerance behind every deciding comparison."""

from typing import Annotated, Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, GetPydanticSchema
from pydantic_core import core_schema

TOLERANCE = 1e-9


def _as_json(shape: Any) -> GetPydanticSchema:
    def schema(_: Any, build: Any) -> core_schema.CoreSchema:
        to_list = core_schema.plain_serializer_function_ser_schema(np.ndarray.tolist, return_schema=build(shape))
        return core_schema.any_schema(serialization=to_list)

    return GetPydanticSchema(schema)


Vector = Annotated[NDArray[np.float64], _as_json(list[float])]
Matrix = Annotated[NDArray[np.float64], _as_json(list[list[float]])]
Integers = Annotated[NDArray[np.intp], _as_json(list[int])]
Mask = NDArray[np.bool_]
T = TypeVar("T")
# A step's field that serves only to make its details, and is left out of the API.
Unlisted = Annotated[T, GetPydanticSchema(lambda *_: core_schema.any_schema()), Field(exclude=True)]


def ties_for_highest(values: Matrix, size: float | Vector = 1.0) -> Mask:
    """Which values equal the highest along the first axis, where `size` is how large such values run."""
    tied: Mask = values >= values.max(axis=0) - TOLERANCE * size
    return tied


def ties_for_lowest(values: Matrix) -> Mask:
    """Which values equal the lowest along the first axis. They are distances, so the tolerance is relative."""
    tied: Mask = values <= values.min(axis=0) * (1 + TOLERANCE)
    return tied


def first_highest(values: Vector, size: float = 1.0) -> int:
    return int(ties_for_highest(values, size).argmax())


def with_bias(matrix: Matrix) -> Matrix:
    """Each row with a leading 1, the input whose weight is the bias."""
    inputs = np.ones((len(matrix), matrix.shape[1] + 1))
    inputs[:, 1:] = matrix
    return inputs


def mean_of(values: Vector) -> float:
    """Exact for identical values and for values that cancel, and as precise for timestamps as for small numbers."""
    gaps = values - values[0]
    mean = float(values[0] + gaps.sum() / len(gaps))
    return mean if abs(mean) > 1e-13 * abs(values[0]) else 0.0


def random_stream(seed: int, epoch: int = 0) -> np.random.RandomState:
    """numpy has frozen this stream (not Generator's), so a link gives the same run after an upgrade."""
    low, *high = ((seed >> shift) % 2**32 for shift in range(0, max(seed.bit_length(), 1), 32))
    return np.random.RandomState([low, epoch, *high])


def sampled(count: int, most: int) -> Integers:
    """Always the same positions, in order; all of them, if there are few enough."""
    return np.arange(count) if count <= most else np.sort(random_stream(0).permutation(count)[:most])

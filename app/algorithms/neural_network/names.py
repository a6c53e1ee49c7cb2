"""What the parts of a network are called."""

from app.algorithms.neural_network.design import Design
from app.algorithms.neural_network.network import Place
from app.scene.numbers import subscript
from app.words import shortened


def neuron_name(design: Design, layer: int, neuron: int, longest: int = 16) -> str:
    """Hidden neurons are numbered on from layer to layer. Inputs and outputs go by the table's own names."""
    problem, network = design.problem, design.network
    if layer == 0:
        if (extra := neuron - len(problem.inputs)) < 0:
            return shortened(problem.inputs[neuron].name, longest)
        return design.extras[extra].name([shortened(column.name, longest // 2) for column in problem.inputs])
    if layer < network.depth:
        return f"h{subscript(sum(network.widths[1:layer]) + neuron + 1)}"
    if not design.output_classes:
        return shortened(problem.targets[neuron].name, longest)
    label = shortened(problem.target.labels[design.output_classes[neuron]], longest - 3)
    return f"P({label})" if network.loss == "cross-entropy" else f"Out({label})"


def category_name(design: Design, index: int) -> str:
    """A one-hot input's category, if that is a word that can stand alone."""
    inputs = design.problem.inputs
    if index >= len(inputs) or (category := inputs[index].category) is None:
        return ""
    name = (design.problem.features[inputs[index].feature].categories or ())[category]
    return name if len(name) > 2 and name.lower() != "yes" else ""


def weight_name(design: Design, place: Place) -> str:
    end = neuron_name(design, place.layer, place.neuron)
    if not place.source:
        return f"the bias of {end}"
    return f"the weight {neuron_name(design, place.layer - 1, place.source - 1)} → {end}"


def layer_name(design: Design, layer: int) -> str:
    return "Inputs" if not layer else "Output" if layer == design.network.depth else f"Layer {layer}"


def neuron_key(layer: int, neuron: int) -> str:
    return f"neuron-{layer}-{neuron}"

"""Once an episode is over, the robot retraces it, update by update."""

from app.algorithms.entry import Moment
from app.algorithms.policy_gradient.settings import PolicyGradientSettings
from app.algorithms.policy_gradient.steps import Baselines, Returns, Update
from app.algorithms.worlds.plots import Sight, episode_route, world_figures
from app.scene.layout import Layout


def draw(moment: Moment[PolicyGradientSettings]) -> Layout:
    match moment.step:
        case Update(scores=scores, turn=turn):
            cell = turn.transition.cell
            return world_figures(moment, Sight(scores, episode_route(moment), cell, (cell, turn.action)))
        case Returns(scores=scores) | Baselines(scores=scores):
            route = episode_route(moment)
            return world_figures(moment, Sight(scores, route, route[-1].to))
    return world_figures(moment)

"""A grid world and the textbook's methods on it, written apart from the app, for tests and the benchmark."""

import math

import numpy as np

from app.tables.builtin import built_in_table

WORLDS = ("tiny-world", "maze", "cliff")
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))


class Textbook:
    """With the default rewards. `moves[cell][action]` is the next cell, the reward, and whether the episode ends."""

    def __init__(self, dataset):
        table = built_in_table(dataset)
        kinds = {(row, column): kind for row, column, kind in table.rows(0, table.row_count)}
        places = sorted(kinds)
        self.start = next(index for index, place in enumerate(places) if kinds[place] == "Start")

        def move(place, step):
            to = (place[0] + step[0], place[1] + step[1])
            kind = kinds.get(to, "Wall")
            if kind == "Cliff":
                return self.start, -100, False
            return places.index(place if kind == "Wall" else to), -50 if kind == "Pit" else -1, kind in ("Pit", "Goal")

        self.moves = [[move(place, step) for step in STEPS] for place in places]

    def best_return(self):
        """By value iteration."""
        values = [0] * len(self.moves)
        for _ in range(200):
            values = [max(reward + (not ends) * values[to] for to, reward, ends in each) for each in self.moves]
        return values[self.start]

    def q_learning(self, streams, sarsa=False):
        """One episode for each source of random numbers."""
        values = [[0.0] * 4 for _ in self.moves]

        def choose(own, draw):
            if draw() < 0.1:
                return int(draw() * 4)
            least = max(own) - 1e-9
            best = [action for action in range(4) if own[action] >= least]
            return best[int(draw() * len(best))] if len(best) > 1 else best[0]

        for draw in streams:
            cell, planned = self.start, None
            for _ in range(200):
                action = choose(values[cell], draw) if planned is None else planned
                to, reward, ends = self.moves[cell][action]
                planned = choose(values[to], draw) if sarsa and not ends else None
                ahead = 0 if ends else values[to][planned] if sarsa else max(values[to])
                values[cell][action] += 0.5 * (reward + ahead - values[cell][action])
                if ends:
                    break
                cell = to
        return np.array(values)

    def reinforce(self, streams):
        preferences, baselines = [[0.0] * 4 for _ in self.moves], [0.0] * len(self.moves)
        for draw in streams:
            cell, played, policy = self.start, [], {}
            for _ in range(200):
                if cell not in policy:
                    powers = [math.exp(each) for each in preferences[cell]]
                    policy[cell] = [each / sum(powers) for each in powers]
                left, action = draw(), 0
                while action < 3 and left >= policy[cell][action]:
                    left, action = left - policy[cell][action], action + 1
                to, reward, ends = self.moves[cell][action]
                played.append((cell, action, reward))
                if ends:
                    break
                cell = to
            gained, returns = 0, {cell: [] for cell in policy}
            for cell, action, reward in reversed(played):
                gained += reward
                returns[cell].append(gained)
                push = 0.1 / len(played) * (gained - baselines[cell])
                for other, chance in enumerate(policy[cell]):
                    preferences[cell][other] += push * ((other == action) - chance)
            for cell, own in returns.items():
                baselines[cell] += 0.2 * (sum(own) / len(own) - baselines[cell])
        return np.array(preferences)

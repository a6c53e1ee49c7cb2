"""Templates for `str.format`: subclasses that give a scikit-learn estimator one of Chalktrace's conventions."""

CATEGORICAL_BAYES = '''SMOOTHS_ZEROS = {smooths_zeros}  # add 1 to every count for a row that meets a count of 0


class Estimator(naive_bayes.CategoricalNB):
    def fit(self, X, y):
        self.smoothed_ = naive_bayes.CategoricalNB(alpha=1).fit(X, y)
        return super().fit(X, y)

    def compute_log_scores(self, row):
        """A category that training never saw is encoded as -1, and skipped."""
        seen = [(feature, code) for feature, code in enumerate(row) if code >= 0]
        meets_zero = any(self.category_count_[feature][:, code].min() == 0 for feature, code in seen)
        model = self.smoothed_ if SMOOTHS_ZEROS and meets_zero else self
        return model.class_log_prior_ + sum(model.feature_log_prob_[feature][:, code] for feature, code in seen)

    def predict(self, X):
        scores = np.array([self.compute_log_scores(row) for row in X.astype(int)])
        return self.classes_[scores.round(9).argmax(axis=1)]  # a tie goes to the first class


'''

GAUSSIAN_BAYES = """class Estimator(naive_bayes.GaussianNB):
    def fit(self, X, y):
        counts = super().fit(X, y).class_count_[:, None]
        self.var_ *= counts / np.maximum(counts - {ddof}, 1)  # dividing by n - {ddof}
        is_constant = np.array([np.ptp(X[y == code], axis=0) == 0 for code in self.classes_])
        stand_in = np.where(np.ptp(X, axis=0) > 0, {fraction} * X.var(axis=0), 1)
        self.var_ = np.where(is_constant, stand_in, self.var_)  # a density needs a variance above 0
        return self


"""

THRESHOLD = """class Estimator(linear_model.LogisticRegression):
    def predict(self, X):
        return (self.predict_proba(X)[:, 1] >= {threshold}).astype(int)


"""

NETWORK = """class Estimator({source}):
    def fit(self, X, y):
        self._layers = map(np.array, START)
        for epoch in range(1, {epoch_count} + 1):
            order = {order}
            for start in range(0, len(X), {batch_size}):
                batch = order[start : start + {batch_size}]
                self.batch_size, self.alpha = len(batch), {l2} * len(batch)
                self.partial_fit(X[batch], y[batch]{options})
        return self

    def _init_coef(self, fan_in, fan_out, dtype):
        layer = next(self._layers)
        return layer[:, 1:].T.copy(), layer[:, 0].copy()


"""

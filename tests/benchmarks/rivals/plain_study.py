"""The alternative: the paper's forest study in a plain script. It takes a table of tests."""

import sys

import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_selection import RFE
from sklearn.inspection import permutation_importance
from sklearn.model_selection import train_test_split

from tests.benchmarks.rivals.plain_forest import NUMBERS, WORDS

tests = pd.read_csv(sys.argv[1])
inputs = tests[NUMBERS].assign(**{name: pd.factorize(tests[name])[0] for name in WORDS})
x, held_x, y, held_y = train_test_split(inputs, tests["ach50"], test_size=0.2, random_state=1)


def forest(leaf=10, **more):
    return RandomForestRegressor(100, min_samples_leaf=leaf, max_features=1 / 3, n_jobs=-1, **more)


fitted = forest().fit(x, y)
print(fitted.score(held_x, held_y), permutation_importance(fitted, held_x, held_y).importances_mean)
print([forest(leaf, oob_score=True).fit(x, y).oob_score_ for leaf in (1, 3, 5, 10, 20, 50, 100)])
print(RFE(forest(), n_features_to_select=1).fit(x, y).ranking_)

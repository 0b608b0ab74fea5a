"""The alternative: the paper's forest in a plain script. It takes FOREST IN OUT."""

import sys

import joblib
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

WORDS = ["province", "city", "dwelling_type", "storeys"]
NUMBERS = ["year_built", "volume_m3", "ceiling_rsi", "wall_rsi", "foundation_rsi"]


def fit(houses):
    """100 trees of leaf 10 on 65,500 houses, with the paper's inputs that the data have."""
    sample = houses.sample(65_500, random_state=1)
    coding = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    forest = RandomForestRegressor(100, min_samples_leaf=10, n_jobs=-1, random_state=1)
    columns = make_column_transformer((coding, WORDS), ("passthrough", NUMBERS))
    return make_pipeline(columns, forest).fit(sample[WORDS + NUMBERS], sample["ach50"])


if __name__ == "__main__":
    survey = pd.read_excel(sys.argv[2])
    survey["ach50_estimate"] = joblib.load(sys.argv[1]).predict(survey[WORDS + NUMBERS])
    survey.to_excel(sys.argv[3], index=False)

"""The benchmarks' matching of two pictures: assign tokens, then keep the pairs that a shift and a scale explain."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from structlift.scoring.formula.published import Picture

_SAMPLE, _ROUNDS, _TRIALS, _PIXELS = 3, 3, 50, 25
_ALIASES = {
    "\\cdot": ".",
    "\\mid": "|",
    "\\to": "\\rightarrow",
    "\\top": "T",
    "\\Tilde": "\\tilde",
    "\\cdots": "\\dots",
    "\\prime": "'",
    "\\ast": "*",
    "\\left<": "\\langle",
    "\\right>": "\\rangle",
}
_SPELLINGS = {
    "\\leq": "\\le",
    "\\geq": "\\ge",
    **dict.fromkeys(("\\Vert", "\\lVert", "\\rVert"), "\\|"),
    **dict.fromkeys(("\\vert", "\\lvert", "\\rvert"), "|"),
}


def match_pictures(gold: Picture, pred: Picture) -> float:
    if not gold.tokens or not pred.tokens:
        return 0.0
    if gold == pred:
        return 1.0
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    token_cost = np.where(_differ(gold.tokens, pred.tokens), 0.05, 0.0)
    token_cost[_differ(list(map(_folded, gold.tokens)), list(map(_folded, pred.tokens)))] = 1
    gold_boxes, pred_boxes = np.array(gold.boxes), np.array(pred.boxes)
    place_cost = cdist(gold_boxes / (gold.size * 2), pred_boxes / (pred.size * 2), "cityblock") / 4
    gold_order, pred_order = (np.arange(len(boxes)) / len(boxes) for boxes in (gold_boxes, pred_boxes))
    rows, columns = linear_sum_assignment(token_cost + 0.05 * place_cost + 0.15 * abs(gold_order[:, None] - pred_order))
    passed = _explained(_centres(gold_boxes[rows]), _centres(pred_boxes[columns]))
    matched = int(np.count_nonzero(passed & (token_cost[rows, columns] < 1)))
    return round(2 * matched / (len(gold.tokens) + len(pred.tokens)), 3)


def _differ(gold: list[str], pred: list[str]) -> NDArray[np.bool_]:
    numbers = {token: number for number, token in enumerate({*gold, *pred})}
    return np.not_equal.outer([numbers[token] for token in gold], [numbers[token] for token in pred])


@lru_cache(maxsize=4096)
def _folded(token: str) -> str:
    token = _ALIASES.get(token, token)
    if token.startswith(("\\left", "\\right")):
        token = token.replace("\\left", "").replace("\\right", "")
    if token.startswith(("\\big", "\\Big")):
        token = token[token.rindex("\\") :] if "\\" in token[4:] else token[-1]
    for arrow in ("rightarrow", "leftarrow"):
        if token.endswith(arrow):
            return f"\\{arrow}"
    if token.startswith("\\wide"):
        return token.replace("wide", "")
    return _SPELLINGS.get(token) or token.removeprefix("\\var")


def _centres(boxes: NDArray[np.int64]) -> NDArray[np.complex128]:
    return np.asarray(boxes @ np.array([0.5, 0.5j, 0.5, 0.5j]))


def _explained(gold: NDArray[np.complex128], pred: NDArray[np.complex128]) -> NDArray[np.bool_]:
    passed = np.full(len(gold), len(gold) <= _SAMPLE)
    for _ in range(_ROUNDS):
        waiting = np.flatnonzero(~passed)
        if len(waiting) <= _SAMPLE or not (inliers := _consensus(gold[waiting], pred[waiting])).any():
            break
        passed[waiting[inliers]] = True
    return passed


def _consensus(gold: NDArray[np.complex128], pred: NDArray[np.complex128]) -> NDArray[np.bool_]:
    """RANSAC as scikit-image 0.20 runs it, with all the trials fitted at once."""
    draws = _draws(len(gold))
    samples = np.stack([gold[draws], pred[draws]])
    centroids = samples.sum(axis=2, keepdims=True) / _SAMPLE
    spreads = abs(samples - centroids).sum(axis=2, keepdims=True) / _SAMPLE
    middle = gold.mean()
    errors = abs(spreads[1] / (spreads[0] + 1e-10) * (gold - middle) + middle + centroids[1] - centroids[0] - pred)
    inliers: NDArray[np.bool_] = errors < _PIXELS
    merits = list(zip(inliers.sum(axis=1).tolist(), (-(errors**2).sum(axis=1)).tolist(), strict=True))
    best = 0
    for trial, merit in enumerate(merits):
        if merit > merits[best]:
            best = trial
        if trial + 1 >= _trials_needed(merits[best][0] / len(gold)):
            break
    return np.asarray(inliers[best])


@lru_cache(maxsize=4096)
def _trials_needed(inlier_share: float) -> float:
    """How many trials make it certain, to a float's precision, that one drew only inliers."""
    epsilon = math.ulp(1.0)
    return math.log(epsilon) / math.log(max(1 - inlier_share**_SAMPLE, epsilon)) if inlier_share else math.inf


@lru_cache(maxsize=1024)
def _draws(count: int) -> NDArray[np.int64]:
    generator = np.random.default_rng(42)
    return np.array([generator.choice(count, _SAMPLE, replace=False) for _ in range(_TRIALS)])

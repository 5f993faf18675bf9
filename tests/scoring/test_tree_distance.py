import os
import random
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from apted import APTED, Config
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from structlift.errors import LimitError
from structlift.scoring import tree_distance as module


def tree_distance(parents_a, parents_b, cost):
    return module.tree_distance(parents_a, parents_b, lambda rows, columns: cost[np.ix_(rows, columns)])


def cost_of_mapping(parents_a, parents_b, cost):
    """The price of the edit script, once it is seen to keep order and ancestry."""
    partners = module.tree_mapping(parents_a, parents_b, lambda rows, columns: cost[np.ix_(rows, columns)])
    kept = sorted(partners)
    assert [partners[node] for node in kept] == sorted(set(partners.values()))
    for node in kept:
        above_a, above_b = parents_a[node], parents_b[partners[node]]
        while above_a >= 0 and above_a not in partners:
            above_a = parents_a[above_a]
        while above_b >= 0 and above_b not in partners.values():
            above_b = parents_b[above_b]
        assert partners.get(above_a, -1) == above_b
    return len(parents_a) + len(parents_b) + sum(cost[pair] - 2 for pair in partners.items())


def children_of(parents):
    children = [[] for _ in parents]
    for node, parent in enumerate(parents[1:], 1):
        children[parent].append(node)
    return [tuple(nodes) for nodes in children]


def by_definition(parents_a, parents_b, cost):
    """The textbook recursion on forests, with no pruning."""
    below_a, below_b = children_of(parents_a), children_of(parents_b)

    @cache
    def distance(a, b):
        options = []
        if a:
            options.append(1 + distance(a[:-1] + below_a[a[-1]], b))
        if b:
            options.append(1 + distance(a, b[:-1] + below_b[b[-1]]))
        if a and b:
            options.append(cost[a[-1], b[-1]] + distance(below_a[a[-1]], below_b[b[-1]]) + distance(a[:-1], b[:-1]))
        return min(options, default=0)

    return distance((0,), (0,))


def by_apted(parents_a, parents_b, cost):
    below = children_of(parents_a), children_of(parents_b)

    class Costs(Config):
        def children(self, node):
            return [(node[0], child) for child in below[node[0]][node[1]]]

        def rename(self, one, other):
            return cost[min(one, other)[1], max(one, other)[1]]

    return APTED((0, 0), (1, 0), Costs()).compute_edit_distance()


def from_levels(levels):
    parents, path = [-1], [(-1, 0)]
    for node, level in enumerate(levels, 1):
        while path[-1][0] >= level:
            path.pop()
        parents.append(path[-1][1])
        path.append((level, node))
    return parents


def mismatch(labels_a, labels_b):
    return np.not_equal.outer([-1, *labels_a], [-1, *labels_b]).astype(float)


levels = st.lists(st.integers(0, 5), max_size=18)


@pytest.mark.parametrize("steps", [0, 10**9], ids=["compiled", "interpreted"])
@settings(max_examples=200)
@given(levels, levels, st.integers(0, 10**6), st.sampled_from([0.05, 1, 3]), st.integers(1, 4), st.integers(1, 6))
def test_any_band_and_block_size_gives_the_distance_by_definition(steps, levels_a, levels_b, seed, scale, slack, block):
    a, b, generator = from_levels(levels_a), from_levels(levels_b), np.random.default_rng(seed)
    cost = generator.random((len(a), len(b))) * scale * (generator.random((len(a), len(b))) < 0.7)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "_FIRST_SLACK", slack)
        patch.setattr(module, "_BLOCK_NODES", block)
        patch.setattr(module, "_LINES_PER_REQUEST", 7 - block)
        patch.setattr(module, "_interpreted_steps_left", steps)
        expected = pytest.approx(by_definition(a, b, cost), abs=1e-9)
        assert tree_distance(a, b, cost) == expected
        assert cost_of_mapping(a, b, cost) == expected


@pytest.mark.parametrize("seed", range(6))
def test_a_run_of_nodes_moved_far_outside_the_first_band(seed):
    generator = random.Random(seed)
    nodes = [(generator.randrange(3), generator.randrange(500)) for _ in range(130)]
    cut = generator.randrange(18, 45)
    (levels_a, labels_a), (levels_b, labels_b) = zip(*nodes, strict=True), zip(*nodes[cut:], *nodes[:cut], strict=True)
    trees = from_levels(levels_a), from_levels(levels_b), mismatch(labels_a, labels_b)
    assert tree_distance(*trees) == cost_of_mapping(*trees) == by_apted(*trees)


def test_the_example_in_zhang_and_shashas_paper():
    cost = np.not_equal.outer(list("fdacbe"), list("fcdabe")).astype(float)
    assert tree_distance([-1, 0, 1, 1, 3, 0], [-1, 0, 1, 2, 2, 0], cost) == 2


def test_an_empty_tree_costs_the_other_trees_nodes():
    assert tree_distance([], [-1, 0, 0], np.zeros((0, 3))) == 3


def test_the_callers_costs_are_left_alone():
    cost = np.full((3, 3), 0.5)
    assert tree_distance([-1, 0, 1], [-1, 0, 1], cost) == 1.5
    assert (cost == 0.5).all()


def zigzag(depth):
    """A leaf on both sides of each step down: the worst shape from the left and from the right."""
    return [*(node // 2 for node in range(2 * depth)), *range(depth - 1, -1, -1)]


SHAPES = {
    "deep": range(5000),
    "wide": [0] * 5000,
    "comb": [node // 2 for node in range(5000)],
    "zigzag": zigzag(400),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_thousands_of_nodes_in_any_shape(shape):
    parents = from_levels(SHAPES[shape])
    cost = 1 - np.eye(len(parents))
    cost[[7, 600, -1], [7, 600, -1]] = 0.5
    assert tree_distance(parents, parents, cost) == cost_of_mapping(parents, parents, cost) == 1.5


def test_a_chain_shares_one_node_below_the_root_with_a_flat_list():
    cost = np.zeros((5001, 5001))
    assert tree_distance(from_levels(SHAPES["deep"]), from_levels(SHAPES["wide"]), cost) == 2 * 4999


def test_hours_of_work_are_refused():
    with pytest.raises(LimitError, match="steps to compare two trees"):
        tree_distance(from_levels(zigzag(1000)), from_levels(zigzag(600)), np.ones((3001, 1801)))


def test_nodes_out_of_preorder_are_refused():
    with pytest.raises(ValueError, match="preorder"):
        tree_distance([-1, 0, 0, 1], [-1], np.ones((4, 1)))


def test_small_trees_load_no_compiler_and_no_solver():
    script = (
        "import sys; from structlift.scoring.diff import diff_outlines; from structlift import outline_teds;"
        "gold = [(1 + n % 3, chr(0x4E00 + n)) for n in range(60)]; pred = gold[5:];"
        "assert diff_outlines(gold, pred) and 0 < outline_teds(gold, pred) < 1;"
        "assert not {'numba', 'scipy.optimize'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_compiled_once_even_where_the_install_cannot_be_written(tmp_path):
    shutil.copy(Path(module.__file__).with_name("tree_kernel.py"), tmp_path)
    (tmp_path / "__pycache__").touch()  # a file in the folder's place stops even root
    script = (
        "import sys, structlift.scoring.table; assert 'numba' not in sys.modules;"
        "import numpy, tree_kernel as k; paths = k.compiled(k.left_paths); paths(numpy.zeros(2, 'int64'));"
        "print(len(paths.stats.cache_hits))"
    )
    home = {**os.environ, "HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    hits = [subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=home).strip() for _ in range(2)]
    assert hits == [b"0", b"1"]


def test_equals_apted_on_real_outlines(data):
    books = sorted(folder for folder in (data / "headings/hips").iterdir() if folder.is_dir())
    assert len(books) == 25
    for book in books:
        sides = []
        for name in ("gold.csv", "candidates.csv"):
            rows = [line.partition(",") for line in (book / name).read_text("utf-8-sig").splitlines()[:50]]
            sides.append([(int(level), title) for level, _, title in rows if level.isdigit()])
        parents = [from_levels(level for level, _ in side) for side in sides]
        titles = [["", *(title for _, title in side)] for side in sides]
        cost = cdist(*titles, scorer=Levenshtein.normalized_distance, dtype=np.float64)
        expected = pytest.approx(by_apted(*parents, cost))
        assert tree_distance(*parents, cost) == expected
        assert cost_of_mapping(*parents, cost) == expected

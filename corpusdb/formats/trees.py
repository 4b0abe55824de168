"""Measures of many dependency trees at once, from each node's parent (-1 for none)."""

import numpy as np

from corpusdb.formats.columns import ranges

# Branches that Grew's constituent_size leaves out, besides punctuation.
LOOSE_RELATIONS = frozenset(
    {"conj", "appos", "parataxis", "discourse", "vocative", "orphan", "list", "reparandum"}
)


def depths(parent: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each node's depth, and the nodes that lie on a cycle."""
    depth = (parent >= 0).astype(np.int32)
    above = parent.copy()
    climbing = np.flatnonzero(above >= 0)
    # Each round doubles the distance climbed, so only a cycle outlasts them all.
    for _ in range(len(parent).bit_length() + 1):
        reached = above.take(climbing)
        depth[climbing] += depth.take(reached)
        above[climbing] = reached = above.take(reached)
        climbing = climbing.compress(reached >= 0)
    return depth, np.unique(above[climbing])


class Forest:
    """Subtree measures. `punct` and `loose` say how each node is attached."""

    def __init__(
        self, parent: np.ndarray, depth: np.ndarray, punct: np.ndarray, loose: np.ndarray
    ) -> None:
        self.parent = parent
        by_depth = np.argsort(depth.astype(np.uint16), kind="stable")
        levels = np.split(by_depth, np.cumsum(np.bincount(depth))[:-1])[1:]

        self.size, self.proj_size, self.height = np.ones((3, len(parent)), np.int32)
        self.first, self.last = np.arange(len(parent)), np.arange(len(parent))
        for level in reversed(levels):
            np.add.at(self.size, parent[level], self.size[level])
            np.minimum.at(self.first, parent[level], self.first[level])
            np.maximum.at(self.last, parent[level], self.last[level])
            words = level[~punct[level]]
            np.add.at(self.proj_size, parent[words], self.proj_size[words])
            np.maximum.at(self.height, parent[words], self.height[words] + 1)

        self.preorder = self._rank_among_siblings()
        self.punct_above = punct.astype(np.int32)
        for level in levels:
            self.preorder[level] += self.preorder[parent[level]] + 1
            self.punct_above[level] += self.punct_above[parent[level]]

        self.has_gap = self.last - self.first + 1 != self.size
        self.cont_proj_size = self._unbroken_size(~punct)
        self.constituent_size = self.proj_size.copy()
        dropped = np.flatnonzero(loose & (parent >= 0))
        np.subtract.at(self.constituent_size, parent[dropped], self.proj_size[dropped])

    def _rank_among_siblings(self) -> np.ndarray:
        """How many nodes lie under each node's earlier siblings."""
        order = np.argsort(self.parent, kind="stable")
        before = np.cumsum(self.size[order], dtype=np.int64) - self.size[order]
        is_eldest = np.diff(self.parent[order], prepend=-2) != 0
        rank = np.empty(len(order), np.int64)
        rank[order] = before - np.maximum.accumulate(np.where(is_eldest, before, 0))
        return rank

    def _unbroken_size(self, kept: np.ndarray) -> np.ndarray:
        """Words of a node's kept branches that stand in one stretch around it."""
        count = len(self.parent)
        branches = np.flatnonzero(kept & (self.parent >= 0))
        heads = self.parent[branches]
        first, last = np.arange(count), np.arange(count)
        size, words = np.ones((2, count), np.int32)
        np.minimum.at(first, heads, self.first[branches])
        np.maximum.at(last, heads, self.last[branches])
        np.add.at(size, heads, self.size[branches])
        np.add.at(words, heads, self.proj_size[branches])

        # Only where there is a gap are the branches spelled out, as (head, member) in order.
        broken = np.flatnonzero(last - first + 1 != size)
        branches = branches[(last - first + 1 != size)[heads]]
        in_preorder = np.empty(count, np.int64)
        in_preorder[self.preorder] = np.arange(count)
        members = in_preorder[ranges(self.preorder[branches], self.size[branches])]
        owners = np.repeat(self.parent[branches], self.size[branches])
        pairs = np.sort(np.concatenate([owners << 32 | members, broken << 32 | broken]))
        owners, members = pairs >> 32, pairs & 0xFFFFFFFF
        stretch = np.cumsum(np.diff(pairs, prepend=-2) != 1)
        is_word = self.punct_above[members] == self.punct_above[owners]
        words[broken] = np.bincount(stretch, is_word)[stretch[owners == members]]
        return np.asarray(words)

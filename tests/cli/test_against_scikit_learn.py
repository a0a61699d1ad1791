"""LLGC and the SVM against scikit-learn, through a session."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.semi_supervised import LabelSpreading
from sklearn.svm import SVC
from support.program import fieldmark, import_labels, table

ITEMS, CLASSES, LABELED = 150, 3, 15


def predictions(seed, *options):
    """The unit vectors of a pool, its classes, and the session's classes and confidences for the unlabeled."""
    rng = np.random.default_rng(seed)
    truth = np.arange(ITEMS) % CLASSES
    pictures = rng.uniform(100, 150, (CLASSES, 8, 8))[truth] + rng.normal(0, 35, (ITEMS, 8, 8))
    pictures = pictures.clip(0, 255).astype(np.uint8)
    np.save("pool.npy", pictures)
    fieldmark("new", "s.fm", "pool.npy", "--features", "pixels", *options)
    import_labels("s.fm", dict(enumerate(truth[:LABELED])))
    rows = table("export", "s.fm")[LABELED:]
    vectors = pictures.reshape(ITEMS, -1).astype(float)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors, truth, [int(row["class"]) for row in rows], [float(row["confidence"]) for row in rows]


@pytest.mark.parametrize("seed, sigma, alpha", [(0, 0.1, 0.99), (1, 0.06, 0.99), (2, 0.08, 0.5)])
def test_llgc_agrees_with_label_spreading(seed, sigma, alpha):
    vectors, truth, classes, confidences = predictions(seed, "--preset", "paper", "--sigma", sigma, "--alpha", alpha)

    def weights(a, b):
        return np.exp(-cdist(a, b, "sqeuclidean") / (2 * sigma**2)) * (1 - np.eye(ITEMS))

    peer = LabelSpreading(kernel=weights, alpha=alpha, max_iter=100_000, tol=1e-12)
    peer.fit(vectors, np.where(np.arange(ITEMS) < LABELED, truth, -1))
    assert len(set(classes)) > 1
    assert classes == list(peer.transduction_[LABELED:])
    assert confidences == pytest.approx(peer.label_distributions_[LABELED:].max(axis=1), abs=1e-3)


@pytest.mark.parametrize("seed", [0, 1])
def test_svm_agrees_with_one_machine_a_class(seed):
    vectors, truth, classes, confidences = predictions(seed, "--learner", "svm")
    machine = SVC(C=100, gamma=1 / vectors.var(axis=0).sum())
    outputs = np.array(
        [
            machine.fit(vectors[:LABELED], truth[:LABELED] == label).decision_function(vectors[LABELED:])
            for label in range(CLASSES)
        ]
    )
    assert outputs[classes, range(len(classes))] == pytest.approx(outputs.max(axis=0), abs=2e-3)
    assert confidences == pytest.approx(1 / np.exp(2 * (outputs - outputs.max(axis=0))).sum(axis=0), abs=3e-3)

"""From a feature vector per vertex to a similarity per pair."""

import numpy as np

import trifree

from .multipartite import cross_camera_pairs


def feature_graph(features: np.ndarray, camera: np.ndarray, identity: np.ndarray) -> trifree.Graph:
    """Weigh each cross-camera pair by `1 / (1 + exp((D − median) / deviation))`."""
    from scipy.spatial.distance import cdist

    order = np.lexsort((identity, camera))
    features, camera, identity = features[order], camera[order], identity[order]
    u, v = cross_camera_pairs(camera)
    distance = cdist(features, features)[u, v]
    if len(distance):
        distance = (distance - np.median(distance)) / (distance.std() or 1.0)
    weight = 1 / (1 + np.exp(distance))
    return trifree.Graph(u, v, weight, camera=camera, identity=identity, features=features)

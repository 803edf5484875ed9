"""The papers' formulas written out directly, in 60-digit arithmetic, sharing no library code."""

import mpmath as mp

mp.mp.dps = 60


def _centred(frame, names):
    columns = [[mp.mpf(float(x)) for x in frame[name]] for name in names]
    means = [mp.fsum(column) / len(column) for column in columns]
    rows = [
        [1, *(c[i] - m for c, m in zip(columns, means, strict=True))] for i in range(len(frame))
    ]
    return mp.matrix(rows), means


def posterior(frame, response, names, n0):
    """The mean, the covariance and the sum of squares S."""
    (x, _), y = _centred(frame, names), mp.matrix([float(v) for v in frame[response]])
    n, gram = len(frame), x.T * x
    fit = mp.lu_solve(gram, x.T * y)
    rss = mp.norm(y - x * fit) ** 2
    if n0 is None:
        return fit, rss / (n - x.cols - 2) * gram**-1, rss
    n0, prior = mp.mpf(n0), mp.matrix([mp.fsum(y) / n] + [0] * len(names))
    squares = rss + n0 / (1 + n0) * ((fit - prior).T * gram * (fit - prior))[0]
    return (fit + n0 * prior) / (1 + n0), squares / ((n - 2) * (1 + n0)) * gram**-1, squares


def regression_losses(frame, response, full, reduced, loss, n0=None, at=None):
    (mean1, cov1, _), (mean0, cov0, _) = (
        posterior(frame, response, m, n0) for m in (full, reduced)
    )
    pad = mp.matrix([[int(a == b) for b in ["1", *reduced]] for a in ["1", *full]])
    distance, (x, means) = pad * mean0 - mean1, _centred(frame, full)
    if loss == "prediction":
        return mp.det(cov0) + mp.norm(distance) ** 2, mp.det(cov1)
    if loss == "control":
        point = mp.matrix([1, *(at[name] - m for name, m in zip(full, means, strict=True))])
        weight = point * point.T
    else:
        weight = mp.eye(x.cols) if loss == "difference" else x.T * x / len(frame)

    def trace(covariance):
        product = weight * covariance
        return mp.fsum(product[i, i] for i in range(x.cols))

    return trace(pad * cov0 * pad.T) + (distance.T * weight * distance)[0], trace(cov1)


def bayes_factor(frame, response, full, reduced, n0):
    ratio = posterior(frame, response, full, n0)[2] / posterior(frame, response, reduced, n0)[2]
    occam = (1 + 1 / mp.mpf(n0)) ** (mp.mpf(len(full) - len(reduced)) / 2)
    return occam * ratio ** (mp.mpf(len(frame)) / 2)


def table_losses(counts, alpha):
    """(24) plus (25), and (22)."""
    n = sum(int(count) for row in counts for count in row)
    cells = [[int(count) + mp.mpf(alpha) for count in row] for row in counts]
    rows, columns = [sum(row) for row in cells], [sum(c) for c in zip(*cells, strict=True)]
    total = sum(rows)

    def estimation(weights):
        gaps = (mp.digamma(a + 1) - mp.digamma(total + 1) - mp.log(a / total) for a in weights)
        return n * mp.fsum(a / total * gap for a, gap in zip(weights, gaps, strict=True))

    selection = n * mp.fsum(
        r * c / total**2 * mp.log(r * c / total / cells[i][j])
        for i, r in enumerate(rows)
        for j, c in enumerate(columns)
    )
    full = estimation([cell for row in cells for cell in row])
    return estimation(rows) + estimation(columns) + selection, full

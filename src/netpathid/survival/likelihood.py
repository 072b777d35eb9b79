"""Cox's partial likelihood with Efron's ties, for many models at once.

statsmodels' `PHReg` takes 0.1 s or more for a model and a second to import, and a study has thousands of
models. It also never shortens a step, and does not tell which coefficients are unbounded.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from netpathid.model.arrays import Floats

_SETTLED = 1e-10
"""A fit is done when a step adds less than this share to the log-likelihood."""
_MOST_STEPS = 60


class Fits(NamedTuple):
    """A row for each model. A coefficient whose `next_step` is not small is on its way to infinity."""

    coefficients: Floats
    log_likelihood: Floats
    covariance: Floats
    next_step: Floats


class Likelihood:
    """Takes designs as models by terms by patients, with the patients in its `order`.

    That is from last to first, so that risk sets are running sums, without those who are never at risk.
    """

    def __init__(self, time: Floats, event: Floats) -> None:
        order = np.lexsort((event, -time))
        self.order = order[time[order] >= time[event == 1].min()]
        backwards = -time[self.order]
        self.events = np.flatnonzero(event[self.order])
        # For each event: where its risk set ends, where its tied events start, and Efron's share of them.
        end = np.searchsorted(backwards, backwards[self.events], side="right")
        start = self.events[np.searchsorted(backwards[self.events], backwards[self.events])]
        share = (self.events - start) / (end - start)
        patients = np.arange(len(self.order))
        self._sums = [
            (stop, weight, np.searchsorted(stop, patients, side="right"))
            for stop, weight in ((end, 1 - share), (start, share))
        ]

    def at(self, design: Floats, coefficients: Floats) -> tuple[Floats, Floats, Floats]:
        """Each model's log-likelihood, Schoenfeld residuals and information."""
        linear = (coefficients[:, None] @ design)[:, 0]
        linear -= linear.max(axis=1, keepdims=True)
        hazards = np.exp(linear)
        weighted, total = hazards[:, None] * design, self._at_risk(hazards)
        means = self._at_risk(weighted) / total[:, None]
        exposure = np.add(
            *(_running(weight[::-1] / total[:, ::-1])[:, ::-1][:, first] for _, weight, first in self._sums)
        )
        information = (weighted * exposure[:, None]) @ design.mT - means @ means.mT
        return (
            (linear[:, self.events] - np.log(total)).sum(axis=1),
            design.take(self.events, axis=-1) - means,
            information,
        )

    def maximise(self, design: Floats, start: Floats) -> Fits:
        """Newton's method, with the step halved for a model whose last step did not help."""
        count, size = start.shape
        fits = Fits(
            start.copy(), np.full(count, -np.inf), np.zeros((count, size, size)), np.zeros((count, size))
        )
        length, active = np.ones((count, 1)), np.arange(count)
        with np.errstate(all="ignore"):
            for _ in range(_MOST_STEPS):
                trial = fits.coefficients[active] + length[active] * fits.next_step[active]
                reached, residuals, information = self.at(design[active], trial)
                gain = reached - fits.log_likelihood[active]
                helps = (gain >= -_SETTLED) & (reached <= 0) & np.isfinite(information).all(axis=(1, 2))
                # The floor keeps a direction in which the likelihood has gone flat from upsetting the others.
                values, axes = np.linalg.eigh(information[helps])
                covariance = axes / np.maximum(values, 1e-10)[:, None] @ axes.mT
                step = (covariance @ residuals[helps].sum(axis=2, keepdims=True))[..., 0]
                for part, new in zip(fits, (trial[helps], reached[helps], covariance, step), strict=True):
                    part[active[helps]] = new
                length[active] = np.where(helps[:, None], 1, length[active] / 2)
                if not len(active := active[~helps | (gain >= _SETTLED * (1 + np.abs(reached)))]):
                    break
        return fits

    def _at_risk(self, terms: Floats) -> Floats:
        sums = _running(terms)
        return np.add(*(weight * sums.take(stop, axis=-1) for stop, weight, _ in self._sums))


def _running(terms: Floats) -> Floats:
    """The sums of the first 0, 1, 2 ... terms."""
    sums = np.zeros((*terms.shape[:-1], terms.shape[-1] + 1))
    np.cumsum(terms, axis=-1, out=sums[..., 1:])
    return sums

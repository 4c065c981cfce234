"""Limbs enclose the exact result, which these tests compute with Python's integers."""

import operator
import random
from fractions import Fraction

import numpy as np
import pytest
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

from schubert_verify.kernel import orthonormal, whitening
from schubert_verify.kernel.arithmetic import weighted_outer
from schubert_verify.kernel.balls import enclose, precision, real_parts
from schubert_verify.kernel.digits import WIDTH
from schubert_verify.kernel.limbs import MOST_BITS, Limbs, joined
from schubert_verify.kernel.subspaces import Block, Subspaces

LARGEST_DIGIT = 2 ** (WIDTH - 1)

seeds, parts, precisions = st.integers(0, 2**32), st.sampled_from([1, 2]), st.integers(64, 800)
lengths = st.sampled_from([1, 19, 20, 21, 53, 54, MOST_BITS]) | st.integers(1, 400)


def drawn(rng, bits, *shape):
    """Integers of at most so many bits. Some are short, and some carry through every digit."""

    def one():
        whole = rng.getrandbits(bits)
        return rng.choice([-1, 1]) * rng.choice([whole, whole, 2**bits - 1, whole >> bits // 2, 0])

    return np.array([one() for _ in range(np.prod(shape))], dtype=object).reshape(shape)


def times(a, b, multiply=operator.mul):
    """The exact product of arrays whose last axis holds their one or two parts."""
    if a.shape[-1] == 1:
        return multiply(a[..., 0], b[..., 0])[..., None]
    (x, y), (u, v) = np.moveaxis(a, -1, 0), np.moveaxis(b, -1, 0)
    return np.stack([multiply(x, u) - multiply(y, v), multiply(x, v) + multiply(y, u)], axis=-1)


def conjugate(a):
    return a * np.array([1, -1][: a.shape[-1]], dtype=object)


def fraction(exact_ball):
    mantissa, exponent = exact_ball.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def midpoints(limbs):
    """Read from the digits, which must be whole and short."""
    digits = np.stack([limbs.digits.real, limbs.digits.imag][: 1 + (limbs.dtype == complex)], -1)
    assert (digits == np.rint(digits)).all()
    assert abs(digits).max() <= LARGEST_DIGIT
    total = 0
    for digit in digits.astype(np.int64).astype(object):
        total = (total << WIDTH) + digit
    return total * Fraction(2) ** (WIDTH * (limbs.top + 1 - len(digits)))


def assert_encloses(limbs, truth):
    middle = midpoints(limbs)
    assert middle.shape == truth.shape
    with precision(64):
        radius, bound = fraction(limbs.radius.upper()), fraction(limbs.bound.upper())
    assert ((middle - truth) ** 2).sum(axis=-1).max() <= radius**2
    assert (middle**2).sum(axis=-1).max() <= bound**2


def assert_balls_hold(balls, truth):
    for ball, value in zip(real_parts(balls).flat, truth.flat, strict=True):
        assert abs(fraction(ball.mid()) - value) <= fraction(ball.rad())


def blurred(rng, integers):
    """Limbs whose radius just reaches the integers."""
    offset = rng.choice([0, 0, 1, 2**30]) * (abs(integers).max() < 2 ** (MOST_BITS - 1))
    moved = integers.copy()
    moved[..., 0] += rng.choice([-1, 1]) * offset
    return Limbs.of_integers(moved).widened(arb(offset))


@settings(max_examples=3 * settings().max_examples)
@given(seeds, parts, precisions, lengths, lengths)
def test_each_operation_encloses_the_exact_result(seed, parts, bits, length, other_length):
    rng = random.Random(seed)
    a, b = drawn(rng, length, 3, 3, parts), drawn(rng, other_length, 3, 3, parts)
    with precision(bits):
        x, y = blurred(rng, a), blurred(rng, b)
        assert_encloses(x + y, a + b)
        assert_encloses(x - y, a - b)
        assert_encloses(x.conj().T @ y, times(conjugate(a).swapaxes(0, 1), b, np.dot))
        assert_encloses(x.halved().real, a[..., :1] * Fraction(1, 2))
        assert_encloses(joined([x, y], axis=1), np.concatenate([a, b], axis=1))
        assert_balls_hold((x @ y).balls(), times(a, b, np.dot))


def each(a, b):
    return (a[:, :, None] * b[None]).sum(axis=1)


@settings(max_examples=3 * settings().max_examples)
@given(seeds, parts, st.integers(1, 800), lengths, lengths, st.tuples(*[st.integers(1, 5)] * 4))
def test_each_product_of_a_batch_is_enclosed(seed, parts, bits, length, other_length, sizes):
    """The sizes lie on both sides of the switch to BLAS."""
    rng, (p, q, s, n) = random.Random(seed), sizes
    a, b = drawn(rng, length, p, q, n, parts), drawn(rng, other_length, q, s, n, parts)
    with precision(max(bits, 64)):
        x, y = blurred(rng, a), blurred(rng, b)
        assert_encloses(x.each_times(y, bits), times(a, b, each))
        assert_encloses(x.gram(), times(a, conjugate(a).swapaxes(0, 1), each))
        assert_encloses(x.shifted(-2), a * Fraction(1, 2 ** (2 * WIDTH)))


def test_a_product_of_two_wide_balls_reaches_the_product_of_their_edges():
    with precision(64):
        x = Limbs.of_floats(np.zeros((1, 1)), 0).mid().widened(arb(1000))
        assert_encloses(x @ x, np.array([[[1000**2]]]))


@given(seeds, parts, precisions, st.integers(30, 800))
def test_what_is_left_after_cancellation_is_enclosed(seed, parts, bits, length):
    rng = random.Random(seed)
    a, b = drawn(rng, length, 2, 2, parts), drawn(rng, length, 2, 2, parts)
    left, right = np.concatenate([a, a], axis=1), np.concatenate([b, drawn(rng, 3, *b.shape) - b])
    truth = times(left, right, np.dot)
    with precision(bits):
        x, y = Limbs.of_integers(left), Limbs.of_integers(right)
        assert_encloses(x @ y, truth)
        assert_encloses(x @ y - x @ y, truth * 0)
        in_full = x.times(y, 2 * length + 4 * WIDTH)
        assert_encloses(in_full, truth)
        assert in_full.radius < in_full.bound * arb((1, 2 * WIDTH - bits))


@pytest.mark.parametrize("parts", [1, 2])
@pytest.mark.parametrize(
    ("terms", "digits"), [(2**13, 1), (2**13 + 1, 1), (2**15 + 9, 1), (9001, 4)]
)
def test_the_largest_sums_of_the_largest_digits_are_exact(parts, terms, digits):
    """The digits are odd, so a sum past 2⁵³ would be rounded."""
    entry = sum((LARGEST_DIGIT - 1) << WIDTH * place for place in range(digits))
    column = np.full((terms, 1, parts), entry, dtype=object)
    truth = np.array([[[terms * parts * entry**2, 0][:parts]]], dtype=object)
    with precision(400):
        x = Limbs.of_integers(column)
        for total in x.conj().T @ x, x[..., None].adjoints().gram()[..., 0]:
            assert (midpoints(total) == truth).all()


@given(seeds, parts, precisions, lengths)
def test_a_product_keeps_about_the_precision(seed, parts, bits, length):
    """Or else a huge radius would pass every other test."""
    with precision(bits):
        x = Limbs.of_integers(drawn(random.Random(seed), length, 3, 3, parts))
        assert (x @ x).radius < x.bound**2 * arb((1, WIDTH + 10 - bits))


@given(seeds, parts, st.integers(64, 3000), st.integers(1, 2000), st.integers(-3000, 3000))
def test_balls_become_limbs_that_hold_them(seed, parts, bits, length, exponent):
    integers = drawn(random.Random(seed), length, 2, 2, parts)
    with precision(bits):
        limbs = Limbs.of_balls(enclose(integers) / 3 * arb((1, exponent)))
    assert_encloses(limbs, integers * Fraction(2) ** exponent / 3)


@given(seeds, parts, lengths)
def test_floats_from_limbs_are_right_to_the_last_bit_but_one(seed, parts, length):
    integers = drawn(random.Random(seed), length, 20, parts)
    floats = Limbs.of_integers(integers).approx().view(float)
    for found, value in zip(floats.tolist(), integers.flat, strict=True):
        assert abs(int(found) - value) * 2**52 <= abs(value)


@pytest.mark.parametrize("bits", [100, 2000])
@pytest.mark.parametrize("length", [5, 99, 101, 1100])
def test_a_weighted_sum_is_enclosed_with_weights_of_any_length(bits, length):
    rng = random.Random(0)
    vectors, weights = drawn(rng, 70, 2, 1, 9, 2), abs(drawn(rng, length, 9)) + 1
    left, right = vectors[:, 0] * weights[:, None], conjugate(vectors[:, 0]).swapaxes(0, 1)
    with precision(bits):
        limbs = Limbs.of_integers(vectors)
        assert_balls_hold(weighted_outer(limbs, limbs, weights), times(left, right, np.dot))


def _rotation(r):
    """A rational orthogonal matrix, times its denominator: the reflection along (1, …, 1)."""
    return np.eye(r, dtype=object) * r - 2


@pytest.mark.parametrize("r", [1, 3, 40])
@pytest.mark.parametrize("bits", [64, 100, 333, 800])
@pytest.mark.parametrize("log2_error", [-35, -45, -60])
def test_a_poor_mix_still_gives_an_enclosure(monkeypatch, r, bits, log2_error):
    """The mix is off in every entry, but symmetric, so the polar factor is the rotation."""
    mix = (np.eye(r) + 2.0**log2_error)[..., None] / r
    monkeypatch.setattr(orthonormal, "_approx_mix", lambda _: Limbs.of_floats(mix, 4).mid())
    with precision(bits):
        bases = whitening.orthonormalise(Limbs.of_integers(_rotation(r)[..., None, None]))
    assert bases.radius < 2.0 ** (45 - bits)
    assert_encloses(bases, _rotation(r)[..., None, None] * Fraction(1, r))


def test_a_wrong_mix_proves_nothing(monkeypatch):
    """Nothing trusts it, and this one leaves the vector its length of 5."""
    one = Limbs.of_floats(np.ones((1, 1, 1)), 5).mid()
    monkeypatch.setattr(orthonormal, "_approx_mix", lambda _: one)
    with precision(64):
        vector = Limbs.of_integers(np.array([3, 4], object).reshape(2, 1, 1, 1))
        assert not whitening.orthonormalise(vector).radius < 1e9


@pytest.mark.parametrize("second", [[0, 0, 0], [2, 4, 6], [3**99, 2 * 3**99, 3**100]])
def test_dependent_vectors_get_no_basis(second):
    with precision(400):
        vectors = Limbs.of_integers(np.array([[1, 2, 3], second], object).T[..., None, None])
        assert not whitening.orthonormalise(vectors).radius < 1e9


@given(seeds, parts, st.integers(1, 3), st.integers(60, 200), st.integers(0, 80))
def test_whitening_in_limbs_agrees_with_sharper_balls(seed, parts, r, accuracy, crowding):
    """The vectors of each basis are nearly parallel, and so are the rows of the frame."""
    rng, m, n = np.random.default_rng(seed), 4, 5

    def crowded(*shape):
        shared = rng.integers(-99, 100, (*shape[:-3], 1, *shape[-2:])).astype(object)
        return (shared << crowding) + rng.integers(-999, 1000, shape).astype(object)

    weights = rng.integers(1, 9, n).astype(object)
    subspaces = Subspaces((Block(np.arange(n), crowded(n, r, m, parts), weights),))
    frame = crowded(m, m, parts)
    sharp = whitening.whiten(subspaces, frame, 1500).mean_projector
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(whitening, "_limbs_pay", lambda _, bits: bits < MOST_BITS)
        seen = whitening.whiten(subspaces, frame, accuracy, "balls")
    assert isinstance(seen.blocks[0].bases, Limbs)
    for ball, inner in zip(seen.mean_projector.flat, sharp.flat, strict=True):
        assert ball.contains(inner.mid())
        assert ball.rad() < 2.0 ** (5 - accuracy)

"""Resource limits, shared with the library. docs/limits.md explains each."""

from schubert_verify.kernel.stops import afford

NUMBER_LENGTH = 100_000  # characters in one number
EXPONENT = 50_000  # size of a decimal exponent
CERTIFICATE_BYTES = 2**28
NESTING = 8

ENTRIES = 10_000_000  # real numbers in one exact sample
DIMENSION = {"real": 1000, "complex": 500}  # m in the proof of an estimate
MOST_DIMENSION = 2000  # m in any sample
UNKNOWNS = 6400  # rows of the Hessian's matrix, or of one Gram matrix that stands in for it
PRECISION = 2**18  # bits
WORK = 10**11  # estimated products of machine words in one step of a check
MEMORY = 2**30  # estimated bytes in one step of a check

Shape = tuple[int, ...]


def afford_work(what: str, products: int, bits: int, other_bits: int) -> None:
    """Stop before so many products of numbers of these lengths, if they would take too long."""
    short, long = sorted((1 + bits // 64, 1 + other_bits // 64))
    afford(products * (16 + long * short**0.6), WORK, f"the work for {what}")


def afford_memory(what: str, numbers: int, bits: int) -> None:
    afford(numbers * (128 + bits // 8), MEMORY, f"the memory for {what}")


def afford_product(what: str, shape: Shape, bits: int, other_bits: int, times: int = 1) -> None:
    """For a×b by b×c matrices. Unless one is thin, FLINT may pad both to the longest result."""
    a, b, c = shape
    afford_work(what, times * a * b * c, bits, other_bits)
    afford_memory(what, a * c + (a * b + b * c) * (min(shape) > 4), 2 * (bits + other_bits))


def afford_ball_products(what: str, count: int, order: int, bits: int) -> None:
    """For products of square matrices of balls, which are four times as fast if they are short."""
    afford_work(what, count * order**3 // (4 if bits < 4096 else 1), bits, bits)


def afford_frame(m: int, parts: int, bits: int, matrices: int = 0) -> None:
    """For the m × m balls in the proof of an estimate, with so many maps or soft directions."""
    afford_ball_products("the frame", 8 + 2 * matrices, m * parts, bits)
    afford_memory("the frame", 4 * m * m * parts, bits)


def afford_gcds(what: str, times: int, bits: int) -> None:
    """For greatest common divisors of numbers of at most this length."""
    afford_work(what, 8 * times, bits, bits)


def afford_elimination(what: str, shape: Shape, bits: int, times: int = 1) -> None:
    """For a rank or an echelon form, whose steps multiply minors."""
    short, long = sorted(shape)
    afford_work(what, times * short**2 * long // 2, (short - 1) * bits, (short - 1) * bits)
    afford_memory(what, 4 * short * long, short * bits)

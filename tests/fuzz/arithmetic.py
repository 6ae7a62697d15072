"""The oracle's integer operations, on Python's unbounded integers."""

from syntax import WIDTHS

# For each kind, what to add before masking and take away after it.
RANGES = {kind: ((kind[0] == "i") << bits - 1, (1 << bits) - 1) for kind, bits in WIDTHS.items()}


def wrap(kind: str, value: int) -> int:
    bias, mask = RANGES[kind]
    return (value + bias & mask) - bias


def rounded(value: int, digits: int) -> int:
    """The nearest number of so many binary digits, with ties to even."""
    unit = 1 << max(abs(value).bit_length() - digits, 0)
    kept, rest = divmod(value, unit)
    return (kept + (2 * rest > unit or (2 * rest == unit and kept % 2))) * unit


def truncated(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def rotate(kind: str, a: int, b: int) -> int:
    bits = WIDTHS[kind]
    a %= 1 << bits
    return a << b % bits | a >> -b % bits


def count_bits(_kind: str, a: int, b: int) -> int:
    low = a % 2**32
    return (a % 2**64).bit_count() + (64 - (b % 2**64).bit_length()) * (low & -low).bit_length()


def reverse(kind: str, a: int, b: int) -> int:
    mirrored = int(f"{a % 2**64:064b}"[::-1], 2)
    return mirrored >> -WIDTHS[kind] % 64 ^ int.from_bytes((b % 2**32).to_bytes(4, "big"), "little")


def checked(kind: str, exact: int, otherwise: int) -> int:
    return exact if wrap(kind, exact) == exact else otherwise


OPERATIONS = {
    "add": lambda kind, a, b: a + b,
    "subtract": lambda kind, a, b: a - b,
    "multiply": lambda kind, a, b: a * b,
    "both": lambda kind, a, b: a & b,
    "either": lambda kind, a, b: a | b,
    "differ": lambda kind, a, b: a ^ b,
    "left": lambda kind, a, b: a << b % WIDTHS[kind],
    "right": lambda kind, a, b: a >> b % WIDTHS[kind],
    "least": lambda kind, a, b: min(a, b),
    "order": lambda kind, a, b: (a > b) - (a < b),
    "distance": lambda kind, a, b: abs(a - b),
    "rotate": rotate,
    "quotient": lambda kind, a, b: a if b in (0, wrap(kind, -1)) else truncated(a, b),
    "modulo": lambda kind, a, b: b if b in (0, wrap(kind, -1)) else a - b * truncated(a, b),
    "high_product": lambda kind, a, b: a * b >> WIDTHS[kind] % 128,
    "checked_sum": lambda kind, a, b: checked(kind, a + b, a ^ b),
    "checked_difference": lambda kind, a, b: checked(kind, a - b, a ^ b),
    "checked_product": lambda kind, a, b: checked(kind, a * b, a ^ b),
    "count_bits": count_bits,
    "reverse": reverse,
    "through_float": lambda kind, a, b: rounded(a >> 1, 24),
    "through_double": lambda kind, a, b: rounded(rounded(a >> 3, 53) + rounded(b >> 3, 53), 53),
}
ATOMICS = {
    "Add": lambda old, value: old + value,
    "Exch": lambda old, value: value,
    "Min": min,
    "Max": max,
    "And": lambda old, value: old & value,
    "Or": lambda old, value: old | value,
    "Xor": lambda old, value: old ^ value,
    "CAS": lambda old, value: old if old & 1 else value,
}


def scramble(seed: int) -> int:
    seed = seed * 0x9E3779B1 % 2**32
    return seed ^ seed >> 15


def initial(kind: str, seed: int, words: int) -> int:
    rest = initial(kind, seed + 77, words - 1) if words > 1 else 0
    return wrap(kind, scramble(seed) << 32 * (words - 1) | rest)


def fold(kind: str, value: int) -> int:
    weights = [1, 3, 5, 15][: (WIDTHS[kind] + 31) // 32]
    return sum(weight * (value >> 32 * word) for word, weight in enumerate(weights)) % 2**32

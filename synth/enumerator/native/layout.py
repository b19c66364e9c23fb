"""How values, terms and jobs lie in memory. Python and compiled code both follow it.

Everything is a 64-bit word, and addresses count words. Values describe themselves, so one function
serves every instance of a polymorphic primitive. From the lowest word to the highest:

    FAILED < characters < Int, Bool and Ordering < sequences < doubles < closures

Lists, strings, tuples and constructors (a tag, then the fields) are all sequences. A sequence is
its length and its address, so a slice copies nothing.
"""

from __future__ import annotations

from primitives.values import INT_LIMIT
from synth.enumerator.native.structs import Array, Struct, inline

FAILED = -(2**63)
CHARACTER = FAILED + 2**32  # plus the code point
REFERENCE = INT_LIMIT
ADDRESS_BITS = 45
ADDRESS_MASK = (1 << ADDRESS_BITS) - 1
LONGEST = 2**17 - 3  # the two lengths above this one mark doubles and closures
WEIGHT_PER_LENGTH = 16  # nested lists may hold this many times the longest list, in all
DEEPEST = 1000  # sequences inside sequences; what walks a value recurses
DOUBLE = REFERENCE + ((LONGEST + 1) << ADDRESS_BITS)
CLOSURE = REFERENCE + ((LONGEST + 2) << ADDRESS_BITS)
CHARACTER_CLASSES = ("isspace", "isalpha", "isalnum", "isdigit", "islower", "isupper")  # by bit

PRIMITIVE, VARIABLE, CONSTANT, DEFINED = range(4)  # the kinds of operation
MAX_ARITY = 15
ANY_SORT, ARGUMENT_SORT = 0, 1  # `sorts` defines the others

COUNT_BITS = 6  # the lowest bits of a fingerprint count the inputs on which the term is defined
CALL_CACHE_SLOTS = 2**11  # it fits the fastest memory, and a larger one hits hardly more often
WALK_CACHE_SLOTS = 2**9
PYTHON_CACHE_SLOTS = 2**17
STACK_WORDS = 2**15
PYTHON_RESULT_WORDS = 2**22
_CACHE_LINE = 8


class Opcode(Struct):
    """What a node does with its children."""

    kind: int
    payload: int
    """By kind: machine code, or 0 to ask Python; a variable's index; a value; a body's node."""
    arity: int
    lazy: int
    """A bit for each child that may fail without failing the call."""
    binders: int
    """Four bits for each child: the number of lambdas around it."""
    serial: int
    """Its key in the cache of Python's results, or 0 if they are not to be cached."""
    associative: int
    may_nest: int
    """0 if its result is known to be a list of numbers or characters."""
    sort: int
    """A variable's. Its index counts only the binders of this sort."""
    binder_bits: int
    """The set of `binder_sorts`."""
    item_lists: int
    """A bit for each child that is a list whose items it can only hand to its lambdas."""
    item_bits: int
    """The set of the sorts of those items."""
    binder_sorts: Array[int] = inline()


class Node(Struct):
    """A term: an operation applied to children."""

    opcode: Opcode
    values: Array[int]
    """Its cached value on test input k is `values[k * step]`. It is 0 if none is cached."""
    step: int
    free: int
    """The set of the sorts of the variables that it may mention."""
    children: Array[Node] = inline()


class Binding(Struct):
    """An environment is a linked list of these, innermost first."""

    value: int
    rest: Binding
    sort: int


class Closure(Struct):
    body: Node
    environment: Binding
    stale: int
    """The set of the sorts whose variables do not have their test values here."""
    sorts: Array[int]
    """Of its parameters."""


class Choice(Struct):
    """The rows from which one child of a candidate is chosen."""

    nodes: int
    rows: int
    width: int
    values: Array[int]
    """Their cached values, input by input; 0 if there are none."""
    free: int


class Span(Struct):
    """The candidates from `start` to `end` apply one operation. The last child changes fastest."""

    start: int
    end: int
    opcode: Opcode
    is_computed: int
    """Whether Python has worked out their values."""
    choices: Array[Choice] = inline()


class Job(Struct):
    """A kernel to run on each index below `count`. Threads take `stride` indices at a time."""

    kernel: int
    count: int
    stride: int
    evaluator: int
    """The code of `evaluate`, for primitives to call."""
    callback: int
    """The code that asks Python to run a primitive."""
    stop: int
    max_length: int
    environments: Array[Binding]
    """One for each test input."""
    columns: int
    """The number of test inputs."""
    stale: int
    """-1 if these are not the inputs for which values were cached, and else 0."""
    nodes: int
    width: int
    """Words from one of the `nodes` to the next."""
    _before: Array[int] = inline(_CACHE_LINE)  # all threads write the counters
    next: int
    threads: int
    """How many have joined in."""
    heap: int
    """The first free word, in a CacheJob."""
    _after: Array[int] = inline(_CACHE_LINE)


class TableJob(Job):
    """Looks up `length` words in a hash table of `mask` + 1 slots, and counts those `found` new."""

    table: Array[int]
    mask: int
    keys: Array[int]
    length: int
    firsts: Array[int]
    found: int


class FingerprintJob(TableJob):
    spans: int
    span_count: int
    first: int
    """The number, within its level, of the first of the `candidates`."""
    candidates: int
    free: int
    computed: Array[int]
    """The candidates' values, input by input, in the spans for which Python has them."""
    sums: Array[int]
    """For each of `shares` threads, its part of each candidate's fingerprint."""
    shares: int


class CacheJob(Job):
    rows: int
    mask: int
    values: Array[int]
    heap_end: int


class ScanJob(Job):
    chosen: Array[int]
    """The test inputs to run on; `columns` counts these."""
    relation: Node
    """Of a node's value and the wanted one; or 0, for the value's hash."""
    wanted: Array[int]
    all_must_hold: int
    exact: int
    """Whether hashes tell 0.0 from -0.0."""
    results: Array[int]


class Machine(Struct):
    """One thread's registers and memory."""

    top: int
    """The first free word of `scratch`."""
    limit: int
    """How far `top` may go for the present value."""
    frame: int
    """The first free word of `stack`."""
    fuel: int
    """Steps left for the present value."""
    column: int
    max_length: int
    evaluator: int
    job: Job
    thread: int
    """Its number among those that work on the job."""
    deferred: int
    """Set by a primitive that leaves the present call to Python."""
    asked: int
    """The opcode that Python is to run. Python clears it once it has given its `reply`."""
    reply: int
    results_top: Array[int] = inline(1)
    """The first free word of `python_results`."""
    operands: Array[int] = inline(MAX_ARITY + 4)
    candidate: Array[int] = inline(Node.SIZE + MAX_ARITY)
    """The node that is being tried."""
    stack: Array[int] = inline(STACK_WORDS + 2**10)  # a frame may start just within STACK_WORDS
    salt: int
    """Keeps earlier tasks' entries in the call cache from matching."""
    call_cache: Array[int] = inline(2 * CALL_CACHE_SLOTS)
    digests: Array[int] = inline(2 * WALK_CACHE_SLOTS)
    weights: Array[int] = inline(2 * WALK_CACHE_SLOTS)
    """Like `digests`: words that were met in this job and lie outside the machine, with results."""
    python_cache: Array[int] = inline(2 * PYTHON_CACHE_SLOTS)
    python_results: Array[int] = inline(PYTHON_RESULT_WORDS)
    scratch: Array[int] = inline(2**25)

"""How values, programs and the machine lie in memory. Python and the kernels both follow it.

Everything is a 64-bit word, and addresses count words. Values describe themselves, so one kernel
serves every instance of a polymorphic primitive. From the lowest word to the highest:

    FAILED < characters < Int, Bool and Ordering < sequences < doubles < closures

Lists, strings, tuples and constructors (a tag, then the field) are all sequences. A sequence is
its length and its address, so a slice copies nothing.
"""

from primitives.values import INT_LIMIT

FAILED = -(2**63)
INTERRUPTED = FAILED + 1  # what a call into Python leaves behind unless it finishes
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

# An operation: what a node does with its children.
KIND, ARITY, BINDERS, LAZY, PAYLOAD, SERIAL, ASSOCIATIVE = range(7)
SORT, BINDER_BITS, BINDER_SORTS = range(7, 10)
# KIND, and the PAYLOAD that goes with it: machine code, or 0 for Python; a variable's index; a
# value; the node of a body that binds the children.
PRIMITIVE, VARIABLE, CONSTANT, DEFINED = range(4)
# BINDERS has four bits for each child: the lambdas around it. LAZY has one: it may fail.
# SERIAL names it in the memo of calls into Python, for good; with 0 nothing is remembered.
MAX_ARITY = 15

# A variable's index counts only the binders of its SORT, which as a rule stands for its type. So
# its node means the same under any number of other binders. The sorts of an operation's own
# binders end its record. Each sort has a bit, which it may share with others.
ANY_SORT, ARGUMENT_SORT = 0, 1

# A node. VALUES is the address of its value on the first test input, or 0, and STEP leads to
# the next. FREE has the bits of the sorts that it may mention.
OPERATION, VALUES, STEP, FREE, CHILDREN = range(5)

# A closure. STALE has the bits of the sorts whose variables do not have their test values.
BODY, ENVIRONMENT, STALE, SORTS = range(4)
CLOSURE_SIZE = 4

# An environment is a linked list of cells, innermost first.
CELL_VALUE, CELL_REST, CELL_SORT = range(3)
CELL_SIZE = 3

# A machine: one thread's registers, followed by its stack, crib, memo and scratch space.
TOP, LIMIT, STACK, FUEL, COLUMN, MAX_LENGTH, EVALUATE, JOB, KEPT = range(9)
DEFERRED, ASKED = 9, 10  # machine code leaves this call to Python; the operation that Python runs
SEAT = 11  # its place among the machines that drive its job
OPERANDS = 12
STACK_START = OPERANDS + MAX_ARITY + 5
# Calls fail beyond STACK_END. Each takes some of this stack, which so bounds the processor's too.
STACK_END = STACK_START + 2**15
CRIB_START = STACK_END + 2**10
CRIB_SLOTS = 2**15
MEMO_START = CRIB_START + 2 * CRIB_SLOTS
MEMO_SLOTS = 2**17
KEPT_START = MEMO_START + 2 * MEMO_SLOTS
SCRATCH_START = KEPT_START + 2**22
MACHINE_SIZE = SCRATCH_START + 2**25

# A job: a kernel to run for each index below COUNT, by as many machines as will.
KERNEL, COUNT, LENGTH_LIMIT, ENVIRONMENTS, COLUMNS, NODES, WIDTH, OUT = range(8)
BLOCKS, BLOCK_COUNT, FIRST, MENTIONS, SALT = 8, 9, 11, 17, 18  # for `spell` and `fingerprint`
TABLE, TABLE_MASK, CANDIDATES = 8, 9, 10  # for `admit`
HEAP_END = 8  # for `remember`
FUNCTION, WANTED, CHOSEN, ALL_MUST_HOLD = 8, 9, 10, 11  # for `scan`
STOP, EVALUATOR, CALLBACK, STRIDE = range(12, 16)
NEW_INPUTS = 16  # -1 if the environments are not those that values were remembered for
EXACT = 19  # for `scan`: whether digests tell 0.0 from -0.0
NEXT, HEAP, SEATS = 27, 28, 29  # the counters have a cache line of their own
JOB_SIZE = 38

# A block of candidates: an operation, and for each child the rows to choose from.
BLOCK_START, BLOCK_END, BLOCK_OPERATION, BLOCK_CHILDREN = range(4)
# A choice. Its VALUES are UNREAD if the kernels have no use for its rows' test values, and else
# their address, or 0 if they are not remembered.
CHOICE_NODES, CHOICE_ROWS, CHOICE_WIDTH, CHOICE_VALUES = range(4)
CHOICE_SIZE = 4
UNREAD = -1

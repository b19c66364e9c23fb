"""What each step of a rule adds to its description length. The shortest rule is the answer.

One unit is about the surprise of one ordinary choice, and the usual cut of a text costs about two.
Differences of a tenth or less only break ties, in favour of what people mean more often. All were
tuned together on the tasks of `benchmarks/fill_tasks`, so run those after changing one.
"""

from typing import Final


class Format:
    """Putting pieces side by side."""

    JOIN: Final = 0.4
    SPLIT_WORD: Final = 0.8
    """Pieces seldom meet in the middle of a word or a number."""
    WHOLE_CELL: Final = 1
    STRIP: Final = -0.6
    """Stray spaces are slips, so to drop them is likelier than to keep them."""
    GAP: Final = 2
    """A piece that is empty on some rows is a case in disguise."""
    CONSTANT_RESULT: Final = 3
    DATE_AS_TEXT: Final = 1.5
    """It would not follow another spelling, or a rounding past midnight."""
    STRANDED_DATE: Final = 4
    """Beside a clock that was shifted, it would stay behind at midnight."""
    BY_LUCK: Final = 5
    """A piece that costs this much more than its length in characters fits by luck."""


class Fixed:
    """Constant text. Marks are cheap, and words that the rows also hold are more likely copied."""

    CHARACTER: Final = 0.1
    WORD: Final = 0.5
    LETTER: Final = 0.7
    ZERO: Final = 0.2
    LETTERS_CHARGED: Final = 5
    SHORT_COPY: Final = 2.0
    LONG_COPY: Final = 3.5
    NUMBER: Final = 3
    """Over the square of the number of rows: with few, it may well be computed."""


class Label:
    """Fixed text that is chosen by a row's category."""

    CHOICE: Final = 2.5
    FORM: Final = 0.5
    CELL: Final = 1
    TOKEN: Final = 2


class Loop:
    EACH: Final = 3.5
    FIXED_COUNT: Final = 2.5
    """If every typed row has as many items, they may well be fields."""
    LEAST_RULE: Final = 2


class Doubt:
    """What unfilled rows say against a piece: a price for any one of them, and one for all."""

    UNDEFINED: Final = (1.2, 3)
    """One failure is evidence enough to pick another piece that is nearly as short."""
    OTHER_NEIGHBOURS: Final = (0.3, 1.5)
    OTHER_SHAPE: Final = (0.25, 1.5)
    OTHER_WIDTH: Final = (0, 1.5)
    WHOLE_UNDEFINED: Final = 0.3
    WHOLE_MISSHAPEN: Final = 0.4
    """The pieces have paid already, so the whole rule pays only these shares again."""


class Cut:
    TOKEN: Final = 2
    CLASSES: Final = {
        "<word>": 0.1,
        "<number>": 0.25,
        "<name>": 0.25,
        "<digits>": 0.3,
        "<email>": 0.1,
        "<domain>": 0.5,
        "<sentence>": 0.5,
        "<hashtag>": 0.5,
        "<compound>": 0.5,
        "<address>": 0.1,
        "<alphanumeric>": 0.4,
        "<letters>": 0.45,
        "<phrase>": 0.5,
        "<acronym>": 0.55,
        "<capitalised>": 0.7,
        "<code>": 0.7,
        "<upper>": 0.9,
        "<hump>": 1.0,
        "<lower>": 1.1,
        "<initial>": 1.2,
        "<tag>": 0.1,
        "<aside>": 0.1,
        **{f"<{width} digits>": 0.5 for width in range(2, 11)},
    }
    """One mark costs nothing as a marker."""
    RUN_OF_MARKS: Final = 0.15
    SPACE: Final = 0.3
    LABEL: Final = 0.45
    LABEL_SEEN_ONCE: Final = 1.5
    BARE_LABEL: Final = 0.3
    """On top, for a word with no mark after it."""
    OCCURRENCE: Final = 0.4
    """For each doubling."""
    FROM_THE_END: Final = 0.05
    SIDE: Final = 0.3
    """All the text before or after a marker, as against a field."""
    SIDE_OF_A_CLASS: Final = 0.5
    SIDE_WITH_MARKER: Final = 0.7
    SECOND: Final = -0.5
    """A cut of a cut has less text to choose from."""

    EVERY_TOKEN: Final = 3
    """To drop, join or trim wherever a marker stands."""
    ALL_DIGITS: Final = 2.5
    JOINED_CLASSES: Final = {"<alphanumeric>": 0.2, "<hump>": 0.6, "<initial>": 0.6}
    """What is joined is all there is, so the class that loses least comes first."""
    CHUNKS: Final = 4.5
    REPLACE: Final = 3.1
    EDIT: Final = 3.5
    REVERSE: Final = 4
    DROP_TITLES: Final = 1.2
    DROP_ACCENTS: Final = 1.5
    CASE: Final = 0.8
    SENTENCE_CASE: Final = 0.9
    PAD_LEFT: Final = 0.9
    PAD_RIGHT: Final = 2.5

    INITIAL: Final = 1.6
    TAKE: Final = 2.8
    DROP: Final = 2.9
    MIDDLE: Final = 3.5
    MIDDLE_CHARACTER: Final = 4.3
    MIDDLE_FROM_THE_END: Final = 0.2
    POSITION: Final = 0.15
    """For each doubling."""
    INTO_A_NUMBER: Final = 1.5
    """Seldom meant, unless all have one length, as codes do."""


class Number:
    READ_ALONE: Final = 0.9
    READ_IN_TEXT: Final = 1.5
    READ_COMPACT: Final = 0.5
    READ_FRACTION: Final = 1.5
    READ_IN_A_UNIT: Final = 2
    DECIMAL_COMMA: Final = 0.3
    OCCURRENCE: Final = 0.15
    COUNT: Final = 5.5
    """Of characters or words. A small number fits many things by luck."""
    COUNT_OF_FIELDS: Final = 5.4

    PATTERN: Final = 1.3
    ROUNDING_PATTERN: Final = 0.3
    TRAILING_ZEROS: Final = -0.3
    """They show that the number of decimals is fixed."""
    UNPROVEN_WIDTH: Final = 0.1
    OPTIONAL_DECIMALS: Final = 0.2
    UNSEEN_DECIMALS: Final = 0.05
    OTHER_MARKS: Final = 0.3
    PLAIN: Final = 1.1
    NOTATION: Final = 2
    COMPACT: Final = 3

    ABSOLUTE: Final = 1.5
    POWER_OF_TEN: Final = 1.5
    CONVERSION: Final = 3.0
    FACTOR: Final = 4.0
    """And one for each digit."""
    LINE: Final = 4.0
    """For the factor, and again for the offset."""
    NEXT: Final = 2.5
    OFFSET: Final = 4.5
    ROUNDED_TOO: Final = 2
    COMPUTED_TOO: Final = 3.5
    """Only scalings that cost less are tried with a rounding, or with a formula."""

    OPERATOR: Final = 3
    FURTHER_OPERATOR: Final = 2
    SAME_OPERATOR: Final = 2
    """For each column of a total, a product or an extreme."""
    PART_OF_A_FORMULA: Final = 1
    """A step of a well-known one, such as a percentage or hours and minutes."""
    WHOLE_UNITS: Final = 3
    PART_OF_AN_AMOUNT: Final = 0.5
    UNIX_TIME: Final = 2
    OVERNIGHT: Final = -0.05
    DAYS_BETWEEN: Final = 0.5
    SERIAL_DAY: Final = 0.5


class Rounding:
    STEP: Final = 2.2
    LEADS: Final = {1: 0.0, 5: 0.1, 25: 0.4, 2: 0.5, 15: 0.9, 3: 1.0, 4: 1.2}
    """The first digits of the step."""
    ODD_STEP: Final = 2.0
    COARSE: Final = -0.25
    """For each zero of the step and each further typed value: it is the less likely luck."""
    OF_DECIMALS: Final = (0.0, 0.25, 0.1, 0.15, 0.3)
    OF_WHOLES: Final = (0.0, 0.1, 0.25, 0.15, 0.3)
    """Nearest, down, inward, up, outward. Decimals are dropped; a bin starts below its members."""
    SIGNIFICANT: Final = 3.5
    OF_A_RESULT: Final = 2.5
    ORIGIN: Final = 2.0
    OTHER_END_OF_A_BIN: Final = 0.8
    END_OF_A_CENTRED_BIN: Final = 1.5
    INSIDE_A_BIN: Final = 2.5
    ANY_SHIFT: Final = 3.5
    OPEN_LOWER_END: Final = 0.3


class Reading:
    """Of a cell as a date or a time."""

    ORDERS: Final = {
        "mdy": 0.0,
        "dmy": 0.05,
        "ymd": 0.15,
        "mdy or dmy": 1.0,
        "dmy or mdy": 1.05,
        "ymd or mdy": 1.1,
        "ymd or dmy": 1.1,
        "ydm": 1.5,
        **dict.fromkeys(("my", "ym", "m", "HM", "HMS", "H"), 0.8),
        **dict.fromkeys(("ymdHM", "ymdHMS", "dmyHM", "mdyHM", "yj", "yq"), 0.8),
    }
    DOTTED_DAY_FIRST: Final = -0.05
    ORDER_BY_SEPARATOR: Final = 0.6
    SURE: Final = 1.2
    ACCIDENTAL: Final = 2.6
    """A lone number or a pair can pass for a date by accident; a whole date or a clock hardly."""
    DOUBTFUL: Final = 2.5
    """A reading that costs this much is not built on."""
    IN_UTC: Final = 1.5
    HALF_OF_A_CELL: Final = 1
    FROM_A_NUMBER: Final = 1.5
    STEP_OF_ARITHMETIC: Final = 0.5
    SUM_OF_TIMES: Final = 1
    """For the sum or difference, and again to make a moment of it."""


class Field:
    """Of a date or a time, by its code for `showDate`."""

    ANY: Final = 0.7
    CLOCK: Final = {
        "H": 0.0, "I": 0.05, "M": -0.35, "S": -0.3, "p": 0.0, "#p": 0.0, "r": 0.5, "#r": 0.5,
    }  # fmt: skip
    DATE: Final = {
        "Y": -0.1, "y": 0.1, "m": 0.0, "d": 0.0, "B": 0.0, "b": 0.02, "A": 0.0, "a": 0.0,
        "^B": 0.3, "^b": 0.2, "#B": 0.3, "#b": 0.3, "^A": 0.3, "^a": 0.3, "#A": 0.3, "#a": 0.3,
        "q": 0.6, "Q": 1.2, "j": 0.8, "V": 1.0, "U": 1.1, "G": 0.6, "n": 1.3, "u": 1.3, "w": 1.4,
        "L": 0.5, "*d": 0.1, "*q": 0.6, "*n": 1.3, "*V": 1.0,
    }  # fmt: skip
    DURATION: Final = {"I": 2.0, "L": 0.5}
    TOTALS: Final = {"D": 0.0, "K": -0.4}
    TOTAL_MINUTES: Final = -0.7
    HOUR_OF_THE_WRONG_CLOCK: Final = 0.8
    OTHER_PADDING: Final = 0.25
    YEAR_OF_A_WEEK: Final = -0.2
    UNPADDED_MINUTES: Final = 0.5
    FIRST_LETTERS: Final = 2.5
    NAMED_WEEKDAY: Final = 3
    CASE: Final = 0.5

    REPEATED: Final = 1.3
    SECONDS_AFTER_HOURS: Final = 1
    TOTAL_NOT_FIRST: Final = 2
    OTHER_MOMENT: Final = 1.5
    """To change moments before a field has come again."""
    RANGE_TO_A_CEILING: Final = 0.5
    """It could be 2:00 to 2:00, which is no range."""


class Shift:
    """Of a date or a time."""

    STEPS_IN_MINUTES: Final = {60: 0.0, 30: 0.05, 15: 0.15, 10: 0.25, 5: 0.3, 1: 0.3, 20: 0.6}
    DAY: Final = 0.8
    SEVERAL_HOURS: Final = 0.5
    SECONDS: Final = 0.7
    TYPED_STEP: Final = 1
    NEAREST: Final = 1.55
    FLOOR: Final = 1.6
    CEILING: Final = 1.9
    END_OF_A_BIN: Final = 0.6
    START_OF_A_BIN: Final = 0.7
    LAST_MINUTE: Final = 0.7
    LAST_SECOND: Final = 0.8
    FIRST_INSTANT: Final = 0.9
    END_OF_A_CENTRED_BIN: Final = 0.8

    WEEK: Final = 2.5
    WEEK_FROM_SUNDAY: Final = 0.2
    DAY_OF_SUCH_A_WEEK: Final = 0.5
    END_OF_MONTH: Final = 2.5
    QUARTER: Final = 2.8
    NEXT_QUARTER: Final = 0.3
    END_OF_A_PERIOD: Final = 0.8
    USUAL_TERM: Final = 3.5
    ANY_TERM: Final = 4.5


class Condition:
    """Of a cell, to choose between cases. Its form is a likelier reason than its content."""

    EMPTY: Final = 0.5
    NEGATIVE: Final = 0.5
    ZERO: Final = 1
    HAS_MARKER: Final = 1
    COUNT: Final = 1.5
    WIDTH: Final = 2.5
    COMMON_WORD: Final = 2
    EQUAL: Final = 2
    WORD: Final = 2.2
    PREFIX: Final = 3.3
    SUFFIX: Final = 3.5
    AFFIX_CHARACTER: Final = -0.1
    LENGTH: Final = 3.5
    THRESHOLD: Final = 1.2
    NOT_ROUND: Final = 0.5
    CALENDAR: Final = -1
    """Weekdays, months and hours are what dates are usually split by."""
    STRAYS: Final = 1.5
    """If it sends every unfilled row away from the typed row most like it."""

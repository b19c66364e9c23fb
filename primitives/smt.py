"""The functions of SMT-LIB's theory of strings that the Prelude lacks. All are total."""

from primitives.primitive import primitive


@primitive("String -> Int -> Int -> String", name="strSubstr")
def str_substr(text: str, start: int, count: int) -> str:
    return text[start : start + count] if start >= 0 and count > 0 else ""


@primitive("String -> Int -> String", name="strAt")
def str_at(text: str, index: int) -> str:
    return text[index : index + 1] if index >= 0 else ""


@primitive("String -> String -> Int -> Int", name="strIndexOf")
def str_index_of(text: str, part: str, start: int) -> int:
    if start < 0 or start > len(text):
        return -1
    found = text[start:].find(part)
    return found + start if found >= 0 else -1


@primitive("String -> String -> String -> String", name="strReplace")
def str_replace(text: str, old: str, new: str) -> str:
    """Only the first occurrence; an empty `old` occurs at the front."""
    found = text.find(old)
    return text[:found] + new + text[found + len(old) :] if found >= 0 else text


@primitive("String -> String -> String -> String", name="strReplaceAll")
def str_replace_all(text: str, old: str, new: str) -> str:
    return text.replace(old, new) if len(old) > 0 else text


@primitive("String -> String -> Bool", name="strContains")
def str_contains(text: str, part: str) -> bool:
    return text.find(part) >= 0


@primitive("String -> Int", name="strToInt")
def str_to_int(text: str) -> int:
    """-1 unless the text is one or more ASCII digits."""
    number = 0
    for digit in text:
        if digit < "0" or digit > "9":
            return -1
        number = number * 10 + ord(digit) - ord("0")
    return number if len(text) > 0 else -1


@primitive("Int -> String", name="strFromInt")
def str_from_int(number: int) -> str:
    return str(number) if number >= 0 else ""


@primitive("String -> Int", name="strToCode")
def str_to_code(text: str) -> int:
    return ord(text[0]) if len(text) == 1 else -1


@primitive("Int -> String", name="strFromCode")
def str_from_code(code: int) -> str:
    return "" + chr(code) if 0 <= code < 0x30000 else ""

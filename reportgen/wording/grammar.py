"""Just enough English to put users' nouns into sentences."""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

Words = TypeVar("Words", str, list[Any])

_IRREGULAR = {"person": "people", "child": "children", "man": "men", "woman": "women", "mouse": "mice", "foot": "feet"}
_SINGULAR_OF = {plural: singular for singular, plural in _IRREGULAR.items()}
_UNCHANGING = {"fish", "sheep", "deer", "species", "series", "aircraft", "offspring", "salmon", "trout"}
_UNCOUNTABLE = {
    *("employment", "unemployment", "consumption", "production", "spending", "rainfall", "output", "demand"),
    *("education", "experience", "inflation", "growth", "satisfaction", "happiness", "advertising", "wealth"),
}
_SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_AFTER_THE_HEAD = re.compile(r" (?:of|per|in|for|to|at|on|from|with|by|since|before|after|that|who) | ?[(,]")


def _split_at_head(phrase: str) -> tuple[str, str, str]:
    """ "average number of rooms" has the head "number"."""
    end = match.start() if (match := _AFTER_THE_HEAD.search(phrase)) else len(phrase)
    start = phrase.rfind(" ", 0, end) + 1
    return phrase[:start], phrase[start:end], phrase[end:]


def is_plural(phrase: str) -> bool:
    """Whether a phrase's head noun is."""
    head = _split_at_head(phrase)[1]
    regular = len(head) > 3 and bool(re.search(r"[^siu]s$", head)) and not head.endswith("ics")
    return head in _SINGULAR_OF or (regular and head not in _UNCHANGING)


def plural(phrase: str) -> str:
    """The phrase with its head noun in the plural."""
    before, head, after = _split_at_head(phrase)
    if is_plural(phrase) or head in _UNCHANGING or not re.search("[A-Za-z]$", head):
        return phrase
    regular = re.sub(r"(?<=[^aeiou])y$", "ie", head) + ("es" if re.search("(s|x|z|ch|sh)$", head) else "s")
    return before + _IRREGULAR.get(head, regular) + after


def singular(phrase: str) -> str:
    """The phrase with its head noun in the singular."""
    before, head, after = _split_at_head(phrase)
    if not is_plural(phrase):
        return phrase
    regular = re.sub(r"(?<=ss|ch|sh)es$|(?<=x)es$|s$", "", re.sub(r"(?<!calor)(?<!mov)(?<!cook)ies$", "ys", head))
    return before + _SINGULAR_OF.get(head, regular) + after


def with_article(phrase: str) -> str:
    """With “a” or “an”, unless it is plural or cannot be counted."""
    if is_plural(phrase) or _split_at_head(phrase)[1] in _UNCOUNTABLE:
        return phrase
    spelt_out = re.match(r"[AEFHILMNORSX][A-Z]{1,2}\b|8|1[18]\b", phrase)
    vowel_sound = re.match(r"(?i)(?!uni|use|usa|uti|uri|eu|one\b|US\b)[aeiou]|hour|hono", phrase)
    return f"{'an' if spelt_out or vowel_sound else 'a'} {phrase}"


def mid_sentence(label: str) -> str:
    """ "Sale price" becomes "sale price"; a label with more capitals probably holds a name."""
    return label[0].lower() + label[1:] if re.fullmatch(r"([A-Z][a-z]|A )[^A-Z]*", label) else label


def capitalised(text: str) -> str:
    """With a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]


def number_word(value: int) -> str:
    """In words below ten."""
    return _SMALL_NUMBERS[value] if value < len(_SMALL_NUMBERS) else f"{value:,}"


def counted(value: int, noun: str, in_words: bool = False) -> str:
    """As in “1 row”, “12 rows” or, in words, “three rows”."""
    return f"{number_word(value) if in_words else f'{value:,}'} {noun if value == 1 else plural(noun)}"


def listed(items: Sequence[str], most: int = 12, word: str = "and") -> str:
    """As in “a, b and c”. Past the most, the rest are only counted."""
    items = list(items) if len(items) <= most + 1 else [*items[:most], f"{len(items) - most:,} more"]
    if len(items) < 2:
        return "".join(items)
    comma = len(items) > 2 and any(" and " in item for item in items)
    return f"{', '.join(items[:-1])}{when(comma, ',')} {word} {items[-1]}"


def when(condition: object, value: Words) -> Words:
    """An optional phrase or list: itself if the condition holds, and otherwise empty."""
    return value if condition else value[:0]


def agree(size: int, one: str, many: str) -> str:
    """The form that goes with so many things."""
    return one if size == 1 else many


def in_quotes(text: str, longest: int = 80) -> str:
    """In curly quotes, and cut short if it is long."""
    return f"“{text if len(text) <= longest else text[: longest - 1] + '…'}”"

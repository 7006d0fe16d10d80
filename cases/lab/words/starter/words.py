def count(words: list[str]) -> dict[str, int]:
    return {}


def longest(words: list[str]) -> str:
    return ""

"""Why a search body was left as it came."""

from enum import StrEnum


class LeftAlone(StrEnum):
    """In the order of the checks. A body with several text queries gets the reason of the one that came furthest."""

    NO_TEXT_QUERY = "no-text-query"
    ONLY_FILTERS = "only-filters"
    NO_PERSON = "no-person"
    NO_PROSE_FIELD = "no-prose-field"
    NO_OTHER_FORM = "no-other-form"
    TOO_LARGE = "too-large"

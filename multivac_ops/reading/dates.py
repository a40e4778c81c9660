"""Dates as lists give them become ISO dates, as precise as they are certain."""

import logging
import re
from datetime import date, datetime, timedelta

from dateutil import parser

log = logging.getLogger(__name__)

SLASHED = re.compile(r"(\d\d?)[/-](\d\d?)[/-](\d{4})")
SPREADSHEET_EPOCH = date(1899, 12, 30)
# A part that the text does not give comes out different from these two.
DEFAULTS = datetime(1, 1, 1), datetime(4, 3, 2)  # noqa: DTZ001


def iso_date(written: str) -> str | None:
    """ "2020-03-01", "2020-03" or "2020". A paper is not lost for its date, so one that cannot be read is None."""
    if re.fullmatch(r"\d{5}(?:\.\d+)?", written):
        return (SPREADSHEET_EPOCH + timedelta(days=int(written[:5]))).isoformat()
    if (match := SLASHED.match(written)) and int(match[1]) != int(match[2]) and max(int(match[1]), int(match[2])) <= 12:
        log.warning("The date %s may have its day or its month first, so only its year is kept.", match[0])
        return match[3]
    try:
        day_first = bool(re.match(r"\d\d?\.", written))
        one, other = (
            parser.parse(written[:40], default=default, dayfirst=day_first, ignoretz=True) for default in DEFAULTS
        )
    except (ValueError, OverflowError):
        return None
    if one.year != other.year:
        return None
    return one.date().isoformat()[: 4 if one.month != other.month else 7 if one.day != other.day else 10]

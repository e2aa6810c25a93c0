"""The Book: its pages, and the one file that holds them all."""

from .pages import DRAFT_LIFE as DRAFT_LIFE
from .pages import WEEK as WEEK
from .pages import Page as Page
from .pages import PageKind as PageKind
from .pages import Week as Week
from .pages import Year as Year
from .pages import as_text as as_text
from .pages import due as due
from .pages import has_passed as has_passed
from .pages import spelled as spelled
from .pages import title as title
from .pages import year_in_weeks as year_in_weeks

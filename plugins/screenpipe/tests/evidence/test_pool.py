"""Judging is cut short by the clock, and what it leaves out is the least promising."""

from datetime import timedelta

from recall_sets import AFTERNOON, recall_from

from hermes_screenpipe.question.intent import recall_intent
from hermes_screenpipe.question.reading import read_question
from hermes_screenpipe.server.captures import Capture

MESSAGE = "what was the total of the roofing invoice?"


def test_with_no_time_left_only_the_most_promising_screen_is_judged(server):
    evidence = recall_from(server).evidence(read_question(MESSAGE, recall_intent(MESSAGE), AFTERNOON))
    screens = {"Notes": "Roofing invoices, total: £1,100", "Mail": "Roofing invoice total: £1,240"}
    earlier = AFTERNOON.now - timedelta(minutes=5)
    evidence.add([Capture(earlier, text, app, app, frame_id=1) for app, text in screens.items()], lambda: 60)

    assert [hit.reading.capture.app for hit in evidence.hits()] == ["Mail", "Notes"]
    assert [hit.reading.capture.app for hit in evidence.hits(seconds=0)] == ["Mail"]

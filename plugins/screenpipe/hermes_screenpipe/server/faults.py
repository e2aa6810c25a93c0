"""The ways a search can come back without an answer, each with what to do about it."""

from collections.abc import Mapping, Sequence
from typing import Any

ADVICE = {
    "down": "Screenpipe is not answering at {}. Start it, or correct its address in the settings.",
    "busy": "Screenpipe is busy with other searches. Try again in a few seconds.",
    "slow": "Screenpipe did not answer in time. Try a rarer word or fewer hours; if it lasts, restart it.",
    "key_refused": (
        "Screenpipe refused the API key, or none is set. Get it from `screenpipe auth token` or Screenpipe's "
        "Settings > Privacy, and set SCREENPIPE_API_KEY in this Hermes profile's .env, or "
        "SCREENPIPE_API_KEY_<NAME> for a device with a key of its own."
    ),
    "locked": "Screenpipe's vault is locked. Unlock it in Screenpipe.",
    "redirected": "The server sent a redirect, which is never followed. Set `api_url` to its target.",
    "failed": "Screenpipe answered with HTTP {}. Check that `api_url` is Screenpipe's, and see its log.",
    "malformed": "The reply was not one of Screenpipe's. Check `api_url`, and update Screenpipe.",
    "oversized": "Screenpipe's reply was too large to read. Try a rarer word or fewer hours.",
    "not_recording": "Screenpipe is not recording {}",
    "unchecked": (
        "Screenpipe's own health check timed out, so it is unknown whether it is recording. "
        "Ask again in a moment; if it lasts, restart Screenpipe."
    ),
    "history_limited": (
        "Screenpipe's free plan shows only the last 24 hours, so anything older may be there but hidden. "
        "Ask about a later time, or check your plan in Screenpipe."
    ),
    "asleep": "It did not answer last time and has not yet, so it is taken to be asleep.",
    "no_meeting": "No such meeting was found in {}",
    "no_clip": "No clip was made. {}",
    "nothing_found": "Try other words that were on the screen or were spoken, or name an earlier time.",
}
_RESUME = "Resume it, and check its recording permissions."
_SCREEN = {
    "permission_denied": "the screen: permission was denied. Grant it in the system's settings.",
    "disabled": "the screen: screen capture is switched off, or the display is asleep.",
    "ocr_unavailable": "the screen's text: OCR is unavailable. See its log; on Linux, install tesseract.",
    "capture_stalled": "the screen: capture has stalled. Restart Screenpipe.",
    "not_started": f"the screen. {_RESUME}",
}
_AUDIO = {
    "stale": f"audio. {_RESUME}",
    "not_started": f"audio. {_RESUME}",
    "active_no_data": "audio: the device is on but delivers no sound. Reconnect it, or choose another.",
    "meeting_detector_unavailable": (
        "audio: it is set to record only meetings, and cannot detect them. Turn its meeting detection on."
    ),
    "capture_stalled": "audio: capture has stalled. Restart Screenpipe.",
    "audio_stalled": "audio: capture has stalled. Restart Screenpipe.",
    "mic_paused": "the microphone: it is paused. Resume it in Screenpipe.",
    "transcript_paused": "speech as text: transcription is paused. Resume it in Screenpipe.",
}
_STOPPED = {
    "schedule_paused": "anything: its schedule has paused it. Wait, or change the schedule.",
    "drm_content_paused": "anything: it pauses while protected video plays. Close that video.",
    "vision_db_write_stalled": "the screen: its database takes no writes. Free some disk, and restart it.",
    "audio_db_write_stalled": "audio: its database takes no writes. Free some disk, and restart it.",
}


class Fault(Exception):
    """Its message quotes nothing from the server, so it is safe to log and to show.

    A kind that has no advice takes its whole message as ``detail``.
    """

    def __init__(self, kind: str, detail: object = "") -> None:
        super().__init__(ADVICE.get(kind, "{}").format(detail))
        self.kind = kind
        self.status = detail if kind == "failed" else None

    @classmethod
    def of_several(cls, kind: str, messages: Sequence[str]) -> "Fault":
        fault = cls(kind)
        fault.args = (" ".join(messages),)
        return fault


def fault_of_status(status: int, body: bytes) -> Fault:
    if status == 403 and b"history_access_limited" in body:
        return Fault("history_limited")
    kinds = {401: "key_refused", 403: "key_refused", 408: "slow", 423: "locked", 429: "busy", 503: "busy"}
    return Fault("redirected" if 300 <= status < 400 else kinds.get(status, "failed"), status)


def recording_fault(health: Mapping[str, Any]) -> Fault | None:
    """``/health`` answers 200 however things stand. Audio that was switched off is no fault."""
    if cause := next((cause for flag, cause in _STOPPED.items() if health.get(flag) is True), None):
        return Fault("not_recording", cause)
    screen, audio = (str(health.get(name, "ok")) for name in ("frame_status", "audio_status"))
    if (reason := str(health.get("vision_reason"))) in _SCREEN:
        screen = reason
    if audio == "ok" and isinstance(capture := health.get("capture_status"), Mapping):
        audio = str(capture.get("status"))
    stopped = [
        *([_SCREEN.get(screen, f"the screen. {_RESUME}")] if screen not in ("ok", "unknown") else []),
        *([_AUDIO[audio]] if audio in _AUDIO else []),
    ]
    if stopped:
        return Fault("not_recording", " Nor is it recording ".join(stopped))
    return Fault("unchecked") if "unknown" in (screen, audio) else None

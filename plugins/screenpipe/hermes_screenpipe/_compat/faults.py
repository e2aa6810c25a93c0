from .server.faults import ADVICE, Fault, fault_of_status, recording_fault

__all__ = ["ADVICE", "Fault", "fault_of_status", "recording_fault"]

# Generated from shared/runtime/platforms/known/sms.py by `nox -s vendor`. Do not edit.
"""SMS, of which only the form of an address is known."""

from ..base import A_PHONE, PHONE, AddressForm, Platform


class Sms(Platform):
    address = AddressForm(PHONE, A_PHONE)

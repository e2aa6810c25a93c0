"""SMS, of which only the form of an address is known."""

from ..base import A_PHONE, PHONE, AddressForm, Platform


class Sms(Platform):
    address = AddressForm(PHONE, A_PHONE)

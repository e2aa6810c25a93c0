from .host import HermesProfile
from .storage.profile import KEEPER_LOCK as KEEPER_LOCK

Profile = HermesProfile

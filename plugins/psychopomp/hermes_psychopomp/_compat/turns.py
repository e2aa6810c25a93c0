from .hooks import Turns as Turns

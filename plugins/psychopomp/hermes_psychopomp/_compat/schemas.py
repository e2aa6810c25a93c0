from .owner.schemas import TOOLS as TOOLS

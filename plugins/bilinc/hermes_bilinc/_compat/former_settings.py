from .server.account import API_PATH as API_PATH
from .server.account import HOSTED_URL as HOSTED_URL

from .book.html import file_name as file_name
from .book.html import render as render

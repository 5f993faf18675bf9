from support.browser import browser, page  # noqa: F401
from support.report_page import visit  # noqa: F401

"""Opens reports from disk in headless Chromium, as a colleague would."""

from contextlib import contextmanager

from tests.server.chromium import browser_page


@contextmanager
def report_page(**context_options):
    """A page, and its troubles: console messages, errors, dialogs and requests but for a file."""
    with browser_page(**context_options) as (page, troubles):
        page.set_default_timeout(20_000)
        page.route(lambda url: url.startswith("file:"), lambda route: route.continue_())
        page.on("request", lambda r: r.is_navigation_request() or troubles.append(r.url))
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
        yield page, troubles

from axe_playwright_python.base import AXE_SCRIPT

RUN = "axe.run({resultTypes: ['violations']}).then((results) => results.violations)"


def violations(page):
    """Run axe's rules. The rest of its report is slow to hand over, so it stays in the page."""
    page.evaluate(AXE_SCRIPT)
    return page.evaluate(RUN)

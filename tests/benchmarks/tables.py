"""An ordinary evening's memory, and then fifty tables at once."""

from ..server import Browser
from .figures import report
from .history import an_evening
from .load import Hall
from .phone import Phone
from .sites import Group, megabytes, serving


def test_memory_after_an_ordinary_evening(tmp_path):
    """One group of five opens every everyday page, taps 600 times and prints a sheet."""
    with serving(tmp_path) as server:
        browser = Browser(server).sign_up().use_api()
        group = Group.seeded(browser)
        list(an_evening(group, Phone(browser), 0))
        for page in ("/", "/build/", "/rules/", f"{group.heroes[0].sheet}file?format=pdf"):
            assert browser.get(page).ok, page
        group.start_session()
        phones = group.sit_down(players=4)
        for turn in range(600):
            hero, phone = group.heroes[turn % 4], phones[turn % 4]
            if turn % 3:
                hero.roll(phone)
            else:
                hero.change_hit_points(phone, 1 if turn // 12 % 2 else -1)
            for other in phones:
                if other is not phone:
                    other.refresh()
        web, beneath = megabytes(server)
    report("Memory after an ordinary evening: the web process", web, 95, "MB")
    report("The same, with any process of the worker", web + beneath, 150, "MB")


def test_fifty_tables(tmp_path):
    with serving(tmp_path) as server:
        hall = Hall(Browser(server).sign_up().use_api(), [server])
        hall.grow_to(50)
        delay = hall.play(seconds=40)
    report("A change shown on 250 pages at 50 tables, p95", 1000 * delay, 500, "ms")

from playwright.sync_api import expect

from . import steps
from .steps import press


def test_a_visitor_pastes_a_log_answers_a_question_and_gets_a_roster(visitor):
    page = visitor(phone=True)
    page.goto("/")
    press(page, "import a spreadsheet")
    rows = ["Session\tDate\tResult\tPlayer\tPC\td20\tRest", "1\t2/3/2026\twon\tAda\tRook\t19\t2"]
    page.get_by_label("pasted").fill("\n".join(rows))
    press(page, "Show the preview")
    page.get_by_label("Month first").check()
    expect(page.locator("#verdict")).to_contain_text("3 February 2026")
    page.reload()
    press(page, "Make an account to import it")
    steps.sign_up(page)
    expect(page.get_by_label("Month first")).to_be_checked()
    page.get_by_label("Campaign name").fill("Salvagers")
    press(page, "Import all of it")
    press(page, "Open the roster")
    expect(page.locator("#campaign-menu summary")).to_have_text("Salvagers")
    expect(page.locator("#headline")).to_contain_text("Sitting out session 2: Rook")


def test_a_long_import_outlasts_its_page_and_is_then_downloaded_and_undone(visitor):
    page = visitor()
    steps.start_campaign(page)
    press(page, "import it")
    import_page = page.url
    rows = (f"{n},lost,Player {p},Hero {p}" for n in range(1, 1001) for p in range(4))
    content = "\n".join(["Session,Outcome,Player,Character", *rows]).encode()
    page.get_by_label("A file").set_input_files(
        {"name": "log.csv", "mimeType": "text/csv", "buffer": content}
    )
    press(page, "Show the preview")
    expect(page.locator("#verdict")).to_contain_text("1000 sessions", timeout=60_000)
    press(page, "Import all of it")
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.goto(import_page)
    page.get_by_role("link", name="Import of log.csv").click()
    expect(page.get_by_text("It is all in.")).to_be_visible(timeout=60_000)
    imported = page.url

    page.goto(import_page.replace("/import/", "/export/"))
    with page.expect_download(timeout=60_000) as download:
        press(page, "Log, CSV")
    assert download.value.path().read_bytes().count(b"\n") == 4001

    page.goto(imported)
    press(page, "Undo the import")
    expect(page.get_by_text("The import is undone.")).to_be_visible(timeout=60_000)


def test_the_apis_reference_is_drawn_from_our_own_files(visitor):
    page = visitor()
    page.goto("/api/v1/docs")
    page.get_by_text("Read Roster").click()
    expect(page.get_by_text("which says who sits out the next session")).to_be_visible()

import re
from pathlib import Path

from django.conf import settings


def test_no_script_nests_template_literals_which_the_minifier_would_damage():
    scripts = list((Path(settings.STATICFILES_DIRS[0]) / "js").rglob("*.js"))
    assert scripts
    assert [file.name for file in scripts if re.search(r"\$\{[^}\n]*`", file.read_text())] == []

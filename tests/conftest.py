import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
for name in [name for name in os.environ if name.endswith("_API_KEY")]:
    del os.environ[name]

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _away_from_the_real_home(tmp_path_factory):
    """Covers fixtures that outlive one test."""
    os.environ["TOOLBOX_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def home_folder(tmp_path, monkeypatch) -> Path:
    monkeypatch.setenv("TOOLBOX_HOME", str(tmp_path / "home"))
    return tmp_path / "home"

import pytest

from tests.sqlengine.dialect.shop import Shop


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """For reading only."""
    shop = Shop(tmp_path_factory.mktemp("shop") / "Shop.company")
    with shop.company:
        yield shop


@pytest.fixture
def own_shop(tmp_path):
    shop = Shop(tmp_path / "Shop.company")
    with shop.company:
        yield shop

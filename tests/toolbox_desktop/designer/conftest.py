from contextlib import closing

import pytest

from toolbox_desktop.designer.studio import Studio
from toolbox_desktop.workspace.workspace import Workspace


@pytest.fixture
def studio(home):
    with closing(Workspace(home)) as workspace:
        yield Studio(workspace)

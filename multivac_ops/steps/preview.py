"""The claims of some papers, without keeping anything."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from multivac_ops.settings import Settings
from multivac_ops.steps.build import build
from multivac_ops.steps.commit import Intake
from multivac_ops.store.queries import KnowledgeBase
from multivac_ops.store.store import Store

CLAIMS = """SELECT paper, s.text AS sentence, cause, effect, sign, strength, hedged
            FROM claims c JOIN sentences s USING (paper, sentence) ORDER BY paper, c.sentence, cause, effect, sign"""


def preview_claims(settings: Settings, paths: Sequence[Path]) -> tuple[list[dict[str, Any]], Intake]:
    with tempfile.TemporaryDirectory(prefix="multivac-") as folder:
        store = Store(settings.model_copy(update={"store": folder}))
        built = build(store, paths)
        return KnowledgeBase(store).rows(CLAIMS) if built.snapshot else [], built.intake

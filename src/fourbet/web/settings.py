"""What `fourbet serve` was asked for."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path

from fourbet.bots.recipe import Recipe
from fourbet.game.rules import RULE_SETS, Rules


@dataclass(frozen=True, kw_only=True)
class Settings:
    database: Path
    public: bool = False
    """Answer to any numeric address, not to loopback alone."""
    names: tuple[str, ...] = ()
    """Host names to answer to, beside localhost."""
    bots: tuple[Recipe, ...] = ()
    """Offered at the tables, beside the built-in ones."""
    seed: int | None = None
    teacher_token: str = field(default_factory=lambda: secrets.token_hex(16), repr=False)
    ladder_rules: Rules = RULE_SETS["nus"]
    ladder_hands: int = 2000
    final_workers: int = 1
    """How many pairings of a final are played at once."""
    uploads_a_day: int = 10
    trust_uploads: bool = False
    """Run uploads even where there is no sandbox."""
    python: str | tuple[str, ...] | None = None
    """The interpreter that runs uploaded course bots."""

    @property
    def is_shared(self) -> bool:
        """Whether other people can reach the server, so that each browser sees only its own."""
        return self.public or bool(self.names)

"""Add fields to a released named tuple that unpacking does not see, as `os.stat_result` has."""

from typing import Any, Self


class Extended:
    """Put it before the named tuple among the bases. The class's own annotations are the fields."""

    def __new__(cls, *values: Any, **named: Any) -> Self:
        added, count = cls.__annotations__, len(cls._fields)  # type: ignore[attr-defined]
        given = dict(zip(added, values[count:], strict=False))
        given |= {name: named.pop(name) for name in added if name in named}
        record = super().__new__(cls, *values[:count], **named)
        vars(record).update({name: getattr(cls, name) for name in added} | given)
        return record

    def _asdict(self) -> dict[str, Any]:
        return {**super()._asdict(), **vars(self)}  # type: ignore[misc]

    def _replace(self, **changes: Any) -> Self:
        return type(self)(**self._asdict() | changes)

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) is True and getattr(other, "__dict__", vars(self)) == vars(
            self
        )

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return super().__hash__()

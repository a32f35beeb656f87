"""Plans queries for one state of an index."""

from functools import lru_cache

from odmiana.engines.query import Filters
from odmiana.model import Kind
from odmiana.namesakes.evidence import Group
from odmiana.people.register import Register
from odmiana.plugin.forgetting import plan_without_forgotten
from odmiana.plugin.interpret import PeopleInterpreter
from odmiana.plugin.planning import Plan
from odmiana.plugin.query import parse_query
from odmiana.plugin.results import FoundAs
from odmiana.plugin.search import Search
from odmiana.plugin.taxa import TaxonInterpreter

REMEMBERED_PLANS, REMEMBERED_NAMES = 256, 64


class Planner:
    """Remembers its last plans, since paging and filtering repeat a query. A plan must therefore not be changed."""

    def __init__(self, register: Register, kind: Kind) -> None:
        self.register, self.kind = register, kind
        self._plans = lru_cache(maxsize=REMEMBERED_PLANS)(self._plan)
        self.bearers = lru_cache(maxsize=REMEMBERED_NAMES)(self._bearers)

    def search(
        self,
        query: str,
        filters: Filters,
        *,
        exact: bool = False,
        eponyms: bool = False,
        form: str = "",
        only: FoundAs | None = None,
    ) -> Search:
        """The query, planned and ready to run. The options are those of `Index.search`."""
        return Search(self.register.engine, query, self._plans(query, exact, eponyms), self.kind, filters, form, only)

    def _bearers(self, name: str, *, eponyms: bool) -> tuple[Group, ...]:
        """All the documents of a name, grouped by the person whom they are about."""
        return self.search(name, Filters(), eponyms=eponyms).namesakes(self.register).groups

    def _plan(self, query: str, exact: bool, eponyms: bool) -> Plan:
        register = self.register
        interpreter = (
            TaxonInterpreter(register) if self.kind == "taxon" else PeopleInterpreter(register, eponyms=eponyms)
        )
        return plan_without_forgotten(parse_query(query, exact=exact), interpreter, register)

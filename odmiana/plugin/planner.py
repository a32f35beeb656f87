"""Plans queries for one state of an index."""

from functools import lru_cache

from odmiana.model import Kind
from odmiana.people.register import Register
from odmiana.plugin.forgetting import plan_without_forgotten
from odmiana.plugin.interpret import PeopleInterpreter
from odmiana.plugin.planning import Plan
from odmiana.plugin.query import parse_query
from odmiana.plugin.taxa import TaxonInterpreter

REMEMBERED_PLANS = 256


class Planner:
    """Remembers its last plans, since paging and filtering repeat a query. A plan must therefore not be changed."""

    def __init__(self, register: Register, kind: Kind) -> None:
        self.register, self.kind = register, kind
        self.plan = lru_cache(maxsize=REMEMBERED_PLANS)(self._plan)

    def _plan(self, query: str, *, exact: bool = False, eponyms: bool = False) -> Plan:
        register = self.register
        interpreter = (
            TaxonInterpreter(register) if self.kind == "taxon" else PeopleInterpreter(register, eponyms=eponyms)
        )
        return plan_without_forgotten(parse_query(query, exact=exact), interpreter, register)

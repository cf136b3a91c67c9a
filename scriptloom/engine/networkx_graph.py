"""A script as a graph of networkx, which is no dependency of ours."""

from typing import Any

from scriptloom.engine.rows import event_row
from scriptloom.engine.scripts.values import Script


def to_networkx(script: Script, *, rare: bool = False) -> Any:
    """A `networkx.DiGraph` with a node for each event's id, and an edge for each pair in `precedes`.

    So the graph is transitive and has no cycle. An edge's `count` is the number of ESDs with that order, and
    `against` of those with the other. Rare events are left out unless `rare` is set.
    """
    if not isinstance(script, Script):
        raise TypeError(f"expected one Script, not {type(script).__name__}")
    try:
        import networkx
    except ModuleNotFoundError:
        raise ModuleNotFoundError(
            "to_networkx needs networkx: pip install networkx", name="networkx"
        ) from None

    graph = networkx.DiGraph(name=script.scenario)
    graph.add_nodes_from((event.id, event_row(event)) for event in script.events if rare or not event.rare)
    counts = {(earlier, later): count for earlier, later, count in script.order_counts}
    flexible = set(map(frozenset, script.flexible))
    for earlier, later in script.precedes:
        if earlier in graph and later in graph:
            graph.add_edge(
                earlier,
                later,
                count=counts.get((earlier, later), 0),
                against=counts.get((later, earlier), 0),
                flexible=frozenset((earlier, later)) in flexible,
            )
    return graph

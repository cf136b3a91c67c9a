from scriptloom.engine.scripts.events.affinity_propagation import propagate
from scriptloom.engine.scripts.events.paper import method
from scriptloom.engine.scripts.induction import induce_script
from scriptloom.engine.scripts.settings import Settings
from tests.support.scripts import TEA, groups


def test_clustering_that_does_not_converge_gives_a_whole_script_and_a_warning(monkeypatch):
    monkeypatch.setattr(method, "propagate", lambda *given, **_: propagate(*given, seed=0, iterations=2))

    script = induce_script(TEA, [], settings=Settings(method="paper"))

    assert script.warnings == (method.UNCONVERGED,)
    assert sum(map(len, groups(script))) == 20

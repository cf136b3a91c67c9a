from scriptloom.annotation.models import Esd
from scriptloom.platform.prepared import Prepared
from tests.support.factories import make_scenario


def test_query_is_built_once_and_each_call_has_its_own_values(project, django_assert_num_queries):
    tea, cocoa = make_scenario(project), make_scenario(project, "making cocoa")
    built = []

    @Prepared
    def named(scenario_id, *names):
        built.append(len(names))
        esds = Esd.objects.filter(scenario=scenario_id, name__in=names, excluded=False)
        return esds.select_related("scenario").order_by("name")

    with django_assert_num_queries(4):
        calls = [
            named(tea.pk, "a"),
            named(cocoa.pk, "b"),
            named(tea.pk, "' OR 1=1 --"),
            named(tea.pk, "d", "c"),
        ]
        found = [[(esd.scenario.name, esd.name) for esd in esds] for esds in calls]

    assert found == [
        [("making tea", "a")],
        [("making cocoa", "b")],
        [],
        [("making tea", "c"), ("making tea", "d")],
    ]
    assert built == [1, 2]

from graphlib import TopologicalSorter

import grimp


def test_no_module_is_in_a_cycle():
    graph = grimp.build_graph("agent", "primitives", "synth", cache_dir=None)
    imports = {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
    assert {*TopologicalSorter(imports).static_order()} == graph.modules

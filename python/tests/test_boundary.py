import hustings


def test_the_result_is_the_commands(command_json):
    assert hustings.boundary(nodes=50, loss=0.1).to_dict() == command_json(
        "boundary", "--nodes", 50, "--loss", 0.1
    )


def test_walks_are_in_the_callers_labels():
    result = hustings.boundary([(0, 0), (80, 0), (40, 60), (40, 20), (500, 0)], per_node=True)
    assert result.correct
    assert result.boundary_nodes == [[0, 3, 2, 3, 1, 3], [4]]
    assert result.per_node["marked"].all()

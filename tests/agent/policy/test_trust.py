from agent.policy.trust import Trust, update_all


def test_a_command_outweighs_an_operand_that_was_right_along_with_it():
    join, swap = Trust(3), Trust(3)
    for operand in ["ab", "cd", "ef", "gh"]:
        update_all(f"{operand} joined", [(join, True), (swap, False)])
        update_all(f"{operand} swapped", [(join, False), (swap, True)])
    for _ in range(20):
        update_all("lengthy joined", [(join, True), (swap, False)])
    assert join.run("lengthy swapped") > swap.run("lengthy swapped")
    assert join.weight("lengthy swapped") < swap.weight("lengthy swapped")


def test_one_wrong_answer_undoes_any_run():
    old, new = Trust(3), Trust(3)
    for _ in range(100):
        update_all("say it", [(old, True), (new, False)])
    update_all("say it", [(old, False), (new, True)])
    assert old.weight("say it") == Trust(3).weight("say it") < new.weight("say it")

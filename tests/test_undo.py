def test_undo_and_redo_outlast_a_restart_and_keep_the_dice(table):
    table.do("!attack Orc1", by="ann", dice=[15, 7])
    table.restart()
    assert "Garlax's attack on Orc1" in table.do("!undo").text
    assert table["Orc1"].hp == 20
    table.restart()
    table.do("!redo")
    assert (table["Orc1"].hp, table["Orc1"].bleeding) == (13, 1)


def test_a_mistake_found_three_commands_later_is_taken_back_alone(table):
    assert table.do("!damage Orc1 5").text.endswith("#4")
    table.do("!damage Orc2 1")
    table.do("!attack Mira vs Orc3", dice=[15, 2])
    table.do("!condition Garlax marked")
    table.do("!undo #4")
    assert [table[f"Orc{n}"].hp for n in (1, 2, 3)] == [20, 19, 18]
    assert "already undone" in table.refuse("!undo 4")


def test_a_change_stays_if_a_later_one_involved_its_characters(table):
    table.do("!damage Orc1 5")
    table.do("!attack Orc1 vs Mira", dice=[1])
    assert "#5 (Orc1's attack on Mira) also involved **Orc1**" in table.refuse("!undo 4")


def test_a_change_stays_once_its_round_has_ended(table):
    table.do("!condition Orc1 marked")
    table.do("!round")
    assert "round has ended" in table.refuse("!undo 4")


def test_a_player_undoes_only_their_own_last_change_if_it_rolled_no_dice(table):
    table.do("!heal 2", by="ann")
    table.refuse("!undo", by="bob")
    table.do("!undo", by="ann")
    table.do("!attack Orc1", by="ann", dice=[1])
    assert "rolled dice" in table.refuse("!undo", by="ann")
    assert "GM" in table.refuse("!undo 5", by="ann")


def test_what_would_undo_nothing_is_no_change_and_no_undo(table):
    table.do("!fight")
    table.do("!next")
    table.do("!next")
    assert "#" not in table.do("!npc clear").text
    assert "turn has moved on" in table.refuse("!undo 5")


def test_undo_goes_fifty_deep(table):
    table.do("!char set Mira hp=100 bleeds=no")
    for _ in range(51):
        table.do("!damage Mira 1")
    for _ in range(50):
        table.do("!undo")
    assert "limit of 50" in table.refuse("!undo")
    assert table["Mira"].hp == 99


def test_a_new_change_ends_the_chance_to_redo(table):
    table.do("!damage Orc1 1")
    table.do("!undo")
    table.do("!damage Orc2 1")
    assert "nothing to redo" in table.refuse("!redo")


def test_rolls_seats_and_saved_commands_are_no_changes(table):
    table.do("!damage Orc1 1")
    table.do("!roll 1d6\n!gm @ann\n!save x roll 1d4")
    table.do("!undo")
    assert table["Orc1"].hp == 20
    assert table.room().gms == ("@gm", "@ann")


def test_what_was_undone_leaves_the_summary_but_stays_in_the_log(table):
    table.do("!attack Garlax vs Orc1", dice=[15, 7])
    table.do("!undo")
    assert "Garlax hit" not in table.do("!round").text
    log = table.do("!log").text
    assert "**#4** (undone)" in log
    assert "Undid #4" in log


def test_an_earlier_summary_can_be_shown_again(table):
    first = table.do("!fight\n!attack Garlax vs Orc1 +20\n!round").text
    table.do("!round")
    again = table.do("!summary 1", by="bob").text
    assert again.startswith("### Round 1 ends\nGarlax hit Orc1")
    assert again in first
    assert "no round 9" in table.refuse("!summary 9")

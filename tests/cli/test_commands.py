import csv
import io
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PIL import Image
from support import FINNED_TEXT, ROOT, command, lattice, msa, records

import msanalysis as ms
from msanalysis.render.answer import answer
from msanalysis.render.records import analysis_record

FINNED = ROOT / "puzzles/finned-box.txt"


def test_version_and_help():
    assert msa("--version").stdout == f"msa {ms.__version__}\n"
    assert "msa find-guesses --generate" in msa("find-guesses", "--help").stdout


def test_analyze_json_has_the_contracts_fields():
    (record,) = records(msa("analyze", "-", "--json", "--fractions", "--best", stdin=FINNED_TEXT))
    assert (record["status"], record["layouts"], record["exact"], record["mines"]) == (
        "forced-guess",
        "3",
        True,
        4,
    )
    assert (
        record["optimal"] == [[4, 4], [5, 3], [5, 4], [5, 5]]
        and record["safe"] == record["certain_mines"] == []
    )
    assert record["cells"][0] == {"cell": [4, 3], "mine": 2 / 3, "fraction": "2/3", "win": "1/3"}
    assert (record["best"], record["best_exact"]) == ([4, 4], True)
    assert {"pattern": "finned-box", "arrangements": 3, "win": "2/3"}.items() <= record["pockets"][0].items()


def test_analyze_loads_neither_numba_nor_cp_sat():
    done = msa("analyze", FINNED, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "finned-box at" in done.stdout and "numpy" in done.stderr
    assert "numba" not in done.stderr and "ortools" not in done.stderr


def test_an_expert_position_fits_80_columns_without_colour():
    done = msa("analyze", "-", stdin=ms.dumps(ms.Deal.preset("expert").layout(1).position()))
    assert max(map(len, done.stdout.splitlines())) <= 80 and "\x1b" not in done.stdout


def test_a_bad_board_does_not_stop_a_batch():
    done = msa("analyze", "-", "missing.txt", FINNED, "--json", stdin="?3\n---\n11?\n1?\n")
    found = records(done)
    assert done.returncode == 2 and ["error" in record for record in found] == [False, True, True, False]
    assert found[0]["conflict"] == [[1, 2]] and "line 4" in found[1]["error"] and "missing.txt" in done.stderr


def test_exit_statuses():
    assert msa("analyze", "-", stdin="?3").returncode == 1
    done = msa("analyze", "-", "--budget", "1", "--json", stdin=ms.dumps(lattice(41)[0]))
    assert done.returncode == 3 and not records(done)[0]["exact"]
    assert msa("check", FINNED, "--expect", "no-guess").returncode == 1
    assert msa("check", FINNED, "--expect", "forced-guess").returncode == 0
    assert msa("generate", "--size", "2x2", "--mines", "1", "--first", "safe").returncode == 3
    assert msa("find-guesses", "--generate", "5", "--size", "3x3", "--mines", "20").returncode == 2


def test_wrong_flags_are_reported():
    assert "The flag at 1,3 is wrong" in msa("analyze", "-", stdin="*1F").stdout


def test_check_shows_where_logic_gives_out_and_which_openings_work():
    assert "pair at 1,3 2,3" in msa("check", "-", stdin="start: 1,1\n..*\n...").stdout
    (record,) = records(msa("check", "-", "--json", stdin="...*\n....\n...."))
    assert (record["verdict"], record["no_guess_starts"]) == ("no-start", [[1, 1]])


def test_found_guesses_are_saved_as_boards_that_analyze_reads(tmp_path):
    done = msa(
        "find-guesses", "--generate", 300, "--seed", 1, "--pattern", "finned-box", "--out", tmp_path, "--json"
    )
    (summary,), saved = records(done), records(msa("analyze", tmp_path, "--json"))
    assert summary["no_guess"] + summary["forced_guess"] == 300 and list(summary["patterns"]) == [
        "finned-box"
    ]
    assert saved and all("finned-box" in [p["pattern"] for p in record["pockets"]] for record in saved)


def test_an_unseeded_run_prints_its_seed():
    done = msa("find-guesses", "--generate", 50, "--preset", "beginner")
    seed = done.stderr.split("--seed ")[1].split()[0]
    assert msa("find-guesses", "--generate", 50, "--preset", "beginner", "--seed", seed).stdout == done.stdout


@pytest.mark.parametrize("format", ["text", "tatham", "json", "discord"])
def test_generated_boards_pass_check(format):
    made = msa("generate", "--count", 3, "--preset", "beginner", "--format", format, "--seed", 1).stdout
    done = msa("check", "-", "--expect", "no-guess", "--json", stdin=made)
    assert done.returncode == 0 and len(records(done)) == 3


def test_convert_says_what_is_lost_and_never_overwrites_unasked(tmp_path):
    assert "cannot hold the mine total" in msa("convert", FINNED, "--to", "puzzlink").stderr
    (target := tmp_path / "board.mine").write_text("mine")
    assert msa("convert", FINNED, "--out", target).returncode == 2 and target.read_text("utf-8") == "mine"
    assert (
        msa("convert", "missing.txt", "--out", target, "--force").returncode == 2
        and target.read_text("utf-8") == "mine"
    )
    assert msa("convert", FINNED, "--out", target, "--force").returncode == 0 and target.read_text(
        "utf-8"
    ).startswith("5x5x4")


def test_sample_explain_and_patterns():
    assert records(msa("sample", FINNED, "--safe", "4,3", "--json"))[0]["mines"] == [
        [3, 2],
        [3, 5],
        [4, 4],
        [5, 3],
    ]
    (record,) = records(msa("explain", "-", "--cell", "1,1", "--json", stdin="????\ns12s"))
    assert (record["verdict"], record["clues"], record["uses_total"]) == ("safe", [[2, 2], [2, 3]], False)
    assert [r["pattern"] for r in records(msa("patterns", "--json"))] == [
        "pair",
        "box",
        "chain",
        "finned-box",
    ]
    assert "12 patterns" in msa("patterns", "--enumerate", "--cells", 3).stdout


def test_play_records_and_replays(tmp_path):
    moves = "5,5\nh\np\n99,1\nf 1,1\nu\n" + "".join(f"{r},{c}\n" for r in range(1, 10) for c in range(1, 10))
    played = msa(
        "play", "--rules", "harsh", "--seed", 1, "--record", tmp_path / "game.json", stdin=moves
    ).stdout
    assert all(
        words in played for words in ("is safe, by", "% chance of a mine", "off the board", "You lost.")
    )
    ending = played[played.index("You lost.") :].splitlines()[0]
    assert ending in msa("play", "--replay", tmp_path / "game.json").stdout


def test_a_users_agent_is_found_in_the_working_folder(tmp_path):
    (tmp_path / "own.py").write_text(
        "class Agent:\n    def act(self, observation):\n        print('hm')\n        return 0, 0\n"
    )
    done = msa("simulate", "--agent", "own:Agent", "--agent", "safest", "--games", 4, "--json", cwd=tmp_path)
    assert [record["forfeits"] for record in records(done)] == [4, 0] and "forfeited 4 games" in done.stderr


def test_users_text_stays_text(tmp_path):
    (tmp_path / "=1+1.txt").write_text("title: <b>[red]\x1b[2J&\n" + FINNED_TEXT)
    shown = msa("analyze", "=1+1.txt", "--image", "a.svg", cwd=tmp_path).stdout
    assert "<b>[red]\\x1b[2J&" in shown and "\x1b" not in shown
    assert "<b>[red]\\x1b[2J&" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    (row,) = csv.DictReader(io.StringIO(msa("check", "=1+1.txt", "--csv", cwd=tmp_path).stdout))
    assert (row["source"], row["verdict"]) == ("'=1+1.txt", "forced-guess")


def test_pictures(tmp_path):
    msa("explain", FINNED, "--cell", "4,3", "--image", tmp_path / "two.png")
    assert Image.open(tmp_path / "two.png").width > 600
    assert "67%" in ms.analyze(ms.load(FINNED))._repr_svg_() and ms.load(FINNED)._repr_svg_().startswith(
        "<svg"
    )


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and SIGPIPE")
def test_a_closed_pipe_and_a_full_disk():
    sampling = command("sample", FINNED, "--count", 10**7, "--seed", 1)
    with subprocess.Popen(sampling, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
    with open("/dev/full", "w") as full:
        done = subprocess.run(command("analyze", FINNED), stdout=full, stderr=subprocess.PIPE, text=True)
    assert (
        done.returncode == 2
        and done.stderr == "msa: error: cannot write the output: No space left on device\n"
    )


def test_a_file_in_the_way_of_a_folder_is_named_and_kept(tmp_path):
    (tmp_path / "notes").write_text("mine")
    done = msa("analyze", FINNED, "--image", tmp_path / "notes/board.svg")
    assert done.returncode == 2 and "board.svg: Not a directory" in done.stderr
    assert (tmp_path / "notes").read_text("utf-8") == "mine"


@pytest.mark.parametrize("name", ["boards.txt", "boards"])
def test_old_files_stay_when_a_board_fails(name, tmp_path):
    old = tmp_path / name / "board-0001.txt" if name == "boards" else tmp_path / name
    old.parent.mkdir(exist_ok=True)
    old.write_text(text := "11?\n1O?\n---\n" + FINNED_TEXT)
    done = msa("convert", old, "--out", tmp_path / name, "--force")
    assert done.returncode == 2 and "left as it was" in done.stderr
    assert old.read_text("utf-8") == text and list(old.parent.iterdir()) == [old]


def test_fractions_past_their_limit_are_refused(monkeypatch):
    monkeypatch.setattr("msanalysis.render.records.MOST_DIGITS", 10)
    with pytest.raises(ms.MinesweeperError, match="--fractions"):
        analysis_record(ms.analyze(ms.load(FINNED)), fractions=True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (
            ["analyze"],
            "No cell is safe, so a guess is forced. The safest cells are 4,4 5,3 5,4 5,5, with a 33.3% ch",
        ),
        (["analyze", "--best"], "No cell is safe, so a guess is forced. The best guess is 4,4. The safest"),
        (["analyze", "--clicked", "4,3"], "4,3 was a 66.7% guess, and 4,4 was better."),
        (["analyze", "--given", "4,3=safe"], "Safe to open: 5,4 5,5."),
        (["explain"], "No cell is safe, so a guess is forced. The best guess is 4,4"),
        (["explain", "--steps"], "Logic gives out after 0 steps"),
    ],
)
def test_the_answer_comes_before_the_drawing(arguments, words):
    top = msa(*arguments, "-", stdin=FINNED_TEXT).stdout.split("\n\n")[0]
    assert " ".join(top.splitlines()[1:]).startswith(words) and "M(S)" not in top


def test_a_pipe_gets_utf_8_whatever_the_locale(tmp_path):
    (tmp_path / "board.txt").write_text(f"title: 地雷\n{FINNED_TEXT}", "utf-8")
    legacy = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert "地雷" in msa("analyze", tmp_path / "board.txt", env=legacy).stdout


def test_a_console_without_utf_8_gets_text_that_it_can_show(warm_cache):
    board, console = "title: 地雷\nmines: 10\n1????????\n" + "?????????\n" * 8, {"PYTHONIOENCODING": "ascii"}
    done = msa("analyze", "-", "--best", "--error", 20, stdin=board, env=os.environ | console)
    assert (
        done.returncode == 0 and done.stdout.isascii() and " +/- " in done.stdout and "\\u5730" in done.stdout
    )


def test_the_answer_does_not_pass_over_a_wrong_flag():
    assert "Take the flag off 1,3 first." in msa("analyze", "-", stdin="1*F\n111").stdout.splitlines()[1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("mines: 2\n1?\n11", "This board is impossible"),
        ("mines: 1\n1?\n11", "Only mines are left."),
        ("mines: 1\n1*??????\n11??????", "Safe to open: 1,3 1,4 1,5 1,6 1,7 1,8 2,3 2,4 2,5 2,6 2,7 2,8."),
        ("mines: 1\n1*???????\n11???????", "Safe to open: 1,3 2,3 and 12 cells away from any clue."),
        (
            "mines: 0\n?????????????\n00000000000ss",
            "Safe to open: 1,1 1,2 1,3 1,4 1,5 1,6 1,7 1,8 1,9 1,10 1,11 1,12 and 1 more.",
        ),
    ],
)
def test_the_answer_in_words(text, words):
    assert answer(ms.analyze(ms.parse(text))).startswith(words)

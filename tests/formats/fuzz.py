"""Fuzz the readers with Atheris: python tests/formats/fuzz.py CORPUS_FOLDER -max_total_time=600

Any bytes must give boards or our own errors, and whatever is read must survive our own formats.
"""

import io
import sys
import warnings

if __name__ == "__main__":
    import atheris

    with atheris.instrument_imports(include=["msanalysis"]):
        from msanalysis import dumps, parse
        from msanalysis.formats.options import ReadOptions
        from msanalysis.formats.registry import READ_FORMATS
        from msanalysis.formats.sources import read_stream

    def read(data):
        forced = ReadOptions(
            READ_FORMATS[len(data) % len(READ_FORMATS)],
            ["x", " ", None][len(data) % 3],
            start=[None, (0, 0)][len(data) % 2],
            mine_symbol=["#", None, "9", None, None][len(data) % 5],
        )
        for options in (ReadOptions(), forced):
            for entry in read_stream("fuzz", io.BytesIO(data), options):
                if entry.board and len(entry.board.cells) < 2000:
                    assert parse(dumps(entry.board, "json")) == entry.board
                    assert parse(dumps(entry.board)).cells == entry.board.cells

    warnings.simplefilter("ignore")
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()

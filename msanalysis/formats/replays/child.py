"""The child process that runs `ms_toollib`, which aborts the interpreter on a bad file.

It reads pickled pairs of a class's name and a file's bytes, and answers each with a line of JSON.
"""

import faulthandler
import json
import os
import pickle
import signal
import sys
from typing import Any

SECONDS = 20
_MEMORY_BYTES = 1_500_000_000
_MINE = -1


def describe(reader: str, data: bytes) -> dict[str, Any]:
    import ms_toollib

    video = getattr(ms_toollib, reader)(raw_data=list(data))
    video.parse()
    size, clicks = video.pix_size, []
    for entry in video.events:
        if entry.event.is_mouse() and (mouse := entry.event.unwrap_mouse()).mouse != "mv":
            clicks.append([entry.time, mouse.mouse, mouse.y // size, mouse.x // size])
    return {
        "mode": video.mode,
        "seconds": video.rtime,
        "start_time": video.start_time,
        "is_won": video.is_completed,
        "rows": video.row,
        "cols": video.column,
        "mines": [(r, c) for r, row in enumerate(video.board) for c, code in enumerate(row) if code == _MINE],
        "events": clicks,
    }


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # The library prints to stdout, so send that to stderr, apart from the answers.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    while True:
        request = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(SECONDS, exit=True)
        print(json.dumps(describe(*request)), file=answers, flush=True)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    serve()

"""That Ctrl-C stops CP-SAT, whenever it comes."""

import signal
import threading

import pytest
from ortools.sat.python import cp_model

from msanalysis.model.budget import Budget
from msanalysis.solver.exact.logic import cpsat


class EndlessSolver(cp_model.CpSolver):
    """Lists 2^80 solutions, and tells when it has begun and whether it was stopped."""

    def __init__(self):
        super().__init__()
        self.parameters.enumerate_all_solutions = True
        self.parameters.catch_sigint_signal = False
        self.parameters.num_workers = 1
        self.parameters.max_time_in_seconds = 60
        self.begun, self.stopped, self.ended = threading.Event(), threading.Event(), threading.Event()

    def solve(self, model):
        begun = self.begun

        class Tell(cp_model.CpSolverSolutionCallback):
            def on_solution_callback(self):
                begun.set()

        super().solve(model, Tell())
        self.ended.set()

    def stop_search(self):
        self.stopped.set()
        super().stop_search()


def free_model():
    model = cp_model.CpModel()
    for _ in range(80):
        model.new_bool_var("")
    return model


@pytest.fixture
def ctrl_c():
    """Python's own handler, which a job in the background starts without."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_during_the_search(ctrl_c):
    """The signal lands on another thread, so nothing but a timed wait wakes this one."""
    solver = EndlessSolver()

    def press():
        solver.begun.wait()
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        threading.Thread(target=press, daemon=True).start()
        cpsat.run(solver, free_model())
    assert solver.stopped.is_set() and solver.ended.is_set()


def test_ctrl_c_while_the_thread_is_starting(monkeypatch):
    solver, start = EndlessSolver(), threading.Thread.start

    def interrupted(thread):
        start(thread)
        solver.begun.wait()
        raise KeyboardInterrupt

    monkeypatch.setattr(threading.Thread, "start", interrupted)
    with pytest.raises(KeyboardInterrupt):
        cpsat.run(solver, free_model())
    assert solver.stopped.is_set() and solver.ended.is_set()


def test_ctrl_c_before_the_thread_has_its_turn(monkeypatch):
    solver, late = EndlessSolver(), []

    def interrupted(thread):
        late.append(thread)
        raise KeyboardInterrupt

    monkeypatch.setattr(threading.Thread, "start", interrupted)
    with pytest.raises(KeyboardInterrupt):
        cpsat.run(solver, free_model())
    late[0].run()
    assert not solver.begun.is_set()


def test_cp_sat_leaves_the_signal_to_python():
    assert not cpsat.new_solver(Budget(1)).parameters.catch_sigint_signal


def test_an_error_in_the_search_reaches_the_caller():
    with pytest.raises(AttributeError):
        cpsat.run(cpsat.new_solver(Budget(1)), "not a model")

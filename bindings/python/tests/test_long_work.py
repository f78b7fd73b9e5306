"""Limits, Ctrl-C, threads and processes."""

import multiprocessing
import operator
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import rulekeeper
from rulekeeper import LimitError, Limits, Project, Refusal

ENDLESS = "fn it(self) { begin(); loop {} }  fn spin(self) { self.turns = 1; begin(); try { loop {} } catch {} }"
UNLIMITED = Limits(operations=2**63, time=None)
LONG_WORK = {
    "action": lambda top: top.act("spin"),
    "field": lambda top: top["it"],
    "save": lambda top: top.world.save(),
    "odds": lambda top: top.odds("spin"),
    "samples": lambda top: top.odds("spin", of="self.turns", samples=100_000_000),
    "test": lambda top: top.world.project.test(),
    "explore": lambda top: top.world.project.explore(),
}


def press_ctrl_c_after(event):
    """The thread that does it can only run if the work lets go of the interpreter."""

    def press():
        event.wait()
        # This keeps the signal from being handled inside the Python function that has set the event.
        threading.Event().wait(0.1)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=press, daemon=True).start()


@pytest.fixture(autouse=True)
def ctrl_c_raises():
    # A shell starts background jobs with this signal ignored.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


@pytest.mark.parametrize(
    ("body", "limits", "code"),
    [
        ("loop {}", Limits(operations=50_000), "limit.operations"),
        ("loop {}", Limits(operations=2**63, time=0.01), "limit.time"),
        ('let m = #{}; let t = ""; t.pad(99999, "x"); for i in 0..999 { m[`${i}`] = t + i; }', {"memory_bytes": 2**20},
         "limit.memory"),
        ("let f = || 1; loop { let g = f; f = || g; }", Limits(time=None), "limit."),
    ],
)  # fmt: skip
def test_a_runaway_script_writes_nothing(make_top, body, limits, code):
    top = make_top(f"fn spin(self) {{ self.turns = 1; {body} }}", limits=limits)
    with pytest.raises(LimitError, match=code) as caught:
        top.act("spin")
    assert (caught.value.file, top["turns"]) == ("rules/top.rhai", 0)
    assert limits.items() <= top.world.project.limits.items()


def test_every_limit_has_its_key(keeper):
    assert keeper.limits.keys() == Limits.__annotations__.keys()


@pytest.mark.parametrize("work", LONG_WORK.values(), ids=LONG_WORK)
def test_ctrl_c_stops_endless_work(make_top, work):
    has_begun = threading.Event()
    top = make_top(ENDLESS, limits=UNLIMITED, functions={"begin": has_begun.set})
    press_ctrl_c_after(has_begun)
    with pytest.raises(KeyboardInterrupt):
        work(top)
    assert (top["turns"], top.world.journal()) == (0, [])


def test_ctrl_c_stops_a_script_that_calls_no_python(make_top):
    top = make_top("fn spin(self) { loop {} }", limits=UNLIMITED)
    has_begun = threading.Event()
    press_ctrl_c_after(has_begun)
    with pytest.raises(KeyboardInterrupt):
        has_begun.set()
        top.act("spin")


def test_ctrl_c_stops_the_wait_for_a_world_and_no_other_thread(make_top):
    has_begun, may_end = threading.Event(), threading.Event()
    top = make_top(
        "fn spin(self) { hold(); self.turns = 1; }", functions={"hold": lambda: has_begun.set() or may_end.wait()}
    )
    with ThreadPoolExecutor() as pool:
        spinning = pool.submit(top.act, "spin")
        has_begun.wait()
        press_ctrl_c_after(has_begun)
        with pytest.raises(KeyboardInterrupt):
            top["turns"]
        may_end.set()
        spinning.result()
    assert top["turns"] == 1


def test_threads_take_turns_with_one_world(make_top):
    rules = "fn spin(self) { let turns = self.turns; for i in 0..(turns % 2) * 9000 {} self.turns = turns + 1; }"
    top = make_top(rules)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: top.act("spin"), range(100)))
    assert top["turns"] == len(top.world.journal()) == 100


def test_a_thread_with_a_small_stack(top_files):
    chain = "".join(f"fn f{link}(self) {{ self.f{link + 1} + 1 }}\n" for link in range(300))
    closures = "fn spin(self) { let f = || 1; for i in 0..20000 { let g = f; f = || g; } self.turns = 1; }"
    deep = []
    for _ in range(60):
        deep = [deep]

    def work():
        project = Project.from_sources(top_files(f"{chain} fn f300(self) {{ {'1 + ' * 400} 0 }} {closures}"))
        top = project.new_world().create("top")
        top.act("spin")
        for use in (top.damage, top.explain, top.world.element, top.world.view, lambda it: top.odds("spin", it=it)):
            with pytest.raises((TypeError, rulekeeper.Error)):
                use(deep)
        return (
            top["f0"],
            top.explain("f270").value,
            project.test().passed,
            rulekeeper.roll("(" * 9 + "1" + ")" * 9).total,
        )

    earlier = threading.stack_size(64 << 10)
    try:
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(work).result() == (700, 430, 1, 1)
    finally:
        threading.stack_size(earlier)


def test_a_pickle_keeps_the_dice_the_redo_and_who_belongs_where(world, ansa):
    ansa.act("hurt", amount=9)
    world.undo()
    other_world, other = pickle.loads(pickle.dumps((world, ansa)))
    assert other.world is other_world is not world
    for keeper in (ansa, other):
        keeper.world.redo()
        keeper.act("rest")
    assert other_world.save() == world.save()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_other_processes(make_top, keeper, ansa, method):
    assert keeper.test()
    ansa.act("brace")
    top = make_top("fn it(self) { negated(3) }  fn endless(self) { loop {} }", functions={"negated": operator.neg},
                   limits={"operations": 1000})  # fmt: skip
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply(keeper.test) == keeper.test()
        assert pool.apply(ansa.act, ("rest",)) == ansa.act("rest")
        assert pool.apply(ansa.odds, ("rest",)) == ansa.odds("rest")
        assert pool.apply(operator.getitem, (top, "it")) == -3
        with pytest.raises(Refusal) as refused:
            pool.apply(ansa.act, ("brace",))
        with pytest.raises(LimitError, match="1000 operations") as stopped:
            pool.apply(operator.getitem, (top, "endless"))
    assert (refused.value.code, stopped.value.file, stopped.value.line) == ("ALREADY_BRACED", "rules/top.rhai", 1)

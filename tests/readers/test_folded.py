import pytest
from tool import FIXTURES, ask, figures, refusal, row, warning_codes

FOLDER = FIXTURES / "folded"


def top(text, *args):
    return ask("top", *args, "-", stdin=text.encode())


def test_repeated_lines_with_fractions_add_up():
    document = ask("top", FOLDER / "fractional-counts.folded")
    assert (document["format"], document["metric"], document["total"]) == ("folded", "samples", 11)
    assert figures(document) == {"main": (0, 11), "pack": (5, 5), "encode": (2, 4), "decode": (3, 6), "idle": (1, 1)}


def test_the_header_is_a_length_and_no_stack():
    document = ask("top", FOLDER / "pyflame.folded")
    assert (document["metric"], document["unit"], document["total"]) == ("time", "nanoseconds", 701e6)
    assert row(document, "load")["self"] == pytest.approx(701e6 * 40 / 70)
    assert ask("top", "--metric", "samples", FOLDER / "pyflame.folded")["total"] == 70


@pytest.mark.parametrize(
    "frame, name, file, module",
    [
        ("a.py:fib:12", "fib", "a.py", None),
        ("fib (src/a.py:12)", "fib", "src/a.py", None),
        ("fib (C:\\Program Files (x86)\\a.py:3)", "fib", "C:\\Program Files (x86)\\a.py", None),
        ("libc.so.6`fib+0x1c", "fib", None, "libc.so.6"),
        ("fib_[k]", "fib", None, None),
        ("shop/Cart.sum_[0]", "shop/Cart.sum", None, None),
        ("shop/Cart.sum_[1]", "shop/Cart.sum", None, None),
        ("sleep [c function] - (unknown)", "sleep [c function]", None, None),
        ("load - /app/a.rb", "load", "/app/a.rb", None),
        ("_ZN4shop4Cart3addEi", "shop::Cart::add", None, None),
        ("std::map<int, int>::at(int const&)", "std::map<int, int>::at(int const&)", None, None),
        ("(anonymous namespace)::run", "(anonymous namespace)::run", None, None),
        ("größe 名前", "größe 名前", None, None),
    ],
)
def test_packed_frames_are_taken_apart(frame, name, file, module):
    function = row(top(f"main;{frame} 3\n"), name)
    assert (function["file"], function["module"], function["self"]) == (file, module, 3)


@pytest.mark.parametrize(
    "frame, name, file",
    [
        ("sum (at cart.cpp:@)", "sum", "cart.cpp"),
        ("shop.Cart.sum(Cart.java:@)", "shop.Cart.sum", "Cart.java"),
        ("block (2 levels) in Shop::Cart#sum - /app/cart.rb:@", "block (2 levels) in Shop::Cart#sum", "/app/cart.rb"),
        ("- - /my - app/cart.rb:@", "-", "/my - app/cart.rb"),
        ("times - <internal:numeric>:@", "times", "<internal:numeric>"),
        ("app/cart.py:@ - sum", "sum", "app/cart.py"),
        ("<frozen runpy>:_run_code:@", "_run_code", "<frozen runpy>"),
        ("C:\\my - app\\cart.py:Cart.sum:@", "Cart.sum", "C:\\my - app\\cart.py"),
        ("/my - app/cart.py:sum:@", "sum", "/my - app/cart.py"),
        ("cart.erl:sum/2:@", "sum/2", "cart.erl"),
        ("shop::sum:cart.cpp:@", "shop::sum", "cart.cpp"),
        ("/app/cart.py:@:sum", "sum", "/app/cart.py"),
        ("Cart::sum /app/cart.php:@", "Cart::sum", "/app/cart.php"),
        ("shop/Cart.sum:@_[j]", "shop/Cart.sum", None),
    ],
)
def test_a_running_line_is_no_part_of_the_name(frame, name, file):
    text = f"main;{frame.replace('@', '50')} 3\nmain;{frame.replace('@', '52')} 2\n"
    function = row(top(text), name)
    assert (function["file"], function["self"]) == (file, 5)
    lines = top(text, "--by", "line")["functions"]
    assert [(line["line"], line["self"]) for line in lines if line["self"]] == [(50, 3), (52, 2)]


@pytest.mark.parametrize(
    "frame",
    [
        "JS:*sum /srv/cart.js:12:13",
        "LazyCompile:*sum /srv/cart.js:12",
        "LazyCompile:~Module._load node:internal/loader:1003",
        "py::sum:/srv/cart.py",
        "{closure:/srv/cart.php:3-5}",
        "pack(int) (.isra.0.cold)",
        "GET /cart - retry:3",
        "operator - (int)",
        "sleep(seconds:3)",
        "https://shop.test/cart.js:12",
        "src/cart.js:12",
        "items_[2]",
    ],
)
def test_other_frames_are_all_name(frame):
    assert row(top(f"main;{frame} 3\n"), frame)["file"] is None


def test_lines_of_one_function_are_one_row_until_asked_for():
    text = "f (a.py:3) 2\nf (a.py:4) 5\n"
    assert figures(top(text)) == {"f": (7, 7)}
    assert [(line["line"], line["self"]) for line in top(text, "--by", "line")["functions"]] == [(4, 5), (3, 2)]


@pytest.mark.parametrize("label", ["thread (0x7F01): worker", "[worker tid=56]", "worker-40/41", "worker-?/41"])
def test_threads_are_labels(label):
    text = f"{label};run 4\nthread (9): other;run 1\n"
    assert figures(top(text)) == {"run": (5, 5)}
    assert top(text, "--thread", "worker")["total"] == 4


@pytest.mark.parametrize("label", ["P40;T0:4101", "P40;T4101", "tid:4101", "Thread (4101)", 'process 4101:"a;b"'])
def test_thread_ids_are_labels(label):
    text = f"{label};run 4\n{label.replace('4101', '52')};run 1\n"
    assert figures(top(text)) == {"run": (5, 5)}
    assert top(text, "--thread", "^4101$")["total"] == 4


@pytest.mark.parametrize("root", ["P256;Sign", "P256;Tab", "T0:1;f", "tid:main;f", "sha-256;f", "a-fun-0-/1;f"])
def test_functions_that_resemble_labels_stay(root):
    assert set(figures(top(f"{root};run 4\n"))) == {*root.split(";"), "run"}


def test_an_empty_stack_counts_in_the_total_only():
    document = top("main;f 3\n 2\n")
    assert (document["total"], figures(document)) == (5, {"main": (0, 3), "f": (3, 3)})


def test_counts_stay_exact_up_to_two_to_the_53rd():
    assert top(f"a {2**53 - 2}\na 1\n")["total"] == 2**53 - 1


@pytest.mark.parametrize("count", ["nan", "inf", "1e999", "99999999999999999999999"])
def test_impossible_counts_are_refused_with_their_line(count):
    message = refusal("top", "-", stdin=f"a;b 1\na;c {count}\n".encode())
    assert "line 2" in message and count in message


def test_stray_lines_are_counted_once():
    document = top("Profile of the nightly job\na;b 1\nWARNING: slow disk\na;c 2\n")
    assert document["total"] == 3
    (warning,) = document["warnings"]
    assert (warning["code"], warning["line"]) == ("stray-lines", 1) and "2 stray lines" in warning["message"]


def test_a_cut_last_line_is_no_stray_line():
    assert warning_codes(top("a;b 1\na;c 2\na;lo")) == ["cut-short"]


def test_two_numbers_are_a_frame_unless_said_otherwise():
    document = top("worker 1 10\nworker 2 20\n")
    assert figures(document, "self") == {"worker 1": 10, "worker 2": 20}
    assert warning_codes(document) == ["two-columns"]


def test_two_columns_are_a_base_and_a_head():
    document = ask("diff", "--input-format", "diff-folded", FIXTURES / "diff-folded" / "two-columns.txt")
    assert (document["base"]["total"], document["head"]["total"]) == (2e9, 3e9)
    assert figures(document, "presence") == {"main": "both", "load": "both", "old": "removed", "new": "added"}
    assert row(document, "load")["delta"]["self"] == 0.5e9

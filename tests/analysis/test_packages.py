"""--by package. Each expected name is what the language's own users would import or install."""

import json

import pytest
from profiles import STEADY, perf_script, write_runs
from tool import ask, figures, row


def packages(write, *frames):
    """The package of each (name, file)."""
    document = {
        "shared": {"frames": [{"name": name, "file": file} for name, file in frames]},
        "profiles": [dict(type="sampled", unit="none", name="", samples=[[at] for at in range(len(frames))],
                          weights=[2**at for at in range(len(frames))])],
    }
    costs = figures(ask("top", write("profile", json.dumps(document)), "--by", "package"), "self")
    return [name for at in range(len(frames)) for name, cost in costs.items() if cost >> at & 1]


@pytest.mark.parametrize("name, file, package", [
    ("net/http.(*conn).serve", "/usr/lib/go/src/net/http/server.go", "net/http"),
    ("net/http.Header.Get", "", "net/http"),
    ("github.com/shop/cart.Sum[...].func1", "", "github.com/shop/cart"),
    ("gopkg.in/yaml%2ev3.Unmarshal", "yaml.go", "gopkg.in/yaml.v3"),
    ("main.main", "", "main"),
    ("com/shop/cart/Cart$Line.total", "", "com.shop.cart"),
    ("com.shop.Cart.add(int)", "Cart.java", "com.shop"),
    ("Ljava/util/HashMap;::get", "", "java.util"),
    ("com/shop/myApp/Foo.bar", "", "com.shop.myApp"),
    ("clojure.core$map.invoke", "", "clojure"),
    ("_$LT$u8$u20$as$u20$core..clone..Clone$GT$::clone", "", "core"),
    ("serde_json::de::from_str", "src/de.rs", "serde_json"),
    ("<shop::Cart as core::fmt::Display>::fmt", "", "shop"),
    ("<alloc::vec::Vec<T> as serde::ser::Serialize>::serialize", "", "serde"),
    ("get", "/venv/lib/python3.11/site-packages/django/db/query.py", "django"),
    ("u", "C:\\venv\\Lib\\site-packages\\six.py", "six"),
    ("decode", "/usr/lib/python3.11/json/decoder.py", "json"),
    ("_find", "<frozen importlib._bootstrap>", "importlib"),
    ("<built-in method zlib.compress>", "~", "zlib"),
    ("total", "shop/cart/sums.py", "shop"),
    ("map", "file:///app/node_modules/express/node_modules/lodash/map.js", "lodash"),
    ("parse", "/app/node_modules/.pnpm/@babel+parser@7/node_modules/@babel/parser/lib/index.js", "@babel/parser"),
    ("emit", "node:events", "node"),
    ("render", "/app/server.js", "/app/server.js"),
])
def test_a_function_s_package(write, name, file, package):
    assert packages(write, (name, file)) == [package]


@pytest.mark.parametrize("first, files, expected", [
    ("<module>", ["/srv/app/bench.py", "/srv/app/shop/db/rows.py"], ["bench", "shop"]),
    ("f", ["/opt/lib/tax/__init__.py", "/opt/lib/tax/eu/rates.py"], ["tax", "tax"]),
    ("f", ["/srv/app/shop/views.py", "/srv/app/billing/tax/rates.py"], ["shop", "billing"]),
    ("f", ["/srv/app/shop/views.py", "/srv/app/shop/db/rows.py"], ["shop", "shop"]),
    ("f", ["/srv/app/wsgi.py", "/srv/app/shop/views.py"], ["wsgi", "shop"]),
    ("f", ["/srv/shop/views.py", "/opt/tax/rates.py"], ["shop", "tax"]),
])
def test_python_s_own_packages(write, first, files, expected):
    assert packages(write, (first, files[0]), ("g", files[1])) == expected


def test_other_code_goes_by_module_and_a_package_counts_once_in_a_stack(write):
    stack = "runtime.main;main.a;sort.Slice;main.less;memcpy@/lib/libc.so.6"
    document = ask("top", write("script", perf_script([("app 1", stack, 2)])), "--by", "package", "--metric", "samples")
    assert figures(document) == {"runtime": (0, 2), "main": (0, 2), "sort": (0, 2), "/lib/libc.so.6": (2, 2)}


def test_packages_get_verdicts(write):
    steady = {f"app/p{index}.Run": cost for index, cost in enumerate(STEADY.values())}
    sides = [write_runs(write, f"{cost}", {**steady, "app/db.(*T).a": cost, "app/db.b": cost}) for cost in (500, 1000)]
    found = row(ask("diff", *sides, "--by", "package"), "app/db")
    assert (found["verdict"], found["estimate"]) == ("regressed", pytest.approx(1000, rel=0.05))

"""Prints the values of the registry.py named by the first argument as JSON."""
import sys
import os

script = os.path.abspath(sys.argv[1])
# The registry may import its neighbours, but they must not hide what is imported here.
sys.path[:] = [entry for entry in sys.path if entry]
import json
import runpy
import string
import traceback

sys.path.insert(0, os.path.dirname(script))
result, sys.stdout = sys.stdout, sys.stderr


def parts(template):
    return [
        {"text": text, "field": field, "formatted": bool(spec or conversion not in (None, "s"))}
        for text, field, spec, conversion in string.Formatter().parse(template)
    ]


def plain(value):
    return sorted(value) if isinstance(value, (set, frozenset)) else str(value)


try:
    values = runpy.run_path(script, run_name="registry")
    templates = ["BACKEND_TEMPLATE", "PROVIDERS_TEMPLATE", "OUTPUTS_TEMPLATE"]
    needed = ["REGISTRY", "PROJECT", "DOMAIN", "GITIGNORE_TEMPLATE"] + templates
    missing = [name for name in needed if name not in values]
    if missing:
        raise NameError("the registry does not define " + ", ".join(missing))
    answer = json.dumps({
        "entries": values["REGISTRY"],
        "project": str(values["PROJECT"]),
        "domain": str(values["DOMAIN"]),
        "gitignore": str(values["GITIGNORE_TEMPLATE"]),
        "templates": {name: parts(values[name]) for name in templates},
    }, default=plain, allow_nan=False)
except (Exception, SystemExit) as error:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == script]
    if isinstance(error, SyntaxError) and error.filename == script:
        lines = [error.lineno]
    answer = json.dumps({"error": "%s: %s" % (type(error).__name__, error), "line": lines[-1] if lines else 0})
result.write(answer)

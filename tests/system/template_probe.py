"""Templates that print each variable of tests/release/variables.txt, and a reader of their output.

Mustache looks for a missing name in the enclosing sections, so a PR without a `title` would show
its section's title. Each name is therefore printed outside its section too, and counts as supplied
only where the two values differ."""
import collections
import html
import re

from release import FOLDER

MARK = "⟦"


def parse(tokens, groups, tree):
    """Adds the variables up to the next ")" to `tree`, a dict of dicts."""
    for token in tokens:
        if token == ")":
            break
        if token.startswith("@"):
            parse(iter(groups[token]), groups, tree)
        elif token.startswith("-"):
            del tree[token[1:]]
        elif token.endswith("("):
            parse(tokens, groups, tree.setdefault(token[:-1], {}))
        else:
            tree.setdefault(token, {})


def released_variables():
    groups, trees = {}, collections.defaultdict(dict)
    text = re.sub(r"(?m)^#.*", "", (FOLDER / "variables.txt").read_text())
    for names, variables in re.findall(r"(?m)^(\S.*):(.*(?:\n .*)*)", text):
        tokens = re.findall(r"[-@\w.]+\(?|\)", variables)
        for name in names.split():
            if name.startswith("@"):
                groups[name] = tokens
            else:
                parse(iter(tokens), groups, trees[name])
    return trees


def leaves(tree, scope):
    for name, inner in tree.items():
        yield from leaves(inner, f"{scope}:{name}") if inner else [f"{scope}:{name}"]


def probe(tree, scope):
    """A true value, and each element of a list, is printed after a "+"."""
    names = dict.fromkeys([*tree, *(name for inner in tree.values() for name in inner)])
    value = "{{#NAME}}+{{.}}{{/NAME}}{{^NAME}}{{NAME}}{{/NAME}}"
    return "".join(
        [f"{MARK}{scope} {name} {value.replace('NAME', name)}\n" for name in names]
        + ["{{#%s}}%s{{/%s}}" % (name, probe(inner, f"{scope}:{name}"), name)
           for name, inner in tree.items() if inner])


class Probe:
    """`values` holds what each variable printed, by a path such as "show.txt:prs:title"."""

    def __init__(self, bot):
        self.folder = bot.home / "templates"
        self.values = collections.defaultdict(set)
        self.wanted = set()
        for name, tree in released_variables().items():
            bot.write(self.folder / name, probe(tree, name) + MARK)
            self.wanted.update(leaves(tree, name))

    def read(self, output):
        latest = {}
        for scope, name, value in re.findall(rf"{MARK}(\S+) (\S+) ([^{MARK}]*)", output):
            latest[scope, name] = value = html.unescape(value.strip())
            if value != latest.get((scope.rpartition(":")[0], name), ""):
                self.values[f"{scope}:{name}"].add(value.lstrip("+"))

    def missing(self):
        return sorted(path for path in self.wanted if not self.values[path])

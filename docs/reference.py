"""A MkDocs hook that adds the docstrings of the public names to reference.md.

It imports the package, since the rule functions are made from the catalog and are in no source file.
"""

import importlib
import inspect
import re

MODULES = ["consensus", *(f"consensus.{name}" for name in ("batch", "study", "report", "testing", "learn"))]


def on_page_markdown(markdown, page, **_):
    if page.file.src_uri != "reference.md":
        return markdown
    parts = [markdown]
    for module in map(importlib.import_module, MODULES):
        parts += [f"## {module.__name__}", as_markdown(module)]
        for name in sorted(module.__all__, key=lambda name: (name[0].isupper(), name)):
            parts += described(name, getattr(module, name), level=3)
    return "\n\n".join(parts)


def described(name, value, level):
    heading = f"{'#' * level} {name}"
    if inspect.isroutine(value):
        return [heading, f"```python\n{name}{signature(value)}\n```", as_markdown(value)]
    if not inspect.isclass(value):
        return []
    parts = [heading, as_markdown(value)]
    for key in vars(value):
        member = getattr(value, key, None)
        if not key.startswith("_") and is_ours(member):
            parts += described(f"{name}.{key}", member, level + 1)
    return parts


def is_ours(member):
    """A documented method that no other library put there."""
    return callable(member) and member.__doc__ and member.__module__.startswith("consensus")


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    return inspect.Signature(
        [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    )


def as_markdown(value):
    """A docstring, with its parameters as a list and its example as code."""
    text, prompt, example = (inspect.getdoc(value) or "").partition(">>>")
    text = re.sub(r"^(Args|Attributes):$", r"**\1**\n", text, flags=re.MULTILINE)
    text = re.sub(r"^    (\**\w+):", r"- `\1`:", text, flags=re.MULTILINE)
    text = re.sub(r"^        ", "    ", text, flags=re.MULTILINE)
    return f"{text}\n\n```python\n{prompt}{example}\n```" if prompt else text

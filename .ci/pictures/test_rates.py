"""The three pictures of a learning rate are what their recipe draws."""

import doctest

from cut import ROOT


def test_the_pictures_in_the_docs_are_what_their_examples_make():
    text = (ROOT / "docs" / "recipes.md").read_text("utf-8")
    examples = doctest.DocTestParser().get_doctest(text, {}, "recipes", None, 0)
    doctest.DocTestRunner().run(examples, clear_globs=False)
    for name in "small", "good", "large":
        assert (ROOT / "docs" / f"rate-{name}.svg").read_text() == examples.globs["pictures"][name]

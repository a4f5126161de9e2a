"""What the app is told of a wiki's problems."""

from likeness.core.base.progress import finish
from likeness.core.usecases.wiki_lint import survey_wiki
from support.datasets import chat
from support.wiki_pane import steady_dataset, write_page


def test_a_wiki_that_is_not_built_yet_has_only_its_real_problems():
    ada = steady_dataset(chat("Ada: I collect railway posters"))
    assert [finding.type for finding in finish(survey_wiki(ada))[1]] == []
    write_page(ada, "notes", "# Notes\n\nOn [[the-moors]].\n")
    assert "broken_link" in [finding.type for finding in finish(survey_wiki(ada))[1]]

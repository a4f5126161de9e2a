"""Check a wiki's links, citations and pages."""

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Progress, Work
from likeness.core.llm.model import Estimate, Model
from likeness.core.usecases.leaving import prepare_for
from likeness.core.usecases.wikis import Subject, Wiki, opened_wiki
from likeness.core.wiki.lint import linting
from likeness.core.wiki.lint.linting import Finding, LintReport
from likeness.core.wiki.lint.registry import SEVERITIES
from likeness.core.wiki.page_status import PageStatus, page_statuses

__all__ = ["SEVERITIES", "Finding", "LintReport", "estimate_lint", "lint_rules", "lint_wiki", "survey_wiki"]

UNTIL_BUILT = frozenset({"empty_changelog", "empty_page", "low_source_coverage", "unused_source"})
"""What is true of every wiki before its first build, and so no fault."""


def lint_rules() -> list[dict[str, object]]:
    """In the order of the report."""
    return [
        {"type": r.name, "severity": r.severity, "wikis": r.group, "needs_model": not r.check, "about": r.about}
        for r in linting.rules()
    ]


def estimate_lint(subject: Subject, model: Model) -> Work[Estimate]:
    """What `lint_wiki` would ask of the model. It sends nothing."""
    yield Progress("Estimating")
    if isinstance(subject, Dataset):
        yield from prepare_for(subject, model)
    with opened_wiki(subject) as wiki:
        return model.estimate(linting.judgement_prompts(wiki, model))


def lint_wiki(
    subject: Subject | Wiki, model: Model | None = None, *, fix: bool = False, log: bool = False
) -> Work[LintReport]:
    """It changes nothing, but `fix` mends links first, and `log` notes the result in the wiki."""
    yield Progress("Checking")
    if model and isinstance(subject, Dataset):
        yield from prepare_for(subject, model)
    with opened_wiki(subject) as wiki:
        fixed = linting.fix_links(wiki) if fix else []
        report = (yield from linting.lint_with_model(wiki, model)) if model else linting.lint(wiki)
        report.fixed = fixed
        if log:
            linting.log_report(wiki, report)
    return report


def survey_wiki(subject: Subject) -> Work[tuple[list[PageStatus], list[Finding]]]:
    """Every page's status, and what lint finds with no model, from one reading of the wiki."""
    with opened_wiki(subject) as wiki:
        report = yield from lint_wiki(wiki)
        is_built = all(finding.type != "empty_changelog" for finding in report.findings)
        findings = [finding for finding in report.findings if is_built or finding.type not in UNTIL_BUILT]
        return [] if wiki.layout.is_vault else page_statuses(wiki, archived=True), findings

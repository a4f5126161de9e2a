"""Run the rules. Linting changes no byte; `fix_links` and `log_report` do, and are asked for apart."""

from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from likeness.core.base.errors import BadInput
from likeness.core.base.progress import Work
from likeness.core.base.text import counted
from likeness.core.llm.model import Model, UnusableReply
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.cleared import Cleared
from likeness.core.wiki import system_pages
from likeness.core.wiki.history import Edit, editing
from likeness.core.wiki.index_page import update_index
from likeness.core.wiki.layout import Layout
from likeness.core.wiki.links import Resolver, with_target
from likeness.core.wiki.lint import evidence_rules, judgement, link_rules, page_rules, vault_rules  # noqa: F401
from likeness.core.wiki.lint.registry import RULES, SEVERITIES, Hit, Inspection, Rule, Severity
from likeness.core.wiki.moving import check_free
from likeness.core.wiki.page import Link, links_in
from likeness.core.wiki.templates import page_for
from likeness.core.wiki.wiki import Wiki

REPORTED_FIRST = ("broken_link", "missing_frontmatter", "orphan", "unknown_tag", "stale_page")


@dataclass(frozen=True)
class Finding:
    """`line` is 0 if the matter is the whole page, and `page` empty if it is the whole wiki."""

    type: str
    severity: Severity
    message: Cleared
    page: Cleared
    line: int


@dataclass
class LintReport:
    """`stopped` says why a model's part was cut short, if it was."""

    name: str
    wiki_pages: int
    content_pages: int
    findings: list[Finding]
    evidence: dict[Cleared, dict[str, int]]
    source_coverage: dict[str, Any]
    stopped: str = ""
    fixed: list[str] = field(default_factory=list)

    def of(self, severity: Severity) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == severity]

    def passes(self, *, strict: bool = False) -> bool:
        """Suggestions never fail a wiki."""
        return not (self.of("error") or (strict and self.of("warning")))

    def as_record(self) -> dict[str, Any]:
        return {
            "slug": self.name,
            "wiki_pages": self.wiki_pages,
            "content_pages": self.content_pages,
            "issues": list(map(asdict, self.of("error"))),
            "warnings": list(map(asdict, self.of("warning"))),
            "suggestions": list(map(asdict, self.of("suggestion"))),
            "evidence": self.evidence,
            "source_coverage": self.source_coverage,
            "fixed": self.fixed,
        }


def rules(layout: Layout | None = None) -> list[Rule]:
    """In the order of the report."""
    chosen = [rule for rule in RULES.values() if layout is None or rule.group in layout.lint_groups]
    if layout and layout.is_vault:
        chosen += [replace(RULES[name], severity=severity) for name, severity in vault_rules.SHARED.items()]
    first = {name: n for n, name in enumerate(REPORTED_FIRST)}
    return sorted(chosen, key=lambda r: (SEVERITIES.index(r.severity), first.get(r.name, len(first)), r.name))


def lint(wiki: Wiki) -> LintReport:
    """Every rule that needs no model."""
    seen = Inspection(wiki)
    found = (_finding(wiki, rule, hit) for rule in rules(wiki.layout) if rule.check for hit in rule.check(seen))
    findings = list(dict.fromkeys(found))
    total, unused = len(seen.sources), [source.file_name.rpartition(".")[0] for source in seen.unused_sources]
    coverage = {
        "total_sources": total,
        "referenced": total - len(unused),
        "unreferenced": sorted(unused),
        "gap_pct": round(100 * len(unused) / total, 1) if total else 0.0,
    }
    name = wiki.evidence.dataset.slug if wiki.layout.is_persona else wiki.base.name
    tagged = [] if wiki.layout.is_vault else seen.pages
    evidence = {wiki.gate.clear(page.name): system_pages.evidence_counts(page) for page in tagged}
    return LintReport(name, len(wiki.pages(system=True)), len(seen.pages), findings, evidence, coverage)


def judgement_prompts(wiki: Wiki, model: Model) -> list[Prompt]:
    """What `lint_with_model` would send, for an estimate."""
    return [reading.prompt for reading in judgement.readings(wiki, model)]


def lint_with_model(wiki: Wiki, model: Model) -> Work[LintReport]:
    report, readings = lint(wiki), judgement.readings(wiki, model)
    verdicts = yield from model.ask_all([reading.prompt for reading in readings], judgement.Judgement, "Judging")
    for reading, verdict in zip(readings, verdicts, strict=True):
        if isinstance(verdict, judgement.Judgement):
            found = [_finding(wiki, RULES[name], hit) for name, hit in judgement.hits(wiki, reading, verdict)]
            report.findings += [finding for finding in dict.fromkeys(found) if finding not in report.findings]
        elif not isinstance(verdict, UnusableReply):
            report.stopped = report.stopped or str(verdict)
    return report


def fix_links(wiki: Wiki) -> list[str]:
    """Correct links that are wrong in case alone, and open a stub for each missing page. Returns what changed."""
    with editing(wiki, "repair") as edit:
        correct_case(edit)
        for link, target in Inspection(wiki).links:
            if target.kind == "missing":
                _open_stub(edit, link)
        if changed := [path[:-3] for path in edit.changed()]:
            update_index(edit)
    return changed


def correct_case(edit: Edit) -> None:
    resolver = Resolver(edit.wiki, edit.all_pages())
    for name in edit.wiki.pages(candidates=True):

        def corrected(line: str, name: str = name) -> str:
            for link in reversed(links_in(name, 0, line)):
                if (target := resolver.follow(link)).fault == "case":
                    line = with_target(line, link, resolver.spelling(link, target, name))
            return line

        edit.reword(name, corrected)


def log_report(wiki: Wiki, report: LintReport) -> None:
    counts = Counter(finding.type for finding in report.findings if finding.severity != "suggestion")
    with editing(wiki, "lint") as edit:
        details = [f"{kind}: {number}" for kind, number in counts.items()]
        system_pages.log(edit, "lint", f"{counted(counts.total(), 'issue')} found", details=details)


def _open_stub(edit: Edit, link: Link) -> None:
    layout, name = edit.wiki.layout, link.target.removesuffix(".md")
    is_file = link.embed or (link.markdown and name == link.target)
    if is_file or Resolver(edit.wiki, edit.all_pages()).follow(link).kind != "missing":
        return
    if "/" not in name and (folder := layout.type_folders.get("concept")):
        name = f"{folder}/{name}"
    try:
        check_free(edit, name)
    except BadInput:
        return  # It stays a broken link, and is reported.
    edit.write(name, page_for(layout, name, see_also=[] if layout.is_system(link.page) else [link.page]))


def _finding(wiki: Wiki, rule: Rule, hit: Hit) -> Finding:
    return Finding(rule.name, rule.severity, wiki.gate.clear(hit.message), wiki.gate.clear(hit.page), hit.line)

// Finds the pages that hold every word typed, and ranks them by BM25 and by title. The address holds the search.
(() => {
  const FIRST_RESULTS = 50;
  const SNIPPET = 220;
  const LEAD_IN = 60;
  const { fold, patternsFor, marked } = window.words;
  const [box, tally, results, more] = ["query", "tally", "results", "more"].map((id) => document.getElementById(id));

  const pages = window.searchIndex.map((page) => {
    const text = page.text.normalize().replaceAll("\n", " \u00b7 ");
    return { ...page, text, body: fold(text), head: fold(page.title.normalize()), labels: fold(page.tags.join(" ")) };
  });
  const usualLength = pages.reduce((sum, page) => sum + page.body.length, 1) / pages.length;

  function ranked(candidates, patterns, query) {
    const scores = new Map(candidates.map((page) => [page, fold(page.title) === fold(query.trim()) ? 100 : 0]));
    for (const pattern of patterns.map((source) => new RegExp(source, "gu"))) {
      const bonus = (page) => (page.head.match(pattern) ? 3 : page.labels.match(pattern) ? 1 : 0);
      const hits = candidates
        .map((page) => [page, page.body.match(pattern)?.length ?? 0, bonus(page)])
        .filter(([, count, extra]) => count || extra);
      const rarity = Math.log(1 + pages.length / (hits.length || 1));
      for (const [page, count, extra] of hits) {
        const often = (2.2 * count) / (count + 0.3 + (0.9 * page.body.length) / usualLength);
        scores.set(page, scores.get(page) + rarity * (often + extra));
      }
      candidates = hits.map(([page]) => page);
    }
    return candidates.toSorted((one, other) => scores.get(other) - scores.get(one));
  }

  function element(name, ...children) {
    const made = document.createElement(name);
    made.append(...children);
    return made;
  }

  // The stretch that has most of the words, cut between words.
  function snippet({ text, body }, patterns) {
    const places = patterns.map((source) => [...body.matchAll(new RegExp(source, "gu"))].map((match) => match.index));
    const held = (from) => places.filter((own) => own.some((at) => at >= from && at < from + SNIPPET - LEAD_IN)).length;
    const starts = places.flatMap((own) => own.slice(0, 20));
    const best = starts.toSorted((one, other) => held(other) - held(one) || one - other)[0] ?? 0;
    const start = best > LEAD_IN ? Math.min(best, text.indexOf(" ", best - LEAD_IN) + 1 || best) : 0;
    const gap = text.indexOf(" ", start + SNIPPET);
    const end = gap < 0 || gap > start + SNIPPET + 30 ? start + SNIPPET + 30 : gap;
    const shown = marked(text.slice(start, end), patterns);
    return element("p", start ? "\u2026 " : "", ...shown, end < text.length ? " \u2026" : "");
  }

  function show(asked) {
    const [query, tag] = [asked.get("q") ?? "", asked.get("tag")];
    const patterns = patternsFor(query);
    const candidates = tag ? pages.filter((page) => page.tags.includes(tag)) : patterns.length ? pages : [];
    const found = ranked(candidates, patterns, query);
    const listed = asked.has("all") ? found : found.slice(0, FIRST_RESULTS);
    const count = `${found.length || "No"} ${found.length === 1 ? "page" : "pages"}`;
    tally.textContent = tag ? `${count} tagged ${tag}` : query.trim() ? `${count} found` : "Type in the box above.";
    more.hidden = listed.length === found.length;
    more.textContent = `Show all ${found.length}`;
    results.replaceChildren(
      ...listed.map((page) => {
        const link = element("a", ...marked(page.title.normalize(), patterns));
        link.href = page.url + (patterns.length ? `?${new URLSearchParams({ mark: query })}` : "");
        const tags = page.tags.filter((own) => marked(own, patterns).length > 1);
        const where = element("small", ...[page.group, ...tags.flatMap((own) => [" \u00b7 ", ...marked(own, patterns)])]);
        return Object.assign(element("li", link, " ", where, snippet(page, patterns)), { dir: "auto" });
      }),
    );
  }

  function go(asked) {
    show(asked);
    history.replaceState(null, "", `?${asked}`);
  }

  const inAddress = () => new URLSearchParams(location.search);
  box.addEventListener("input", () => go(new URLSearchParams({ q: box.value })));
  box.form.addEventListener("submit", (event) => {
    event.preventDefault();
    (results.querySelector("a") ?? tally).focus();
  });
  more.addEventListener("click", () => {
    go(new URLSearchParams([...inAddress(), ["all", "1"]]));
    results.children[FIRST_RESULTS].querySelector("a").focus();
  });
  // A browser empties the box when it brings the page back from its history.
  addEventListener("pageshow", () => setTimeout(() => (box.value = inAddress().get("q") ?? "")));
  box.value = inAddress().get("q") ?? "";
  show(inAddress());
  if (!box.value && !inAddress().has("tag")) box.focus();
})();

// What every page does: the theme, the search key, formulas, diagrams, previews of citations and marked words.
(() => {
  const root = document.documentElement;
  let diagramsDrawn = 0;

  function drawFormulas() {
    for (const formula of window.katex ? document.querySelectorAll(".formula") : []) {
      const displayMode = formula.classList.contains("display");
      const drawn = document.createElement("span");
      try {
        katex.render(formula.textContent, drawn, { displayMode, trust: false, strict: "ignore", maxSize: 50 });
        formula.replaceChildren(drawn);
      } catch (error) {
        formula.title = error.message;
      }
    }
  }

  async function drawDiagrams() {
    if (!window.mermaid) return;
    mermaid.initialize({
      startOnLoad: false,
      securityLevel: "strict",
      htmlLabels: false,
      suppressErrorRendering: true,
      // A diagram may set options of its own, but not these.
      secure: ["secure", "securityLevel", "startOnLoad", "maxTextSize", "maxEdges", "htmlLabels", "themeCSS"],
      look: "classic",
      theme: root.dataset.theme === "dark" ? "dark" : "neutral",
      fontFamily: getComputedStyle(document.body).fontFamily,
    });
    for (const figure of document.querySelectorAll(".diagram")) {
      const source = figure.querySelector("pre");
      let shown = document.createElement("div");
      try {
        shown.innerHTML = (await mermaid.render(`diagram-${diagramsDrawn++}`, source.textContent)).svg;
        source.hidden = true;
      } catch {
        shown = document.createElement("figcaption");
        shown.textContent = "Mermaid cannot draw this diagram.";
      }
      figure.replaceChildren(source, shown);
    }
  }

  function offerThemes() {
    const button = document.getElementById("theme");
    button.hidden = false;
    button.addEventListener("click", () => {
      root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
      drawDiagrams();
      try {
        localStorage.setItem("likeness-theme", root.dataset.theme);
      } catch {
        // The choice then lasts for this page.
      }
    });
  }

  function previewCitations() {
    for (const mark of document.querySelectorAll(".cite a")) {
      const note = document.getElementById(mark.hash.slice(1)).closest("li");
      const parts = [...note.querySelectorAll("q, .origin")].map((part) => part.textContent.trim());
      mark.title = parts.join("\n");
    }
  }

  // A search result leads here with its words in the address.
  function markWhatWasSought() {
    const patterns = words.patternsFor(new URLSearchParams(location.search).get("mark") ?? "");
    const texts = [];
    for (const part of patterns.length ? document.querySelectorAll("h1, article") : []) {
      const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
      while (walker.nextNode()) texts.push(walker.currentNode);
    }
    for (const text of texts.filter((own) => !own.parentElement.closest(".cite, .level, .formula, .diagram"))) {
      text.replaceWith(...words.marked(text.data, patterns));
    }
    const first = texts.length && document.querySelector("article mark");
    const isArrival = performance.getEntriesByType("navigation")[0]?.type === "navigate" && !location.hash;
    if (first && isArrival && first.getBoundingClientRect().bottom > innerHeight) first.scrollIntoView({ block: "center" });
  }

  // In the middle of a search, as in "24/7", a slash is only a slash.
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey) return;
    const field = event.target.closest("input");
    if (field && field.selectionEnd - field.selectionStart < field.value.length) return;
    event.preventDefault();
    const box = document.getElementById("query");
    box.focus();
    box.select();
  });
  previewCitations();
  markWhatWasSought();
  offerThemes();
  drawFormulas();
  drawDiagrams();
})();

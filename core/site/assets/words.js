// Finds and marks typed words in a text, whatever their case or accents.
window.words = (() => {
  const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
  // Latin, Greek and Cyrillic, once folded. Named classes take far longer to compile, and that is done for each key.
  const SPACED_LETTER = "[0-9a-z\\u00aa\\u00df-\\u00f6\\u00f8-\\u024f\\u0386-\\u052f\\u1e00-\\u1fff]";

  // Letter for letter, so that a place in the folded text is the same place in the original.
  const fold = (text) =>
    text.replace(/[A-Z\u00c0-\u052f\u1e00-\u1fff]/g, (letter) => letter.normalize("NFD")[0].toLowerCase()[0]);

  // A word matches at the start of a word and takes the rest along, except in scripts without spaces.
  function patternsFor(query) {
    const typed = new Set(fold(query.normalize()).match(/[\p{L}\p{N}\p{M}]+/gu));
    // It looks behind only once the word is found, which is several times faster.
    const atStart = (word) => `${word}(?<!${SPACED_LETTER}${word})${SPACED_LETTER}*`;
    return [...typed].map((word) => (UNSPACED.test(word) ? word : atStart(word)));
  }

  // The text in pieces, with each match in a <mark>.
  function marked(text, patterns) {
    const pieces = [];
    let position = 0;
    for (const match of patterns.length ? fold(text).matchAll(new RegExp(patterns.join("|"), "gu")) : []) {
      const mark = document.createElement("mark");
      mark.append(text.slice(match.index, match.index + match[0].length));
      pieces.push(text.slice(position, match.index), mark);
      position = match.index + match[0].length;
    }
    return [...pieces, text.slice(position)];
  }

  return { fold, patternsFor, marked };
})();
